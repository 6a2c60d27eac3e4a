// `tspin --playground` and `tspin --site`.

import { basename, resolve } from "node:path";
import type { Sources } from "../playground/project.js";
import { plainLine } from "../report/escape.js";
import { UsageError } from "../text/usage-error.js";
import type { Request } from "./command-line.js";
import { inDist, loadLate } from "./dist.js";
import { causeOf } from "./files.js";
import { sourceOf } from "./request.js";
import { writeError, writeOutput } from "./terminal.js";

/** A browser keeps the user's models for each port, so the port must be the same at every start. */
const DEFAULT_PORT = 7746;
const SPARE_PORTS = 20;

function library(): typeof import("../node/playground.js") {
  return loadLate("playground");
}

function readModel(path: string, { given }: Request, searchComments: boolean): Sources {
  try {
    return library().projectOnDisk(path, { defines: given.define ?? [], includePaths: given.include ?? [], searchComments });
  } catch (error) {
    const unread = (error as NodeJS.ErrnoException).path;
    throw unread === undefined ? error : new UsageError(`cannot read ${unread}: ${causeOf(error)}`);
  }
}

/** Once the server listens this never settles, since the process ends with its command. */
export async function playgroundCommand(request: Request): Promise<number> {
  const { port, define, include } = request.given;
  const hasModel = request.files.length > 0 || define !== undefined || include !== undefined;
  const path = hasModel ? sourceOf(request).path : undefined;
  const model = path === undefined ? undefined : () => ({ ...readModel(path, request, true), onDisk: resolve(path) });
  // A model that cannot be read is refused now. It is read again for every visit.
  model?.();
  const ports = port === undefined ? [...Array.from({ length: SPARE_PORTS + 1 }, (_, index) => DEFAULT_PORT + index), 0] : [port];
  const url = await library()
    .servePlayground(inDist("playground"), ports, model)
    .catch((error) => {
      throw error?.syscall === "listen" ? new UsageError(`cannot listen on port ${error.port ?? 0}: ${causeOf(error)}`) : error;
    });
  if (port === undefined && Number(url.port) !== DEFAULT_PORT)
    writeError(
      `tspin: warning: port ${DEFAULT_PORT} is busy. A browser keeps a list of models for each port; ` +
        `to come back to this one, use --port ${url.port}\n`,
    );
  writeOutput(`The playground is at ${url} until you press Ctrl-C.\n`);
  return new Promise(() => {});
}

export function siteCommand(request: Request, folder: string): number {
  const paths = [...new Set(request.files)];
  if (paths.length === 0) throw new UsageError("--site needs a folder and then models, as in tspin --site public a.pml b.pml");
  if (/^$|\.(pml|smv|pnml)$/i.test(folder)) throw new UsageError(`--site needs a folder before the models, not "${folder}"`);
  const isAmbiguous = new Set(paths.map((path) => basename(path))).size < paths.length;
  // What is commented out may be a solution.
  const models = paths.map((path) => ({ name: isAmbiguous ? path : basename(path), ...readModel(path, request, false) }));
  const { foreignFileIn, writeSite } = library();
  const foreign = foreignFileIn(folder, inDist("playground"));
  if (foreign) throw new UsageError(`${foreign} is not a playground's, and would be overwritten; choose another folder`);
  try {
    writeSite(folder, inDist("playground"), models);
  } catch (error) {
    throw new UsageError(`cannot write ${folder}: ${causeOf(error)}`);
  }
  const lines = models.map(({ name, files }) => `  ${[name, ...files.slice(1).map(({ path }) => path)].join(", ")}`);
  writeOutput(
    [`Wrote a playground to ${folder}, for any static host. It publishes:`, ...lines]
      .map((line) => `${plainLine(line)}\n`)
      .join(""),
  );
  return 0;
}
