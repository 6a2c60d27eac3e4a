// `tspin --lsp`. The server is a bundle of its own, so that no other command loads it.

import { createRequire } from "node:module";
import type { Request } from "./command-line.js";

export function languageServerCommand({ given }: Request): Promise<number> {
  const { serve }: typeof import("../node/language-server.js") = createRequire(import.meta.url)("./lsp.cjs");
  return serve({ defines: given.define, includePaths: given.include });
}
