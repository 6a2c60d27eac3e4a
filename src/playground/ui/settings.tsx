// The options of a verification and of a simulation.

import type { JSX } from "preact";
import { languageOf } from "../../language/languages.js";
import { ENGINES, type Engine } from "../../verify/engine-choice.js";
import type { Jobs, Question } from "../engine/protocol.js";
import { FAIRNESSES, LOGICS, type Project, type ProjectChange } from "../project.js";

const REDUCTIONS = ["on", "off"];

/** A phone must not correct what is typed there. */
export const CODE_FIELD = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;

/** Those that are no part of a project, as the fields hold them. */
export const DEFAULT_SETTINGS = {
  reductions: REDUCTIONS[0],
  engine: "auto" as Engine,
  seed: "",
  steps: "1000",
  depth: "",
  runs: "10000",
  values: "",
  where: "",
};
export type Settings = Readonly<typeof DEFAULT_SETTINGS>;

export function randomRun({ seed, steps }: Settings): Jobs["simulate"]["input"] {
  return { seed: optionalNumber(seed), randomSteps: Number(steps) };
}

const optionalNumber = (text: string): number | undefined => (text === "" ? undefined : Number(text));

export function search({ reductions, engine, depth }: Settings): Question {
  return { reduce: reductions === "on", engine, maxDepth: optionalNumber(depth) };
}

export function randomRuns({ runs, seed, steps }: Settings): Question {
  return { runs: Number(runs), seed: optionalNumber(seed), maxSteps: Number(steps) };
}

export function valuesOf(settings: Settings): Question {
  return {
    ...search(settings),
    engine: undefined,
    values: settings.values,
    where: settings.where.trim() === "" ? undefined : settings.where,
  };
}

interface FieldsProps {
  readonly settings: Settings;
  readonly onChange: (settings: Settings) => void;
}

interface Binding {
  readonly name: string;
  readonly value: string;
  readonly onInput: (event: Event) => void;
}

function binding(name: string, value: string, set: (value: string) => void): Binding {
  return { name, value, onInput: ({ target }) => set((target as HTMLInputElement).value) };
}

function bound({ settings, onChange }: FieldsProps, name: keyof Settings): Binding {
  return binding(name, settings[name], (value) => onChange({ ...settings, [name]: value }));
}

function optionsOf(values: readonly string[]): JSX.Element[] {
  return values.map((value) => <option key={value}>{value}</option>);
}

export function VerificationFields(
  props: FieldsProps & { readonly project: Project; readonly onEdit: (change: ProjectChange) => void },
): JSX.Element {
  const inProject = (name: "formula" | "logic" | "fairness"): Binding =>
    binding(name, props.project[name], (value) => props.onEdit((project) => ({ ...project, [name]: value })));
  const isPromela = !languageOf(props.project.files[0].path);
  return (
    <>
      {isPromela && (
        <label>
          Fairness <select {...inProject("fairness")}>{optionsOf(FAIRNESSES)}</select>
        </label>
      )}
      {isPromela && (
        <label>
          Reductions <select {...bound(props, "reductions")}>{optionsOf(REDUCTIONS)}</select>
        </label>
      )}
      <label>
        Engine <select {...bound(props, "engine")}>{optionsOf(ENGINES)}</select>
      </label>
      {isPromela && (
        <label>
          Depth <input type="number" min={0} max={2 ** 31 - 1} placeholder="any" {...bound(props, "depth")} />
        </label>
      )}
      <span class="formula">
        <select aria-label="Logic" {...inProject("logic")}>
          {optionsOf(LOGICS)}
        </select>
        <input
          type="text"
          aria-label="Formula"
          placeholder="extra formula"
          title="Checked as well as the model's own properties"
          {...CODE_FIELD}
          {...inProject("formula")}
        />
      </span>
    </>
  );
}

export function SimulationFields(props: FieldsProps): JSX.Element {
  return (
    <>
      <label>
        Steps <input type="number" required min={1} max={1_000_000} {...bound(props, "steps")} />
      </label>
      <label>
        Seed <input type="number" min={0} max={2 ** 31 - 1} placeholder="any" {...bound(props, "seed")} />
      </label>
    </>
  );
}

export function ValuesFields(props: FieldsProps): JSX.Element {
  return (
    <span class="formula">
      <input type="text" required aria-label="Expression" placeholder="expression" {...CODE_FIELD} {...bound(props, "values")} />
      <input type="text" aria-label="Where" placeholder="where (optional)" {...CODE_FIELD} {...bound(props, "where")} />
    </span>
  );
}

export function RunsFields(props: FieldsProps): JSX.Element {
  return (
    <label title="Each has at most as many steps as a simulation, and the same seed decides them">
      Runs <input type="number" required min={1} max={2 ** 31 - 1} {...bound(props, "runs")} />
    </label>
  );
}
