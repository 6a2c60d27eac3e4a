// The languages other than Promela. A model's file name says which it is in.

export const LANGUAGES = {
  smv: { model: "an SMV model" },
  pnml: { model: "a Petri net" },
} as const;

/** Also the extension of its files. */
export type Language = keyof typeof LANGUAGES;

export function isLanguage(name: unknown): name is Language {
  return typeof name === "string" && Object.hasOwn(LANGUAGES, name);
}

/** Gives nothing for Promela. */
export function languageOf(path: string): Language | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1].toLowerCase();
  return isLanguage(extension) ? extension : undefined;
}

/** PNML is wordy, so these files may be longer than Promela's. */
export const MOST_FILE_BYTES = 2 ** 27;
