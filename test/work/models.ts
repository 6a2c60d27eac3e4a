/** Counters that each rise to `top`, so `(top + 1) ** counters` states. Only the deepest one makes `all` true. */
export function counters(count, top, { type = "byte", rest = "" } = {}) {
  const names = Array.from({ length: count }, (_, index) => `c${index}`);
  return [
    `${type} ${names.join(", ")};`,
    `#define all (${names.map((name) => `${name} == ${top}`).join(" && ")})`,
    `active proctype P() { end: do ${names.map((name) => `:: d_step { ${name} < ${top}; ${name}++ }`).join(" ")} ${rest} od }`,
  ].join("\n");
}

export const PLAIN = ["-a", "--no-reduce", "--engine", "explicit"];
