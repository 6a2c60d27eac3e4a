import type { ReadOptions } from "../promela/syntax/parse.js";
import { throwAsLimit } from "../verify/resources.js";
import type { Report } from "../verify/results.js";
import { type VerifyOptions, verify } from "../verify/verify.js";
import { nodeHost } from "./host.js";
import { grant } from "./limits.js";

/** By default with the cores and the memory that are available. */
export function verifyOnNode(source: ReadOptions, options: VerifyOptions = {}): Promise<Report> {
  const { threads, memoryBytes } = grant(options);
  return verify(source, { ...options, host: options.host ?? nodeHost(), threads, memoryBytes }).catch(throwAsLimit);
}
