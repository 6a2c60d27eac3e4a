// The options of a verification and of a simulation.
import type { JSX } from "preact";
import type { Jobs } from "./protocol.js";

const FAIRNESS = ["none", "weak", "strong"];
const REDUCTIONS = ["on", "off"];
const LOGICS = ["LTL", "CTL"];

/** As the fields hold them. */
export const DEFAULT_SETTINGS = {
  fairness: FAIRNESS[0],
  reductions: REDUCTIONS[0],
  logic: LOGICS[0],
  formula: "",
  seed: "",
  steps: "1000",
};
export type Settings = Readonly<typeof DEFAULT_SETTINGS>;

export function verification({ fairness, reductions, logic, formula }: Settings): Jobs["verify"]["input"] {
  const options = {
    fair: fairness === "weak" || undefined,
    strongFair: fairness === "strong" || undefined,
    reduce: reductions === "on",
  };
  if (formula.trim() === "") return { options };
  return logic === "CTL" ? { options, ctlFormula: formula } : { options, formula };
}

export function randomRun({ seed, steps }: Settings): Jobs["simulate"]["input"] {
  return { seed: seed === "" ? undefined : Number(seed), randomSteps: Number(steps) };
}

interface FieldsProps {
  readonly settings: Settings;
  readonly onChange: (settings: Settings) => void;
}

function bound({ settings, onChange }: FieldsProps, name: keyof Settings): { value: string; onInput: (event: Event) => void } {
  return {
    value: settings[name],
    onInput: ({ target }) => onChange({ ...settings, [name]: (target as HTMLInputElement).value }),
  };
}

function optionsOf(values: readonly string[]): JSX.Element[] {
  return values.map((value) => <option key={value}>{value}</option>);
}

export function VerificationFields(props: FieldsProps): JSX.Element {
  return (
    <>
      <label>
        Fairness <select {...bound(props, "fairness")}>{optionsOf(FAIRNESS)}</select>
      </label>
      <label>
        Reductions <select {...bound(props, "reductions")}>{optionsOf(REDUCTIONS)}</select>
      </label>
      <select aria-label="Logic" {...bound(props, "logic")}>
        {optionsOf(LOGICS)}
      </select>
      <input type="text" class="formula" aria-label="Formula" placeholder="formula (optional)" {...bound(props, "formula")} />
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
