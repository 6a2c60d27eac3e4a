// From a term, through its very weak alternating automaton, to a generalised Büchi automaton:
// Gastin and Oddoux, "Fast LTL to Büchi automata translation" (2001).
//
// Departures: an until that loops makes a promise in its label, so acceptance needs no later pass; dominated moves
// are removed letter by letter, as in Babiak et al. 2012; and a set of terms always includes those that its
// members check at every step anyway, so that {[]<>p} and {[]<>p, <>p} are one state from the start.

import { type Automaton, addEdge, type Edges, explore } from "./automaton.js";
import { type BddManager, FALSE, TRUE, type Variable } from "./labels.js";
import { conjunctsOf, type Term } from "./terms.js";

/** A conjunction of terms, one bit each. */
type Obligations = bigint;
type Moves = Edges<Obligations>;

const NOTHING: Obligations = 0n;
/** Comparing all pairs of more moves than this costs more than it saves. */
const MAX_COMPARED_MOVES = 200;
/** What combining two moves costs, in steps. */
const MOVE_COST = 8;

export function generalisedAutomaton(term: Term, labels: BddManager): Automaton {
  const alternating = new AlternatingAutomaton(labels);
  const { states } = explore(alternating.obligationsOf(term), (obligations) => alternating.movesOfAll(obligations), labels);
  return { states, promises: alternating.promises };
}

class AlternatingAutomaton {
  readonly promises: Variable[] = [];
  /** The term that each bit stands for. A term comes after those that it includes. */
  private readonly members: Term[] = [];
  private readonly obligations = new Map<Term, Obligations>();
  private readonly moves = new Map<Term, Moves>();

  constructor(private readonly labels: BddManager) {}

  obligationsOf(term: Term): Obligations {
    if (term.kind === "and") return term.operands.reduce((all, operand) => all | this.obligationsOf(operand), NOTHING);
    let obligations = this.obligations.get(term);
    if (obligations === undefined) {
      const included = term.kind === "release" ? this.obligationsOf(term.right) : NOTHING;
      obligations = included | (1n << BigInt(this.members.push(term) - 1));
      this.obligations.set(term, obligations);
    }
    return obligations;
  }

  movesOfAll(obligations: Obligations): Moves {
    const outermost: Term[] = [];
    for (let rest = obligations; rest !== NOTHING; ) {
      const highestBit = rest.toString(2).length - 1;
      this.labels.workLimit.spend(MOVE_COST + (highestBit >> 3));
      outermost.push(this.members[highestBit]);
      rest &= ~this.obligationsOf(this.members[highestBit]);
    }
    return this.alongWith(new Map([[NOTHING, TRUE]]), outermost);
  }

  private movesOf(term: Term): Moves {
    let moves = this.moves.get(term);
    if (!moves) {
      moves = this.expand(term);
      this.moves.set(term, moves);
    }
    return moves;
  }

  private expand(term: Term): Moves {
    switch (term.kind) {
      case "guard":
        return new Map(term.guard === FALSE ? [] : [[NOTHING, term.guard]]);
      case "and":
        return this.alongWith(new Map([[NOTHING, TRUE]]), term.operands);
      case "or":
        return this.anyOf(term.operands.map((operand) => this.movesOf(operand)));
      case "next":
        return new Map([[this.obligationsOf(term.operand), TRUE]]);
      case "until": {
        this.promises.push(term.promise);
        const putOff = new Map([[this.obligationsOf(term), this.labels.of(term.promise)]]);
        return this.anyOf([this.movesOf(term.right), this.alongWith(putOff, conjunctsOf(term.left))]);
      }
      case "release": {
        // Starting from the loop lets the targets of []( <>p && <>q && ...) coincide before they multiply.
        const loop = new Map([[this.obligationsOf(term), TRUE]]);
        return this.anyOf([this.movesOf(term.left), loop].map((moves) => this.alongWith(moves, conjunctsOf(term.right))));
      }
    }
  }

  private alongWith(start: Moves, conjuncts: readonly Term[]): Moves {
    let moves = start;
    for (const conjunct of conjuncts) {
      const combined: Moves = new Map();
      for (const [target, label] of moves) {
        for (const [otherTarget, otherLabel] of this.movesOf(conjunct)) {
          this.labels.workLimit.spend(MOVE_COST + (this.members.length >> 5));
          addEdge(combined, target | otherTarget, this.labels.and(label, otherLabel), this.labels);
        }
      }
      moves = this.withoutDominated(combined);
    }
    return moves;
  }

  private anyOf(alternatives: readonly Moves[]): Moves {
    const union: Moves = new Map();
    for (const moves of alternatives) {
      this.labels.workLimit.spend(MOVE_COST * moves.size);
      for (const [target, label] of moves) addEdge(union, target, label, this.labels);
    }
    return this.withoutDominated(union);
  }

  /** A move is redundant where another leaves fewer obligations and promises no more. */
  private withoutDominated(moves: Moves): Moves {
    if (moves.size < 2 || moves.size > MAX_COMPARED_MOVES) return moves;
    this.labels.workLimit.spend(moves.size ** 2);
    const needed: Moves = new Map();
    for (const [target, label] of moves) {
      let rest = label;
      moves.forEach((otherLabel, other) => {
        if (other !== target && (other & target) === other) rest = this.labels.withoutDominatedPart(rest, otherLabel);
      });
      addEdge(needed, target, rest, this.labels);
    }
    return needed;
  }
}
