// Each language's reader. The build makes a bundle of each, which is only loaded for a model in that language.
import type { Language } from "../../language/languages.js";
import type { ReadModel } from "../../language/model.js";
import { UsageError } from "../../text/usage-error.js";

export async function readerOf(language: Language): Promise<ReadModel> {
  if (language === "pnml") return (await import("../../nets/read.js")).readNet;
  throw new UsageError(`this tspin cannot read .${language} files`);
}
