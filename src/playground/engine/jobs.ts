// The playground's work, done by the same code as the command line's.

import { Budget } from "../../budget/budget.js";
import { languageOf } from "../../language/languages.js";
import { nameOf, quoted } from "../../promela/interpreter/describe.js";
import { choicesIn } from "../../promela/interpreter/interpreter.js";
import type { Trail } from "../../promela/interpreter/trail.js";
import { counted } from "../../promela/interpreter/wording.js";
import { loadModel } from "../../promela/load.js";
import { NO_LISTENER } from "../../promela/simulation/random-walk.js";
import { resume } from "../../promela/simulation/resume.js";
import { Simulation, setUp } from "../../promela/simulation/simulation.js";
import type { ReadOptions } from "../../promela/syntax/parse.js";
import { macroNameOf } from "../../promela/syntax/preprocessor/preprocessor.js";
import type { Page } from "../../report/page/data.js";
import { reportPage, simulationPage } from "../../report/page/pages.js";
import { shortStatement } from "../../report/short-statement.js";
import { progressLine } from "../../report/statistics.js";
import { shortLine } from "../../report/style.js";
import { type Diagnostic, ModelError } from "../../text/diagnostic.js";
import { positionOf } from "../../text/source.js";
import { ImpossibleStep } from "../../verify/fit-trail.js";
import { load } from "../../verify/languages/load.js";
import { throwAsLimit } from "../../verify/resources.js";
import type { Report } from "../../verify/results.js";
import { replay, type VerifyOptions, verify } from "../../verify/verify.js";
import { type Project, sourceIn } from "../project.js";
import { diagnosticForBrowser, fieldOf, pageForBrowser } from "./browser-wording.js";
import type { Choice, Input, Problem, Simulated, Verified } from "./protocol.js";
import { simulateWalk } from "./walks.js";

/** A browser does not tell how much is free, and kills a tab that takes too much. */
const MEMORY_BYTES = 2 ** 30;

export interface Watch {
  readonly signal: AbortSignal;
  readonly tell: (progress: string) => void;
}

function problemOf(diagnostic: Diagnostic, severity: Problem["severity"]): Problem {
  const { span, message, hint } = diagnosticForBrowser(diagnostic);
  const { file, line } = positionOf(span);
  const place = { file, field: fieldOf(diagnostic), line, start: span.start, end: span.end };
  return { severity, message: hint ? `${message}; ${hint}` : message, ...place };
}

function sourceWithFormula(project: Project): ReadOptions {
  const { formula, logic, defines } = project;
  const source = { ...sourceIn(project), expectedMacros: defines.map(macroNameOf) };
  if (formula.trim() === "") return source;
  return { ...source, ...(logic === "CTL" ? { ctlFormula: formula } : { formula }) };
}

export async function diagnose({ project }: Input<"diagnose">): Promise<Problem[]> {
  const source = sourceWithFormula(project);
  try {
    const { model } = languageOf(source.path) ? await load(source, new Budget({ memoryBytes: MEMORY_BYTES })) : loadModel(source);
    return model.warnings.map((warning) => problemOf(warning, "warning"));
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    return error.diagnostics.map((diagnostic) => problemOf(diagnostic, "error"));
  }
}

export async function verifyProject({ project, ...question }: Input<"verify">, { signal, tell }: Watch): Promise<Verified> {
  const asksOfStates = question.values !== undefined || question.count;
  const source = sourceWithFormula(asksOfStates ? { ...project, formula: "" } : project);
  const fairness = languageOf(source.path) ? "none" : project.fairness;
  const checks: VerifyOptions = {
    // The formula is checked as well as the model's own properties.
    checks: (_defaults, all) => all,
    fair: fairness === "weak" || undefined,
    strongFair: fairness === "strong" || undefined,
  };
  const report = await verify(source, {
    ...(asksOfStates ? {} : checks),
    ...question,
    memoryBytes: MEMORY_BYTES,
    signal,
    onProgress: (check, statistics) => tell(progressLine(check, statistics)),
  }).catch(throwAsLimit);
  const trails = report.checks.flatMap(({ violation, trail }) => (violation && trail ? [trail] : []));
  return { ...(await pageOf(source, report)), trails };
}

async function pageOf(source: ReadOptions, report: Report): Promise<Page> {
  return pageForBrowser(await reportPage(source, { ...report, warnings: report.warnings.map(diagnosticForBrowser) }));
}

/** A run that is no longer possible is shown as far as it goes. */
async function replayAsFarAsPossible(source: ReadOptions, trail: Trail): Promise<Report> {
  try {
    return await replay(source, trail);
  } catch (error) {
    if (!(error instanceof ImpossibleStep)) throw error;
    const report = await replay(source, error.prefix);
    const [check] = report.checks;
    return check.result === "incomplete" ? { ...report, checks: [{ ...check, reason: error.message }] } : report;
  }
}

export async function replayTrails({ project, trails }: Input<"replay">): Promise<Page> {
  const source = sourceIn(project);
  const reports: Report[] = [];
  // The macros are those that the project has now.
  for (const trail of trails)
    reports.push(await replayAsFarAsPossible(source, { ...trail, options: { ...trail.options, defines: [] } }));
  const modelChanged = reports.some((report) => report.modelChanged);
  return pageOf(source, { ...reports[0], modelChanged, checks: reports.flatMap(({ checks }) => checks) });
}

function choicesOf(simulation: Simulation, model: string): Choice[] {
  const choices = simulation.moves().map((move) => ({
    step: choicesIn(move.state),
    parts: simulation.preview(move).participants.map((process) => ({
      ...nameOf(process),
      line: shortLine(process.transition.statement.span, model),
      text: shortStatement(quoted(process)),
    })),
  }));
  return choices.sort((first, second) => first.parts[0].pid - second.parts[0].pid);
}

export async function simulate(input: Input<"simulate">, { tell }: Watch): Promise<Simulated> {
  const { project, trail, randomSteps, seed } = input;
  const source = sourceIn(project);
  if (languageOf(source.path)) return simulateWalk(input, tell);
  const noInput = (): Uint8Array => new Uint8Array();
  const simulation = trail ? await resume(source, trail, seed, noInput) : new Simulation(setUp(source, false, noInput), seed);
  const onPause = (steps: number): void => tell(counted(steps, "step"));
  await simulation.run(NO_LISTENER, { maxSteps: simulation.length + randomSteps, onPause });
  tell(`Recording ${counted(simulation.length, "step")}…`);
  const page = await simulationPage(source, simulation, !trail && randomSteps > 0);
  return { page, trail: await simulation.trail(), choices: choicesOf(simulation, source.path) };
}
