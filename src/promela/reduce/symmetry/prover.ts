// Proves that a permutation of the members maps the steps of the model to steps, and keeps its start and the check.

import { memoize } from "../../../text/memoize.js";
import { type Range, rangeOfType } from "../../analysis/intervals.js";
import { Obstacle, type Snapshot } from "../../analysis/startup.js";
import type { Proctype, Variable } from "../../model/model.js";
import type { Context } from "./context.js";
import type { Guess } from "./guess.js";
import { Labels, Numbering } from "./labels.js";
import { firstRemovable, whyRemovalsShow } from "./lifetimes.js";
import { LabelledProgram, Pairing } from "./match.js";
import type { Program } from "./programs.js";
import { lengthsOf, type Slots } from "./slots.js";
import { differenceOf, imageOf, NO_IDS, type Permutation, type Sort, type Sorts } from "./sorts.js";
import { showsStarts } from "./starts.js";
import { type ProcessQuery, typeName } from "./terms.js";
import { globalsWithFreeStart, isReportedAlike } from "./uneven-starts.js";

const IDENTITY: Permutation = new Map();

export function sortsOf(context: Context, slots: Slots, guess: Guess, processes: readonly Program[]): Sorts {
  const bodies = new Map(processes.map((program) => [program.proctype?.id, program]));
  const scratch = new Set(context.model.scratch);
  return {
    pids: guess.sortOf(slots.pids),
    channels: guess.sortOf(slots.channels),
    matrices: context.matrices,
    names: guess.sortOf(slots.names),
    locationsOf: () => NO_IDS,
    indexesOf: (variable) => slots.indexesOf(variable).map((slot) => guess.sortOf(slot)),
    fieldsOf: (type) => slots.fieldsOf(type).map((slot) => guess.sortOf(slot)),
    valuesOf(variable, location = 0) {
      if (context.isConstant(variable) || scratch.has(variable) || context.matrices.has(variable)) return undefined;
      if (variable.owner === undefined) return context.isPrivate(variable) ? undefined : guess.sortOf(slots.valuesOf(variable));
      const { graph, ranges } = bodies.get(variable.owner) as Program;
      return context.isLive(variable, graph[location]) ? guess.sortOf(ranges.atRest(variable, graph[location])) : undefined;
    },
  };
}

export class Prover {
  private readonly numbering = new Numbering();
  private readonly plain: (program: Program) => LabelledProgram;
  private readonly queries: readonly ProcessQuery[];
  private start?: Snapshot;
  private startImage?: ReadonlyMap<string, string>;

  constructor(
    private readonly context: Context,
    private readonly guess: Guess,
    private readonly sorts: Sorts,
    private readonly processes: readonly Program[],
    private readonly check: Program,
    private readonly ignoresStuttering: boolean,
  ) {
    const labels = new Labels(guess, this.numbering, IDENTITY);
    this.plain = memoize((program: Program) => new LabelledProgram(program, labels));
    this.queries = [...processes, check].flatMap(({ queries }) => queries);
  }

  prove(permutation: Permutation): Pairing | Obstacle {
    const { processes, sorts } = this;
    const [first, second] = [...permutation.keys()].map((pid) => `${processes[pid].proctype?.name}[${pid}]`);
    const difference = `tells ${first} from ${second}`;
    const labels = new Labels(this.guess, this.numbering, permutation);
    const pairing = new Pairing(difference);
    const moved = sorts.pids.movedBy(permutation);
    if (!this.areOwn(moved, permutation)) return new Obstacle(difference, this.queries[0]?.statement);
    let current = this.check;
    try {
      for (const program of new Set([...moved.map((pid) => processes[pid]), ...processes, this.check])) {
        this.context.model.checkpoint();
        current = program;
        const image = program.pid === undefined ? program : processes[sorts.pids.image(program.pid, permutation)];
        pairing.match(new LabelledProgram(program, labels), this.plain(image));
      }
    } catch (error) {
      if (error instanceof Obstacle) return this.explained(error, current, permutation);
      throw error;
    }
    const obstacle =
      this.whyLaidOutApart(permutation) ??
      this.whyNamedApart(permutation, pairing, difference) ??
      this.whyStartupTellsApart(permutation);
    return obstacle ?? this.whyStartedApart(permutation, pairing, difference) ?? this.whyRemovedApart(moved) ?? pairing;
  }

  /** Whether these are just the pids of the members that move. Sorting and fairness follow no other process. */
  private areOwn(pids: readonly number[], permutation: Permutation): boolean {
    const own = this.guess.memberOf.flatMap((member, pid) => (permutation.has(member) ? [pid] : []));
    return own.length === pids.length && own.every((pid) => pids.includes(pid));
  }

