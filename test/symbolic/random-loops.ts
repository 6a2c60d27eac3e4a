// Random systems whose atomics can loop, pass control by rendezvous and be preempted, with fair options anywhere.
import { seededRandom } from "../../src/lts/random.js";

export function loopingSystem(seed) {
  const below = seededRandom(seed);
  const pick = (...choices) => choices[below(choices.length)];
  const some = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const test = () => `${pick("s", "t")} ${pick("==", "!=")} ${below(3)}`;
  const effect = () => pick(`s = ${below(3)}`, `t = ${below(3)}`, "s = (s + 1) % 3", "t = s", "skip");
  const [hasPriorities, hasRendezvous] = [below(4) === 0, below(3) === 0];
  const guard = () =>
    pick(test(), test(), effect(), hasRendezvous ? pick("c!s", "c?t", "c?1") : test(), below(4) ? test() : "timeout");
  const blocks = [];
  const processes = some(1 + below(2), (pid) => {
    const label = () => {
      if (below(2)) return "";
      blocks.push(`fairness { ${pick("weak", "strong", "strong")} P${pid}@o${blocks.length} }`);
      return `o${blocks.length - 1}: `;
    };
    const inner = () => some(1 + below(3), () => `:: ${label()}${guard()}; ${effect()}`).join(" ");
    const loop = () => `atomic { ${guard()}; do ${inner()} :: ${label()}${pick("true", "true", test(), "else")} -> break od }`;
    const options = some(1 + below(2), () => `:: ${label()}${below(3) ? loop() : `${guard()}; ${effect()}`}`);
    return `active proctype P${pid}() ${hasPriorities ? `priority ${1 + below(2)}` : ""} { end: do ${options.join(" ")} od }`;
  });
  const properties = [
    `ltl { []<> (${test()}) }`,
    `ltl { <>[] (${test()}) }`,
    `ctl { AG AF (${test()}) }`,
    `ctl { EG (${test()}) }`,
  ];
  return {
    text: ["byte s, t; chan c = [0] of { byte };", ...processes, ...blocks, ...properties].join("\n"),
    questions: [pick({}, { fair: true }, { strongFair: true })],
  };
}
