// Puts the members of each symmetric group in order, by partition refinement (McKay 1981) without backtracking.
// Where it cannot tell members apart it keeps their order, so two permutations of a state may both be stored.

import type { Effect, Int } from "../../../wasm/code.js";
import { INT_MIN } from "../../../wasm/code.js";
import {
  after,
  bind,
  bindAll,
  block,
  both,
  choose,
  forRange,
  jump,
  jumpIf,
  loop,
  mutable,
  repeatWhile,
  sequence,
  steps,
  when,
} from "../../../wasm/control.js";
import {
  above,
  add,
  and,
  equal,
  greater,
  int,
  less,
  multiply,
  not,
  notEqual,
  type Operand,
  or,
  select,
  shiftLeft,
  shiftRightUnsigned,
  subtract,
  xor,
} from "../../../wasm/integers.js";
import { load, store } from "../../../wasm/memory.js";
import { type Group, POSITION_BITS, type Symmetry, totalCells } from "../../reduce/symmetry/tables.js";
import { eachIndex } from "./blocks.js";
import type { Target } from "./target.js";

const POSITIONS = 2 ** POSITION_BITS;
const FEW_MEMBERS = 12;
const PER_MEMBER = ["colours", "hashes", "former", "next", "keys", "tied"];
const NO_MEMBER = POSITIONS * POSITIONS;
const [SCRAMBLE, SPREAD] = [0x85ebca6b | 0, 0x9e3779b1 | 0];

export class Words {
  constructor(private readonly address: number) {}

  at(index: Operand): Int {
    return load(shiftLeft(index, 2), this.address);
  }

  /** It may be read at index 0, and is then meaningless. */
  before(index: Int): Int {
    return load(shiftLeft(index, 2), this.address - 4);
  }

  set(index: Operand, value: Operand): Effect {
    return store(shiftLeft(index, 2), this.address, value);
  }

  add(index: Int, value: Int): Effect {
    return bindAll([index, value], ([at, more]) => this.set(at, add(this.at(at), more)));
  }
}

export function mixed(value: Int): Int {
  return bind(multiply(value, SCRAMBLE), (once) => multiply(xor(once, shiftRightUnsigned(once, 15)), SPREAD));
}

/** Everything is indexed by a member's position before the permutation, except `former`. */
export class MemberOrder {
  /** Members are sorted by their colour, which is below 256, and then by their hash. */
  readonly colours: Words;
  readonly hashes: Words;
  /** By position: the member that goes there. */
  readonly former: Words;
  /** Where the member goes. */
  readonly next: Words;
  /** For each cell of each block: its value, and its code if it is an id. */
  readonly values: Words;
  readonly codes: Words;
  private readonly keys: Words;
  private readonly tied: Words;
  /** Three words each: two members, and a hash of how they are related. */
  private readonly links: Words;

  constructor(
    private readonly target: Target,
    private readonly symmetry: Symmetry,
  ) {
    const words = (name: string, count: number): Words => new Words(target.layout.system.tables.reserve(name, count));
    const { members, blocks } = symmetry;
    [this.colours, this.hashes, this.former, this.next, this.keys, this.tied] = PER_MEMBER.map((name) =>
      words(name, members.length),
    );
    [this.values, this.codes] = ["values", "codes"].map((name) => words(name, totalCells(blocks)));
    this.links = words("links", 3 * totalCells(blocks) * (1 + Math.max(0, ...blocks.map(({ axes }) => axes.length))));
  }

  private get linkCount(): Int {
    return this.target.module.global("links").value;
  }

  /** Whether some cell has to do with two members. */
  private get hasLinks(): boolean {
    return this.symmetry.blocks.some(
      ({ owner, axes, tables, place }) =>
        place.kind !== "claim" && Number(Boolean(owner)) + axes.length + Math.sign(tables.length) > 1,
    );
  }

  private eachMember(visit: (member: Int) => Effect): Effect {
    return eachIndex(this.target, this.symmetry.members.length, visit);
  }

  reset(): Effect {
    return steps(
      this.target.module.global("links").set(int(0)),
      this.eachMember((member) => steps(this.colours.set(member, 0), this.hashes.set(member, 0))),
    );
  }

  link(...args: [first: Int, second: Int, hash: Int]): Effect {
    return this.target.module.function("link", 3, "none", (first, second, hash) =>
      choose(
        equal(first, second),
        () => this.hashes.add(first, mixed(hash)),
        () =>
          bind(this.linkCount, (at) =>
            steps(
              ...[first, second, hash].map((value, word) => this.links.set(add(at, word), value)),
              this.target.module.global("links").set(add(at, 3)),
            ),
          ),
      ),
    )(...args);
  }

  /** The low bits of a key hold its member, so no two are equal. */
  private get memberBits(): number {
    return 32 - Math.clz32(this.symmetry.members.length - 1);
  }

  private keyOf(member: Int): Int {
    const hash = shiftLeft(shiftRightUnsigned(this.hashes.at(member), 8 + this.memberBits), this.memberBits);
    return or(or(shiftLeft(this.colours.at(member), 24), hash), member);
  }

  private memberAt(position: Operand): Int {
    return and(this.keys.at(position), 2 ** this.memberBits - 1);
  }

