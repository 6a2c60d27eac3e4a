// Packs the extension, installs it in code-server with a fresh profile, and opens a folder there in Chromium.
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { newContext } from "../browser/browser.js";
import { pack, write } from "./package.js";

const CODE_SERVER = process.env.CODE_SERVER ?? "code-server";

/** Nothing that asks the network, saves by itself or covers the editor. */
const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.enableExperiments": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "tspin.memory": 500,
};

function addressOf(server): Promise<string> {
  return new Promise((resolve, reject) => {
    let log = "";
    server.stdout.on("data", (text) => {
      log += text;
      const [, address] = /HTTP server listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(log) ?? [];
      if (address) resolve(address);
    });
    server.on("exit", () => reject(new Error(`code-server ended:\n${log}`)));
  });
}

export class Editor {
  private readonly home = mkdtempSync(join(tmpdir(), "tspin-vscode-"));
  readonly folder = join(this.home, "project");
  /** Requests to anywhere but the server. None is let out. */
  readonly strayRequests: string[] = [];
  server;
  page;

  configure(settings = {}) {
    write(join(this.folder, ".vscode/settings.json"), JSON.stringify(settings));
  }

  async start(files: Record<string, string>) {
    const { home, folder } = this;
    for (const [name, text] of Object.entries(files)) write(join(folder, name), text);
    write(join(home, "data/User/settings.json"), JSON.stringify(SETTINGS));
    this.configure();

    // conda-forge's code-server takes the first Node on the path, and has its own beside it.
    const PATH = [...(process.env.CODE_SERVER ? [dirname(CODE_SERVER)] : []), process.env.PATH].join(delimiter);
    const env = { PATH, HOME: home, EXTENSIONS_GALLERY: "{}", PASSWORD: randomUUID() };
    const profile = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
    const flags = [...profile, "--disable-telemetry", "--disable-update-check"];
    execFileSync(CODE_SERVER, [...flags, "--install-extension", pack(home)], { env });
    const serving = ["--bind-addr", "127.0.0.1:0", "--disable-proxy"];
    this.server = spawn(CODE_SERVER, [...flags, ...serving], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    const address = await addressOf(this.server);

    const context = await newContext({ viewport: { width: 1600, height: 900 } });
    context.setDefaultTimeout(90_000);
    await context.route(
      ({ origin, protocol }) => protocol.startsWith("http") && origin !== address,
      (route) => {
        this.strayRequests.push(route.request().url());
        return route.abort();
      },
    );
    await context.request.post(`${address}/login`, { form: { password: env.PASSWORD }, maxRedirects: 0 });
    this.page = await context.newPage();
    await this.page.goto(`${address}/?folder=${encodeURIComponent(folder)}`);
  }

  async stop() {
    await this.page?.context().close();
    if (this.server?.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}
