// npm runs this to build a clone, also one that it has made from a git URL.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

const { npm_execpath, npm_config_global, npm_config_install_links } = process.env;
const npm = (...args) =>
  execFileSync(process.execPath, [npm_execpath, ...args, "--global=false", `--prefix=${process.cwd()}`], { stdio: "inherit" });

// For a global install, npm fetches no build tools, and by default links to a clone that it then removes.
if (npm_config_global === "true" && !existsSync("node_modules/esbuild")) {
  if (npm_config_install_links !== "true") {
    console.error("To install tspin globally from its sources, add --install-links.");
    process.exit(1);
  }
  npm("ci", "--include=dev", "--ignore-scripts");
}
npm("run", "build");
