// Runs the verifier in a process of its own, on the editor's Node, so that a search can neither block nor crash the editor.
import { fork } from "node:child_process";
import { inDist } from "../../../src/cli/dist.js";
import type { Reply, Request } from "./protocol.js";

/** A cancelled verifier has this long to report what it covered. */
const GRACE_MILLISECONDS = 10_000;

/** Gives all the replies as one, once the process has ended. Never rejects. */
export function runVerifier(request: Request, signal: AbortSignal, onProgress: (text: string) => void): Promise<Reply> {
  const child = fork(inDist("verifier.cjs"), {
    // Not the flags of the extension host, such as its debugger's port.
    execArgv: [],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    serialization: "advanced",
  });
  let replies: Reply = {};
  let deadline: NodeJS.Timeout | undefined;
  // Sending fails only if the process has gone, which `close` reports.
  const send = (message: Request | "cancel"): boolean => child.send(message, () => {});
  const cancel = (): void => {
    send("cancel");
    deadline = setTimeout(() => child.kill("SIGKILL"), GRACE_MILLISECONDS);
  };
  child.on("message", (reply: Reply) => {
    replies = { ...replies, ...reply };
    if (reply.progress) onProgress(reply.progress);
  });
  send(request);
  signal.addEventListener("abort", cancel);
  return new Promise((resolve) => {
    const finish = (cause: string): void => {
      signal.removeEventListener("abort", cancel);
      clearTimeout(deadline);
      resolve(
        replies.html
          ? replies
          : { error: signal.aborted ? "The verification was cancelled." : `The verifier ended early (${cause}).`, ...replies },
      );
    };
    child.on("error", ({ message }) => finish(message));
    child.on("close", (code, killedBy) => finish(killedBy ?? `exit code ${code}`));
  });
}
