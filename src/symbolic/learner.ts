// Learns the rules of a model's groups by running them on the projections of sets that they have not seen yet.
// A query is a group with the levels that it is given. When a run needs another level, its projection goes on to a wider query.
import type { Group, MoveLabel, Outcome, TransitionGroups } from "../lts/transition-groups.js";
import type { Diagrams } from "./diagrams/diagrams.js";
import type { Node } from "./diagrams/forest.js";
import { EMPTY } from "./diagrams/forest.js";
import { END, levelOfKey, readKey, writeKey } from "./diagrams/relations.js";
import type { Row } from "./diagrams/sets.js";
import type { Supports } from "./supports.js";

const BATCH_ROWS = 2 ** 10;
/** What one run counts as, in operations on diagrams, and what each of its moves adds. */
const RUN_WORK = 16;

interface Query {
  readonly group: Group;
  readonly levels: readonly number[];
  /** Where it is asked: at its first level, or above if the query that it came from is. */
  readonly top: number;
  /** Rules that say which states it is for. */
  pattern: Node;
  /** The projections that it has run on. */
  known: Node;
  /** Whether a run has come to an end or to a fork. Until then it is replaced by a wider query, and not kept beside it. */
  isSettled: boolean;
}

/** What has been learnt of the groups of one rank, or of one test. */
export class Rules {
  readonly byLabel = new Map<MoveLabel, Node>();
  /** Rules that apply where a group fails. */
  failing = EMPTY;
  /** The same where one lacks room. */
  lackingRoom = EMPTY;
  /** By the level at which they are asked. */
  readonly queries = new Map<number, Query[]>();

  *nodes(): Iterable<Node> {
    yield* [...this.byLabel.values(), this.failing, this.lackingRoom];
    for (const queries of this.queries.values()) for (const { pattern, known } of queries) yield* [pattern, known];
  }
}

function rowsFor<Key>(map: Map<Key, Row[]>, key: Key): Row[] {
  const rows = map.get(key) ?? [];
  map.set(key, rows);
  return rows;
}

export class Learner {
  readonly byRank = new Map<number, Rules>();
  /** Hears of new rules of rank 0, with the level from which they must be fired. */
  onRules?: (level: number, relation: Node) => void;
  /** The slots that have no level, though a move changes them. Such moves are left out, so the rules are then too few. */
  readonly changing = new Set<number>();
  private readonly byTest = new Map<Group, Rules>();
  /** By slot, or -1 for one that keeps its initial value. */
  private readonly levelOf: Int32Array;
  /** By level, the value in the projection that is being run. */
  private readonly values: Int32Array;

  /** `order` has the slot of each level. */
  constructor(
    private readonly diagrams: Diagrams,
    private readonly model: TransitionGroups,
    private readonly order: readonly number[],
    private readonly supports: Supports,
  ) {
    this.levelOf = new Int32Array(model.initial.length).fill(-1);
    this.values = new Int32Array(order.length);
    for (const [level, slot] of order.entries()) this.levelOf[slot] = level;
    diagrams.holders.push(() => [...this.byRank.values(), ...this.byTest.values()].flatMap((rules) => [...rules.nodes()]));
    for (const group of model.roots) this.delegate(this.ofRank(group.rank), group, [], order.length - 1, [[END]]);
  }

  /** Call it before any learning, and again if someone else has used the model. */
  takeModel(): void {
    for (const [slot, level] of this.levelOf.entries()) {
      if (level < 0) this.model.give(slot, this.model.initial[slot]);
      else this.model.withhold(slot);
    }
  }

  ofRank(rank: number): Rules {
    const rules = this.byRank.get(rank) ?? new Rules();
    this.byRank.set(rank, rules);
    return rules;
  }

  ofTest(group: Group): Rules {
    let rules = this.byTest.get(group);
    if (!rules) {
      rules = new Rules();
      this.byTest.set(group, rules);
      this.delegate(rules, group, [], 0, [[END]]);
    }
    return rules;
  }

  /** Runs the queries of one level on a set that starts at `level`. Returns false if it has stopped first. */
  learn(rules: Rules, top: number, set: Node, level: number, mustStop: () => boolean): boolean {
    const { relations, sets } = this.diagrams;
    const queries = rules.queries.get(top);
    if (!queries) return true;
    // A run may widen the pattern of a query that has had its turn.
    for (let isStable = false; !isStable; ) {
      isStable = true;
      for (let index = 0; index < queries.length; index++) {
        const query = queries[index];
        const fresh = sets.difference(relations.projection(set, query.pattern, level), query.known);
        if (fresh === EMPTY) continue;
        if (mustStop()) return false;
        this.runBatch(rules, query, sets.rowsOf(fresh, BATCH_ROWS));
        isStable = false;
      }
    }
    return true;
  }

  private delegate(rules: Rules, group: Group, levels: readonly number[], highest: number, pattern: Row[] | Node): void {
    const { sets } = this.diagrams;
    const top = Math.min(highest, levels[0] ?? highest);
    const queries = rules.queries.get(top) ?? [];
    rules.queries.set(top, queries);
    let query = queries.find((other) => other.group === group && String(other.levels) === String(levels));
    if (!query) {
      query = { group, levels, top, pattern: EMPTY, known: EMPTY, isSettled: false };
      queries.push(query);
    }
    query.pattern = sets.union(query.pattern, typeof pattern === "number" ? pattern : sets.fromRows(pattern));
  }

