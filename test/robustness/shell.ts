import { spawnSync } from "node:child_process";
import { TSPIN, withoutProgress } from "../cli/tspin.js";

/** Runs a line of `sh`, for limits and devices that only a shell sets up. In it, `tspin` is the built command. */
export function inShell(folder, line) {
  const env = { ...process.env, NODE: process.execPath, TSPIN };
  const script = `tspin() { "$NODE" "$TSPIN" "$@"; }; ${line}`;
  const { status, stdout, stderr } = spawnSync("sh", ["-c", script], { cwd: folder.path, env, encoding: "utf8" });
  return { status, stdout, stderr: withoutProgress(stderr) };
}
