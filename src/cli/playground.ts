// `tspin --playground`.

import { attempt } from "../lsp/attempt.js";
import { realPathOnDisk } from "../node/real-path.js";
import type { Project } from "../playground/project.js";
import { Preprocessor } from "../promela/syntax/preprocessor/preprocessor.js";
import { sourceFile } from "../text/source.js";
import { UsageError } from "../text/usage-error.js";
import { inDist, loadLate } from "./dist.js";
import { causeOf, readIncluded } from "./files.js";
import { type Request, sourceOf } from "./request.js";
import { writeOutput } from "./terminal.js";

/** The model, and the files that it includes. */
function projectOf(request: Request): Project {
  const { path, text, defines = [], includePaths = [] } = sourceOf(request);
  const model = sourceFile(path, text);
  const files = new Map([[path, model]]);
  const readFile = (name: string): string | undefined => {
    const included = readIncluded(name);
    if (included !== undefined) files.set(name, sourceFile(name, included));
    return included;
  };
  const realPaths = new Map<string, string>();
  const realPath = (name: string): string => {
    const real = realPathOnDisk(name);
    realPaths.set(name, real);
    return real;
  };
  // The editor will show any mistake.
  attempt(() => new Preprocessor({ defines, includePaths, readFile, realPath }).read(model));
  return { files: [...files.values()], defines, includePaths, ...(realPaths.size > 0 && { realPaths: [...realPaths] }) };
}

/** The server keeps the process alive. */
export async function playgroundCommand(request: Request): Promise<number> {
  const { port = 0, define, include } = request.given;
  const hasModel = request.files.length > 0 || define !== undefined || include !== undefined;
  // A model that cannot be read is refused now. It is read again for every visit.
  if (hasModel) sourceOf(request);
  const { servePlayground } = loadLate<typeof import("../node/playground-server.js")>("playground-server");
  const url = await servePlayground(inDist("playground"), port, hasModel ? () => projectOf(request) : undefined).catch(
    (error) => {
      throw error?.syscall === "listen" ? new UsageError(`cannot listen on port ${port}: ${causeOf(error)}`) : error;
    },
  );
  writeOutput(`The playground is at ${url} until you press Ctrl-C.\n`);
  return 0;
}