  /** Counts the smaller keys for each, which takes no branch. */
  private sortFew({ first, size }: Group): Effect {
    return this.target.module.function(`sort group ${first}`, 0, "none", () =>
      bindAll(
        Array.from({ length: size }, (_, index) => this.keyOf(int(first + index))),
        (keys) =>
          sequence(
            keys.map((key) =>
              this.keys.set(
                keys.reduce((rank, other) => (other === key ? rank : add(rank, above(key, other))), int(first)),
                key,
              ),
            ),
          ),
      ),
    )();
  }

  /** An insertion sort, since mostly one member is out of place. */
  private sortMany({ first, size }: Group): Effect {
    const { keys } = this;
    const insert = (position: Int, from: Int, key: Int): Effect =>
      mutable(position, (gap) =>
        steps(
          repeatWhile(
            both(greater(gap.value, from), () => above(keys.before(gap.value), key)),
            () => steps(keys.set(gap.value, keys.before(gap.value)), gap.set(subtract(gap.value, 1))),
          ),
          keys.set(gap.value, key),
        ),
      );
    return this.target.module.function("sort members", 2, "none", (from, end) =>
      forRange(from, end, (member) => bind(this.keyOf(member), (key) => insert(member, from, key))),
    )(first, first + size);
  }

  private sort(): Effect {
    const isUnrolled = ({ size }: Group): boolean => this.target.layout.plan.specialised && size <= FEW_MEMBERS;
    return sequence(this.symmetry.groups.map((group) => (isUnrolled(group) ? this.sortFew(group) : this.sortMany(group))));
  }

  /** Colours each member with the first position of those that sorted like it, clears the hashes, and counts the colours. */
  private recolour(): Int {
    const { keys, colours, hashes, tied } = this;
    const recolour = this.target.module.function("colour members", 2, "i32", (first, end) =>
      mutable(int(0), (count) =>
        mutable(first, (start) => {
          const isTied = (position: Int): Int =>
            and(
              notEqual(position, first),
              not(shiftRightUnsigned(xor(keys.at(position), keys.before(position)), this.memberBits)),
            );
          const visit = (position: Int, [member, isSame]: readonly Int[]): Effect =>
            steps(
              start.set(add(position, multiply(isSame, subtract(start.value, position)))),
              count.set(add(count.value, not(isSame))),
              colours.set(member, start.value),
              hashes.set(member, 0),
              tied.set(member, isSame),
              tied.set(this.memberAt(start.value), isSame),
            );
          return after(
            forRange(first, end, (position) =>
              bindAll([this.memberAt(position), isTied(position)], (values) => visit(position, values)),
            ),
            count.value,
          );
        }),
      ),
    );
    return this.symmetry.groups.reduce((sum: Int, { first, size }) => add(sum, recolour(first, first + size)), int(0));
  }

  /** Hashes each member's links. Gives the colour and position of the first tied member with a link to another. */
  private hashLinks(): Int {
    const { links, colours, hashes, tied } = this;
    return mutable(int(NO_MEMBER), (open) =>
      mutable(int(0), (at) => {
        const visit = ([first, second, hash]: readonly Int[]): Effect => {
          const consider = (member: Int): Effect =>
            bind(or(shiftLeft(colours.at(member), POSITION_BITS), member), (own) =>
              open.set(select(less(own, open.value), own, open.value)),
            );
          return steps(
            hashes.add(first, mixed(add(hash, multiply(colours.at(second), SPREAD)))),
            hashes.add(second, mixed(subtract(multiply(colours.at(first), SPREAD), hash))),
            when(and(tied.at(first), tied.at(second)), () => steps(consider(first), consider(second))),
            at.set(add(at.value, 3)),
          );
        };
        const link = [0, 1, 2].map((word) => links.at(add(at.value, word)));
        return after(
          repeatWhile(less(at.value, this.linkCount), () => bindAll(link, visit)),
          open.value,
        );
      }),
    );
  }

  /** Each round splits some members by their links. If the last one has split none, one tied member is singled out. */
  private refine(): Effect {
    return mutable(int(0), (before) =>
      block((end) =>
        loop((again) =>
          bind(this.recolour(), (count) =>
            steps(
              jumpIf(equal(count, this.symmetry.members.length), end),
              bind(this.hashLinks(), (open) =>
                steps(
                  when(and(equal(count, before.value), less(open, NO_MEMBER)), () =>
                    this.hashes.add(and(open, POSITIONS - 1), int(INT_MIN)),
                  ),
                  before.set(count),
                  this.sort(),
                  when(less(open, NO_MEMBER), () => jump(again)),
                ),
              ),
            ),
          ),
        ),
      ),
    );
  }

  /** Fills in `former` and `next`, and gives whether any member moves. */
  arrange(): Int {
    const { former, next } = this;
    return mutable(int(0), (moved) =>
      after(
        steps(
          this.sort(),
          when(this.hasLinks ? this.linkCount : int(0), () => this.refine()),
          this.eachMember((position) =>
            bind(this.memberAt(position), (member) =>
              steps(former.set(position, member), next.set(member, position), moved.set(or(moved.value, xor(member, position)))),
            ),
          ),
        ),
        moved.value,
      ),
    );
  }
}
