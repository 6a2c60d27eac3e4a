// What the editor holds now: its settings, and its unsaved text.
import { homedir } from "node:os";
import { resolve } from "pathe";
import { workspace } from "vscode";
import type { Settings, Unsaved } from "./protocol.js";

export function currentSettings(): Settings {
  const configuration = workspace.getConfiguration("tspin");
  const list = (name: string): string[] => [configuration.get(name) ?? []].flat().map(String);
  const root = workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  return {
    defines: list("defines"),
    includePaths: list("includePaths").map((folder) => resolve(root, folder)),
    fairness: (["weak", "strong"] as const).find((kind) => kind === configuration.get("fairness")),
    memoryBytes: configuration.get("memory", 0) * 2 ** 20 || undefined,
  };
}

export function unsavedTexts(): Unsaved[] {
  return workspace.textDocuments
    .filter(({ isDirty, isUntitled, uri }) => isUntitled || (isDirty && uri.scheme === "file"))
    .map((document) => ({ uri: document.uri.toString(), text: document.getText() }));
}
