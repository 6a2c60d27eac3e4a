// Shows that a permutation turns the code of one process into that of another, by pairing their graphs from the start.

import { Obstacle } from "../../analysis/startup.js";
import type { Condition, Statement } from "../../model/model.js";
import type { Edge, Node } from "./flow-graph.js";
import { BROKEN, type Labels } from "./labels.js";
import type { Program } from "./programs.js";
import type { Operation } from "./terms.js";

/** Options that begin alike are told apart by so many of their steps. */
const LOOKAHEAD = 12;

interface LabelledEdge {
  readonly edge: Edge;
  readonly label: number;
}

/** A program under one permutation. */
export class LabelledProgram {
  private readonly edges: LabelledEdge[][] = [];
  private readonly futures: number[][] = [];

  constructor(
    readonly program: Program,
    readonly labels: Labels,
  ) {}

  labelOf({ index }: Node): number {
    return this.labels.of(this.program.nodeTerms[index]);
  }

  /** Leaves out the edges that the constants of the process show it can never take. */
  edgesOf({ index, edges }: Node): readonly LabelledEdge[] {
    const { labels, program } = this;
    const [never, always] = [0, 1].map((value) => labels.numbering.of(`condition(${labels.numbering.of(String(value))})`));
    let isDecided = false;
    this.edges[index] ??= program.edgeTerms[index].flatMap((term, position) => {
      const edge = edges[position];
      const guard = edge.action.kind === "condition" ? labels.of((term as Operation).operands[0]) : undefined;
      isDecided ||= guard === always;
      return guard === never || (isDecided && edge.action.kind === "else") ? [] : [{ edge, label: labels.of(term) }];
    });
    return this.edges[index];
  }

  futureOf(node: Node, depth: number): number {
    if (depth === 0) return 0;
    const next = (): string[] => this.edgesOf(node).map(({ edge, label }) => `${label} ${this.futureOf(edge.target, depth - 1)}`);
    this.futures[depth] ??= [];
    this.futures[depth][node.index] ??= this.labels.numbering.of(`${this.labelOf(node)}: ${next().sort()}`);
    return this.futures[depth][node.index];
  }
}

/** What one permutation does to the code. It must be the same for all the processes that share a piece of code. */
export class Pairing {
  readonly nodes = new Map<Node, Node>();
  readonly edges = new Map<Edge, Edge>();
  readonly premises = new Map<Condition, Condition>();
  /** Whether the permutation changes the state after the start-up. */
  changesStart = false;
  private readonly statements = new Map<Statement, Statement>();

  /** `difference` is the reason to give if a statement has no counterpart. */
  constructor(private readonly difference: string) {}

  /** Whether every edge keeps its place in the automaton. */
  get keepsPlaces(): boolean {
    return [...this.edges].every(([from, to]) => from.position === to.position && from.target.index === to.target.index);
  }

  /** Throws an `Obstacle` unless the two are the same. */
  match(mine: LabelledProgram, theirs: LabelledProgram): void {
    const [own, other] = [mine, theirs].map(({ program, labels }) => program.fixed.map((term) => labels.of(term)));
    if (own.includes(BROKEN) || own.join() !== other.join()) throw new Obstacle(this.difference);
    const premises = new Map([...(theirs.program.premises ?? [])].map(([premise, term]) => [theirs.labels.of(term), premise]));
    for (const [premise, term] of mine.program.premises ?? []) {
      const image = premises.get(mine.labels.of(term));
      if (!image) throw new Obstacle(this.difference);
      this.premises.set(premise, image);
    }
    if (mine.program.root) this.matchGraphs(mine, theirs);
  }

  private matchGraphs(mine: LabelledProgram, theirs: LabelledProgram): void {
    const paired = new Map([[mine.program.root, theirs.program.root]]);
    for (const [node, other] of paired) {
      const [own, free] = [mine.edgesOf(node), [...theirs.edgesOf(other)]];
      const first = (own[0]?.edge ?? node.edges[0])?.transition.statement;
      const broken = own.find(({ label }) => label === BROKEN);
      if (broken) throw new Obstacle("uses an id as a number", broken.edge.transition.statement);
      if (mine.labelOf(node) !== theirs.labelOf(other)) throw new Obstacle(this.difference, first);
      this.pair(this.nodes, node, other, first);
      for (const { edge, label } of own) {
        const { statement } = edge.transition;
        const alike = free.filter((candidate) => candidate.label === label);
        const hasSameFuture = ({ edge: { target } }: LabelledEdge): boolean =>
          theirs.futureOf(target, LOOKAHEAD) === mine.futureOf(edge.target, LOOKAHEAD);
        const best = alike.length > 1 && alike.some(hasSameFuture) ? alike.filter(hasSameFuture) : alike;
        const partner = best.find((candidate) => candidate.edge.position === edge.position) ?? best[0];
        if (!partner) throw new Obstacle(this.difference, statement);
        free.splice(free.indexOf(partner), 1);
        this.pair(paired, edge.target, partner.edge.target, statement);
        this.pair(this.edges, edge, partner.edge, statement);
        if (mine.program.proctype) this.pair(this.statements, statement, partner.edge.transition.statement, statement);
      }
      if (free.length > 0) throw new Obstacle(this.difference, free[0].edge.transition.statement);
    }
  }

  private pair<Part>(pairs: Map<Part, Part>, from: Part, to: Part, statement?: Statement): void {
    if ((pairs.get(from) ?? to) !== to) throw new Obstacle(this.difference, statement);
    pairs.set(from, to);
  }
}
