// Each language's reader. The build makes a bundle of each, which is only loaded for a model in that language.
import type { Language } from "../../language/languages.js";
import type { ReadModel } from "../../language/model.js";

export async function readerOf(language: Language): Promise<ReadModel> {
  if (language === "pnml") return (await import("../../nets/read.js")).readNet;
  return (await import("../../smv/read.js")).readSmv;
}
