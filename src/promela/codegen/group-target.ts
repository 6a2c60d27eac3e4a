// The lowering for the symbolic engine. Its code runs one group of moves from a state of which only some slots are given.
// It lists the slots that it reads before it writes them. After a read of one that is not given, it only makes for the end.

import type { Effect, Int, Label } from "../../wasm/code.js";
import { NOTHING } from "../../wasm/code.js";
import type { Mutable } from "../../wasm/control.js";
import { after, bind, choose, jump, newLabel, sections, sequence, steps, switchOn, TRAP, when } from "../../wasm/control.js";
import { add, and, constantOf, equal, greater, int, less, not, notEqual, or, shiftLeft, subtract } from "../../wasm/integers.js";
import { copyBytes, load, store, zeroBytes } from "../../wasm/memory.js";
import { type CheckConfig, type Claim, PLAIN } from "../analysis/check-config.js";
import type { Condition, Expression, Statement } from "../model/model.js";
import { MAX_PROCESSES } from "../model/model.js";
import { allocator } from "./addresses.js";
import type { Kernel } from "./kernel.js";
import { kernelOf } from "./kernel.js";
import { KernelTarget } from "./kernel-target.js";
import { Column } from "./layout/column.js";
import type { Frame } from "./layout/frames.js";
import { withProcess } from "./layout/frames.js";
import type { Layout } from "./layout/layout.js";
import { slotLayoutOf } from "./layout/slots.js";
import { LABEL_WORDS } from "./layout/unpacked.js";
import { truthOf } from "./lower/conditions.js";
import { startTurn } from "./lower/fair-options.js";
import { claimMoves, processMoves } from "./lower/moves.js";
import { whenStuck } from "./lower/scheduler.js";
import { timeoutFlag } from "./lower/support.js";
import type { FaultSite, GroupSelector, Switches } from "./lower/target.js";
import { switchesFrom, switchValue, Turn } from "./lower/target.js";

export const MAX_SLOTS = 2 ** 16;

export const GroupKind = { process: 0, stuck: 1, claim: 2, test: 3 } as const;
/** In place of a receiver's pid: the run lists those that there might be. */
export const FIND_RECEIVERS = -1;
/** What is known of a slot. For an expression of a claim, `given` means false and `read` true. */
export const Known = { no: 0, given: 1, read: 2 } as const;

/**
 * The words by which the host picks a group, and from `missing` on those in which a run answers.
 * `index` is that of a transition or a test. With `compares`, the transitions before it are tried too, but not taken.
 */
export const Run = {
  kind: 0,
  pid: 1,
  index: 2,
  compares: 3,
  receiver: 4,
  timeout: 5,
  /** One more than the number of the slot or the expression. */
  missing: 6,
  readCount: 7,
  receiverCount: 8,
  fails: 9,
  lacksRoom: 10,
  words: 11,
} as const;

/** Byte addresses. */
export function groupRunAddresses({
  system,
}: Layout): Readonly<Record<"run" | "receivers" | "offers" | "known" | "expressions" | "reads", number>> {
  const take = allocator(system.addresses.groupRun);
  const sizes = [4 * Run.words, 4 * MAX_PROCESSES, 4 * LABEL_WORDS, MAX_SLOTS, MAX_SLOTS, 4 * MAX_SLOTS];
  const [run, receivers, offers, known, expressions, reads] = sizes.map(take);
  return { run, receivers, offers, known, expressions, reads };
}

/** The label at the start of a state, with the bits that the step has served just after it. */
class ServedLabel extends Column {
  private readonly served: Column;

  constructor(words: number) {
    super({ min: 0, max: 1 }, 32 * words, () => 0);
    this.served = new Column({ min: 0, max: 1 }, 32 * words, () => 32 * words);
  }

  override erase(address: Int, index: Int): Effect {
    return bind(index, (bit) => steps(super.erase(address, bit), this.served.write(address, bit, 1)));
  }
}

/** What the code is made for. */
export interface GroupCodePlan {
  /** It decides the processes and the constants. */
  readonly fitted: Layout;
  readonly config: CheckConfig;
  readonly labelWords: number;
  readonly tests: readonly Condition[];
  readonly claimExpressions: ReadonlyMap<Expression, number>;
}

