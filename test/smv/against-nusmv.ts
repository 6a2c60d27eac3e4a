// Compares tspin with NuSMV on random models. scripts/compare-nusmv.js runs it.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { attempt, ModelError } from "../../src/text/diagnostic.js";
import { randomModel } from "./random-model.js";
import { RESTLESS, solve } from "./support.js";

const { values } = parseArgs({
  options: { first: { type: "string", default: "1" }, models: { type: "string", default: "300" } },
});
const file = join(dirname(process.argv[1]), "model.smv");
const COMMANDS =
  "set on_failure_script_quits; go; check_ctlspec; check_ltlspec; check_invar; check_compute; show_property; print_reachable_states; quit";
const OUTCOMES = { True: "holds", False: "violated", Infinite: "infinite", Undefined: "incomplete" };

/** Its properties come by kind, and in the order of the text within a kind. */
function askNuSmv(text) {
  writeFileSync(file, text);
  const { stdout, stderr, error } = spawnSync("NuSMV", ["-dcx", "-int", file], {
    input: `${COMMANDS.replaceAll("; ", "\n")}\n`,
    encoding: "utf8",
    timeout: 60_000,
  });
  if (error) throw error;
  const outcomes = [...stdout.matchAll(/^\s+\[(CTL|LTL|Invar|Quantitative)\s+(\w+)/gm)].map(([, kind, outcome]) => ({
    kind,
    outcome: OUTCOMES[outcome] ?? outcome,
  }));
  return { states: /reachable states: (\S+)/.exec(stdout)?.[1], outcomes, stderr };
}

function withCompassionInFormulas(text) {
  const pair = /^COMPASSION \((\(.*\)), (\(.*\))\)$/gm;
  const premises = [...text.matchAll(pair)].map(([, request, response]) => `(G F ${request} -> G F ${response}) -> `);
  return text.replace(pair, "").replaceAll("LTLSPEC ", `LTLSPEC ${premises.join("")}`);
}

function differences(text, seed) {
  const theirs = askNuSmv(text);
  const ours = attempt(() => solve(text, seed % 2 ? RESTLESS : undefined));
  if (ours instanceof ModelError) return theirs.states === undefined ? undefined : [`only tspin refuses it: ${ours.message}`];
  if (theirs.states === undefined) return [`only NuSMV refuses it: ${theirs.stderr.trim().split("\n").slice(-3).join(" ")}`];
  const found = Number(theirs.states) === Number(ours.states) ? [] : [`${ours.states} states, and NuSMV has ${theirs.states}`];
  for (const [logic, kind] of Object.entries({ ctl: "CTL", ltl: "LTL", invariant: "Invar", compute: "Quantitative" })) {
    const expected = theirs.outcomes.filter((own) => own.kind === kind);
    for (const [index, { name, result, value, message }] of ours.answers.filter((answer) => answer.logic === logic).entries()) {
      const outcome = expected[index]?.outcome;
      // Without a fair path NuSMV calls every formula true.
      const isVacuous = result === "incomplete" && (logic === "compute" ? !message.includes("undefined") : outcome === "holds");
      if (isVacuous || String(value ?? result) === outcome) continue;
      // NuSMV misses some cycles if a model has compassion and inputs or processes, but not once the formula states the compassion.
      const isMissed = logic === "ltl" && result === "violated" && /^COMPASSION/m.test(text);
      if (
        !isMissed ||
        askNuSmv(withCompassionInFormulas(text)).outcomes.filter((own) => own.kind === kind)[index]?.outcome !== result
      )
        found.push(`${name}: ${value ?? result}, and NuSMV has ${outcome}`);
    }
  }
  return found;
}

const tally = { agree: 0, "refused by both": 0, differ: 0 };
for (let seed = Number(values.first); seed < Number(values.first) + Number(values.models); seed++) {
  const text = randomModel(seed, { mostVariables: 6 });
  const found = differences(text, seed);
  tally[found ? (found.length > 0 ? "differ" : "agree") : "refused by both"]++;
  if (found?.length) console.log(`seed ${seed}: ${found.join("; ")}\n${text}`);
}
console.log(tally);
process.exitCode = tally.differ > 0 ? 1 : 0;