  /** A loop over the ids first shows up as a constant or a sum, which is not the cause. */
  private explained(obstacle: Obstacle, program: Program, permutation: Permutation): Obstacle {
    if (!program.proctype)
      return new Obstacle(obstacle.reason, undefined, { subject: "the property", span: program.root?.location.span });
    const loop = program.orderedLoops.find(({ slot }) => this.guess.sortOf(slot).movedBy(permutation).length > 0);
    if (loop) return loop.obstacle;
    return obstacle.statement
      ? obstacle
      : new Obstacle(obstacle.reason, undefined, { subject: "`provided`", span: program.proctype.span });
  }

  private signatureOf(variable: Variable, location?: number): string {
    const { sorts, context } = this;
    const keys = [sorts.valuesOf(variable, location), ...sorts.indexesOf(variable)].map(
      (sort) => sort && this.numbering.of(sort.key),
    );
    return `${typeName(variable.type)} ${lengthsOf(variable)} ${context.written.has(variable)} ${keys}`;
  }

  private readonly frameSignature = memoize(({ locals, locations }: Proctype): string =>
    locals.variables.map((variable) => locations.map((_, location) => this.signatureOf(variable, location))).join(";"),
  );

  private queueSignature(id: number, permutation: Permutation): string | undefined {
    const { channel, owner = -1 } = this.context.startup.queues[id - 1] ?? {};
    if (!channel) return undefined;
    const { capacity, fields } = channel.type;
    const keys = this.sorts.fieldsOf(channel.type).map(({ key }) => key);
    return `${capacity} ${fields.map(typeName)} ${keys} ${this.sorts.pids.image(owner, permutation)}`;
  }

  /** Whatever changes places must have the same type, and an id must stay within its array or type, or outside. */
  private whyLaidOutApart(permutation: Permutation): Obstacle | undefined {
    const { sorts, context } = this;
    const { variables } = context.model;
    const { processes, queues } = context.startup;
    const blame = (variable: Variable): Obstacle => declaration(variable, "is not declared alike for all ids");
    for (const [variable, ids] of sorts.matrices)
      if (sorts.names.image(variable.id, permutation) !== variable.id || ids.some((id) => sorts.channels.ids.has(id)))
        return blame(variable);
    for (const id of sorts.names.movedBy(permutation))
      if (this.signatureOf(variables[id]) !== this.signatureOf(variables[sorts.names.image(id, permutation)]))
        return blame(variables[id]);
    for (const id of sorts.channels.movedBy(permutation)) {
      const image = sorts.channels.image(id, permutation);
      if (this.queueSignature(id, permutation) !== this.queueSignature(image, IDENTITY))
        return blame((queues[id - 1] ?? queues[image - 1]).channel.variable);
    }
    for (const pid of sorts.pids.movedBy(permutation)) {
      const [mine, theirs] = [pid, sorts.pids.image(pid, permutation)].map((own) => processes[own].proctype);
      if (mine !== theirs && this.frameSignature(mine) !== this.frameSignature(theirs))
        return new Obstacle(`has other locals than \`${theirs.name}\``, undefined, {
          subject: `\`${mine.name}\``,
          span: mine.span,
        });
    }
    const keepsWithin = (sort: Sort, { min, max }: Range): boolean => {
      const isInside = (value: number): boolean => value >= min && value <= max;
      return sort.movedBy(permutation).every((value) => isInside(value) === isInside(sort.image(value, permutation)));
    };
    const lacksRow = (variable: Variable): boolean =>
      lengthsOf(variable).some(
        (length, dimension) => !keepsWithin(sorts.indexesOf(variable)[dimension], { min: 0, max: length - 1 }),
      );
    // The first value of a global is renamed even if nobody reads it, and so nothing else has checked it.
    const lacksValue = (variable: Variable): boolean =>
      context.written.has(variable) && !keepsWithin(sorts.valuesOf(variable) ?? NO_IDS, rangeOfType(variable.type));
    const short = variables.find(lacksRow) ?? context.model.globals.variables.find(lacksValue);
    return short && blame(short);
  }