/** As a kernel it is a plain one, which takes one turn of everyone. Its label is part of its state. */
class GroupTarget extends KernelTarget implements GroupSelector {
  override readonly runsOn = false;
  override readonly usesStack = true;
  override readonly switches: Switches;
  override readonly claims: readonly Claim[];
  override readonly neglected: Column;
  readonly groups: GroupSelector = this;
  readonly isReal: Int;
  private readonly at: ReturnType<typeof groupRunAddresses>;
  private readonly isOpening: Mutable;
  /** Whether the transition is only tried. */
  private readonly isTrial: Mutable;
  /** The moves that have failed or were only tried. */
  private readonly untaken: Mutable;
  /** The ends of the attempts whose code is being built. */
  private readonly attempts: Label[] = [];

  constructor(
    layout: Layout,
    private readonly plan: GroupCodePlan,
    checkpoint: () => void,
  ) {
    super(layout, PLAIN, new Set(), checkpoint);
    const { config, labelWords } = plan;
    this.switches = switchesFrom((name) => int(switchValue(config, name)));
    this.claims = config.claim ? [config.claim] : [];
    this.neglected = new ServedLabel(labelWords);
    this.at = groupRunAddresses(layout);
    this.isReal = not(this.word("missing"));
    [this.isOpening, this.isTrial, this.untaken] = ["is opening", "is trial", "untaken"].map((name) => this.module.global(name));
  }

  private word(name: keyof typeof Run): Int {
    return load(0, this.at.run + 4 * Run[name]);
  }

  private set(name: keyof typeof Run, value: Int | number): Effect {
    return store(0, this.at.run + 4 * Run[name], value);
  }

  private append(list: number, count: keyof typeof Run, value: Int): Effect {
    return steps(store(shiftLeft(this.word(count), 2), list, value), this.set(count, add(this.word(count), 1)));
  }

  readSlot(address: Int, number: Int): Int {
    const { known, reads } = this.at;
    return this.module.function("read slot", 2, "i32", (cell, slot) => {
      const note = (): Effect =>
        choose(
          load(slot, known, 8),
          () => steps(store(slot, known, Known.read, 8), this.append(reads, "readCount", slot)),
          () => this.set("missing", add(slot, 1)),
        );
      const isFirst = and(not(load(cell, 4)), notEqual(load(slot, known, 8), Known.read));
      return after(when(and(isFirst, this.isReal), note), load(cell));
    })(address, number);
  }

  valueInClaim(expression: Expression): Int {
    const index = this.plan.claimExpressions.get(expression);
    if (index === undefined) throw new Error("an expression of the claim is not listed");
    return bind(load(0, this.at.expressions + index, 8), (known) =>
      after(
        when(and(not(known), this.isReal), () => this.set("missing", index + 1)),
        equal(known, Known.read),
      ),
    );
  }

  open(state: Int, out: Mutable): Effect {
    const { layout, isOpening, isTrial, plan } = this;
    const timeout = timeoutFlag(this);
    const moves = (): Effect =>
      steps(
        startTurn(this, out.value, true),
        timeout.set(this.word("timeout")),
        withProcess(layout, state, this.word("pid"), (frame) => processMoves(this, frame, state, out)),
        timeout.set(int(0)),
      );
    const test = (condition: Condition): Effect =>
      bind(truthOf(this, condition, state), (truth) =>
        steps(
          this.set("fails", less(truth, 0)),
          when(greater(truth, 0), () => steps(this.begin(out.value, state), this.commit(out, int(Turn.stored)))),
        ),
      );
    const tests = plan.tests.map((condition) => [condition.id, () => test(condition)] as const);
    return steps(
      plan.labelWords > 0 ? zeroBytes(state, 8 * plan.labelWords) : NOTHING,
      this.untaken.set(int(0)),
      isOpening.set(int(1)),
      isTrial.set(int(0)),
      switchOn(this.word("kind"), [
        [GroupKind.process, moves],
        [GroupKind.stuck, () => whenStuck(this, state, out, () => int(0))],
        [GroupKind.claim, () => claimMoves(this, state, out)],
        [GroupKind.test, () => switchOn(this.word("index"), tests)],
      ]),
      isOpening.set(int(0)),
      isTrial.set(int(0)),
      plan.labelWords > 0 ? copyBytes(this.at.offers, state, 4 * plan.labelWords) : NOTHING,
    );
  }

