// Finds what may cause a run-time error, which is anything that is not proved safe.

import { memoize } from "../../text/memoize.js";
import { constant } from "../model/expressions.js";
import type { Action, Expression, Reference } from "../model/model.js";
import { neverBlocks } from "../model/stored-locations.js";
import { expressionsOf, operandsOf, subscriptsOf } from "../model/traverse.js";
import type { ChannelFlow } from "./channel-flow.js";
import { isWithin } from "./intervals.js";
import { hasLoop } from "./loops.js";
import { actionsIn, binary, isMessage, type MessageAction, readOf, targetsOf } from "./queries.js";
import type { Ranges } from "./ranges.js";

/** An expression that fails exactly when another does. Only the values of `needs` matter for that. */
export interface Hazard {
  readonly expression: Expression;
  readonly needs: readonly Expression[];
}

const ONE = constant(1);

function combined(hazards: readonly (Hazard | undefined)[]): Hazard | undefined {
  return hazards.reduce((first, second) => {
    if (!first || !second) return first ?? second;
    return { expression: binary("|", first.expression, second.expression), needs: [...first.needs, ...second.needs] };
  }, undefined);
}

export class Hazards {
  /** A `run` counts as a hazard, since slicing must not drop it either. */
  readonly of = memoize((expression: Expression): Hazard | undefined => this.find(expression));

  constructor(
    private readonly channels: ChannelFlow,
    private readonly ranges: Ranges,
  ) {}

  ofReference(reference: Reference): Hazard | undefined {
    if (this.isOutOfBounds(reference)) return { expression: readOf(reference), needs: subscriptsOf(reference) };
    return combined(subscriptsOf(reference).map((index) => this.of(index)));
  }

  /** Whether it may cause a run-time error. A failed assertion is not one. */
  mayFail(action: Action): boolean {
    if (action.kind === "d_step") {
      const mayNotEnd = hasLoop(action) || !action.body.slice(1).every(neverBlocks);
      return mayNotEnd || actionsIn(action).some((inner) => this.mayFail(inner) || this.channels.mayRendezvous(inner));
    }
    if (action.kind === "set-priority" || (isMessage(action) && this.mayMisuseChannel(action))) return true;
    if (targetsOf(action).some((target) => this.isOutOfBounds(target))) return true;
    return expressionsOf(action).some((expression) => this.of(expression));
  }

  private mayMisuseChannel(action: MessageAction): boolean {
    const { length } = action.kind === "send" ? action.values : action.patterns;
    if (this.channels.of(action.channel).mayBeInvalid) return true;
    if (this.channels.typesOf(action.channel).some(({ fields }) => fields.length !== length)) return true;
    return action.kind === "receive" && action.copy && this.channels.mayRendezvous(action);
  }

  private isOutOfBounds({ subscripts }: Reference): boolean {
    return subscripts.some(({ index, length }) => !isWithin(this.ranges.of(index), { min: 0, max: length - 1 }));
  }

  private failsItself(expression: Expression): boolean {
    if (expression.kind === "remote-variable") return this.isOutOfBounds(expression.reference);
    if (!("channel" in expression)) return expression.kind === "run" || expression.kind === "enabled";
    const cannotPoll =
      expression.kind === "poll" && this.channels.typesOf(expression.channel).some(({ capacity }) => capacity === 0);
    return cannotPoll || this.channels.of(expression.channel).mayBeInvalid;
  }

  private find(expression: Expression): Hazard | undefined {
    switch (expression.kind) {
      case "variable":
        return this.ofReference(expression.reference);
      case "unary":
        return this.of(expression.operand);
      case "binary":
        return this.ofBinary(expression);
      case "conditional": {
        const [ifTrue, ifFalse] = [this.of(expression.ifTrue), this.of(expression.ifFalse)];
        if (!ifTrue && !ifFalse) return this.of(expression.test);
        return {
          expression: { ...expression, ifTrue: ifTrue?.expression ?? ONE, ifFalse: ifFalse?.expression ?? ONE },
          needs: [expression.test, ...(ifTrue?.needs ?? []), ...(ifFalse?.needs ?? [])],
        };
      }
      default: {
        const mayFail = this.failsItself(expression) || operandsOf(expression).some((operand) => this.of(operand));
        return mayFail ? { expression, needs: [expression] } : undefined;
      }
    }
  }

  private ofBinary({ operator, left, right }: Extract<Expression, { kind: "binary" }>): Hazard | undefined {
    const second = this.of(right);
    if (second && (operator === "&&" || operator === "||"))
      return { expression: binary(operator, left, second.expression), needs: [left, ...second.needs] };
    const divisor = operator === "/" || operator === "%" ? this.ranges.of(right) : undefined;
    const mayBeZero = divisor && divisor.min <= 0 && divisor.max >= 0;
    return combined([this.of(left), mayBeZero ? { expression: binary("/", ONE, right), needs: [right] } : second]);
  }
}