  /** A remote reference must mean the same of the permuted process. */
  private whyNamedApart(permutation: Permutation, { nodes }: Pairing, difference: string): Obstacle | undefined {
    const { processes, sorts } = this;
    const query = this.queries.find(({ expression, isIndirect }) => {
      if (!("proctype" in expression)) return false;
      const own = processes.filter(({ proctype }) => proctype?.id === expression.proctype);
      const changesProctype = ({ pid = 0, proctype }: Program): boolean =>
        processes[sorts.pids.image(pid, permutation)].proctype !== proctype;
      if (isIndirect && own.some(changesProctype)) return true;
      const marked = expression.kind === "remote-label" ? expression.locations : [];
      return own[0]?.graph.some((node) => marked.includes(node.index) !== marked.includes((nodes.get(node) ?? node).index));
    });
    return query && new Obstacle(difference, query.statement);
  }

  /** An active process moves during the start-up, and must not get anywhere that its image cannot. */
  private whyStartupTellsApart(permutation: Permutation): Obstacle | undefined {
    const { sorts, context } = this;
    const { startup, model } = context;
    const isPermuted = (variable: Variable): boolean =>
      sorts.names.image(variable.id, permutation) !== variable.id ||
      [sorts.valuesOf(variable) ?? NO_IDS, ...sorts.indexesOf(variable)].some((sort) => sort.movedBy(permutation).length > 0);
    const exposed = startup.writes.find(({ variable, isExposed }) => isExposed && isPermuted(variable))?.statement;
    if (exposed) return new Obstacle("sets up ids while another process can see that", exposed);

    const isActive = (pid: number): boolean => pid < model.initialProcesses.length;
    const early = sorts.pids.movedBy(permutation).find((pid) => isActive(pid) && !isActive(sorts.pids.image(pid, permutation)));
    if (early === undefined || !showsStarts(model, startup, context.facts)) return undefined;
    const { name, span } = startup.processes[early].proctype;
    return new Obstacle("is active, and can move before the rest exist", undefined, { subject: `\`${name}\``, span });
  }

  /** The start-up may end within an `atomic`, where a global counts that is in no stored state. */
  private startSorts(): Sorts {
    const { sorts, context, guess } = this;
    const { starter } = context.startup;
    if (!starter) return sorts;
    const { root, ranges } = this.processes[starter.pid];
    const carried = (variable: Variable): Sort | undefined =>
      variable.owner === undefined && context.written.has(variable) && context.isLive(variable, root)
        ? guess.sortOf(ranges.at(variable, root))
        : undefined;
    return { ...sorts, valuesOf: (variable, location) => sorts.valuesOf(variable, location) ?? carried(variable) };
  }

  private whyStartedApart(permutation: Permutation, pairing: Pairing, difference: string): Obstacle | undefined {
    const { context } = this;
    const sorts = this.startSorts();
    const { startup, model } = context;
    const isRead = (variable: Variable): boolean => this.processes.some(({ root }) => context.isLive(variable, root));
    // The first value of a global that every process writes before reading it makes no difference.
    this.start ??= { ...startup, globals: new Map([...startup.globals].filter(([variable]) => isRead(variable))) };
    this.startImage ??= imageOf(this.start, sorts, IDENTITY);
    const image = imageOf(this.start, sorts, permutation);
    pairing.changesStart = differenceOf(this.startImage, image) !== undefined;
    if (!pairing.changesStart) return undefined;
    const moved = sorts.pids.movedBy(permutation).map((pid) => this.processes[pid]);
    const isUnseen = isReportedAlike(permutation, pairing, moved, this.processes, this.guess, context);
    const free = new Set(isUnseen ? globalsWithFreeStart(permutation, sorts, context).map(({ id }) => `g${id}`) : []);
    const part = differenceOf(this.startImage, image, free);
    if (!part) return undefined;
    const number = Number(part.slice(1));
    const reason = `starts with a value that ${difference}`;
    if (part[0] !== "p")
      return declaration(part[0] === "g" ? model.variables[number] : startup.queues[number - 1].channel.variable, reason);
    const { name, span } = startup.processes[number].proctype;
    return new Obstacle(reason, undefined, { subject: `a local of \`${name}\``, span });
  }

  private whyRemovedApart(moved: readonly number[]): Obstacle | undefined {
    const highest = Math.max(...moved);
    if (highest < firstRemovable(this.context)) return undefined;
    if (this.ignoresStuttering) return whyRemovalsShow(Math.min(...moved), this.queries, this.context);
    const place = { subject: "the property", span: this.check.root?.location.span };
    return new Obstacle("can count the steps that remove processes", undefined, place);
  }
}

function declaration({ path, span }: Variable, reason: string): Obstacle {
  return new Obstacle(reason, undefined, { subject: `\`${path.map(({ name }) => name).join(".")}\``, span });
}
