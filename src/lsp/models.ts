// A request of our own, for an editor that offers to verify: the models that a file is part of.
import type { Range } from "vscode-languageserver";
import type { Workspace } from "./workspace.js";

/** Its parameter is `{ uri }`. */
export const MODELS_REQUEST = "tspin/models";

export interface ModelOfFile {
  readonly uri: string;
  /** The model's `ltl`, `ctl` and `never` blocks in the file that was asked about. */
  readonly properties: readonly Range[];
}

/** These blocks are no checks of their own. */
const NO_CHECK = /^(trace|notrace|fairness)\b/;

export function modelsOf(uri: string, workspace: Workspace): ModelOfFile[] {
  const { files } = workspace;
  const path = files.pathOf(uri);
  return workspace.modelsOf(path).map((model) => {
    const extents = model.symbols
      .ownedBy()
      .filter(
        ({ role, signature, extent }) => role === "property" && !NO_CHECK.test(signature) && files.isSame(extent.file.path, path),
      )
      .map(({ extent }) => [extent.start, files.rangeOf(extent)] as const);
    // One macro may write several properties in one place.
    return { uri: files.uriOf(model.path), properties: [...new Map(extents).values()] };
  });
}
