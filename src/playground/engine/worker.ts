// The Web Worker. It does one job at a time.

import { LimitReached } from "../../budget/budget.js";
import { formatErrors } from "../../report/diagnostics.js";
import { PLAIN } from "../../report/page/record.js";
import { ModelError } from "../../text/diagnostic.js";
import { UsageError } from "../../text/usage-error.js";
import { diagnosticForBrowser } from "./browser-wording.js";
import { diagnose, replayTrails, simulate, verifyProject } from "./jobs.js";
import type { JobKind, Reply, Request, Result } from "./protocol.js";

// A browser hides it from pages without special headers. A search on one thread shares nothing, so a plain buffer will do.
globalThis.SharedArrayBuffer ??= ArrayBuffer as unknown as SharedArrayBufferConstructor;

function reply(message: Reply): void {
  postMessage(message);
}

function explain(error: unknown): string {
  if (error instanceof ModelError) return formatErrors(error.diagnostics.map(diagnosticForBrowser), PLAIN).join("\n");
  return error instanceof UsageError || error instanceof LimitReached
    ? error.message
    : `internal error, please report it: ${error}`;
}

async function perform(job: Exclude<Request, { kind: "stop" }>, signal: AbortSignal): Promise<Result<JobKind>> {
  const watch = { signal, tell: (text: string) => reply({ kind: "progress", text }) };
  switch (job.kind) {
    case "diagnose":
      return diagnose(job.input);
    case "verify":
      return verifyProject(job.input, watch);
    case "replay":
      return replayTrails(job.input);
    case "simulate":
      return simulate(job.input, watch);
  }
}

let interruption = new AbortController();

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  interruption.abort();
  if (data.kind === "stop") return;
  interruption = new AbortController();
  perform(data, interruption.signal).then(
    (result) => reply({ kind: "done", result }),
    (error) => reply({ kind: "failed", message: explain(error) }),
  );
});