  transition(index: number, code: Effect): Effect {
    const { isOpening, isTrial, untaken, module } = this;
    const enters = module.function("enters transition", 1, "i32", (own) =>
      bind(subtract(this.word("index"), own), (ahead) => {
        const isTried = and(and(greater(ahead, 0), this.word("compares")), not(untaken.value));
        const opens = after(isTrial.set(notEqual(ahead, 0)), or(not(ahead), isTried));
        return and(
          this.isReal,
          choose(
            isOpening.value,
            () => opens,
            () => int(1),
          ),
        );
      }),
    );
    return code.pure ? code : when(enters(index), () => code);
  }

  eachReceiver(state: Int, visit: (frame: Frame) => Effect): Effect {
    const { layout, module, isOpening, isTrial } = this;
    const isAsked = module.function("asks receiver", 1, "i32", (pid) =>
      bind(and(isOpening.value, not(isTrial.value)), (selects) =>
        after(
          when(and(selects, equal(this.word("receiver"), FIND_RECEIVERS)), () =>
            this.append(this.at.receivers, "receiverCount", pid),
          ),
          or(not(selects), equal(this.word("receiver"), pid)),
        ),
      ),
    );
    const visits = layout.processesByPid.map((_, pid) => {
      const code = withProcess(layout, state, int(pid), visit);
      return code.pure ? code : when(isAsked(pid), () => code);
    });
    return sequence(visits.toReversed());
  }

  private countUntaken(): Effect {
    return this.untaken.set(add(this.untaken.value, 1));
  }

  override begin(out: Int, source: Int): Effect {
    const end = this.attempts.at(-1);
    return steps(end ? when(this.isTrial.value, () => steps(this.countUntaken(), jump(end))) : NOTHING, super.begin(out, source));
  }

  /** The claim's move ends its group. */
  override commit(out: Mutable, turn: Int): Effect {
    return super.commit(out, constantOf(turn) === Turn.everyone ? int(Turn.stored) : turn);
  }

  override mark(out: Int): Int {
    return add(super.mark(out), this.untaken.value);
  }

  override attempt(_source: Int, _out: Mutable, _label: unknown, body: (abandon: Effect) => Effect): Effect {
    const [failed, end] = [newLabel(), newLabel()];
    this.attempts.push(end);
    const code = body(jump(failed));
    this.attempts.pop();
    if (code.pure) return NOTHING;
    return sections([
      { code: steps(code, jump(end)) },
      { label: failed, code: steps(this.set("fails", 1), this.countUntaken()) },
      { label: end, code: NOTHING },
    ]);
  }

  override fail({ kind }: FaultSite, value: Int, abandon: Effect): Effect {
    return bind(value, () => (kind === "limit" ? steps(this.set("lacksRoom", 1), abandon) : abandon));
  }

  override admit(column: Column, value: Int): Effect {
    return when(column.lacksRoomFor(value), () => TRAP);
  }

  override poll(passes: Int): Effect {
    return steps(
      when(not(this.isReal), () => TRAP),
      super.poll(passes),
    );
  }

  override cover({ id }: Statement): Effect {
    return this.coverOffer(int(id));
  }

  override coverOffer(statementId: Int): Effect {
    return when(this.isReal, () => store(statementId, this.layout.system.addresses.executed, 1, 8));
  }
}

export function buildGroupCode(plan: GroupCodePlan, checkpoint: () => void): Kernel {
  const layout = slotLayoutOf(plan.fitted, 2 * plan.labelWords, (address, slot) => target.readSlot(address, slot));
  const target: GroupTarget = new GroupTarget(layout, plan, checkpoint);
  return kernelOf(target, PLAIN);
}
