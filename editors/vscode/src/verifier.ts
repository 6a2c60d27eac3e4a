// The process of one verification. It gets a request, and then perhaps a second message, which cancels. It writes no file.
import { isDeepStrictEqual } from "node:util";
import { basename } from "pathe";
import { readIncluded, readText } from "../../../src/cli/files.js";
import { asHtml } from "../../../src/cli/page.js";
import type { Files } from "../../../src/lsp/files.js";
import { verify } from "../../../src/node/library.js";
import { defaultChecks } from "../../../src/promela/checks.js";
import { loadModel } from "../../../src/promela/load.js";
import type { Model } from "../../../src/promela/model/model.js";
import type { ReadOptions } from "../../../src/promela/syntax/parse.js";
import type { PageCheck } from "../../../src/report/page/data.js";
import { reportPage } from "../../../src/report/page/pages.js";
import { progressLine } from "../../../src/report/statistics.js";
import { shortLine } from "../../../src/report/style.js";
import { type Diagnostic, ModelError } from "../../../src/text/diagnostic.js";
import { placeKey, sourceFile } from "../../../src/text/source.js";
import { UsageError } from "../../../src/text/usage-error.js";
import { cleaned, filesWith } from "./files.js";
import { Problems } from "./problems.js";
import type { Reply, Request } from "./protocol.js";

const FLAGS_NOTE = "In this editor, the setting tspin.memory stands for --memory. Other flags need the command line.";

/** Settles once the reply is out, so that it survives whatever happens next. */
function send(reply: Reply): Promise<unknown> {
  return new Promise((sent) => process.send?.(reply, sent));
}

/** Each file is read once, so the verdicts and the page are about the same text. `inputs` gathers them. */
function sourceOf({ model, settings }: Request, files: Files, inputs: Map<string, string | undefined>): ReadOptions {
  const path = files.pathOf(model);
  const text = files.bufferOf(path)?.getText() ?? readText(path);
  inputs.set(path, cleaned(text));
  const readFile = (wanted: string): string | undefined => {
    if (!inputs.has(wanted)) inputs.set(wanted, cleaned(files.bufferOf(wanted)?.getText() ?? readIncluded(wanted)));
    return inputs.get(wanted);
  };
  const { defines, includePaths } = settings;
  return { path, text, readFile, realPath: (each) => files.identify(each), defines, includePaths };
}

/** One macro may write several properties in one place. */
function checksOf(model: Model, { property }: Request, files: Files): string[] {
  if (!property) return defaultChecks(model);
  const here = model.properties.filter(
    ({ span }) =>
      files.isSame(span.file.path, files.pathOf(property.uri)) &&
      isDeepStrictEqual(files.rangeOf(span).start, property.range.start),
  );
  if (here.length === 0) throw new UsageError("the model has no property at this place");
  return here.map(({ name }) => name);
}

function withFlagsNote(check: PageCheck): PageCheck {
  return check.result === "incomplete" && check.notes.some((note) => note.includes("--"))
    ? { ...check, notes: [...check.notes, FLAGS_NOTE] }
    : check;
}

async function run(request: Request, signal: AbortSignal): Promise<void> {
  const files = filesWith(request.unsaved);
  const inputs = new Map<string, string | undefined>();
  const source = sourceOf(request, files, inputs);
  const { model } = loadModel(source);
  const checks = checksOf(model, request, files);
  const problems = new Problems(files, sourceFile(source.path, source.text));
  const common = { inputs, checkCount: defaultChecks(model).length };
  const undecided = checks.map((name) => {
    const property = model.properties.find((each) => each.name === name);
    return problems.result({ name, property, result: "incomplete", reason: "the verifier was stopped", counterexamples: [] });
  });
  await send({ outcome: { ...common, results: undecided, warnings: [] } });

  const { fairness, memoryBytes } = request.settings;
  const report = await verify(source, {
    checks,
    fair: fairness === "weak",
    strongFair: fairness === "strong",
    memoryBytes,
    signal,
    onProgress: (check, statistics) => send({ progress: progressLine(check, statistics) }),
  });
  const keyOf = ({ code, span }: Diagnostic): string => `${code} ${placeKey(span)}`;
  const known = new Set(model.warnings.map(keyOf));
  const warnings = report.warnings.filter((warning) => !known.has(keyOf(warning))).map((warning) => problems.warning(warning));
  const results = report.checks.map((check) => problems.result(check));
  await send({ outcome: { ...common, results, warnings }, progress: "making the page" });

  const page = await reportPage(source, report);
  await send({ html: asHtml({ ...page, model: basename(page.model), checks: page.checks.map(withFlagsNote) }) });
}

function explained(error: unknown): string {
  if (error instanceof UsageError) return `Cannot verify: ${error.message}`;
  if (error instanceof ModelError) return `${shortLine(error.diagnostic.span, "")}: ${error.message}`;
  return `The verifier failed: ${error instanceof Error ? error.message : error}`;
}

// A search must not outlive the editor.
process.on("disconnect", () => process.exit());
process.once("message", async (request: Request) => {
  const cancellation = new AbortController();
  process.on("message", () => cancellation.abort());
  await run(request, cancellation.signal).catch((error) => send({ error: explained(error) }));
  process.exit();
});
