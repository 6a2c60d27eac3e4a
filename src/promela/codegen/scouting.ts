// Random walks on the stepper, which show what a search will only meet later.

import type { Rules } from "../analysis/rules.js";
import type { State, Stepper } from "../interpreter/stepper.js";
import { Header } from "./layout/unpacked.js";
import { ACTOR_BITS, Turn } from "./lower/target.js";
import { seededRandom } from "./random.js";

const LONGEST_WALK = 500;
const URGES = 32;
const WALKING: Rules = { assertions: false, endStates: false, trace: false, stutter: false, fair: false };

/** The bits of choice that stubborn sets must save in a state to pay for themselves. Their cost grows with the footprints. */
const PRICE = { least: 0.1, perWord: 1 / 64 };

export class Scout {
  private readonly random = seededRandom(1);
  private readonly rules: Rules;

  constructor(
    private readonly stepper: Stepper,
    { assertions, loseMessages }: Rules,
  ) {
    this.rules = { ...WALKING, assertions, loseMessages };
  }

  /** It uses no reduction that the rules can switch off. An `even` walk favours no process, and so meets typical states. */
  walk(starts: readonly State[], work: number, visit?: (state: State, moves: readonly State[]) => void, even = false): void {
    const { stepper, random, rules } = this;
    const limit = stepper.work + work;
    while (stepper.work < limit) {
      let state: State | undefined = starts[random(starts.length)];
      // Favouring some processes fills channels and drives counters further than a fair walk does.
      const urges = Array.from({ length: URGES }, () => (even ? 1 : 1 + random(4) ** 3));
      const urgeOf = (move: State): number =>
        move[Header.faultSite] === 0 ? urges[move[Header.mover] % URGES] * (1 + random(16)) : 0;
      for (let length = 0; state && length < LONGEST_WALK && stepper.work < limit; length++) {
        const moves: State[] = stepper.moves(rules, state);
        visit?.(state, moves);
        const draws = moves.map(urgeOf);
        const highest = draws.reduce((most, draw) => Math.max(most, draw), 1);
        state = moves[draws.indexOf(highest)];
      }
    }
  }

  /** Whether stubborn sets are likely to save more time than they take. It counts moves, so the answer is the same in every run. */
  stubbornSetsPay(starts: readonly State[], work: number): boolean {
    const { stepper } = this;
    const reducing = { ...this.rules, stubborn: true };
    const movers = new Set<number>();
    let [saved, price] = [0, 0];
    const weigh = (state: State, moves: readonly State[]): void => {
      if (state[Header.turn] !== Turn.stored || moves.length === 0) return;
      for (const move of moves) movers.add(move[Header.mover] % 2 ** ACTOR_BITS);
      // While one process sets things up, nothing can be said of the rest.
      if (movers.size < 2) return;
      const words = stepper.layout.processCount.valueIn(state, 0) * (stepper.system.reductions.stubborn?.words ?? 0);
      price += PRICE.least + PRICE.perWord * words;
      if (moves.length > 1) saved += Math.log2(moves.length / stepper.moves(reducing, state).length);
    };
    this.walk(starts, work, weigh, true);
    return saved >= price;
  }
}
