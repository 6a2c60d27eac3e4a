// The variables and channels that `--watch` picks.

import { didYouMean } from "../../text/suggest.js";
import { UsageError } from "../../text/usage-error.js";
import type { Model, Variable } from "../model/model.js";

const NAME = /^(?:(\w+)(?:\[(\d+)\])?:)?(\w+(?:\[\d*\])?(?:\.\w+(?:\[\d*\])?)*)$/;

/** Whose local a variable is. Without a pid, any instance's. */
interface Owner {
  readonly proctype?: string;
  readonly pid?: number;
}

interface Part {
  readonly name: string;
  /** Absent for every element. */
  readonly index?: string;
}

interface Pattern extends Owner {
  readonly text: string;
  readonly parts: readonly Part[];
}

function partsOf(name: string): Part[] {
  return name.split(".").map((part) => {
    const [name, index] = part.split(/[[\]]/);
    return { name, index: index ? String(Number(index)) : undefined };
  });
}

function patternOf(text: string): Pattern {
  const [, proctype, pid, name] = NAME.exec(text.replace(/\s/g, "")) ?? [];
  if (!name) throw new UsageError(`cannot watch "${text}": name a variable or a channel, such as x, a[2].b or P:x`);
  return { text, proctype, pid: pid === undefined ? undefined : Number(pid), parts: partsOf(name) };
}

function matches({ proctype, pid, parts }: Pattern, name: readonly Part[], owner?: Owner): boolean {
  if (proctype !== undefined && (owner?.proctype !== proctype || (pid ?? owner.pid) !== (owner.pid ?? pid))) return false;
  return parts.every(
    (part, at) => part.name === name[at]?.name && (part.index ?? name[at].index) === (name[at].index ?? part.index),
  );
}

function isInBounds({ parts }: Pattern, { path }: Variable): boolean {
  return parts.every(({ index }, at) => index === undefined || Number(index) < (path[at].length ?? 0));
}

/** A name stands for all of its elements and fields, and a bare one also for the locals of that name. */
export class Watch {
  private readonly patterns: readonly Pattern[];

  /** Each entry may be a list with commas. Throws a `UsageError` for what is no name. */
  constructor(names: readonly string[]) {
    this.patterns = names.flatMap((list) => list.split(",")).map(patternOf);
  }

  /** The name is such as `a[1].b`, or `a[].b` for any element. */
  has(name: string, owner?: Owner): boolean {
    const parts = partsOf(name);
    return this.patterns.some((pattern) => matches(pattern, parts, owner));
  }

  /** Throws a `UsageError` if the model lacks one of them. */
  variablesIn({ variables, proctypes }: Model): Set<Variable> {
    const found = this.patterns.flatMap((pattern) => {
      const named = variables.filter(({ path, owner }) => matches(pattern, path, { proctype: proctypes[owner ?? -1]?.name }));
      const own = named.filter((variable) => isInBounds(pattern, variable));
      if (own.length > 0) return own;
      const names = variables.map(({ path }) => path.map(({ name }) => name).join("."));
      const hint = named.length > 0 ? undefined : didYouMean(pattern.text, names);
      const missing = named.length > 0 ? "element" : "variable or channel";
      throw new UsageError(`cannot watch "${pattern.text}": the model has no such ${missing}${hint ? `; ${hint}` : ""}`);
    });
    return new Set(found);
  }
}

export function watchOf(names: readonly string[] | undefined): Watch | undefined {
  return names?.length ? new Watch(names) : undefined;
}
