import type { Uri } from "vscode";
import { type ModelOfFile } from "../../../src/lsp/models.js";
export declare const PROMELA: {
  scheme: string;
  language: string;
}[];
export declare class Client {
  private readonly watcher;
  private readonly args;
  private readonly client;
  private ready;
  /** The client itself tells the user if the server cannot start. */
  applySettings(): void;
  modelsOf(uri: Uri): Promise<ModelOfFile[]>;
  dispose(): Promise<void>;
}
