import type { Buchi, BuchiEdge } from "./buchi.js";

/** A never claim, in the layout of `spin -f`, that matches the runs the automaton accepts. Propositions are Promela text. */
export function printNeverClaim(automaton: Buchi<string>, comment: string): string {
  const { states, universal } = automaton;

  // Only "accept" may carry meaning: a label that began with "end" would be a violation in itself.
  const labelOf = (state: number) => `${states[state].accepting ? "accept" : "T0"}_${state === 0 ? "init" : `S${state}`}`;

  function printOption({ guard, target }: BuchiEdge<string>): string {
    const condition = printGuard(guard);
    // An assertion reports the violation in the same step, and without a search for cycles.
    return target === universal ? `atomic { ${condition} -> assert(!${condition}) }` : `${condition} -> goto ${labelOf(target)}`;
  }

  const lines = [`never {    /* ${comment.replace(/\s+/g, " ").replaceAll("*/", "* /")} */`];
  states.forEach(({ edges }, state) => {
    if (state === universal && state !== 0) return;
    const options = edges.length > 0 ? edges.map(printOption) : ["(0)"];
    lines.push(`${labelOf(state)}:`, "\tdo", ...options.map((option) => `\t:: ${option}`), "\tod;");
  });
  return `${lines.join("\n")}\n}\n`;
}

function printGuard(guard: BuchiEdge<string>["guard"]): string {
  const conjunctions = guard.map((literals) =>
    literals.map(({ proposition, negated }) => `${negated ? "!" : ""}(${proposition})`).join(" && "),
  );
  return `(${conjunctions.map((conjunction) => conjunction || "1").join(" || ") || "0"})`;
}
