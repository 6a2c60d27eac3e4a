// Writes the page of --html, and opens it from its file with no network.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { Scratch } from "../cli/tspin.js";
import { MODELS } from "../models/support.js";
import { visit } from "./browser.js";

export async function open(args, files = MODELS, options = {}) {
  const folder = new Scratch(files);
  expect(folder.tspin([...args, "--html", "r.html"]).stderr).toContain("wrote r.html");
  return visit(pathToFileURL(join(folder.path, "r.html")).href, { offline: true, ...options });
}
