// The playground's simulation of an SMV model or a Petri net.
import { Budget } from "../../budget/budget.js";
import { counted } from "../../promela/interpreter/wording.js";
import { walkPage } from "../../report/page/pages.js";
import { stepSummary } from "../../report/state-table.js";
import { Walk } from "../../verify/languages/simulate.js";
import { entryOf } from "../../verify/languages/trails.js";
import { sourceIn } from "../project.js";
import type { Choice, Input, Simulated } from "./protocol.js";

/** A random step may take any of the others. */
const MOST_CHOICES = 100;

export async function simulateWalk(
  { project, trail, randomSteps, seed }: Input<"simulate">,
  tell: (progress: string) => void,
): Promise<Simulated> {
  const source = sourceIn(project);
  const walk = await Walk.start(source, seed, trail);
  await new Budget().run(walk.run(randomSteps), () => tell(counted(walk.length, "step")));
  const choices = walk
    .choices(MOST_CHOICES)
    .map((step): Choice => ({ step: entryOf(walk.state, step), parts: [], text: stepSummary(walk.describe(step)) }));
  return { page: await walkPage(source, walk, !trail && randomSteps > 0), trail: walk.trail, choices };
}
