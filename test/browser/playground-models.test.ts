// The playground never loses work.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startPlayground } from "../cli/playground-server.js";
import { Scratch } from "../cli/tspin.js";
import { button, textsOf, visit } from "./browser.js";
import {
  choose,
  downloaded,
  expectModels,
  expectNotices,
  expectText,
  field,
  host,
  newTab,
  open,
  reload,
  SUBFOLDER,
  saved,
  verify,
  write,
} from "./playground.js";
// As version 0.1.0 stored them, for `--playground -Ilib -DN=5 m.pml`.
import DRAFTS from "./released-drafts.json";

const MINE = "init { skip } // mine";
const OTHER = "init { skip } // other";

async function pick(page, folder: Scratch, names: string[]) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Open").click()]);
  await chooser.setFiles(names.map((name) => join(folder.path, name)));
}

function drop(page, files: Record<string, string>) {
  return field(page, "Model").evaluate((editor, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
    editor.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

function warnsOfLeaving(page) {
  return page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
}

test("a model keeps its edits and its macros while an example is open", async () => {
  const folder = new Scratch({ "m.pml": '#include "a.h"\ninit { assert(A == N) }', "a.h": "#define A 1" });
  const page = await visit(await startPlayground(folder, ["-DN=1", "m.pml"]));
  await button(page, "a.h").click();
  await write(page, "#define A 2");
  await field(page, "Macros").fill("N=2");
  await choose(page, "Examples", "leader.pml");
  await reload(page);
  await textsOf(page.locator("h1")).toEqual(["leader.pml"]);
  await expectModels(page, ["m.pml"]);
  await choose(page, "Your models", "m.pml");
  expect(await field(page, "Macros").inputValue()).toBe("N=2");
  await verify(page, ["holds"]);
  await textsOf((await newTab(page)).locator(".status")).toEqual(["Your copy, saved in this browser"]);
});

test("New, Rename, Delete and Restore", async () => {
  const page = await open();
  await button(page, "New").click();
  await write(page, MINE);
  await button(page, "New").click();
  await expectModels(page, ["untitled.pml", "untitled.pml (2)"]);

  await button(page, "Models").click();
  await button(page, "Rename untitled.pml").click();
  await field(page, "Name").fill("mutex");
  await page.keyboard.press("Enter");
  await button(page, "Delete mutex").click();
  await button(page, "Delete untitled.pml (2)").click();
  page.once("dialog", (question) => question.accept());
  await button(page, "Delete for good untitled.pml (2)").click();
  await textsOf(page.locator('[aria-label="Deleted"] .name')).toEqual(["mutex"]);
  await reload(page);
  await expectModels(page, []);

  await button(page, "Models").click();
  await textsOf(page.locator('[aria-label="Deleted"] .name')).toEqual(["mutex"]);
  await button(page, "Restore mutex").click();
  await button(page, "mutex").click();
  await expectText(page, MINE);
  expect((await downloaded(page)).name).toBe("mutex.pml");
});

test("picked and dropped files become models, or complete the open one", async () => {
  const folder = new Scratch({ "a.h": "#define A 1", "m.pml": '#include "lib/a.h"\n#include "b.h"\ninit { assert(A == B) }' });
  const page = await open(MINE);
  await pick(page, folder, ["a.h", "m.pml"]);
  await textsOf(page.locator(".editor .tabs button")).toEqual(["m.pml", "lib/a.h"]);
  await textsOf(page.locator(".problems")).toEqual([expect.stringMatching(/cannot find .*b\.h.*drop it on the page/)]);
  await drop(page, { "b.h": "#define B 1" });
  await textsOf(page.locator(".editor .tabs button")).toEqual(["m.pml", "lib/a.h", "b.h"]);
  await verify(page, ["holds"]);

  await drop(page, { "m.pml": OTHER, "n.pml": "init { false }" });
  await expectText(page, OTHER);
  await expectModels(page, ["hippies.pml", "m.pml", "m.pml (2)", "n.pml"]);
  await choose(page, "Your models", "hippies.pml");
  await expectText(page, MINE);
});

test("Download gives back an unedited file byte for byte, and an edited one with its line ends", async () => {
  const files = {
    "m.pml": Buffer.from('\uFEFF#include "latin.h"\r\n// café\rinit { skip }\n'),
    "latin.h": Buffer.from("// caf\xe9\r\n", "latin1"),
  };
  const folder = new Scratch();
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder.path, name), bytes);
  const page = await visit(await startPlayground(folder, ["m.pml"]));
  const expectUnchanged = async () => {
    for (const [name, bytes] of Object.entries(files)) {
      await button(page, name).click();
      expect(await downloaded(page)).toEqual({ name, bytes });
    }
  };
  await expectUnchanged();
  await pick(page, folder, Object.keys(files));
  await textsOf(page.locator(".status")).toEqual(["Saved in this browser"]);
  await reload(page);
  await write(page, "init {\n}");
  expect(String((await downloaded(page)).bytes)).toBe("\uFEFFinit {\r\n}");
  await field(page, "Model").press("ControlOrMeta+z");
  await expectUnchanged();
});

test("two tabs that edit one model each keep their work", async () => {
  const first = await open(MINE);
  const second = await newTab(first);
  await expectText(second, MINE);
  await write(second, OTHER);
  await expectNotices(second, "Both versions are kept");
  await field(second, "Macros").pressSequentially("LATER");
  await saved(second);
  await reload(first);
  await expectText(first, MINE);
  await reload(second);
  await expectText(second, OTHER);
  expect(await field(second, "Macros").inputValue()).toBe("LATER");
  await expectModels(first, ["hippies.pml", "hippies.pml (2)"]);
});

test("a tab that has missed another's save does not overwrite it", async () => {
  // Neither tab hears of the other.
  const script = () => {
    BroadcastChannel.prototype.postMessage = () => {};
    if (navigator.locks) navigator.locks.query = async () => ({});
    addEventListener("visibilitychange", (event) => event.stopPropagation(), true);
  };
  const first = await open("init { false }", { script });
  const second = await newTab(first);
  await write(second, OTHER);
  await saved(second);
  await write(first, MINE);
  await expectNotices(first, "Both versions are kept");
  await reload(second);
  await expectText(second, OTHER);
  await choose(second, "Your models", "hippies.pml (2)");
  await expectText(second, MINE);
});

test("a tab follows another's edits, and keeps a model that the other deletes", async () => {
  const first = await open(OTHER);
  const second = await newTab(first);
  await write(first, MINE);
  await expectText(second, MINE);
  await button(first, "Models").click();
  await button(first, "Delete hippies.pml").click();
  await expectNotices(second, "Another tab has deleted this model");
  first.once("dialog", (question) => question.accept());
  await button(first, "Delete for good hippies.pml").click();
  await expectNotices(second, "An edit puts it back");
  await field(second, "Macros").fill("BACK");
  await reload(second);
  await expectText(second, MINE);
});

test("a file that changes on disk, or goes, leaves the edits alone", async () => {
  const folder = new Scratch({ "m.pml": "init { false }" });
  const page = await visit(await startPlayground(folder, ["m.pml"]), { expectedErrors: /status of 500/ });
  await write(page, MINE);
  folder.write("m.pml", OTHER);
  await reload(page);
  await expectText(page, MINE);
  await expectNotices(page, "m.pml has changed on disk");
  await button(page, "Open the new version").click();
  await expectText(page, OTHER);

  const tab = await newTab(page);
  await expectText(tab, OTHER);
  await expectNotices(tab, "Your edits to an earlier version are under Models, as m.pml");
  await button(tab, "Open my copy").click();
  await button(tab, "Stay with my copy").click();
  await reload(tab);
  await expectText(tab, MINE);
  await expectNotices(tab);

  rmSync(join(folder.path, "m.pml"));
  await reload(tab);
  await expectNotices(tab, "cannot read m.pml");
  await expectText(tab, MINE);
});

test("a model with only a formula added follows its file on disk", async () => {
  const folder = new Scratch({ "m.pml": "bit x; init { x = 1 }" });
  const page = await visit(await startPlayground(folder, ["m.pml"]));
  await field(page, "Formula").fill("<> x");
  folder.write("m.pml", "bit x; init { x = 0 }");
  await reload(page);
  await verify(page, ["holds", "violated"]);
  await expectNotices(page);
});

test("coming back to the page reads the disk again, and leaves no verdict on the old files", async () => {
  const folder = new Scratch({ "m.pml": "init { skip }" });
  const page = await visit(await startPlayground(folder, ["m.pml"]));
  const changeOnDisk = (text: string) => {
    folder.write("m.pml", text);
    return page.evaluate(() => dispatchEvent(new Event("focus")));
  };
  await verify(page, ["holds"]);
  await changeOnDisk("init { assert(false) }");
  await expectText(page, "init { assert(false) }");
  await textsOf(page.locator(".verdict")).toEqual([]);

  await field(page, "Formula").fill("true");
  await changeOnDisk("init { assert(true) }");
  await expectText(page, "init { assert(true) }");
  await verify(page, ["holds", "holds"]);

  await write(page, MINE);
  await changeOnDisk("init { false }");
  await expectNotices(page, "has changed on disk");
  await expectText(page, MINE);
  await expectModels(page, ["m.pml"]);
});

test("other macros on the command line are not replaced by those of a copy", async () => {
  const folder = new Scratch({ "m.pml": "init { assert(N < 3) }" });
  const page = await visit(await startPlayground(folder, ["-DN=1", "m.pml"]));
  await field(page, "Macros").fill("N=2");
  // As if the server had been started again with -DN=5.
  const served = await (await fetch(`${page.url()}project.json`)).json();
  await page.context().route("**/project.json", (route) => route.fulfill({ json: { ...served, defines: ["N=5"] } }));
  const tab = await newTab(page);
  await verify(tab, ["violated"]);
  await button(tab, "Open my copy").click();
  await expect.poll(() => field(tab, "Macros").inputValue()).toBe("N=2");
});

test("a second playground takes another port, and its page says so", async () => {
  const folder = new Scratch();
  const first = await startPlayground(folder, [], []);
  const second = await startPlayground(folder, [], []);
  expect(second).not.toBe(first);
  await expectNotices(await visit(second), `use --port ${new URL(second).port}`);
});

test("while the storage is full, the work stays in the page, which says so and saves it later", async () => {
  const script = () => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value) {
      if (globalThis.isFull) throw new DOMException("", "QuotaExceededError");
      return put.call(this, value);
    };
  };
  const page = await open(undefined, { script });
  await page.evaluate("isFull = true");
  await write(page, MINE);
  await expectNotices(page, "storage is full");
  await textsOf(page.locator(".status")).toEqual(["Not saved"]);
  expect(await warnsOfLeaving(page)).toBe(true);
  await choose(page, "Examples", "leader.pml");

  await page.evaluate("isFull = false");
  await write(page, OTHER);
  await expectNotices(page);
  await saved(page);
  expect(await warnsOfLeaving(page)).toBe(false);
  await reload(page);
  await choose(page, "Your models", "hippies.pml");
  await expectText(page, MINE);
});

