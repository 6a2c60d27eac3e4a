// The playground's work, done by the same code as the command line's.

import { attempt } from "../lsp/attempt.js";
import { nameOf } from "../promela/interpreter/describe.js";
import { choicesIn } from "../promela/interpreter/interpreter.js";
import { counted } from "../promela/interpreter/wording.js";
import { loadModel } from "../promela/load.js";
import { NO_LISTENER } from "../promela/simulation/random-walk.js";
import { resume } from "../promela/simulation/resume.js";
import { Simulation, setUp } from "../promela/simulation/simulation.js";
import type { Page, PageCheck } from "../report/page/data.js";
import { reportPage, simulationPage } from "../report/page/pages.js";
import { shortStatementOf } from "../report/short-statement.js";
import { shortLine } from "../report/style.js";
import { progressLine } from "../report/text.js";
import { type Diagnostic, ModelError } from "../text/diagnostic.js";
import { positionOf } from "../text/source.js";
import { throwAsLimit } from "../verify/resources.js";
import { verify } from "../verify/verify.js";
import { sourceIn } from "./project.js";
import type { Choice, Input, Problem, Simulated } from "./protocol.js";

/** A browser does not tell how much is free, and kills a tab that takes too much. */
const MEMORY_BYTES = 2 ** 30;

export interface Watch {
  readonly signal: AbortSignal;
  readonly tell: (progress: string) => void;
}

function problemOf({ span, message, hint }: Diagnostic, severity: Problem["severity"]): Problem {
  const { file, line } = positionOf(span);
  return { severity, message: hint ? `${message}; ${hint}` : message, file, line, start: span.start, end: span.end };
}

export function diagnose({ project }: Input<"diagnose">): Problem[] {
  const loaded = attempt(() => loadModel(sourceIn(project)));
  if (loaded instanceof ModelError) return [problemOf(loaded.diagnostic, "error")];
  return loaded.model.warnings.map((warning) => problemOf(warning, "warning"));
}

/** The report's advice names flags, which a browser has no place for. */
function advisedForBrowser(check: PageCheck): PageCheck {
  if (check.result !== "incomplete") return check;
  const advice = "Download the model and run tspin -a on it, which can use every core and more memory.";
  return { ...check, notes: check.notes.map((note) => (/[ (]--[a-z]/.test(note) ? advice : note)) };
}

export async function verifyProject({ project, options, ...formulas }: Input<"verify">, { signal, tell }: Watch): Promise<Page> {
  const source = { ...sourceIn(project), ...formulas };
  const report = await verify(source, {
    ...options,
    memoryBytes: MEMORY_BYTES,
    signal,
    onProgress: (check, statistics) => tell(progressLine(check, statistics)),
  }).catch(throwAsLimit);
  const page = await reportPage(source, report, options);
  return { ...page, checks: page.checks.map(advisedForBrowser) };
}

function choicesOf(simulation: Simulation, model: string): Choice[] {
  const choices = simulation.moves().map((move) => ({
    step: choicesIn(move.state),
    parts: simulation.preview(move).participants.map((process) => ({
      ...nameOf(process),
      line: shortLine(process.transition.statement.span, model),
      text: shortStatementOf(process),
    })),
  }));
  return choices.sort((first, second) => first.parts[0].pid - second.parts[0].pid);
}

export async function simulate(
  { project, trail, randomSteps, seed }: Input<"simulate">,
  { signal, tell }: Watch,
): Promise<Simulated> {
  const source = sourceIn(project);
  const noInput = (): Uint8Array => new Uint8Array();
  const simulation = trail ? await resume(source, trail, seed, noInput) : new Simulation(setUp(source, false, noInput), seed);
  const onPause = (steps: number): void => tell(counted(steps, "step"));
  await simulation.run(NO_LISTENER, { maxSteps: simulation.length + randomSteps, signal, onPause });
  const page = await simulationPage(source, simulation, !trail && randomSteps > 0);
  return { page, trail: await simulation.trail(), choices: choicesOf(simulation, source.path) };
}
