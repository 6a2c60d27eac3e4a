// JUnit's XML, as CI services read it: a suite for each run, and a test case for each check.

import { plain, plainLine } from "./escape.js";
import { type NamedRun, runTitle } from "./runs.js";

interface TestCase {
  readonly name: string;
  readonly seconds?: number;
  readonly problem?: {
    readonly tag: "failure" | "error";
    readonly type: string;
    readonly message: string;
    readonly text?: string;
  };
}

const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** XML cannot hold control characters, lone surrogates, U+FFFE or U+FFFF in any form, so they are spelled out. */
function escaped(text: string): string {
  return plain(text).replace(
    /[&<>"\p{Surrogate}\ufffe\uffff]/gu,
    (character) => ENTITIES[character] ?? `\\u${character.charCodeAt(0).toString(16)}`,
  );
}

/** `content` is XML already. */
function element(tag: string, attributes: Readonly<Record<string, string | number>>, content = ""): string {
  const pairs = Object.entries(attributes).map(([name, value]) => ` ${name}="${escaped(plainLine(String(value)))}"`);
  return `<${tag}${pairs.join("")}${content === "" ? "/>" : `>${content}</${tag}>`}`;
}

const onLines = (elements: readonly string[]): string => (elements.length > 0 ? `\n${elements.join("\n")}\n` : "");

/** Whatever gives an exit code other than 0 is a failure or an error. Nothing is "skipped", which CI pages count as a pass. */
function casesOf({ result, reason = "", checks, warnings }: NamedRun, strict: boolean): TestCase[] {
  const cases = checks.map(({ name, result, seconds, kind = result, message = "", text }): TestCase => {
    if (result === "holds" || result === "not-found") return { name, seconds };
    return { name, seconds, problem: { tag: result === "violated" ? "failure" : "error", type: kind, message, text } };
  });
  if (checks.length === 0) {
    const wasRead = result === "parsed" || result === "warnings";
    cases.push({ name: "model", problem: wasRead ? undefined : { tag: "error", type: result, message: reason, text: reason } });
  }
  if (strict && warnings.length > 0) {
    const [message] = warnings[0].split("\n");
    cases.push({ name: "warnings", problem: { tag: "failure", type: "warnings", message, text: warnings.join("\n") } });
  }
  return cases;
}

function totalsOf(cases: readonly TestCase[]): Record<string, string | number> {
  const count = (tag: string): number => cases.filter(({ problem }) => problem?.tag === tag).length;
  const time = cases.reduce((total, { seconds = 0 }) => total + seconds, 0).toFixed(3);
  return { tests: cases.length, failures: count("failure"), errors: count("error"), time };
}

function suiteOf(run: NamedRun, cases: readonly TestCase[]): string {
  const classname = runTitle(run);
  const children = cases.map(({ name, seconds = 0, problem }) => {
    const content =
      problem && element(problem.tag, { type: problem.type, message: problem.message }, escaped(problem.text ?? ""));
    return element("testcase", { name, classname, file: run.model, time: seconds.toFixed(3) }, content);
  });
  if (run.warnings.length > 0) children.push(element("system-err", {}, escaped(run.warnings.join("\n"))));
  return element("testsuite", { name: classname, ...totalsOf(cases) }, onLines(children));
}

export function junitReport(runs: readonly NamedRun[], strict = false): string {
  const cases = runs.map((run) => casesOf(run, strict));
  const suites = runs.map((run, index) => suiteOf(run, cases[index]));
  const root = element("testsuites", { name: "tspin", ...totalsOf(cases.flat()) }, onLines(suites));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n`;
}
