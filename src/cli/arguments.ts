// Rewrites a command line with long options only. No parser for options can read SPIN's spellings: -DN=2 is one option and -pgl three,
// and -f, -l and -m change their meaning with -a and again after -run.

import { languageOf } from "../language/languages.js";
import { UNDEFINE } from "../promela/syntax/preprocessor/preprocessor.js";
import { UsageError } from "../text/usage-error.js";
import { OPTION_LIST, refuseRepeated, refuseUnknownOption } from "./options.js";
import { type PanOptions, readPanDefine, readPanFlag } from "./pan-flags.js";

export interface NormalisedArguments {
  /** Each option is `--name` or `--name=value`. */
  readonly options: readonly string[];
  readonly files: readonly string[];
  readonly pan: PanOptions;
  /** From `-tN`. */
  readonly trailNumber?: number;
}

/** The flags whose meaning is pan's in a verification. */
const VERIFY_FLAGS: Readonly<Record<string, string>> = { f: "fair", l: "progress" };
/** The sizes of pan's buffers, and switches for optimisations that tspin does not make. */
const IGNORED_FLAGS = /^-(m\d+|o[123])$/;
const TAKES_FORMULA = ["-f", "--translate", "--ltl", "--ctl", "--values", "--where"];

class ArgumentReader implements NormalisedArguments {
  options: string[] = [];
  readonly files: string[] = [];
  readonly pan: PanOptions = {};
  trailNumber?: number;
  private readonly rest: string[];
  private readonly verifies: boolean;
  private afterRun = false;

  constructor(args: readonly string[]) {
    this.rest = [...args];
    this.verifies = args.some((arg) => /^(-[flAE]*a[flAE]*|--verify|--?run|-search)$/.test(arg));
    for (let arg = this.rest.shift(); arg !== undefined; arg = this.rest.shift()) this.read(arg);
  }

  private read(arg: string): void {
    if (arg === "--") this.files.push(...this.rest.splice(0));
    else if (!/^-./.test(arg)) this.files.push(arg);
    else if (/^(--?run|-search)$/.test(arg)) this.startRun();
    else if (arg === "--graph" && languageOf(this.rest[0] ?? "")) this.options.push("--graph=net");
    else if (arg.startsWith("--")) this.readLong(arg);
    else if (arg.startsWith("-U")) this.undefine(arg.slice(2) || this.valueFor(arg));
    else if (/^-w\d+$/.test(arg) || (this.verifies && /^-(c\d+|e)$/.test(arg)) || (this.afterRun && !/^-(D.|I.)/.test(arg)))
      this.options.push(...readPanFlag(arg, () => this.valueFor(arg), this.pan));
    else if (arg === "-replay") this.options.push("--replay");
    else if (arg === "-pp") throw new UsageError("tspin does not have SPIN's option -pp: it has no formatter");
    else if (arg === "-help") this.options.push("--help");
    else if (!IGNORED_FLAGS.test(arg)) this.readShort(arg);
  }

  private startRun(): void {
    this.afterRun = true;
    this.options.push("--run");
  }

  private valueFor(flag: string): string {
    const value = this.rest.shift();
    // An empty shell variable must not turn the next option into a value. Only a formula may start as in `-x < 0`.
    const nextOption = TAKES_FORMULA.includes(flag) ? /^--[a-z]/ : /^--?[a-zA-Z]/;
    if (value === undefined || nextOption.test(value)) throw new UsageError(`${flag} needs a value`);
    return value;
  }

  private readLong(arg: string): void {
    const [flag] = arg.split("=");
    const [, { type }] = OPTION_LIST.find(([name]) => flag === `--${name}`) ?? refuseUnknownOption(flag);
    if (type === "boolean" && flag !== arg) throw new UsageError(`${flag} takes no value`);
    this.options.push(type === "boolean" || flag !== arg ? arg : `${flag}=${this.valueFor(flag)}`);
  }

  private readShort(arg: string): void {
    const numbered = /^-t(\d+)$/.exec(arg);
    if (numbered) {
      this.trailNumber ??= Number(numbered[1]);
      if (this.trailNumber !== Number(numbered[1])) refuseRepeated("-t", this.trailNumber, numbered[1]);
    }
    if (OPTION_LIST.some(([name]) => arg === `-${name}`))
      throw new UsageError(`unknown option ${arg}; did you mean \`-${arg}\`?`);
    for (let at = 1; at < (numbered ? 2 : arg.length); at++) {
      const letter = arg[at];
      if (this.verifies && VERIFY_FLAGS[letter]) {
        this.options.push(`--${VERIFY_FLAGS[letter]}`);
        continue;
      }
      const [name, { type }] = OPTION_LIST.find(([, { alias }]) => alias === letter) ?? refuseUnknownOption(arg);
      if (type === "boolean") {
        this.options.push(`--${name}`);
        continue;
      }
      if (at > 1 && /^[a-z]/.test(arg.slice(at + 1))) refuseUnknownOption(arg);
      const value = arg.slice(at + 1) || this.valueFor(`-${letter}`);
      if (name === "define" && this.afterRun) this.options.push(...readPanDefine(value, this.pan));
      this.options.push(`--${name}=${value}`);
      return;
    }
  }

  private undefine(name: string): void {
    this.options.push(`--define=${UNDEFINE}${name}`);
  }
}

export function normaliseArguments(args: readonly string[]): NormalisedArguments {
  return new ArgumentReader(args);
}
