// Reads the statements of a body, in order, into its flow graph.
import { refuse } from "../../text/diagnostic.js";
import type { Span } from "../../text/source.js";
import { printStatement } from "../syntax/print.js";
import type { Body, Declaration, Name, Sequence, Statement, StatementOf } from "../syntax/tree.js";
import { type BasicStatement, refuseNonEvent, resolveAction, resolveClaimAction, resolveEvent, SKIP } from "./actions.js";
import { declareMtype, ScopeBuilder, statementOf } from "./declarations.js";
import { expandFor, expandSelect, isRedundantSkip, withCall } from "./desugar.js";
import { banRun, type Environment } from "./environment.js";
import { resolvePlace } from "./expressions.js";
import { type DStep, type Escape, type Flow, type FlowNode, type Label, markOf, type NodeForm } from "./flow.js";
import { checkDStepBoundary, LabelResolver, type LabelScope } from "./labels.js";
import type { Action, Exclusive } from "./model.js";
import { cellsOf } from "./types.js";

/** The process, claim or trace that a body belongs to. `title` names it in messages. */
export type Owner = { readonly title: string } & (
  | { readonly kind: "process"; readonly locals: ScopeBuilder; readonly exclusives: Exclusive[] }
  | { readonly kind: "claim" | "trace" }
);

/** What surrounds a statement. */
interface Context {
  readonly environment: Environment;
  readonly labels: LabelScope;
  readonly isAtomic: boolean;
  readonly loopExit?: FlowNode;
  readonly handler?: Escape;
  readonly dStep?: DStep;
  /** The innermost call of an inline. */
  readonly call?: Span;
}

/** The graph of some statements, entered at `first` and left through `last.next`. */
interface Fragment {
  readonly first: FlowNode;
  readonly last: FlowNode;
  /** Nodes that wait for their numbers, since SPIN numbers a statement after all that is nested in it. */
  readonly unnumbered: readonly FlowNode[];
  /** The node that a label on the fragment names, if that is not `first`. */
  readonly head?: FlowNode;
  /** The labels on its first statement. */
  readonly labels?: readonly Label[];
}

export function buildFlow(body: Body, owner: Owner, environment: Environment): Flow {
  return new FlowBuilder(owner).build(body, environment);
}

function single(node: FlowNode): Fragment {
  return { first: node, last: node, unnumbered: [node] };
}

function unlabelled(statement: Statement): Statement {
  return statement.kind === "labelled" ? unlabelled(statement.statement) : statement;
}

function isExecutable({ kind }: Statement): boolean {
  return kind !== "declaration" && kind !== "mtype" && kind !== "xr" && kind !== "xs";
}

function insideBraces(context: Context, block?: Statement): Context {
  const { names, owner } = context.environment;
  const inline = block?.kind === "inline" ? block.name : undefined;
  const environment = { ...context.environment, names: names.nested(inline !== undefined), owner: inline ?? owner };
  const call = block?.kind === "inline" ? withCall(block, context.call).span : context.call;
  return { ...context, environment, call, labels: { own: new Map(), outer: context.labels } };
}

/** SPIN tests no escape at the point where branches join. */
function withoutEscapes(context: Context): Context {
  return context.handler ? { ...context, handler: undefined } : context;
}

class FlowBuilder {
  private readonly nodes: FlowNode[] = [];
  private readonly labels = new LabelResolver();
  private numbered = 0;

  constructor(private readonly owner: Owner) {}

  build({ statements, closingBrace }: Body, environment: Environment): Flow {
    const context: Context = { environment, labels: { own: new Map() }, isAtomic: false };
    let start = 0;
    for (; start < statements.length && !isExecutable(statements[start]); start++) {
      const statement = statements[start];
      if (statement.kind !== "declaration") this.statement(statement, context);
      else
        this.localsFor(statement, context).declare(statement, banRun(environment, "in a declaration above the first statement"));
    }
    const rest = this.concatenate(statements.slice(start), context);
    const exit = this.step({ kind: "exit" }, closingBrace, "}", context);
    this.number([exit]);
    if (rest) rest.last.next = exit;
    this.labels.connectGotos(this.owner.title, environment);
    return { first: rest?.first ?? exit, nodes: this.nodes, labels: this.labels.byName };
  }

