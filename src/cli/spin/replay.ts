// `spin -t` and `pan -r`.
import type { ReadOptions } from "../../promela/syntax/parse.js";
import { reportPage } from "../../report/page/pages.js";
import { UsageError } from "../../text/usage-error.js";
import { replay } from "../../verify/verify.js";
import type { DisplayOptions } from "../display.js";
import { savePage } from "../page.js";
import { chooseTrail } from "../replay.js";
import { replayStepsCommand } from "../replay-steps.js";
import { TrailFolder } from "../trail-folder.js";
import { printLines } from "./output.js";

/** Gives the exit code, which as in SPIN is 0 whatever the trail shows. */
export async function replayAsSpin(
  source: ReadOptions,
  file: string | undefined,
  number: number | undefined,
  display: DisplayOptions,
  page?: string,
): Promise<number> {
  let candidates: string[];
  try {
    candidates = file === undefined ? new TrailFolder(source.path, ".").candidates(number || 1) : [file];
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    printLines(["spin: cannot find trail file"]);
    return 1;
  }
  const { trail } = await chooseTrail(source, candidates);
  await replayStepsCommand(source, trail, display);
  await savePage(page, async () => reportPage(source, await replay(source, trail)));
  return 0;
}
