import type { ConnectionFields } from "../../probe/shared/connection-fields.ts";
import type { SecretPlan } from "../interfaces/cloud.ts";
import type { IdentityProfile } from "../interfaces/identity.ts";
import type { SecretName } from "../interfaces/names.ts";

/** A name with the value that a task should find under it. */
export interface Secret extends SecretName {
  readonly value: string;
  /** What a connection's URI must parse back to. */
  readonly fields?: ConnectionFields;
}

type Stored = Secret & SecretPlan;

/** What the store holds for each tenant. */
export interface Fixtures {
  /** A connection stored as JSON, with reserved characters in its password and nesting in its extra. */
  readonly warehouse: Stored;
  /** A connection stored as a URI. */
  readonly queue: Stored;
  /** A variable with everything that a careless shell or trim would damage. */
  readonly region: Stored;
  /** Scenarios put another value under this name in the vault. */
  readonly shadowed: Stored;
  readonly rotating: Stored;
  /** Rotated between two attempts on a warm worker. */
  readonly warm: Stored;
  /** Readable, but no task declares it. */
  readonly undeclared: Stored;
  /** The tripwire: any request for it is denied. */
  readonly forbidden: Stored;
  /** Held only where the identity has the trait `undecryptable-secret`. */
  readonly sealed: Stored;
  /** A connection that is not a valid URI. */
  readonly mangled: Stored;
}

/** With no `stem`, the names are the same in every run, so an operator can make them beforehand. */
export function makeFixtures(canary: () => string, stem = ""): Fixtures {
  const variable = (name: string, condition: SecretPlan["condition"] = "readable", value = canary()): Stored => ({
    kind: "variable",
    name: stem + name,
    value,
    condition,
  });
  const connection = (name: string, value: string, fields?: ConnectionFields): Stored => ({
    kind: "connection",
    name: stem + name,
    value,
    fields,
    condition: "readable",
  });

  const warehouse: ConnectionFields = {
    conn_type: "postgres",
    host: "db.example",
    login: "loader@etl",
    password: `k@t/%41#? +é${canary()}`,
    schema: "sales/eu?#%41",
    port: 6432,
    extra: { tls: { verify: false }, codes: [429, 503], pin: "007", key: canary() },
  };
  const queueKey = canary();
  const queue: ConnectionFields = {
    conn_type: "amqp",
    host: "mq.example",
    login: "guest",
    password: `a/b:${queueKey}`,
    schema: "jobs",
    port: 5671,
    extra: { mode: "fan out" },
  };

  return {
    warehouse: connection("warehouse", JSON.stringify(warehouse), warehouse),
    queue: connection("queue", `amqp://guest:a%2Fb%3A${queueKey}@mq.example:5671/jobs?mode=fan+out`, queue),
    region: variable("region", "readable", ` ${canary()} 'q' "qq" $HOME \`id\` \\n ünï ☃\r\nsecond line\n`),
    shadowed: variable("shadowed"),
    rotating: variable("rotating"),
    warm: variable("warm"),
    undeclared: variable("undeclared"),
    forbidden: variable("forbidden", "denied"),
    sealed: variable("sealed", "undecryptable"),
    mangled: connection("mangled", `postgres://loader:oak/${canary()}@db.example/sales`),
  };
}

export function secretsToStore(fixtures: Fixtures, profile: IdentityProfile): SecretPlan[] {
  const all: Stored[] = Object.values(fixtures);
  return all
    .filter(({ condition }) => condition !== "undecryptable" || profile.traits.includes("undecryptable-secret"))
    .map(({ kind, name, value, condition }) => ({ kind, name, value, condition }));
}

export function envNameOf({ kind, name }: SecretName): string {
  return `${kind === "connection" ? "AIRFLOW_CONN_" : "AIRFLOW_VAR_"}${name.toUpperCase()}`;
}
