// The report for programs. docs/command-line.md lists its fields.

import type { Step, StepAction } from "../promela/interpreter/describe.js";
import { formatTrail, type Trail } from "../promela/interpreter/trail.js";
import { memoize } from "../text/memoize.js";
import { callsTo, positionOf, type Span } from "../text/source.js";
import type { Story, Witness } from "../verify/counterexample.js";
import type { Extreme, Values } from "../verify/question-results.js";
import type { CheckResult, Report } from "../verify/results.js";
import type { Outcome } from "./runs.js";
import { statisticsAsJson } from "./statistics.js";
import { writtenText } from "./style.js";
import { initialStateOf, tableStepAsJson } from "./table-json.js";

/** The file that each trail is in. */
export type TrailFiles = ReadonlyMap<Trail, string>;

/** Replaces a span by `file`, `line` and `column`, and in an inline by `calls` too. */
export function placed({ span, ...rest }: { readonly span?: Span }): object {
  if (!span) return rest;
  const calls = span.call && callsTo(span).map((call) => ({ call: writtenText(call), ...positionOf(call) }));
  return { ...rest, ...positionOf(span), ...(calls && { calls }) };
}

/** A subformula's state comes without the statements that its processes could take. */
function conclusionAsJson({ subformula, ...rest }: Witness): object {
  if (!subformula) return placed(rest);
  const processes = subformula.state.processes.map(({ guards: _, ...process }) => placed(process));
  return { ...placed(rest), subformula: { ...subformula, state: { ...subformula.state, processes } } };
}

const stepAsJson = (step: Step): object => ({ ...step, actions: step.actions.map(placed) });

/** A long run is cut as in the report for people, which shows in the steps' numbers. */
function runAsJson(story: Story | undefined, watch?: readonly string[]): object | undefined {
  if (!story) return undefined;
  if (story.table)
    return {
      stepCount: story.length,
      initial: initialStateOf(story, watch),
      steps: story.excerpt({ watch }).map(tableStepAsJson),
    };
  const [steps, rows] = [false, true].map((rows) => story.excerpt({ rows, watch }).map(stepAsJson));
  return { stepCount: story.length, steps, rows };
}

/** Those without a message are shared between steps. */
const silentActionText = memoize((action: StepAction): string => JSON.stringify(placed(action)));
const placeText = memoize((span: Span): string => JSON.stringify(placed({ span })).slice(1));

function actionAsText(action: StepAction): string {
  const { pid, proctype, statement, messages, span } = action;
  if (messages.length === 0) return silentActionText(action);
  return `${JSON.stringify({ pid, proctype, statement, messages }).slice(0, -1)},${placeText(span)}`;
}

/** The text of `stepAsJson`, several times faster. */
function stepAsText({ number, actions, changes, output, inCycle }: Step): string {
  const rest = `"changes":${JSON.stringify(changes)},"output":${JSON.stringify(output)},"inCycle":${inCycle}`;
  return `{"number":${number},"actions":[${actions.map(actionAsText).join(",")}],${rest}}`;
}

function checkAsJson(check: CheckResult, files: TrailFiles, embedsTrail = false, watch?: readonly string[]): object {
  const { name, result, statistics, reason, violation, witness, trail, counterexamples, unreached, estimate, variety } = check;
  const several = counterexamples.length > 1 ? counterexamples : undefined;
  return {
    name,
    result,
    logic: check.logic,
    formula: check.about?.text,
    value: check.value,
    remark: check.remark,
    ...(trail?.language && { cycleStart: trail.cycleStart, pumps: trail.pumps }),
    ...(statistics && statisticsAsJson(statistics)),
    reductions: check.reductions && {
      ...check.reductions,
      asymmetry: check.reductions.asymmetry && placed(check.reductions.asymmetry),
    },
    reason,
    estimate,
    variety,
    randomRuns: check.randomRuns,
    violation: violation && conclusionAsJson(violation),
    witness: witness && conclusionAsJson(witness),
    trail: trail && files.get(trail),
    trailText: trail && embedsTrail ? formatTrail(trail) : undefined,
    counterexamples: several?.map((each) => ({
      violation: placed(each.violation),
      trail: files.get(each.trail),
      ...runAsJson(each.story, watch),
    })),
    unreached: unreached?.map(placed),
  };
}

function valuesAsJson({ least, greatest, ...rest }: Values, files: TrailFiles, watch?: readonly string[]): object {
  const extremeAsJson = ({ value, trail, story }: Extreme): object => ({
    value,
    trail: trail && files.get(trail),
    ...runAsJson(story, watch),
  });
  return { ...rest, least: least && extremeAsJson(least), greatest: greatest && extremeAsJson(greatest) };
}

export function reportDocument(
  { model, store, swarm, checks, warnings }: Report,
  files: TrailFiles,
  result: Outcome,
  watch?: readonly string[],
): object {
  // A task's report may be all that comes back from the machine that it ran on.
  const checksAsJson = checks.map((check) => ({
    ...checkAsJson(check, files, swarm !== undefined, watch),
    ...runAsJson(check.story, watch),
  }));
  const values = checks[0]?.values && valuesAsJson(checks[0].values, files, watch);
  return {
    model,
    store,
    swarm,
    ...values,
    states: checks[0]?.count,
    checks: checksAsJson,
    warnings: warnings.map(placed),
    result,
  };
}

/** The same shape, with the steps in its one check. They are written one by one, since they may not fit in a string. */
export function writeReplayAsJson(
  { model, modelChanged, checks, warnings }: Report,
  files: TrailFiles,
  write: (text: string) => void,
  watch?: readonly string[],
): void {
  const { story } = checks[0];
  const initial = story && initialStateOf(story, watch);
  const textOf = initial ? (step: Step): string => JSON.stringify(tableStepAsJson(step)) : stepAsText;
  const unclosed = (value: object): string => JSON.stringify(value).slice(0, -1);
  write(
    `${unclosed({ model, modelChanged, warnings: warnings.map(placed) })},"checks":[${unclosed({ ...checkAsJson(checks[0], files), initial })},"steps":[`,
  );
  story?.forEachStep(
    (step) => {
      write(`${step.number > 1 ? "," : ""}\n${textOf(step)}`);
    },
    { watch },
  );
  write("]}]}\n");
}
