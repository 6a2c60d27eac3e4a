// Plays an editor: drives the built server over standard input and output with the protocol's own client library.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";
import { Scratch, TSPIN } from "../cli/tspin.js";

const MODERN = {
  textDocument: { hover: { contentFormat: ["markdown"] }, documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
};

/** In the text given to `definition`, `references` and `hover`, this marks the cursor. */
const CARET = "‸";

/** For hooks, which by default get less time than a busy machine may need. */
export const PATIENCE = 60_000;

export class Editor {
  folder = new Scratch();
  private readonly buffers = new Map();
  private readonly published = new Map();
  private readonly server;
  readonly connection;

  constructor(args = []) {
    this.server = spawn(process.execPath, [TSPIN, "--lsp", ...args], {
      cwd: this.folder.path,
      stdio: ["pipe", "pipe", "inherit"],
    });
    this.connection = createProtocolConnection(this.server.stdout, this.server.stdin);
    this.connection.onNotification("textDocument/publishDiagnostics", (report) => this.published.set(report.uri, report));
    this.connection.listen();
  }

  async start({ capabilities = MODERN, rootUri = null } = {}) {
    const result = await this.connection.sendRequest("initialize", { processId: null, rootUri, capabilities });
    await this.connection.sendNotification("initialized", {});
    return result;
  }

  /** Gives the exit code. */
  async stop(beforeExit = async () => {}) {
    const exit = once(this.server, "exit");
    await this.connection.sendRequest("shutdown");
    await beforeExit();
    await this.connection.sendNotification("exit");
    const [code] = await exit;
    this.connection.dispose();
    return code;
  }

  /** Closes everything, moves to a new folder with these files, and opens the first. */
  async project(files) {
    for (const name of [...this.buffers.keys()]) await this.close(name);
    this.folder = new Scratch(files);
    await this.open(Object.keys(files)[0]);
  }

  uri(name) {
    return name.includes(":") ? name : pathToFileURL(join(this.folder.path, name)).href;
  }

  async open(name, text = this.folder.read(name)) {
    this.buffers.set(name, { text, version: 1 });
    const textDocument = { uri: this.uri(name), languageId: "promela", version: 1, text };
    await this.connection.sendNotification("textDocument/didOpen", { textDocument });
  }

  /** Replaces the first `old`, as an incremental change. */
  async edit(name, old, text) {
    const buffer = this.buffers.get(name);
    const start = buffer.text.indexOf(old);
    if (start < 0) throw new Error(`${name} has no ${old}`);
    const range = { start: positionIn(buffer.text, start), end: positionIn(buffer.text, start + old.length) };
    buffer.text = buffer.text.replace(old, () => text);
    const textDocument = { uri: this.uri(name), version: ++buffer.version };
    await this.connection.sendNotification("textDocument/didChange", { textDocument, contentChanges: [{ range, text }] });
  }

  async close(name) {
    this.buffers.delete(name);
    await this.connection.sendNotification("textDocument/didClose", { textDocument: { uri: this.uri(name) } });
  }

  /** The server publishes before it answers, so a request makes this certain without any waiting. */
  async report(name) {
    await this.outline(name);
    return this.published.get(this.uri(name));
  }

  /** Each as "severity code place". */
  async diagnostics(name) {
    const { uri, diagnostics = [] } = (await this.report(name)) ?? {};
    const severities = ["", "error", "warning", "information"];
    return diagnostics.map(({ severity, code, range }) => `${severities[severity]} ${code} ${this.show({ uri, range })}`);
  }

  outline(name) {
    return this.connection.sendRequest("textDocument/documentSymbol", { textDocument: { uri: this.uri(name) } });
  }

  async definition(name, marked) {
    const locations = await this.connection.sendRequest("textDocument/definition", this.cursor(name, marked));
    return locations.map((location) => this.show(location));
  }

  async references(name, marked, includeDeclaration = true) {
    const question = { ...this.cursor(name, marked), context: { includeDeclaration } };
    return (await this.connection.sendRequest("textDocument/references", question)).map((location) => this.show(location));
  }

  async hover(name, marked) {
    return (await this.connection.sendRequest("textDocument/hover", this.cursor(name, marked)))?.contents.value;
  }

  private cursor(name, marked) {
    const { text } = this.buffers.get(name);
    const start = text.indexOf(marked.replace(CARET, ""));
    if (start < 0) throw new Error(`${name} has no ${marked}`);
    return { textDocument: { uri: this.uri(name) }, position: positionIn(text, start + marked.indexOf(CARET)) };
  }

  /** As "file:line text", with the text that the range selects. */
  show({ uri, range: { start, end } }) {
    const name = uri.startsWith("file:") ? relative(this.folder.path, fileURLToPath(uri)).replaceAll("\\", "/") : uri;
    const text = this.buffers.get(name)?.text ?? this.folder.read(name).replace(/^\uFEFF/, "");
    const line = text.split(/\r\n?|\n/)[start.line];
    return `${name}:${start.line + 1} ${line.slice(start.character, end.line === start.line ? end.character : undefined)}`.trimEnd();
  }
}

function positionIn(text, offset) {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { line: lines.length - 1, character: lines.at(-1).length };
}