  private runBatch(rules: Rules, query: Query, rows: number[][]): void {
    const { model, order, diagrams } = this;
    const { levels } = query;
    const outcomes = rows.map((row) => {
      for (let index = 0; index < levels.length; index++) model.give(order[levels[index]], row[index]);
      const outcome = model.run(query.group);
      diagrams.forest.work += RUN_WORK * (1 + outcome.moves.length);
      return outcome;
    });
    for (const level of levels) model.withhold(order[level]);
    diagrams.forest.budget.check();
    const { missing } = outcomes[0];
    if (!query.isSettled && missing !== undefined && outcomes.every((outcome) => outcome.missing === missing))
      this.widen(rules, query, this.levelOf[missing]);
    else this.record(rules, query, rows, outcomes);
  }

  private widen(rules: Rules, query: Query, added: number): void {
    const queries = rules.queries.get(query.top) ?? [];
    const levels = [...query.levels, added].sort((first, second) => first - second);
    this.delegate(rules, query.group, levels, query.top, this.diagrams.relations.touching(query.pattern, added));
    queries.splice(queries.indexOf(query), 1);
  }

  private record(rules: Rules, query: Query, rows: number[][], outcomes: readonly Outcome[]): void {
    const { sets } = this.diagrams;
    const moves = new Map<MoveLabel, Row[]>();
    const [failing, lackingRoom]: Row[][] = [[], []];
    /** By group, then by its levels. */
    const patterns = new Map<Group, Map<string, Row[]>>();
    const pass = (group: Group, reads: readonly number[], added?: number): void => {
      const byLevels = patterns.get(group) ?? new Map<string, Row[]>();
      patterns.set(group, byLevels);
      const levels = added === undefined ? reads : [...reads, added].sort((first, second) => first - second);
      rowsFor(byLevels, JSON.stringify(levels)).push(this.ruleOf(reads, added === undefined ? [] : [[added, 0]]));
    };
    for (let index = 0; index < outcomes.length; index++) {
      const outcome = outcomes[index];
      const { missing, groups, fails, lacksRoom } = outcome;
      if (missing === undefined && outcome.moves.length + groups.length === 0 && !fails && !lacksRoom) continue;
      const reads = this.levelsRead(query.levels, rows[index], outcome);
      if (missing !== undefined) {
        pass(query.group, reads, this.levelOf[missing]);
        continue;
      }
      this.supports.note(query.group, outcome);
      for (const group of groups) pass(group, reads);
      if (fails) failing.push(this.ruleOf(reads, []));
      if (lacksRoom) lackingRoom.push(this.ruleOf(reads, []));
      for (const { writes, label } of outcome.moves) {
        const written = this.levelsWritten(writes);
        if (written) rowsFor(moves, label).push(this.ruleOf(reads, written));
      }
    }
    query.isSettled = true;
    rules.failing = sets.union(rules.failing, sets.fromRows(failing));
    rules.lackingRoom = sets.union(rules.lackingRoom, sets.fromRows(lackingRoom));
    for (const [label, labelled] of moves) this.addRules(rules, query.top, label, labelled);
    for (const [group, byLevels] of patterns) {
      const owner = group === query.group ? rules : this.ofRank(group.rank);
      for (const [levels, pattern] of byLevels) this.delegate(owner, group, JSON.parse(levels), query.top, pattern);
    }
    // A limit may end this at any operation, and a later check may then go on with the same rules.
    query.known = sets.union(query.known, sets.fromRows(rows));
  }

  private addRules(rules: Rules, top: number, label: MoveLabel, rows: Row[]): void {
    const { sets, forest } = this.diagrams;
    const relation = sets.fromRows(rows);
    rules.byLabel.set(label, sets.union(rules.byLabel.get(label) ?? EMPTY, relation));
    if (rules !== this.byRank.get(0)) return;
    // The nodes below the query's level may count as saturated already, so no rule may start there.
    for (const [key, rest] of forest.edgesOf(relation)) this.onRules?.(Math.min(top, levelOfKey(key)), forest.single(key, rest));
  }

  /** Those of a query's levels that a run has read. It also notes their values. */
  private levelsRead(levels: readonly number[], row: readonly number[], { reads }: Outcome): readonly number[] {
    for (let index = 0; index < levels.length; index++) this.values[levels[index]] = row[index];
    let count = 0;
    for (const slot of reads) if (this.levelOf[slot] >= 0) count++;
    return count === levels.length ? levels : levels.filter((level) => reads.includes(this.order[level]));
  }

  /** Pairs of a level and its new value, or nothing if a slot without a level changes. */
  private levelsWritten(writes: readonly number[]): [number, number][] | undefined {
    const written: [number, number][] = [];
    let fits = true;
    for (let at = 0; at < writes.length; at += 2) {
      const [slot, value] = [writes[at], writes[at + 1]];
      if (this.levelOf[slot] >= 0) written.push([this.levelOf[slot], value]);
      else if (value !== this.model.initial[slot]) {
        this.changing.add(slot);
        fits = false;
      }
    }
    return fits ? written.sort((first, second) => first[0] - second[0]) : undefined;
  }

  /** Both lists are sorted by level. */
  private ruleOf(reads: readonly number[], writes: readonly (readonly [level: number, value: number])[]): number[] {
    const rule: number[] = [];
    for (let read = 0, write = 0; read < reads.length || write < writes.length; ) {
      const readLevel = read < reads.length ? reads[read] : END;
      const writeLevel = write < writes.length ? writes[write][0] : END;
      if (writeLevel < readLevel) rule.push(writeKey(writeLevel), writes[write++][1]);
      else {
        const from = this.values[reads[read++]];
        rule.push(readKey(readLevel), from, writeLevel === readLevel ? writes[write++][1] : from);
      }
    }
    rule.push(END);
    return rule;
  }
}
