// Warnings that a check has passed without showing what its author meant. None changes a verdict.

import { LimitReached } from "../budget/budget.js";
import type { Work } from "../budget/work.js";
import { PLAIN } from "../promela/analysis/check-config.js";
import type { Check } from "../promela/checks.js";
import type { Stepper } from "../promela/interpreter/stepper.js";
import { processLabel } from "../promela/interpreter/wording.js";
import type { Condition, Proctype, Statement } from "../promela/model/model.js";
import { allTransitions, expressionsOf, withOperands } from "../promela/model/traverse.js";
import type { Diagnostic } from "../text/diagnostic.js";
import type { Span } from "../text/source.js";
import type { Exploration } from "./explore.js";
import { readingsOf } from "./model-graph.js";
import { restingProcess } from "./resting.js";
import type { Session } from "./session.js";
import type { Statistics } from "./statistics.js";

/** In the stepper's units, which are each far dearer than a kernel's transition. */
const RESTING_WORK = { least: 3000, perTransition: 1 / 5000 };

/** A condition that cannot be worked out everywhere gets the benefit of the doubt. */
function* isEverTrue({ graph, diagram, stepper }: Exploration, condition: Condition): Work<boolean> {
  if (!graph) return diagram ? yield* diagram.isEverTrue(condition) : true;
  // Under symmetry, a stored state may only show the image of the condition.
  const images = stepper.system.reductions.symmetry?.premises.find((alike) => alike.includes(condition));
  for (const image of images ?? [condition]) {
    for (const reading of readingsOf(graph, image)) {
      if ("fault" in reading || reading.values.includes(1)) return true;
      yield;
    }
  }
  return false;
}

/** A claim drops a run once it cannot violate the formula any more, which it always can if the formula starts with `[]`. */
function coversEveryState({ config: { claim }, property }: Check): boolean {
  if (!claim) return true;
  const [{ transitions }] = claim.automaton.locations;
  const isInvariant = property?.kind === "ctl" || (property?.kind === "ltl" && property.formula.kind === "always");
  return transitions.some(
    ({ action, target }) =>
      isInvariant ||
      (target === 0 && action.kind === "condition" && action.value.kind === "constant" && action.value.value !== 0),
  );
}

/** A monitor only tests and asserts, and is meant to stay blocked. */
function isMonitor({ locations }: Proctype): boolean {
  return allTransitions(locations).every(
    ({ action }) =>
      !["assign", "send", "receive", "set-priority"].includes(action.kind) &&
      !withOperands(expressionsOf(action)).some(({ kind }) => kind === "run"),
  );
}

export class EmptyPasses {
  readonly warnings: Diagnostic[] = [];

  constructor(private readonly session: Session) {}

  /** After an exhaustive search by which the check holds, and before the next search. */
  async examine(check: Check, found: Exploration, deadline: number): Promise<void> {
    const { stepper, statistics } = found;
    if (check.name === "safety") this.findIdleProcesses(stepper);
    const work = check.name === "progress" ? this.findResting(check, statistics) : this.findDeadPremises(check, found);
    try {
      await this.session.analyse(work, check, deadline, statistics);
    } catch (error) {
      // A warning is not worth the verdict.
      if (!(error instanceof LimitReached)) throw error;
    }
  }

  /** After any search that came to its end. If a run that ends stutters, only the claim can leave a state without an edge. */
  findBlockedClaim({ property, config }: Check, { statistics, diagram }: Exploration): void {
    if (property?.kind !== "never" || !config.stutter || (diagram?.observed.starts ?? statistics.transitions > 0)) return;
    this.warnings.push({
      code: "claim-never-starts",
      span: property.claim.locations[0].span,
      message: "the claim cannot take its first step, so it matches no run whatever the model does",
      hint: "a claim first reads the initial state; to wait for a later one, start with `do :: true :: condition -> break od`",
    });
  }

  private *findDeadPremises(check: Check, found: Exploration): Work<void> {
    const { property } = check;
    if (!property || property.kind === "never") return;
    const everywhere = coversEveryState(check);
    const dead: Span[] = [];
    for (const { condition, temporal, outermost } of property.premises) {
      const { span } = condition;
      // Whatever is within an implication that says nothing is never asked.
      if (dead.some(({ file, start, end }) => file === span.file && start <= span.start && span.end <= end)) continue;
      const warn = (when: string, hint: string): void => {
        dead.push(span);
        const message = `the premise of this implication is ${when}, so the implication says nothing`;
        this.warnings.push({ code: "premise-never-true", span, message, hint });
      };
      if (outermost && !temporal) {
        const hint = `to apply an implication to every state, write \`${property.kind === "ctl" ? "AG" : "[]"} (p -> q)\``;
        if (found.stepper.observe(PLAIN, found.stepper.initial(PLAIN), condition) === false)
          warn("false in the initial state", hint);
      } else if ((everywhere || !temporal) && !(yield* isEverTrue(found, condition))) {
        const when = everywhere ? "never true" : "false in every state that decides the formula";
        warn(when, "check the premise, and that the model can get that far");
      }
    }
  }

  private *findResting({ config }: Check, statistics: Statistics): Work<void> {
    const work = RESTING_WORK.least + RESTING_WORK.perTransition * statistics.transitions;
    const resting = yield* restingProcess(this.session.stepper, config, work, this.session.resources);
    if (!resting) return;
    const name = processLabel({ pid: resting.pid, proctype: resting.proctype.name });
    this.warnings.push({
      code: "resting-at-progress",
      span: resting.location.span,
      message: `${name} can stay at this progress label for ever, which counts as progress whatever the others do`,
      hint: `put the label on a statement that cannot block${config.fair ? "" : ", and add --fair"}`,
    });
  }

  private findIdleProcesses({ profile }: Stepper): void {
    // Slicing turns assignments into tests, so in the model that was searched any process may look like a monitor.
    const { proctypes, initialProcesses, firstMoves } = this.session.model;
    const executed = profile.executed();
    const ran = (statement: Statement): boolean => executed.has(statement);
    const started = proctypes
      .flatMap(({ locations }) => allTransitions(locations))
      .flatMap(({ statement, action }) => (ran(statement) ? withOperands(expressionsOf(action)) : []))
      .flatMap((expression) => (expression.kind === "run" ? [expression.proctype] : []));
    for (const proctype of proctypes) {
      const { id, name, statements, locations } = proctype;
      const idle = initialProcesses.flatMap((own, pid) =>
        own === proctype && !ran(firstMoves[pid]) ? [processLabel({ pid, proctype: name })] : [],
      );
      const noneMoves = started.includes(id) && !statements.some(ran);
      if (!(noneMoves || idle.length > 0) || isMonitor(proctype)) continue;
      const others = idle.length > 1 ? `, like ${idle.length - 1} more of its kind` : "";
      const message = noneMoves ? `\`${name}\` is started, but never moves` : `${idle[0]} never moves${others}`;
      this.warnings.push({
        code: "process-never-moves",
        span: locations[0].span,
        message,
        hint: "no check says anything about the code after this point",
      });
    }
  }
}
