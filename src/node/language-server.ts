import { UsageError } from "../run/load.js";
import type { ReadOptions } from "../syntax/parse.js";

export function serve(_options: Pick<ReadOptions, "defines" | "includePaths">): Promise<number> {
  throw new UsageError("the language server is not built yet");
}
