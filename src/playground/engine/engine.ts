// The page's handle on a worker.
import type { Input, JobKind, Reply, Result } from "./protocol.js";

/** The build puts worker.ts here. As part of the page it needs no network, and it is never of another version. */
declare const WORKER_SCRIPT: string;
/** The readers of the other languages are fetched from there when they are needed. */
const FOLDER = `globalThis.folderUrl = ${JSON.stringify(new URL(".", location.href).href)};`;
const WORKER_URL = URL.createObjectURL(new Blob([FOLDER, WORKER_SCRIPT], { type: "text/javascript" }));

export class Engine {
  private worker?: Worker;
  private abandon?: (reason: Error) => void;

  /** A job that is still running is given up. */
  run<Kind extends JobKind>(kind: Kind, input: Input<Kind>, onProgress?: (text: string) => void): Promise<Result<Kind>> {
    if (this.abandon) this.dismiss();
    this.worker ??= new Worker(WORKER_URL);
    const { worker } = this;
    return new Promise((resolve, reject) => {
      this.abandon = reject;
      worker.onerror = ({ message }) => this.dismiss(`The engine could not run: ${message ?? "it did not start"}`);
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (data.kind === "progress") onProgress?.(data.text);
        else {
          this.abandon = undefined;
          if (data.kind === "done") resolve(data.result as Result<Kind>);
          else reject(new Error(data.message));
        }
      };
      worker.postMessage({ kind, input });
    });
  }

  /** The job ends with what it has so far. */
  stop(): void {
    this.worker?.postMessage({ kind: "stop" });
  }

  /** Ends the worker at once, which also gives its memory back. */
  dismiss(reason = "Stopped, with no result."): void {
    this.worker?.terminate();
    this.abandon?.(new Error(reason));
    this.worker = undefined;
    this.abandon = undefined;
  }
}
