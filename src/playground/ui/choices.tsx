// Interactive simulation: the moves that can come next.
import type { JSX } from "preact";
import type { Trail, TrailStep } from "../../promela/interpreter/trail.js";
import { grouped } from "../../promela/interpreter/wording.js";
import { ProcessChip } from "../../viewer/lanes.js";
import type { Choice } from "../engine/protocol.js";

const RUN_STEPS = 100;

interface ChoicesProps {
  readonly trail: Trail;
  readonly choices: readonly Choice[];
  /** The step that the viewer is at. */
  readonly step: number;
  readonly disabled: boolean;
  readonly onContinue: (trail: Trail, randomSteps: number) => void;
}

export function Choices({ trail, choices, step, disabled, onContinue }: ChoicesProps): JSX.Element {
  // A `disabled` button would lose the keyboard's focus at every move.
  const button = (content: JSX.Element[] | string, steps: readonly TrailStep[], randomSteps = 0): JSX.Element => (
    <button type="button" aria-disabled={disabled} onClick={() => disabled || onContinue({ ...trail, steps }, randomSteps)}>
      {content}
    </button>
  );
  const { steps } = trail;
  if (step < steps.length)
    return (
      <section class="choices" aria-label="Moves">
        <div class="others">{button(`Choose another move after step ${grouped(step)}`, steps.slice(0, step))}</div>
      </section>
    );
  const partsOf = ({ parts }: Choice): JSX.Element[] =>
    parts.map(({ pid, proctype, line, text }) => (
      <span key={pid} class="part">
        <ProcessChip pid={pid} proctype={proctype} /> <small>{line}</small> <code>{text}</code>{" "}
      </span>
    ));
  return (
    <section class="choices" aria-label="Moves">
      <div class="others">
        {steps.length > 0 && button("Undo", steps.slice(0, -1))}
        {choices.length > 0 && button("Random step", steps, 1)}
        {choices.length > 0 && button(`Run ${RUN_STEPS} steps`, steps, RUN_STEPS)}
      </div>
      <div class="moves">{choices.map((choice) => button(choice.text ?? partsOf(choice), [...steps, choice.step]))}</div>
    </section>
  );
}
