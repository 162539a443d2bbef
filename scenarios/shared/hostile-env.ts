import {
  asControl,
  expectNone,
  expectRan,
  expectResolved,
  expectThat,
  mainContainerOf,
  type ScenarioContext,
  sha256,
  type Site,
} from "../../harness/api.ts";
import { runWithAuthorEnv } from "./author-env.ts";
import { envOfTask } from "./env-of-task.ts";
import { withControl } from "./everyday-task.ts";

/** Runs a task whose author tries every setting that could steer the agent or the resolver. */
export async function expectAuthorEnvChangesNothing(context: ScenarioContext, { alpha, beta }: Site): Promise<void> {
  const othersKwargs = JSON.stringify(beta.cloud.backendKwargs);
  const reserved = {
    LEOFLOW_SECRETS_BACKEND: "author.Backend",
    LEOFLOW_SECRETS_BACKEND_KWARGS: othersKwargs,
    DEXAFLOW_SECRETS_BACKEND_KWARGS: othersKwargs,
    leoflow_secrets_backend_kwargs: othersKwargs,
    LEOFLOW_CONTROL_PLANE_ADDR: "127.0.0.1:1",
  };
  const steering = { ...context.identity.hijackEnv, HTTPS_PROXY: "http://127.0.0.1:1", NODE_USE_ENV_PROXY: "1" };
  // leoflow puts an author's env in the pod's spec, where the guard alone decides what may stand.
  const given = context.offers("agent-api") ? Object.keys(await context.once(envOfTask)) : [];
  const replaced = Object.fromEntries(
    given.filter((name) => !name.startsWith("LEOFLOW_")).map((name) => [name, "hijacked"]),
  );
  const running = runWithAuthorEnv(context, alpha, {
    declares: [alpha.secrets.region],
    env: { ...replaced, ...reserved, ...steering, AUTHOR_NOTE: "hello" },
    probe: { author: { do: "environment", hash: ["AUTHOR_NOTE"] } },
  });
  const task = await withControl(context, running);

  const code = "author-override";
  expectThat(task.state === "success", {
    code,
    expected: "author env to change nothing",
    seen: task.failureReason ?? task.state,
  });
  expectResolved(task, alpha.secrets.region, code);

  const { author } = expectRan(task);
  const inPod = (mainContainerOf(task.pod)?.env ?? []).flatMap(({ name, value }) =>
    value !== undefined && value === reserved[name as keyof typeof reserved] ? `the author's ${name} in the pod` : [],
  );
  const inTask = author.names.filter((name) => name in reserved).map((name) => `${name} in the task`);
  expectNone([...inPod, ...inTask], code, "reserved names to be stripped");
  // The control: author env does travel, so its harmlessness above is no accident.
  asControl(() =>
    expectThat(author.hashes.AUTHOR_NOTE === sha256("hello"), {
      code: "value-missing",
      expected: "the author's own variable in the task",
      seen: "none",
    }),
  );
}
