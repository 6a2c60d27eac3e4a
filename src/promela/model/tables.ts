import type { Tick } from "../../text/checkpoint.js";
import type { Span } from "../../text/source.js";
import { checkLimit, Quota } from "../syntax/limits.js";
import type { ChannelType, Condition, Expression, FairOption, ScalarType, Statement, Variable } from "./model.js";

/** The model-wide lists, which give their entries their ids. */
export class ModelTables {
  readonly variables: Variable[] = [];
  readonly channelTypes: ChannelType[] = [];
  readonly statements: Statement[] = [];
  readonly conditions: Condition[] = [];
  readonly fairOptions: FairOption[] = [];
  /** A short text can ask for a great many of each of these. */
  readonly transitionQuota = new Quota("transitions");
  readonly valueQuota = new Quota("values");
  readonly passedValueQuota = new Quota("passedValues");
  readonly quantifiedQuota = new Quota("quantified");

  constructor(readonly tick: Tick) {}

  addVariable(details: Omit<Variable, "id">): Variable {
    this.tick();
    checkLimit("variables", this.variables.length + 1, details);
    this.valueQuota.spend(details.cells, details.span);
    const variable = { id: this.variables.length, ...details };
    this.variables.push(variable);
    return variable;
  }

  addChannelType(capacity: number, fields: readonly ScalarType[]): ChannelType {
    const type = { id: this.channelTypes.length, capacity, fields };
    this.channelTypes.push(type);
    return type;
  }

  addStatement(span: Span, text: string): Statement {
    this.tick();
    checkLimit("statements", this.statements.length + 1, span);
    const statement = { id: this.statements.length, span, text };
    this.statements.push(statement);
    return statement;
  }

  addCondition(value: Expression, span: Span, isByte = false): Condition {
    const condition = { id: this.conditions.length, value, span, isByte };
    this.conditions.push(condition);
    return condition;
  }
}