  private localsFor({ span }: Declaration, { environment }: Context): ScopeBuilder {
    if (this.owner.kind === "process") return this.owner.locals;
    const message = `${this.owner.title} cannot declare variables`;
    environment.diagnostics.error("misplaced", span, message, "declare it as a global variable");
    return new ScopeBuilder();
  }

  private node(form: NodeForm, span: Span, { isAtomic, handler, dStep }: Context): FlowNode {
    const atomicity = isAtomic ? "inner" : "none";
    const node: FlowNode = { form, span, number: 0, next: undefined, atomicity, handler, dStep, marks: 0, hasRemoteLabel: false };
    this.nodes.push(node);
    return node;
  }

  private step(action: Action, span: Span, text: string, context: Context): FlowNode {
    return this.node({ kind: "step", action, statement: context.environment.tables.addStatement(span, text) }, span, context);
  }

  /** The implicit jump that leaves a compound statement. Its span is the statement's last characters. */
  private ending(text: string, compound: Span, context: Context): FlowNode {
    const span = { ...compound, start: Math.max(compound.start, compound.end - text.length) };
    return this.node({ kind: "jump", text, isImplicit: true }, span, context);
  }

  private number(nodes: readonly FlowNode[]): void {
    for (const node of nodes) node.number = ++this.numbered;
  }

  /** Undefined if no statement has a node. */
  private concatenate(statements: Sequence, context: Context, dropsSkips = false): Fragment | undefined {
    let opening: Fragment | undefined;
    let last: FlowNode | undefined;
    for (let index = 0; index < statements.length; index++) {
      if (dropsSkips && isRedundantSkip(statements, index, context.environment)) {
        // SPIN gives the deleted `skip` a number, which later numbers must allow for.
        this.numbered++;
        continue;
      }
      const fragment = this.statement(statements[index], context);
      if (!fragment) continue;
      this.number(fragment.unnumbered);
      if (last) follow(last, fragment.first);
      opening ??= fragment;
      last = fragment.last;
    }
    return opening && last && { first: opening.first, last, unnumbered: [], head: opening.head, labels: opening.labels };
  }

  /** Like `concatenate`, but gives a `skip` if no statement has a node. */
  private sequence(statements: Sequence, span: Span, context: Context, dropsSkips = false): Fragment {
    const fragment = this.concatenate(statements, context, dropsSkips);
    if (fragment) return fragment;
    const skip = this.step(SKIP, span, "skip", context);
    this.number([skip]);
    return { first: skip, last: skip, unnumbered: [] };
  }

  private required(statement: Statement, context: Context): Fragment {
    return this.statement(statement, context) ?? this.sequence([], statement.span, context);
  }

  /** Undefined if it has no node, or an error. */
  private statement(statement: Statement, context: Context): Fragment | undefined {
    return context.environment.diagnostics.recover(() => this.fragmentOf(withCall(statement, context.call), context));
  }

  private fragmentOf(statement: Statement, context: Context): Fragment | undefined {
    const { environment } = context;
    switch (statement.kind) {
      case "declaration":
        return this.lateDeclaration(statement, context);
      case "mtype":
        declareMtype(statement, environment);
        return undefined;
      case "xr":
      case "xs":
        for (const reference of statement.channels) {
          const direction = statement.kind === "xr" ? "receive" : "send";
          const channel = cellsOf(resolvePlace(reference, environment)).find(({ variable }) => variable.type.name === "chan");
          if (channel && this.owner.kind === "process") this.owner.exclusives.push({ direction, channel, span: reference.span });
        }
        return undefined;
      case "labelled":
        return this.labelled(statement, context);
      case "goto":
      case "break":
        return single(this.jump(statement, context));
      case "if":
      case "do":
        return this.choice(statement.kind, statement.options, statement.span, context);
      case "d_step":
        return context.dStep ? this.block(statement, context) : this.dStep(statement, context);
      case "block":
      case "atomic":
      case "inline":
        return this.block(statement, context);
      case "unless":
        return this.unless(statement, context);
      case "for-range":
      case "for-in":
        return this.forLoop(statement, context);
      case "select":
        return this.concatenate(expandSelect(statement), context);
      case "condition":
      case "assign":
      case "increment":
      case "decrement":
      case "assert":
      case "printf":
      case "printm":
      case "send":
      case "receive":
      case "set_priority":
        return single(this.basic(statement, context));
      case "else":
        if (this.owner.kind === "trace") refuseNonEvent(statement.span);
        return single(this.step({ kind: "else" }, statement.span, "else", context));
    }
  }

