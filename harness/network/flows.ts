// What NetworkPolicy rules admit, over every address, pod, protocol and port.
import type { V1NetworkPolicy, V1NetworkPolicyPeer, V1NetworkPolicyPort } from "@kubernetes/client-node";
import { findLabels, type Requirements, requirementsOf } from "./labels.ts";
import ipaddr from "ipaddr.js";

export type Direction = "Ingress" | "Egress";

export interface Rule {
  /** Where a peer without a namespace selector is looked for. */
  readonly namespace: string;
  /** None means everyone, and no ports means all. */
  readonly peers: readonly V1NetworkPolicyPeer[];
  readonly ports: readonly V1NetworkPolicyPort[];
}

interface Port {
  readonly protocol: string;
  readonly port: number | string;
}

/** `peer` is an address, or describes pods. */
export type Flow = Port & { readonly peer: string };

export function rulesOf({ metadata, spec }: V1NetworkPolicy, direction: Direction): Rule[] {
  const namespace = metadata?.namespace ?? "";
  return direction === "Egress"
    ? (spec?.egress ?? []).map(({ to = [], ports = [] }) => ({ namespace, peers: to, ports }))
    : (spec?.ingress ?? []).map(({ _from = [], ports = [] }) => ({ namespace, peers: _from, ports }));
}

/**
 * Flows that `rule` admits and none of `others` does. It is empty only if there is no such flow: what rules admit
 * changes only where one of their ranges starts or ends, and every such place is tried. So are the `landmarks`.
 */
export function flowsBeyond(rule: Rule, others: readonly Rule[], landmarks: readonly string[] = []): Flow[] {
  const addresses = [...new Set([...landmarks, ...addressEdges([rule, ...others])])].filter((address) =>
    admitsAddress(rule, address),
  );
  return portEdges([rule, ...others])
    .filter((port) => admitsPort(rule, port))
    .flatMap((port) => {
      const open = others.filter((other) => admitsPort(other, port));
      const beyond = addresses.filter((address) => !open.some((other) => admitsAddress(other, address)));
      const pods = podSetsOf(rule).map((set) => findLabels(set, open.flatMap(podSetsOf)));
      const peers = [...beyond, ...pods.flatMap((labels) => (labels ? describePeers(labels) : []))];
      return peers.map((peer) => ({ ...port, peer }));
    });
}

export function admitsPort({ ports }: Pick<Rule, "ports">, wanted: Port): boolean {
  return (
    ports.length === 0 ||
    ports.some(({ protocol = "TCP", port, endPort }) => {
      if (protocol !== wanted.protocol) return false;
      if (port === undefined || port === wanted.port) return true;
      return (
        typeof port === "number" &&
        typeof wanted.port === "number" &&
        port <= wanted.port &&
        wanted.port <= (endPort ?? port)
      );
    })
  );
}

export function contains(cidr: string, address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const [range, parsed] = [ipaddr.parseCIDR(cidr), ipaddr.parse(address)];
  return range[0].kind() === parsed.kind() && parsed.match(range);
}

function admitsAddress({ peers }: Rule, address: string): boolean {
  const within = (cidr: string): boolean => contains(cidr, address);
  return (
    peers.length === 0 || peers.some(({ ipBlock }) => ipBlock && within(ipBlock.cidr) && !ipBlock.except?.some(within))
  );
}

/** CNIs differ on whether an ipBlock matches a pod, so pods and addresses are compared apart. */
function podSetsOf({ namespace, peers }: Rule): Requirements[] {
  const ownNamespace = { matchLabels: { "kubernetes.io/metadata.name": namespace } };
  if (peers.length === 0) return [[]];
  return peers
    .filter(({ ipBlock }) => !ipBlock)
    .map(({ namespaceSelector = ownNamespace, podSelector }) => [
      ...requirementsOf(namespaceSelector, "namespace "),
      ...requirementsOf(podSelector),
    ]);
}

function describePeers(labels: Readonly<Record<string, string>>): string {
  const keys = Object.keys(labels);
  const isAnywhere = keys.length > 0 && !keys.some((key) => key.startsWith("namespace "));
  return describePods(labels) + (isAnywhere ? " in any namespace" : "");
}

export function describePods(labels: Readonly<Record<string, string>>): string {
  const pairs = Object.entries(labels).map(
    ([key, value]) => `${key.replace(" kubernetes.io/metadata.name", "")}=${value}`,
  );
  return pairs.length === 0 ? "any pod" : `a pod with ${pairs.join(", ")}`;
}

function portEdges(rules: readonly Rule[]): Port[] {
  const edges = rules
    .flatMap(({ ports }) => ports)
    .flatMap(({ port = 1, endPort }): Port["port"][] =>
      typeof port === "string" ? [port] : [port, (endPort ?? port) + 1],
    );
  const ports = [...new Set([...edges, 1])].filter((port) => port !== 65_536);
  return ["TCP", "UDP", "SCTP"].flatMap((protocol) => ports.map((port) => ({ protocol, port })));
}

function addressEdges(rules: readonly Rule[]): string[] {
  const cidrs = rules
    .flatMap(({ peers }) => peers)
    .flatMap(({ ipBlock }) => (ipBlock ? [ipBlock.cidr, ...(ipBlock.except ?? [])] : []));
  return [...cidrs, "0.0.0.0/0", "::/0"].flatMap((cidr) => {
    const family = cidr.includes(":") ? ipaddr.IPv6 : ipaddr.IPv4;
    // The address after the last: add one, and carry.
    const last = family.broadcastAddressFromCIDR(cidr).toByteArray();
    const carry = last.findLastIndex((byte) => byte < 255);
    const next = last.map((byte, index) => (index < carry ? byte : index === carry ? byte + 1 : 0));
    return [family.networkAddressFromCIDR(cidr), ipaddr.fromByteArray(next)].map(String);
  });
}

export function nameOf({ metadata }: V1NetworkPolicy): string {
  return metadata?.name ?? "";
}
