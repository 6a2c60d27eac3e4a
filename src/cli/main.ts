// Picks the command, and turns every failure into a message and an exit code.

import { languageOf } from "../language/languages.js";
import { formatErrors } from "../report/diagnostics.js";
import { plainLine } from "../report/escape.js";
import { spinErrorLine } from "../report/spin-format.js";
import { ModelError } from "../text/diagnostic.js";
import { UsageError } from "../text/usage-error.js";
import { throwAsLimit } from "../verify/resources.js";
import { batchCommand, isBatch } from "./batch.js";
import type { Request } from "./command-line.js";
import { refuseConflicts } from "./conflicts.js";
import { EXIT } from "./exit-codes.js";
import { failureOf, printFailureAsJson } from "./failure.js";
import { followCommand, isFollower } from "./follow.js";
import { graphCommand } from "./graph.js";
import { type Handover, NeedsThread } from "./interruption.js";
import { replayLimitsIn } from "./language-options.js";
import { languageServerCommand } from "./language-server.js";
import { mergeCommand } from "./merge.js";
import { helpText, refuseMisplacedOptions } from "./options.js";
import { refuseBadOutputs } from "./outputs.js";
import { playgroundCommand, siteCommand } from "./playground.js";
import { replayCommand } from "./replay.js";
import { displayOf, readRequest, sourceOf } from "./request.js";
import { needsRestart, restart } from "./restart.js";
import { SINGLE_RUN, serveRun } from "./run-process.js";
import { simulateCommand } from "./simulate.js";
import { runHere } from "./single-run.js";
import { AS_PAN, AS_SPIN, installSpinCommand } from "./spin/launcher.js";
import { runPan } from "./spin/pan.js";
import { standIn } from "./spin/stand-in.js";
import { STDERR, styleOf, terminalWidth, writeError, writeOutput } from "./terminal.js";
import { runInThread, serveThread, type ThreadJob } from "./thread.js";
import { IN_THREAD } from "./thread-argument.js";
import { trailFolderOf } from "./trail-folder.js";
import { translateCommand } from "./translate.js";
import { verifyCommand } from "./verify.js";
import { VERSION } from "./version.js";
import { walkCommand } from "./walk.js";

const HELP_WIDTH = 100;

async function runCommand(request: Request): Promise<number> {
  const { given, command, files } = request;
  // Someone who takes -V for "verbose" must not get exit code 0 for a model that was never read.
  if (given.version && !given.help && files.length > 0)
    throw new UsageError(`-V only prints the version, so it cannot go with ${files[0]}`);
  if (given.help || given.version) {
    const help = given.help ? await helpText(Math.min(terminalWidth() ?? HELP_WIDTH, HELP_WIDTH)) : undefined;
    writeOutput(`${given.json ? JSON.stringify({ version: VERSION, help }) : (help ?? `tspin ${VERSION}`)}\n`);
    return 0;
  }
  refuseMisplacedOptions(given, command, replayLimitsIn(request));
  refuseConflicts(request);
  refuseBadOutputs(request);
  if (needsRestart(request)) return restart();
  switch (command) {
    case "verify":
      if (isFollower(request)) return followCommand(request);
      return isBatch(request)
        ? batchCommand(request, (error) => reportError(error, given.run === true && !given.json))
        : verifyCommand(request);
    case "merge":
      return mergeCommand(request);
    case "install":
      return installSpinCommand(given["install-spin"] ?? "", files);
    case "lsp":
      return languageServerCommand(request);
    case "graph":
      return graphCommand(request);
    case "playground":
      return playgroundCommand(request);
    case "site":
      return siteCommand(request, given.site ?? "");
    case "replay":
      return replayCommand(request);
    case "simulate": {
      const { seed, interactive, json, html } = given;
      const source = sourceOf(request);
      if (languageOf(source.path)) return walkCommand(source, given, trailFolderOf(given, source.path));
      return simulateCommand(source, {
        trails: trailFolderOf(given, source.path),
        ...displayOf(given),
        seed,
        interactive,
        json,
        html,
        loseMessages: given["lose-messages"],
      });
    }
    case "translate":
      if (files.length > 0)
        throw new UsageError(`-f takes one formula, in quotes, and no model; to check ${files[0]}, use -a --ltl`);
      return translateCommand(given.translate ?? []);
  }
}

function reportError(error: unknown, inSpinFormat: boolean): number {
  if (error instanceof ModelError) {
    writeError(`${formatErrors(error.diagnostics, styleOf(STDERR)).join("\n")}\n`);
    if (inSpinFormat) for (const diagnostic of error.diagnostics) writeOutput(`${spinErrorLine(diagnostic)}\n`);
    return EXIT.badInput;
  }
  const { result, reason } = failureOf(error);
  if (result === "crashed" && process.env.TSPIN_DEBUG && error instanceof Error) writeError(`${error.stack}\n`);
  writeError(`tspin: ${plainLine(reason)}\n`);
  return EXIT[result];
}

async function runArguments(args: readonly string[], handover?: Handover): Promise<number> {
  let request: Request | undefined;
  try {
    request = { ...readRequest(args), handover };
    return await runCommand(request).catch((error: unknown) =>
      error instanceof NeedsThread ? runInThread<number>({ args }, error.attempt) : throwAsLimit(error),
    );
  } catch (error) {
    printFailureAsJson(error, args, request?.files.length === 1 && !request.given.merge ? request.files[0] : undefined);
    return reportError(error, request?.given.run === true && !request.given.json);
  }
}

function perform(job: ThreadJob, handover: Handover): Promise<unknown> {
  if ("pan" in job)
    return runPan(job.pan, handover)
      .catch(throwAsLimit)
      .catch((error) => reportError(error, false));
  if ("args" in job) return runArguments(job.args, handover);
  return runHere({ ...job.run, handover }, (error) => reportError(error, job.run.given.run === true));
}

/** Runs one command line and gives its exit code. */
export function main(args: readonly string[]): Promise<number> {
  if (args[0] === SINGLE_RUN && process.send) return serveRun((error) => reportError(error, false));
  if (args[0] === AS_SPIN || args[0] === AS_PAN)
    return standIn(args[0], args.slice(1))
      .catch(throwAsLimit)
      .catch((error) => reportError(error, false));
  return args[0] === IN_THREAD ? serveThread(perform) : runArguments(args);
}
