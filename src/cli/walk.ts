// `tspin model.smv` and `tspin net.pnml`, also with `-i`.

import { Budget } from "../budget/budget.js";
import type { Trail } from "../promela/interpreter/trail.js";
import { counted } from "../promela/interpreter/wording.js";
import type { StopReason } from "../promela/simulation/simulation.js";
import type { ReadOptions } from "../promela/syntax/parse.js";
import { formatDiagnostic } from "../report/diagnostics.js";
import { plainLine } from "../report/escape.js";
import { placed } from "../report/json.js";
import { walkEnding, walkPage } from "../report/page/pages.js";
import { printStateTable, stepSummary } from "../report/state-table.js";
import { wholeRunAsJson } from "../report/table-json.js";
import { HEADLINES } from "../report/text.js";
import { UsageError } from "../text/usage-error.js";
import { STEP_LIMITS, Walk } from "../verify/languages/simulate.js";
import { EXIT } from "./exit-codes.js";
import type { Given } from "./options.js";
import { savePage } from "./page.js";
import { printWarnings } from "./simulation-warnings.js";
import { StandardInput } from "./standard-input.js";
import { Output, styleOf } from "./terminal.js";
import type { TrailFolder } from "./trail-folder.js";

const MOST_CHOICES = 30;

function walkByChoice(walk: Walk, steps: number, output: Output): StopReason {
  const input = new StandardInput();
  output.line(`Type the number of a step, r for a random one, or q to stop.\nState: ${stepSummary(walk.now)}`);
  while (!walk.violation) {
    const choices = walk.choices(MOST_CHOICES + 1);
    if (choices.length === 0) return "finished";
    if (walk.length >= steps) return "step-limit";
    const listed = choices.slice(0, MOST_CHOICES);
    for (const [index, step] of listed.entries()) output.line(`  ${index + 1}: ${stepSummary(walk.describe(step))}`);
    if (choices.length > listed.length) output.line("  and more, which r may take");
    output.write(`Step ${walk.length + 1}> `);
    output.flush();
    const line = input.line();
    const answer = line.toString().trim();
    if (line.length === 0 || answer === "q") return "step-limit";
    const chosen = answer === "r" ? walk.randomStep() : listed[Number(answer) - 1];
    if (chosen) walk.take(chosen);
    else output.line(`There is no step "${plainLine(answer)}".`);
  }
  return "violation";
}

/** With a trail, it goes on from there. Gives the exit code. Ctrl-C keeps its default, since no handler could run during a hard step. */
export async function walkCommand(source: ReadOptions, given: Given, trails: TrailFolder, start?: Trail): Promise<number> {
  const { json, interactive, "max-steps": steps } = given;
  if (json && interactive) throw new UsageError("--json cannot go with -i");
  const walk = await Walk.start(source, given.seed, start);
  const output = new Output();
  const stopped = interactive
    ? walkByChoice(walk, steps ?? STEP_LIMITS.most, output)
    : new Budget().finish(walk.run(steps ?? STEP_LIMITS.usual));
  const { violation, story, seed, length } = walk;
  const { warnings } = walk.loaded.model;
  const path = trails.pathOf(start ? "branch" : 1);
  const trail = violation && trails.saveSimulated(walk.trail, path) ? path : undefined;
  if (json) {
    const ending = { stopped, violation: violation && placed(violation), trail, warnings: warnings.map(placed) };
    output.line(JSON.stringify({ model: source.path, seed, steps: length, run: wholeRunAsJson(story), ...ending }));
  } else {
    const style = styleOf();
    if (interactive) output.line("");
    if (story.table) printStateTable(story, story.table, { abridged: false }, style, (line) => output.line(line));
    output.line("");
    if (violation?.span)
      output.line(formatDiagnostic({ ...violation, span: violation.span }, HEADLINES[violation.kind], style).join("\n"));
    const ending = walkEnding(walk);
    const advice = interactive ? "" : ` Repeat it with -n${seed}${stopped === "step-limit" ? "; -uN sets its length" : ""}.`;
    output.line(`The simulation stopped after ${counted(length, "step")}: ${ending}.${advice}`);
    if (trail) output.line(`Replay it: ${plainLine(trails.replayCommand(trail))}`);
  }
  output.flush();
  if (!json) printWarnings(warnings);
  await savePage(given.html, () => walkPage(source, walk, !interactive));
  return violation ? EXIT.violated : EXIT.holds;
}
