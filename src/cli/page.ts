// `--html FILE`.
import { readFileSync } from "node:fs";
import { plainLine } from "../report/escape.js";
import type { Page } from "../report/page/data.js";
import { inDist, loadLate } from "./dist.js";
import { causeOf, writeWhole } from "./files.js";
import { writeError } from "./terminal.js";

const DATA_MARK = "PAGE_DATA";

/** The data is embedded in base64, so that no text of the model can be read as markup. */
export function asHtml(page: Page): string {
  const data = loadLate<typeof import("node:zlib")>("node:zlib").gzipSync(JSON.stringify(page));
  return readFileSync(inDist("page.html"), "utf8").replace(DATA_MARK, data.toString("base64"));
}

/** Call it after printing the verdict. A failure must not change the exit code, so it is only a warning. */
export async function savePage(file: string | undefined, make: () => Promise<Page>): Promise<void> {
  if (file === undefined) return;
  try {
    if (writeWhole(file, [asHtml(await make())])) writeError(`tspin: wrote ${plainLine(file)}\n`);
  } catch (error) {
    writeError(`tspin: warning: cannot make ${plainLine(file)}: ${plainLine(causeOf(error))}\n`);
  }
}
