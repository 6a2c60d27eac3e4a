// The language server, which is started again when the settings change.
import type { Uri } from "vscode";
import { workspace } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import { inDist } from "../../../src/cli/dist.js";
import { MODELS_REQUEST, type ModelOfFile } from "../../../src/lsp/models.js";
import { currentSettings } from "./workspace.js";

export const PROMELA = ["file", "untitled"].map((scheme) => ({ scheme, language: "promela" }));

export class Client {
  private readonly watcher = workspace.createFileSystemWatcher("**/*.{pml,prom,promela,h,inc,ltl}");
  private readonly args: string[] = [];
  private readonly client = new LanguageClient(
    "tspin",
    { module: inDist("server.cjs"), args: this.args, transport: TransportKind.stdio },
    { documentSelector: PROMELA, synchronize: { fileEvents: this.watcher } },
  );
  private ready = Promise.resolve();

  /** The client itself tells the user if the server cannot start. */
  applySettings(): void {
    const { defines, includePaths } = currentSettings();
    const settings = JSON.stringify({ defines, includePaths });
    this.ready = this.ready
      .then(async () => {
        if (this.args[0] === settings) return;
        this.args[0] = settings;
        await (this.client.isRunning() ? this.client.restart() : this.client.start());
      })
      .catch(() => {});
  }

  async modelsOf(uri: Uri): Promise<ModelOfFile[]> {
    await this.ready;
    return this.client.sendRequest(MODELS_REQUEST, { uri: uri.toString() });
  }

  async dispose(): Promise<void> {
    this.watcher.dispose();
    await this.ready;
    await this.client.dispose();
  }
}
