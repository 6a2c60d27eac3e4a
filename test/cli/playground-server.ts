// `tspin --playground`, for the length of one test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { type Scratch, TSPIN } from "./tspin.js";

/** Gives its address. By default it takes any free port, so that tests can run side by side. */
export async function startPlayground(folder: Scratch, args: readonly string[] = [], port = ["--port", "0"]): Promise<string> {
  const server = spawn(process.execPath, [TSPIN, "--playground", ...port, ...args], {
    cwd: folder.path,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(server, "exit");
  onTestFinished(async () => {
    server.kill();
    await ended;
  });
  for await (const line of createInterface(server.stdout)) return /http\S+/.exec(line)?.[0] ?? line;
  throw new Error("the playground did not start");
}
