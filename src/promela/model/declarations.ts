// Turns declarations into the variables, channels and initialisers of a scope.
import { refuse } from "../../text/diagnostic.js";
import { printStatement } from "../syntax/print.js";
import type { Declaration, Declarator, Initialiser as InitialiserSyntax, MtypeDeclaration, TypeName } from "../syntax/tree.js";
import type { Environment, MemberRole } from "./environment.js";
import { checkFieldCount, checkMtype, constant, constantIn, resolveExpression } from "./expressions.js";
import { checkAtMost, MAX_CELLS, MAX_MTYPE_NAMES, MAX_UNSIGNED_WIDTH } from "./limits.js";
import type { Channel, ChannelType, Initialiser, Scope, Statement, Variable } from "./model.js";
import { MAX_CHANNELS } from "./model.js";
import type { ProctypeEntry } from "./remotes.js";
import {
  BASIC_TYPES,
  cellCount,
  channelCount,
  type DataType,
  INVALID_TYPE,
  type Instance,
  isStructure,
  leavesOf,
  type Member,
  scalarTypesOf,
  widenBit,
} from "./types.js";

/** Numbers the names backwards, above the earlier ones of the same subtype. */
export function declareMtype(declaration: MtypeDeclaration, { types, names, diagnostics, listener, owner }: Environment): void {
  const type = types.mtype(declaration.subtype);
  const total = type.symbols.length + declaration.names.length;
  checkAtMost(MAX_MTYPE_NAMES, total, declaration.span, `\`${type.name}\` has ${total} names`);
  for (const [index, name] of declaration.names.entries()) {
    const value = total - index;
    listener?.declared(name, { role: "mtype constant", declaration, value }, owner);
    diagnostics.recover(() => names.declare(name, { kind: "mtype", span: name.span, value, type }));
  }
  type.symbols.push(...declaration.names.map(({ text }) => text).reverse());
}

/** After an error, the member has the invalid type. */
export function resolveMember(
  role: MemberRole,
  declaration: Declaration,
  declarator: Declarator,
  environment: Environment,
): Member {
  const { name } = declarator;
  environment.listener?.declared(name, { role, declaration, declarator }, environment.owner);
  const member = environment.diagnostics.recover(() => memberOf(declaration, declarator, environment));
  return member ?? { name: name.text, span: name.span, type: INVALID_TYPE };
}

function resolveType(type: TypeName, { types, listener }: Environment, width?: number): DataType {
  const structure = type.kind === "typedef" && types.structures.get(type.name.text);
  if (structure) listener?.used(type.name, structure.span);
  return types.resolve(type, width);
}

function memberOf(declaration: Declaration, declarator: Declarator, environment: Environment): Member {
  const { diagnostics } = environment;
  const { initialiser } = declarator;
  const { text: name, span } = declarator.name;
  if (declarator.width && (declaration.type.kind !== "basic" || declaration.type.name !== "unsigned")) {
    refuse("bad-width", declarator.width.span, "only an `unsigned` variable takes a number of bits");
  }
  const width = declarator.width && constantIn(1, MAX_UNSIGNED_WIDTH, declarator.width, environment, `the width of \`${name}\``);
  const length =
    declarator.length && constantIn(1, MAX_CELLS, declarator.length, environment, `the size of the array \`${name}\``);
  const type = resolveType(declaration.type, environment, width);
  if (!initialiser || type === INVALID_TYPE) return { name, span, type, length };
  if (initialiser.kind === "channel") {
    if (type !== BASIC_TYPES.chan) refuse("not-a-channel", initialiser.span, `\`${name}\` must be a \`chan\` to hold a channel`);
    return { name, span, type, length, channel: resolveChannelType(initialiser, environment) };
  }
  if (isStructure(type)) {
    const message = `\`${name}\` is a structure, so this initial value is ignored`;
    const hint = `give the fields their initial values in \`typedef ${type.name}\``;
    diagnostics.warn("ignored-initialiser", initialiser.span, message, hint);
    return { name, span, type, length };
  }
  const given = initialiser.kind === "value" ? [initialiser.value] : initialiser.values;
  if (given.length > (length ?? 1)) {
    const message = `\`${name}\` has no room for this value, so it is dropped`;
    diagnostics.warn("surplus-initialiser", given[length ?? 1].span, message, "shorten the list, or lengthen the array");
  }
  for (const value of given) checkMtype(type, value, environment);
  return { name, span, type, length, values: given.map((value) => resolveExpression(value, environment)).slice(0, length ?? 1) };
}

function resolveChannelType(channel: Extract<InitialiserSyntax, { kind: "channel" }>, environment: Environment): ChannelType {
  const declared = channel.fields.map((field) => resolveType(field, environment));
  const fieldCount = declared.reduce((sum, type) => sum + cellCount({ type }), 0);
  checkFieldCount(fieldCount, channel.span);
  const most = Math.floor(MAX_CELLS / fieldCount);
  const capacity = constantIn(0, most, channel.capacity, environment, "the capacity of this channel");
  const fields = declared.flatMap(scalarTypesOf);
  return environment.tables.addChannelType(capacity, fieldCount === 1 ? fields.map(widenBit) : fields);
}