  private basic(basic: BasicStatement, context: Context): FlowNode {
    const { environment } = context;
    const action = RESOLVERS[this.owner.kind](basic, environment);
    const statement = environment.tables.addStatement(basic.span, printStatement(basic));
    const direction = basic.kind === "send" || basic.kind === "receive" ? basic.kind : undefined;
    return this.node({ kind: "step", action, statement, direction }, basic.span, context);
  }

  private lateDeclaration(declaration: Declaration, context: Context): Fragment {
    const locals = this.localsFor(declaration, context);
    const steps = declaration.declarators.map((declarator) => {
      const statement = statementOf(declaration, declarator, context.environment);
      const initialisers = locals.declareLate(declaration, declarator, statement, context.environment);
      return this.node({ kind: "step", action: { kind: "initialise", initialisers }, statement }, statement.span, context);
    });
    for (const [index, step] of steps.entries()) step.next = steps[index + 1];
    return { first: steps[0], last: steps[steps.length - 1], unnumbered: steps };
  }

  private labelled(outermost: StatementOf<"labelled">, context: Context): Fragment {
    const names: Name[] = [];
    let statement: Statement = outermost;
    for (; statement.kind === "labelled"; statement = statement.statement) names.push(statement.label);
    const { span } = statement;
    if (statement.kind === "unless") {
      const withLabel = (inner: Statement, label: Name): Statement => ({ kind: "labelled", span, label, statement: inner });
      return this.unless({ ...statement, main: names.reduceRight(withLabel, statement.main) }, context);
    }
    const marks = names.reduce((all, { text }) => all | markOf(text), 0);
    const fragment = this.required(statement, context);
    const node = fragment.head ?? fragment.first;
    const define = (name: Name, at: FlowNode): Label => this.labels.define(name, at, context.labels, context.environment);
    if (marks === 0 || node.form.kind !== "jump") {
      node.marks |= marks;
      return { ...fragment, labels: [...(fragment.labels ?? []), ...names.map((name) => define(name, node))] };
    }
    // A process never rests at a jump, so the marks get a step of their own. As in SPIN, only the first label names it.
    const rest = this.step(SKIP, span, node.form.text, context);
    rest.next = node;
    rest.marks = marks;
    const labels = names.map((name, index) => define(name, index === 0 ? rest : node));
    return { first: rest, last: node, unnumbered: [node, rest], labels };
  }

  private jump(statement: StatementOf<"goto" | "else" | "break">, context: Context): FlowNode {
    const node = this.node({ kind: "jump", text: printStatement(statement), isImplicit: false }, statement.span, context);
    if (statement.kind === "goto") {
      this.labels.addGoto(node, statement.label, context.labels);
      return node;
    }
    node.next =
      context.loopExit ??
      refuse("misplaced", statement.span, "this `break` is not inside a loop", "`break` leaves a `do` or a `for`");
    checkDStepBoundary(node, node.next);
    return node;
  }

  private choice(kind: "if" | "do", sequences: readonly Sequence[], span: Span, context: Context, isFor = false): Fragment {
    const options: FlowNode[] = [];
    const head = this.node({ kind, options }, span, context);
    const join = this.ending(kind === "if" ? "fi" : "od", span, withoutEscapes(context));
    const exit = kind === "if" ? join : this.ending("od", span, context);
    const inner = kind === "if" ? context : { ...(isFor ? insideBraces(context) : context), loopExit: exit };
    const dropsSkips = !isFor && this.owner.kind === "process";
    const { diagnostics } = context.environment;
    let elseOption: FlowNode | undefined;
    for (const sequence of sequences) {
      const { first, last } = this.sequence(sequence, span, inner, dropsSkips);
      follow(last, join);
      if (unlabelled(sequence[0]).kind !== "else") options.push(first);
      else if (!elseOption) elseOption = first;
      else diagnostics.error("two-else", first.span, `this \`${kind}\` already has an \`else\``, "a choice has at most one");
    }
    if (elseOption) options.push(elseOption);
    if (kind === "if") return { first: head, last: exit, unnumbered: [head, exit] };
    join.next = head;
    return { first: head, last: exit, unnumbered: [head, join, exit] };
  }

