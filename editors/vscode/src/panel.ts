// The page of a verification, beside the editor.
import { randomUUID } from "node:crypto";
import { basename } from "pathe";
import { Uri, ViewColumn, type WebviewPanel, window } from "vscode";
import type { Verification } from "./verifications.js";

/** It follows the editor's theme, undoes the editor's styles for text, and has a banner for an outdated page. */
const STYLE = `<style>
  :root:has(.vscode-dark, .vscode-high-contrast) { color-scheme: dark }
  :root:has(.vscode-light, .vscode-high-contrast-light) { color-scheme: light }
  body { padding: 0 }
  code { padding: 0; background: none; color: inherit }
  .outdated .masthead::after { content: "Out of date: the model or the settings have changed"; color: var(--doubt); font-weight: bold }
  .outdated .verdicts { filter: grayscale(1) }
</style>`;

/** The editor loads the page again when it moves to another window, so each load asks whether it is out of date. */
const SCRIPT = `addEventListener("message", ({ data }) => document.body?.classList.toggle("outdated", data.outdated === true));
addEventListener("DOMContentLoaded", () => acquireVsCodeApi().postMessage("loaded"))`;

function forEditor(html: string, check = ""): string {
  const nonce = randomUUID();
  return html
    .replace("script-src ", `script-src 'nonce-${nonce}' `)
    .replace("</head>", `${STYLE}<script nonce="${nonce}">${SCRIPT}</script></head>`)
    .replace("<body>", `<body data-check="${check.replace(/\W/g, (character) => `&#${character.charCodeAt(0)};`)}">`);
}

export class Panel {
  private panel?: WebviewPanel;
  private shown?: Verification;
  private current: readonly Verification[] = [];

  /** A verification with no page closes the panel, which would otherwise pass for its result. */
  show(verification: Verification | undefined, check?: string): void {
    this.shown = verification;
    if (!verification?.html) {
      this.dispose();
      return;
    }
    this.panel ??= this.open();
    this.panel.webview.html = forEditor(verification.html, check);
    this.panel.reveal(undefined, true);
  }

  private open(): WebviewPanel {
    const options = { enableScripts: true, retainContextWhenHidden: true, localResourceRoots: [] };
    const panel = window.createWebviewPanel("tspin", "tspin", { viewColumn: ViewColumn.Beside, preserveFocus: true }, options);
    panel.onDidDispose(() => {
      this.panel = undefined;
    });
    panel.webview.onDidReceiveMessage(() => this.compare(this.current));
    return panel;
  }

  /** Says whether the page is that of one of these. */
  compare(current: readonly Verification[]): void {
    this.current = current;
    const { panel, shown } = this;
    if (!panel || !shown) return;
    const outdated = !current.some(({ html }) => html === shown.html);
    panel.title = `tspin: ${basename(Uri.parse(shown.model).path)}${outdated ? " (out of date)" : ""}`;
    panel.webview.postMessage({ outdated });
  }

  dispose(): void {
    this.panel?.dispose();
  }
}
