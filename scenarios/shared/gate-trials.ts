// The gate before a command, as it stands before a task, with targets on the pod's own loopback.

/** No policy closes a loopback port, so to the gate this is a target that nothing enforces on. */
const openTarget = `
  node -e 'for (const port of [9441, 9440])
    require("net").createServer((socket) => socket.on("error", () => {}).end("127.0.0.2 a")).listen(port, "127.0.0.2")
    setTimeout(process.exit, 60000)' &>/dev/null &
  target=$!
  until (: </dev/tcp/127.0.0.2/9440) 2>/dev/null || ((SECONDS > 30)); do sleep 0.1; done
  leoflow-gate 127.0.0.2 0.1; status=$?
  kill $target
  ((status == 0))`;

const cannotSee = ["gate-unreachable", "dns-blocked"];

export const gateTrials = [
  { what: "does not answer", gate: "leoflow-gate 127.0.0.1 0.1", reasons: cannotSee },
  { what: "has no address", gate: "leoflow-gate no-such-service.kube-system.svc 0.1", reasons: cannotSee },
  { what: "cannot be looked up", gate: `leoflow-gate ${"a".repeat(300)} 0.1`, reasons: cannotSee },
  { what: "answers on the port that policy closes", gate: openTarget, reasons: ["policy-not-enforced"] },
].map(({ what, gate, reasons }) => ({
  group: "gate" as const,
  what: `the gate's target ${what}`,
  through: `${gate} && exec "$@"`,
  reasons,
}));
