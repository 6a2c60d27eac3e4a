// Small families of interchangeable processes, written in many styles. Some have one line that tells the processes apart.
import { dice } from "./random-small.js";

/** In a body, `ID` is the process's own id, `MINE` a global of its own, `i` a counter, and `p` a local that holds an id or `NONE`. */
function vocabulary({ pick, chance, below, some }, { count, base, none, channel, names }) {
  const ids = some(count, (index) => base + index);
  const [first, last] = [ids[0], ids.at(-1)];
  const bit = () => below(2);
  const shuffled = (list) =>
    list
      .map((item) => [below(100), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  const listed = (make, separator) => shuffled(ids).map(make).join(separator);
  const options = (make) => `if :: ${listed(make, " :: ")} ${pick(":: else", ":: else", "")} fi`;
  const holder = () => pick("owner", "owner", "p", "next[ID]");
  const loop = (body) =>
    pick(
      `for (i : ${first} .. ${last}) { ${body} }`,
      `i = ${first}; do :: i <= ${last} -> ${body}; i++ :: i > ${last} -> break od`,
      `i = ${first}; do :: i == ${last + 1} -> break :: else -> ${body}; i = i + 1 od; i = 0`,
      first > 0 && `i = ${last}; do :: i >= ${first} -> ${body}; i-- :: else -> break od`,
    );
  const step = (body) => `${pick("atomic", "atomic", "d_step")} { ${body} }`;
  const search = `for (i : ${first} .. ${last}) { if :: flag[i] -> break :: else fi }`;
  const choose = () =>
    pick(
      `select (p : ${first} .. ${last})`,
      `select (p : ${first} .. ${last + 1} - 1)`,
      `if :: ${listed((id) => `p = ${id}`, " :: ")} fi`,
      `atomic { p = ${first}; do :: p < ${last} -> p++ :: break od }`,
    );
  const test = () =>
    pick(
      () => `g == ${bit()}`,
      () => `${holder()} ${pick("==", "!=")} ${pick("ID", "NONE", "p")}`,
      () => `${pick("", "!")}flag[ID]`,
      () => `MINE == ${bit()}`,
      () => `(owner != NONE && flag[owner])`,
      () => `owner ${none > last ? `<= ${last}` : `>= ${first}`}`,
      () => `(${listed((id) => `flag[${id}]`, pick(" || ", " && "))})`,
      () => `${listed((id) => `flag[${id}]`, " + ")} ${pick("<", ">", "==")} 1`,
      () => `(${listed((id) => `(ID != ${id} && flag[${id}])`, " || ")})`,
      () =>
        `(${ids
          .slice(1)
          .map((id) => `flag[${id - 1}] == flag[${id}]`)
          .join(" && ")})`,
      names && (() => `(${listed((id) => `mine${id}`, " || ")})`),
    );
  const message = () =>
    pick(
      "shared!ID",
      "shared?p",
      "shared??eval(ID)",
      "if :: shared!ID :: else fi",
      "if :: shared?p :: else fi",
      "if :: p != NONE -> box[p]!ID :: else fi",
      "box[ID]?p",
      "if :: box[ID]?p :: else fi",
      "if :: p != NONE -> link[ID].to[p]!ID :: else fi",
      () => options((id) => `link[${id}].to[ID]?p`),
      () => options((id) => `link[ID].to[${id}]!ID`),
      "if :: asks!box[ID] :: else fi",
      "if :: asks?c -> c!ID :: else fi",
      () => options((id) => `box[${id}]!ID`),
      channel > 0 &&
        (() => `atomic { ${loop(pick("if :: nfull(box[i]) -> box[i]!ID :: true fi", "if :: box[i]!ID :: else fi"))} }`),
    );
  const pass = () =>
    pick(
      "flag[i] = 0",
      "if :: i != ID -> flag[i] = 1 :: else fi",
      "seen[i] = flag[i]",
      "row[ID].to[i] = flag[i]",
      "l = (l + flag[i]) ",
      "l = l || seen[i] && flag[i]",
      "if :: flag[i] -> g = 1 :: !flag[i] fi",
      "if :: next[i] == ID -> next[i] = NONE :: else fi",
      "if :: flag[i] = 0 :: skip fi",
      "assert(!(flag[i] && seen[i] && g))",
    );
  const simple = () =>
    pick(
      () => `${pick("g", "flag[ID]", "flag[ID]", "MINE")} = ${pick(bit, bit, "1 - g", "l > 0")}`,
      () => `${holder()} = ${pick("ID", "ID", "NONE", holder)}`,
      () => `${holder()} = ${pick("ID", "ID", "NONE", holder)}`,
      () =>
        `if :: p != NONE -> ${pick("flag[p] = 1 - flag[p]", "next[p] = ID", "row[p].to[ID] = 1", "g = row[ID].to[p]", "seen[p] = 1")} :: else fi`,
      () => `if :: ${test()} -> g = ${bit()} :: else -> flag[ID] = ${bit()} fi`,
      channel !== undefined && message,
      channel !== undefined && message,
    );
  const statement = () =>
    pick(
      simple,
      simple,
      simple,
      () => `atomic { ${test()} -> ${simple()} }`,
      () => step(`l = 0; ${loop(pass())}; ${pick("g = l > 1", "assert(l < 2)", "skip")}`),
      () => `i = ${first}; ${step(`do :: i <= ${last} -> ${pass()}; i++ :: else -> break od`)}`,
      () => step(`l = 0; ${listed((id) => `l = l + flag[${id}]; seen[${id}] = flag[${id}]`, "; ")}; g = l > 1`),
      () =>
        `seen[ID] = g; l = 0; ${loop(pick("l = l + seen[i]", "seen[i] = !seen[i]", "assert(!seen[i] || i == ID)"))}; g = l > 0`,
      () => `${choose()}; ${pick("flag[p] = 1", "owner = p", "g = flag[p]")}`,
      () => `atomic { ${options((id) => `flag[${id}] -> flag[${id}] = 0`)} }`,
      () => options((id) => `flag[${id}] -> owner = ${id}; flag[${id}] = 0`),
      () => `atomic { ${listed((id) => `flag[${id}] = 0`, "; ")} }`,
      () => `atomic { l = 0; for (i : ${first} .. ${last}) { if :: flag[i] -> l = 1; break :: else fi }; g = l }`,
      () => step(`${search}; ${pick(`g = i > ${last}`, `if :: i == ${last + 1} -> g = 0 :: else -> ${simple()} fi`)}`),
      () =>
        `atomic { if :: ${listed((id) => `flag[${id}]`, " || ")} -> select (p : ${first} .. ${last}); do :: flag[p] -> break :: else -> p = ${first ? `p % ${count} + 1` : `(p + 1) % ${count}`} od :: else fi }`,
      chance(40) && (() => `assert(${test()} || ${test()})`),
      chance(20) && test,
    );
  const one = () => pick(...ids);
  const nearMiss = () =>
    pick(
      () => `flag[${one()}] = 1`,
      () => `owner = ${one()}`,
      () => `if :: ID == ${one()} -> g = 1 :: else fi`,
      () => `if :: ${holder()} ${pick("<", ">")} ${pick("ID", last)} -> g = 1 :: else fi`,
      () => `flag[${first} + (ID + 1) % ${count}] = 1`,
      () => `g = ${pick("ID", holder)} % 2`,
      () => `d_step { ${options((id) => `flag[${id}] -> flag[${id}] = 0`)} }`,
      () =>
        `if :: ${ids
          .slice(1)
          .map((id) => `flag[${id}] -> flag[${id}] = 0`)
          .join(" :: ")} :: else fi`,
      () => `if :: ${ids.map((id) => `flag[${id}] -> g = ${Number(id === last)}`).join(" :: ")} :: else fi`,
      () => loop("flag[i] = 0"),
      () => `seen[ID] = 1; ${loop("l = seen[i]")}; g = l`,
      () => `${listed((id) => `flag[${id}] = 0`, "; ")}`,
      () => `atomic { ${ids.map((id) => `flag[${id}] = g; g = 1 - g`).join("; ")} }`,
      () =>
        `atomic { ${loop(pick("flag[i] -> flag[i] = 0", "flag[i] = g; g = 1 - g", "if :: flag[i] -> owner = i :: else fi"))} }`,
      () =>
        step(
          loop(
            pick(
              "g = flag[i]",
              "flag[i] = 1 - flag[ID]",
              "l = (2 * l + flag[i]) % 3; g = l == 1",
              "if :: flag[i] -> g = 1 :: else -> g = 0 fi",
            ),
          ),
        ),
      () => step(`for (i : ${first + 1} .. ${last}) { flag[i] = 0 }`),
      () => step(`for (i : ${first} .. ${last}) { if :: flag[i] -> ${pick("flag[i] = 0", "owner = i")}; break :: else fi }`),
      () => step(`for (i : ${first} .. ${last}) { if :: flag[i] -> break :: else -> flag[i] = 1 fi }`),
      () => `select (p : ${first} .. ${last} - 1); flag[p] = 1`,
      () => `d_step { select (p : ${first} .. ${last}) }; flag[p] = 1`,
      () =>
        step(
          `for (i : ${first} .. ${last}) { if :: flag[i] -> g = 1; break :: seen[i] || next[i] == ID -> g = 0; break :: else fi }`,
        ),
      () => step(`${listed((id) => `flag[${id}] = !flag[ID]`, "; ")}`),
      () =>
        `atomic { if :: ${listed((id) => `flag[${id}]`, " || ")} -> ${pick(`p = ${first}`, `select (p : ${first} .. ${last} - 1)`, "p = ID")}; do :: flag[p] -> break :: else -> p = ${first ? `p % ${count} + 1` : `(p + 1) % ${count}`} od; owner = p :: else fi }`,
      () =>
        `g = ${ids
          .slice(1)
          .map((id) => `flag[${id - 1}] ${pick("==", "!=")} flag[${id}]`)
          .join(pick(" && ", " || "))}`,
      () => pick(step(`${search}; g = i ${pick("<", "==")} ${pick(last, "ID")}`), `${step(search)}; g = i > ${last}`),
      () => `tiny = ${holder()}; g = tiny == ID`,
      () => `g = _nr_pr % 2`,
      channel > 0 && (() => pick("shared!!ID", `atomic { ${loop(pick("box[i]!ID", "if :: shared!i :: else fi"))} }`)),
    );
  return { ids, test, statement, nearMiss, listed };
}

function property({ pick }, { ids, listed }, remote) {
  const about = (id) => pick(`flag[${id}]`, `owner == ${id}`);
  const template = pick("flag[#]", "(owner == #)", remote ?? false);
  const each = (id) => template.replace("#", id);
  const proposition = () =>
    `(${pick(
      "g",
      "!g",
      "owner == NONE",
      () => listed(each, " || "),
      () => listed(each, " && "),
      () => about(pick(...ids)),
    )})`;
  const [p, q] = [proposition(), proposition()];
  return pick(`<> ${p}`, `[] <> ${p}`, `<> [] ${p}`, `[] (${p} -> <> ${q})`, `[] ${p}`, `[] (${p} -> X ${q})`, () =>
    listed((id) => `([] (${each(id)} -> <> !${each(id)}))`, " && "),
  );
}

/** Gives the text, a question for its one property, and whether a line was put in to break the symmetry. */
export function symmetricSystem(seed) {
  const random = dice(seed);
  const { pick, chance, below, some } = random;
  const count = pick(2, 3, 3, 3);
  const style = pick("active", "active", "loop", "loop", "list", "plain runs", "copies", "one active");
  const hasCopies = style === "copies" || style === "one active";
  const base = pick(0, 0, 1);
  const none = base === 1 ? 0 : pick(255, count);
  const channel = pick(undefined, undefined, 0, 1, 1, 2);
  const words = vocabulary(random, { count, base, none, channel, names: hasCopies });
  const { ids, statement, nearMiss, test } = words;
  const size = base + count;
  let isBroken = chance(35);
  const hasNearMiss = isBroken;
  const body = (most, mayEnd) => {
    const lines = some(1 + below(most), statement);
    if (isBroken && (most > 1 || chance(50))) lines.splice(below(lines.length + 1), 0, nearMiss());
    if (most > 1) isBroken = false;
    const text = lines
      .map((line, index) => (index === lines.length - 1 && most > 1 ? `skip; here: ${line}` : line))
      .join(";\n  ");
    const locals = `byte i, l, p = NONE; bit seen[${size}]; chan c;\n  `;
    return (
      locals +
      (mayEnd ? pick(text, `do :: ${text} :: break od`) : `end: do :: ${text} ${chance(20) ? `:: ${statement()}` : ""} od`)
    );
  };
  const ends = chance(30);
  const partner = !hasCopies && chance(25) ? body(1, ends && chance(70)) : undefined;
  const main = body(3, ends);
  const shared = (text, id) => text.replaceAll("MINE", "mine[ID]").replaceAll("ID", id);
  const monitor = chance(25)
    ? `active proctype M() { ${pick("end: do :: g = 1 - g od", "end: g -> owner = NONE", `end: do :: assert(!(${words.listed((id) => `flag[${id}]`, " && ")})) od`)} }\n`
    : "";
  const monitorFirst = chance(50);
  const firstPid = Number(monitor !== "" && monitorFirst);
  const finale = pick(
    "",
    "",
    `_nr_pr == ${firstPid + 1}; assert(${test()
      .replace(/ID|\bp\b/g, "NONE")
      .replace(/MINE|(flag|next)\[NONE\]/g, "g")})`,
  );
  const runs = (id) => `run P(${id})${partner ? `; run Q(${id})` : ""}`;
  const started = `proctype P(byte id) {\n  ${shared(main, "id")}\n}\n${partner ? `proctype Q(byte id) {\n  ${shared(partner, "id")}\n}\n` : ""}`;
  const copy = (id) => `proctype P${id}() {\n  ${main.replaceAll("MINE", `mine${id}`).replaceAll("ID", id)}\n}\n`;
  const setUp = pick("", "", "flag[k] = 1; ", `flag[k] = k == ${base}; `, channel > 0 && "box[k]!k; ");
  const processes = {
    active: () =>
      [main, ...(partner ? [partner] : [])]
        .map(
          (text, role) =>
            `active [${count}] proctype ${"PQ"[role]}() {\n  ${shared(text, `(_pid + ${base} - ${firstPid + role * count})`)}\n}\n`,
        )
        .join(""),
    loop: () =>
      `${started}init { byte k; atomic { for (k : ${base} .. ${size - 1}) { ${setUp}${runs("k")} } }; ${finale || "skip"} }\n`,
    list: () =>
      `${started}init { atomic { ${chance(70) ? ids.map(runs).join("; ") : words.listed(runs, "; ")} }; ${finale || "skip"} }\n`,
    "plain runs": () =>
      `${started}init { byte k; for (k : ${base} .. ${size - 1}) { ${chance(20) ? setUp : ""}${runs("k")} }; ${finale || "skip"} }\n`,
    "one active": () => {
      const later = ids.slice(1).map((id) => `run P${id}()`);
      return `active ${ids.map(copy).join("")}init { atomic { ${pick("", "g = 1; ")}${later.join("; ")} } }\n`;
    },
    copies: () => ids.map((id) => `active ${copy(id)}`).join(""),
  }[style]();
  const remote = hasCopies ? "P#@here" : style === "active" ? `P[# - ${base} + ${firstPid}]@here` : undefined;
  const channels =
    channel === undefined
      ? ""
      : `chan box[${size}] = [${channel}] of { byte }; chan shared = [${channel}] of { byte }; chan asks = [${channel}] of { chan };
typedef Links { chan to[${size}] = [${channel}] of { byte } }; Links link[${size}];`;
  const text = `#define NONE ${none}
typedef Row { bit to[${size}] }
Row row[${size}]; bit g, tiny, flag[${size}], ${hasCopies ? ids.map((id) => `mine${id}`).join(", ") : `mine[${size}]`};
byte owner = ${chance(80) ? "NONE" : ids[0]}, next[${size}] = ${chance(85) ? "NONE" : ids[1]}; ${channels}
${monitorFirst ? monitor : ""}${processes}${monitorFirst ? "" : monitor}ltl p0 { ${property(random, words, remote)} }
`;
  return { text, question: { checks: ["p0"], fair: chance(40) }, hasNearMiss };
}
