// Connects the protocol's messages to the code that answers them.
import {
  type ClientCapabilities,
  type Connection,
  ErrorCodes,
  MarkupKind,
  ResponseError,
  TextDocumentSyncKind,
  TextDocuments,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Settings } from "./analysis.js";
import { type Disk, Files } from "./files.js";
import { describe } from "./hover.js";
import { MODELS_REQUEST, modelsOf } from "./models.js";
import { Navigation } from "./navigation.js";
import { flatten, outline } from "./outline.js";
import { Publisher } from "./publisher.js";
import { Workspace } from "./workspace.js";

export function listen(connection: Connection, disk: Disk, settings: Settings): void {
  const documents = new TextDocuments(TextDocument);
  const files = new Files(disk);
  const workspace = new Workspace(files, { ...settings, realPath: (path) => files.identify(path) });
  const navigation = new Navigation(workspace);
  const publisher = new Publisher(connection, workspace);
  let client: ClientCapabilities["textDocument"];
  let isShutDown = false;

  const refuseIfShutDown = (): void => {
    if (isShutDown) throw new ResponseError(ErrorCodes.InvalidRequest, "the server has been shut down");
  };
  connection.onShutdown(() => {
    refuseIfShutDown();
    isShutDown = true;
    publisher.cancel();
  });
  connection.onRequest((method) => {
    refuseIfShutDown();
    throw new ResponseError(ErrorCodes.MethodNotFound, `Unhandled method ${method}`);
  });

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    refuseIfShutDown();
    client = capabilities.textDocument;
    const roots = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    workspace.folders = roots.flatMap((uri) => disk.pathOf(uri) ?? []);
    return {
      serverInfo: { name: "tspin" },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        definitionProvider: true,
        referencesProvider: true,
        hoverProvider: true,
        documentSymbolProvider: true,
      },
    };
  });

  const checkSoon = (): void => {
    if (!isShutDown) publisher.schedule();
  };
  const rescan = (): void => {
    files.setOpen(documents.all());
    workspace.forgetDisk();
    checkSoon();
  };
  documents.onDidOpen(rescan);
  documents.onDidSave(rescan);
  documents.onDidClose(rescan);
  connection.onDidChangeWatchedFiles(rescan);
  documents.onDidChangeContent(checkSoon);

  /** Publishes any pending diagnostics before it answers, so that both describe the same text. */
  const answering =
    <Question, Answer>(answer: (question: Question) => Answer) =>
    (question: Question): Answer => {
      refuseIfShutDown();
      publisher.flush();
      return answer(question);
    };
  connection.onDefinition(answering((cursor) => navigation.definitions(cursor)));
  connection.onReferences(answering((cursor) => navigation.references(cursor, cursor.context.includeDeclaration)));
  connection.onHover(
    answering((cursor) => {
      const target = navigation.targetAt(cursor);
      const kind = client?.hover?.contentFormat?.includes(MarkupKind.Markdown) ? MarkupKind.Markdown : MarkupKind.PlainText;
      return target ? { contents: describe(target.meanings, kind), range: files.rangeOf(target.span) } : null;
    }),
  );
  connection.onDocumentSymbol(
    answering(({ textDocument: { uri } }) => {
      const entries = outline(uri, workspace);
      return client?.documentSymbol?.hierarchicalDocumentSymbolSupport ? entries : flatten(uri, entries);
    }),
  );
  connection.onRequest(
    MODELS_REQUEST,
    answering(({ uri }: { uri: string }) => modelsOf(uri, workspace)),
  );

  documents.listen(connection);
  connection.listen();
}
