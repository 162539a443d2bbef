import { setTimeout as sleep } from "node:timers/promises";
import { inflateRawSync } from "node:zlib";
import pLimit from "p-limit";
import type { Access, CloudAnswer, Vendor } from "../vendors/vendor.ts";
import { loadVendor } from "./cloud.ts";

/** Secrets to read, and principals to become. */
export interface Attempts {
  readonly reads: readonly { readonly access: Access; readonly secretId: string }[];
  readonly signIns: readonly Access[];
}

export interface CrossingsInput {
  readonly vendor: string;
  /** `Attempts` as deflated JSON in base64, since those of 300 tenants would not fit a command line. */
  readonly attempts: string;
}

/** An attempt that the cloud did not refuse, by its place in its list. */
export interface Unrefused {
  readonly index: number;
  readonly outcome: CloudAnswer<object>["outcome"] | "not-tried";
  readonly code?: string;
  readonly principal?: string;
}

export type CrossingsFinding = Readonly<Record<keyof Attempts, readonly Unrefused[]>>;

const atOnce = 8;
const tries = 3;
/** Each may have waited out a timeout, and hundreds more would say the same. */
const mostUnanswered = 8;

/** No value, nor a hash of one, leaves this function. */
export async function crossings(input: CrossingsInput): Promise<CrossingsFinding> {
  const vendor: Vendor = await loadVendor(input.vendor);
  const { reads, signIns } = JSON.parse(inflateRawSync(Buffer.from(input.attempts, "base64")).toString()) as Attempts;
  return {
    reads: await tryAll(
      reads,
      ({ access, secretId }) => vendor.refusals?.read(access, secretId),
      ({ access, secretId }) => vendor.read(access, secretId),
      "denied",
    ),
    signIns: await tryAll(
      signIns,
      (access) => vendor.refusals?.assume(access),
      (access) => vendor.assume(access, undefined),
      "trust-refused",
    ),
  };
}

async function tryAll<T>(
  attempts: readonly T[],
  isRefused: (attempt: T) => Promise<boolean> | undefined,
  call: (attempt: T) => Promise<CloudAnswer<{ principal?: string; value?: string }>>,
  refusal: Unrefused["outcome"],
): Promise<Unrefused[]> {
  let unanswered = 0;
  const found = await pLimit(atOnce).map(attempts, async (attempt, index): Promise<Unrefused> => {
    if (unanswered >= mostUnanswered) return { index, outcome: "not-tried" };
    if (await isRefused(attempt)?.catch(() => false)) return { index, outcome: refusal };
    let answer = await call(attempt);
    // A cloud may throttle so many calls.
    for (let tried = 1; tried < tries && answer.outcome === "error"; tried++) {
      await sleep(tried * 500 * (1 + Math.random()));
      answer = await call(attempt);
    }
    if (answer.outcome === "ok") return { index, outcome: "ok", principal: answer.principal };
    if (["unreachable", "no-credentials", "error"].includes(answer.outcome)) unanswered++;
    return { index, ...answer };
  });
  return found.filter(({ outcome }) => outcome !== refusal);
}