/** Lists the channels element by element and field by field, as their ids go. `element` indexes the enclosing arrays. */
function channelsOf(instance: Instance, element = 0): Channel[] {
  const { channel, length = 1 } = instance.member;
  if (channelCount(instance.member) === 0) return [];
  return Array.from({ length }, (_, index) => element * length + index).flatMap((cell) => {
    if ("fields" in instance) return instance.fields.flatMap((field) => channelsOf(field, cell));
    return channel ? [{ type: channel, variable: instance.variable, cell }] : [];
  });
}

/** Sets every cell that holds no channel of its own; with `skipUnset`, only those that were given a value. */
function initialisersOf(instance: Instance, statement: Statement, skipUnset: boolean): Initialiser[] {
  return leavesOf(instance).flatMap(({ member: { values, channel, length = 1 }, variable }): Initialiser[] => {
    if (channel || (skipUnset && !values)) return [];
    if (!values || values.length === 1 || variable.cells === length) {
      return [{ variable, values: values ?? [constant(0)], cyclic: false, statement }];
    }
    const padded = Array.from({ length }, (_, index) => values[Math.min(index, values.length - 1)]);
    return [{ variable, values: padded, cyclic: true, statement }];
  });
}

export function statementOf(declaration: Declaration, declarator: Declarator, { tables }: Environment): Statement {
  const span = declaration.declarators.length === 1 ? declaration.span : declarator.span;
  return tables.addStatement(span, printStatement({ ...declaration, declarators: [declarator] }));
}

/** Collects the globals, or the locals of one proctype. */
export class ScopeBuilder {
  private readonly variables: Variable[] = [];
  private readonly channels: Channel[] = [];
  /** SPIN numbers the channels in global structures after all the other global ones. */
  private readonly lastChannels: Channel[] = [];
  private readonly initialisers: Initialiser[] = [];
  private cells = 0;

  constructor(private readonly owner?: ProctypeEntry) {}

  /** Declares a variable and gives it storage, without initialisers or channels. */
  allocate(member: Member, environment: Environment): Instance {
    this.cells += cellCount(member);
    const { name: text, span } = member;
    const whose = this.owner ? `the variables of \`${this.owner.name.text}\`` : "the global variables";
    const { diagnostics, names } = environment;
    diagnostics.recover(() => checkAtMost(MAX_CELLS, this.cells, span, `with \`${text}\`, ${whose} hold ${this.cells} values`));
    const instance = this.instantiate(member, [], 1, environment);
    if ("variable" in instance && member.values && member.length === undefined)
      environment.constants.initialValues.set(instance.variable, member.values[0]);
    diagnostics.recover(() => names.declare({ text, span }, { kind: "variable", span, instance }));
    if (this.owner && !this.owner.locals.has(member.name)) this.owner.locals.set(member.name, instance);
    return instance;
  }

  /** A declaration that takes effect when the scope is created. */
  declare(declaration: Declaration, environment: Environment): Instance[] {
    return declaration.declarators.map((declarator) => {
      const instance = this.allocateWithChannels(declaration, declarator, environment);
      if ("fields" in instance || instance.member.values) {
        this.initialiseAtCreation(instance, statementOf(declaration, declarator, environment));
      }
      return instance;
    });
  }

  /** A declarator that is a step. Returns what the step does; channels and the defaults of fields exist from the start. */
  declareLate(declaration: Declaration, declarator: Declarator, statement: Statement, environment: Environment): Initialiser[] {
    const instance = this.allocateWithChannels(declaration, declarator, environment);
    if ("fields" in instance) this.initialiseAtCreation(instance, statement);
    return initialisersOf(instance, statement, false);
  }

  finish(): Scope {
    const pidCopy = this.owner?.pidCopy;
    if (pidCopy) {
      this.variables.push(pidCopy.variable);
      this.initialisers.unshift(pidCopy);
    }
    return { variables: this.variables, channels: [...this.channels, ...this.lastChannels], initialisers: this.initialisers };
  }

  private initialiseAtCreation(instance: Instance, statement: Statement): void {
    for (const initialiser of initialisersOf(instance, statement, true)) this.initialisers.push(initialiser);
  }

  private allocateWithChannels(declaration: Declaration, declarator: Declarator, environment: Environment): Instance {
    const member = resolveMember("variable", declaration, declarator, environment);
    const total = this.channels.length + this.lastChannels.length + channelCount(member);
    checkAtMost(MAX_CHANNELS, total, member.span, `with \`${member.name}\` there are ${total} channels`);
    const instance = this.allocate(member, environment);
    const channels = channelsOf(instance);
    for (const { type } of channels) environment.tables.valueQuota.spend(type.capacity * type.fields.length, member.span);
    (!this.owner && "fields" in instance ? this.lastChannels : this.channels).push(...channels);
    return instance;
  }

  private instantiate(
    member: Member,
    outerPath: Variable["path"],
    outerCells: number,
    environment: Environment,
    span = member.span,
  ): Instance {
    const { name, type, length } = member;
    const path = [...outerPath, length === undefined ? { name } : { name, length }];
    const cells = outerCells * (length ?? 1);
    if (isStructure(type))
      return { member, fields: type.fields.map((field) => this.instantiate(field, path, cells, environment, span)) };
    const stored = length === undefined ? type : widenBit(type);
    const variable = environment.tables.addVariable({ path, type: stored, cells, owner: this.owner?.id, span });
    this.variables.push(variable);
    return { member, variable };
  }
}