  private forLoop(loop: StatementOf<"for-range" | "for-in">, context: Context): Fragment {
    const locals = this.owner.kind === "process" ? this.owner.locals : undefined;
    const { start, options } = expandFor(loop, locals, context.environment);
    const { first } = this.sequence([start], loop.span, context);
    const repetition = this.choice("do", options, loop.span, context, true);
    first.next = repetition.first;
    return { ...repetition, first, head: repetition.first };
  }

  private block(block: StatementOf<"block" | "atomic" | "d_step" | "inline">, context: Context): Fragment {
    const options: FlowNode[] = [];
    const entry = this.node({ kind: "block", options }, block.span, context);
    const isOutermostAtomic = block.kind === "atomic" && !context.isAtomic && !context.dStep;
    const inner = { ...insideBraces(context, block), isAtomic: context.isAtomic || isOutermostAtomic };
    const body = this.sequence(block.body, block.span, inner);
    options.push(body.first);
    if (isOutermostAtomic) body.last.atomicity = "last";
    return { first: entry, last: body.last, unnumbered: [entry], labels: hoistLabels(body, entry) };
  }

  private dStep(dStep: StatementOf<"block" | "atomic" | "d_step">, context: Context): Fragment {
    const { span } = dStep;
    const statement = context.environment.tables.addStatement(span, printStatement(dStep));
    const { environment, labels, loopExit, call } = insideBraces(context);
    const inner = {
      environment: banRun(environment, "inside a `d_step`"),
      labels,
      loopExit,
      call,
      isAtomic: false,
      dStep: { span },
    };
    const body = this.sequence(dStep.body, span, inner);
    const node = this.node({ kind: "d_step", first: body.first, statement }, span, context);
    return { ...single(node), labels: hoistLabels(body, node) };
  }

  private unless({ main, escape: alternative, span }: StatementOf<"unless">, context: Context): Fragment {
    const handler: Escape = { outer: context.handler };
    const guarded = this.unlessSide(main, context.dStep ? context : { ...context, handler });
    const handled = this.unlessSide(alternative, context);
    handler.first = handled.first;
    const entry = this.node({ kind: "unless" }, span, context);
    const exit = this.ending("}", span, withoutEscapes(context));
    entry.next = guarded.first;
    follow(guarded.last, exit);
    follow(handled.last, exit);
    const unnumbered = [...handled.unnumbered, ...guarded.unnumbered, entry, exit];
    return { first: entry, last: exit, unnumbered, labels: guarded.labels };
  }

  /** The braces on either side of `unless` have no location of their own. */
  private unlessSide(statement: Statement, context: Context): Fragment {
    if (statement.kind !== "block" && statement.kind !== "inline") return this.required(statement, context);
    return this.sequence(statement.body, statement.span, insideBraces(context, statement));
  }
}

const RESOLVERS = { process: resolveAction, claim: resolveClaimAction, trace: resolveEvent } as const;

/** A `goto` or `break` keeps its own destination. */
function follow(node: FlowNode, next: FlowNode): void {
  if (node.form.kind !== "jump" || node.form.isImplicit) node.next = next;
}

/**
 * Lets the labels that open a block also name its entry, where the process really waits.
 * Not those of a loop: SPIN accepts them, and they name only the loop's own head.
 */
function hoistLabels({ labels = [] }: Fragment, entry: FlowNode): readonly Label[] {
  const hoisted = labels.filter((label) => label.node.form.kind !== "do");
  for (const label of hoisted) {
    label.blocks.push(entry);
    entry.marks |= markOf(label.name.text);
  }
  return hoisted;
}
