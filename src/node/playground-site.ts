// Writes the playground with other models, as a folder for a static host.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { EXAMPLES_FILE, FORMAT_VERSION, PROJECT_FILE, type Published } from "../playground/project.js";

const TITLE = "<title>tspin playground</title>";

/** A file that `writeSite` would replace, unless the folder holds a playground already. */
export function foreignFileIn(folder: string, built: string): string | undefined {
  const page = join(folder, "index.html");
  if (existsSync(page) && readFileSync(page, "utf8").includes(TITLE)) return undefined;
  return readdirSync(built)
    .map((name) => join(folder, name))
    .find((path) => existsSync(path));
}

/** The page opens with the first model. */
export function writeSite(folder: string, built: string, models: readonly Omit<Published, "version">[]): void {
  const published = models.map((model): Published => ({ version: FORMAT_VERSION, ...model }));
  mkdirSync(folder, { recursive: true });
  // The page comes first, so that a folder that is left half written is known as a playground.
  for (const name of new Set(["index.html", ...readdirSync(built)])) copyFileSync(join(built, name), join(folder, name));
  writeFileSync(join(folder, PROJECT_FILE), JSON.stringify(published[0]));
  writeFileSync(join(folder, EXAMPLES_FILE), JSON.stringify(published));
}