test("an edit that is unsaved when the page closes comes back", async () => {
  const page = await open("init { false }");
  await saved(page);
  await page.evaluate(() => {
    navigator.locks.query = () => new Promise(() => {});
    // The user chooses to leave.
    BeforeUnloadEvent.prototype.preventDefault = () => {};
  });
  await write(page, MINE);
  await page.locator('.status[aria-busy="true"]').waitFor();
  await page.reload();
  await expectText(page, MINE);
  await reload(page);
  await expectText(page, MINE);
  await expectModels(page, ["hippies.pml"]);
});

test("with no storage at all, the page works and says that it cannot save", async () => {
  const script = () => {
    const get = () => {
      throw new DOMException("", "SecurityError");
    };
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
  };
  const page = await open(MINE, { script });
  await expectNotices(page, "does not let the page save");
  await verify(page, ["holds"]);
  expect(await warnsOfLeaving(page)).toBe(true);
  expect(String((await downloaded(page)).bytes)).toBe(MINE);
});

test("a draft of version 0.1.0 opens whole, once, whatever is served now", async () => {
  const page = await open();
  await page.evaluate((items) => void Object.assign(localStorage, items), {
    [`tspin draft ${SUBFOLDER}`]: DRAFTS.edited,
    [`tspin draft ${SUBFOLDER}index.html`]: DRAFTS.untouched,
  });
  await reload(page);
  expect(await field(page, "Macros").inputValue()).toBe(`N=5 'WHO="Ann"' 'F(x)=x+1'`);
  await verify(page, ["holds"]);
  for (const { path, text } of JSON.parse(DRAFTS.edited).draft.files) {
    await button(page, path).click();
    await expectText(page, text);
  }
  await write(page, "#define LIMIT 7");
  await reload(page);
  await expectModels(page, ["m.pml"]);
});

test("a draft of version 0.1.0 is a copy of the model that is still served", async () => {
  const { served } = JSON.parse(DRAFTS.edited);
  const site = await host();
  site.replaced["project.json"] = JSON.stringify(served);
  const page = await visit(site.url);
  await page.evaluate((items) => void Object.assign(localStorage, items), { [`tspin draft ${SUBFOLDER}`]: DRAFTS.edited });
  await reload(page);
  await textsOf(page.locator(".status")).toEqual(["Your copy, saved in this browser"]);
  await expectNotices(page);
});
