// A flow-insensitive analysis of constants and copies. It predicts values that no sample has shown, to save new layouts.

import { type Range, unite } from "../../analysis/intervals.js";
import type { Action, Expression, Reference } from "../../model/model.js";
import { allExpressions, allTransitions } from "../../model/traverse.js";
import type { System } from "../system.js";
import type { Quantity } from "./quantities.js";
import { storedIn } from "./ranges.js";

export class ValueFlow {
  /** The quantities that get values other than constants and copies, or copies of such. */
  readonly computed = new Set<Quantity>();
  private readonly literals = new Map<Quantity, Range | undefined>();
  private readonly copies = new Map<Quantity, Quantity[]>();

  constructor(private readonly system: System) {
    const { model, quantities } = system;
    for (const { action } of model.proctypes.flatMap(({ locations }) => allTransitions(locations))) this.addAction(action);
    for (const run of allExpressions(model)) {
      if (run.kind !== "run") continue;
      const { parameters } = model.proctypes[run.proctype];
      for (const [index, value] of run.args.entries()) this.add(this.quantityOf(parameters[index]), value);
    }
    this.computed.add(quantities.last);
    for (const quantity of this.computed) for (const copy of this.copies.get(quantity) ?? []) this.computed.add(copy);
  }

  private quantityOf({ variable }: Reference): Quantity {
    return this.system.quantities.variables[variable.id];
  }

  /** The fields of the channel, if the text leaves no doubt about its type. */
  private fieldsOf({ variable }: Reference, arity: number): readonly Quantity[] {
    const { model, quantities, written } = this.system;
    const { channels } = variable.owner === undefined ? model.globals : model.proctypes[variable.owner].locals;
    const own = written.has(variable) ? undefined : channels.find((channel) => channel.variable === variable);
    const types = own ? [own.type] : model.channelTypes.filter(({ fields }) => fields.length === arity);
    return types.length === 1 ? quantities.channels[types[0].id].fields : [];
  }

  private addCopy(target: Quantity, source: Quantity | undefined): void {
    if (source) this.copies.set(source, [...new Set(this.copies.get(source)).add(target)]);
    else this.computed.add(target);
  }

  private add(target: Quantity | undefined, value: Expression): void {
    this.system.model.checkpoint();
    if (!target) return;
    if (value.kind === "constant")
      this.literals.set(target, unite(this.literals.get(target), storedIn(target, { min: value.value, max: value.value })));
    else this.addCopy(target, value.kind === "variable" ? this.quantityOf(value.reference) : undefined);
  }

  private addAction(action: Action): void {
    if (action.kind === "assign") this.add(this.quantityOf(action.target), action.value);
    if (action.kind === "initialise") {
      for (const { variable, values } of action.initialisers)
        for (const value of values) this.add(this.system.quantities.variables[variable.id], value);
    }
    if (action.kind === "send") {
      const fields = this.fieldsOf(action.channel, action.values.length);
      for (const [index, value] of action.values.entries()) this.add(fields[index], value);
    }
    if (action.kind === "receive") {
      const fields = this.fieldsOf(action.channel, action.patterns.length);
      for (const [index, pattern] of action.patterns.entries()) {
        if (pattern.kind === "store") this.addCopy(this.quantityOf(pattern.target), fields[index]);
      }
    }
  }

  /** The range that each quantity gets from the constants in the text and from copies of the values seen. */
  predict(seen: (quantity: Quantity) => Range | undefined): Map<Quantity, Range | undefined> {
    const ranges = new Map(
      this.system.quantities.all.map((quantity) => [quantity, unite(seen(quantity), this.literals.get(quantity))]),
    );
    const changed = [...this.copies.keys()];
    for (const source of changed) {
      this.system.model.checkpoint();
      const range = ranges.get(source);
      for (const target of this.copies.get(source) ?? []) {
        const before = ranges.get(target);
        const after = unite(before, range && storedIn(target, range));
        if (after?.min === before?.min && after?.max === before?.max) continue;
        ranges.set(target, after);
        changed.push(target);
      }
    }
    return ranges;
  }
}
