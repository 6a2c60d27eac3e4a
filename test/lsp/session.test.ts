import { expect, test } from "vitest";
import { Editor } from "./editor.js";

test("a plain client gets diagnostics unasked, plain answers and a clean exit", async () => {
  const editor = new Editor(["--stdio", `--clientProcessId=${process.pid}`]);
  const { capabilities } = await editor.start({ capabilities: {} });
  expect(capabilities).toMatchObject({ definitionProvider: true, referencesProvider: true, hoverProvider: true });
  const published = new Promise((resolve) => editor.connection.onNotification("textDocument/publishDiagnostics", resolve));
  await editor.open("m.pml", "init { byte a; b++ }");
  expect(await published).toMatchObject({ uri: editor.uri("m.pml"), diagnostics: [{ code: "undeclared-name" }] });
  expect(await editor.hover("m.pml", "‸a;")).toBe("byte a\n\nlocal variable of init");
  expect(await editor.outline("m.pml")).toMatchObject([{ name: "init" }, { name: "a", containerName: "init" }]);
  expect(await editor.stop()).toBe(0);
});

test("-D and -I apply, and the workspace is searched for a fragment's model", async () => {
  const editor = new Editor(["-DN=2", "-Ishared/deep"]);
  editor.folder.write("shared/deep/part.h", "byte a[N] = START;");
  editor.folder.write("models/one/m.pml", "#define START 1\n#include <part.h>\ninit { a[0]++ }");
  await editor.start({ rootUri: editor.uri(".") });
  await editor.open("shared/deep/part.h");
  expect(await editor.diagnostics("shared/deep/part.h")).toEqual([]);
  expect(await editor.references("shared/deep/part.h", "‸a[", false)).toEqual(["models/one/m.pml:3 a"]);
  await editor.stop();
});

test("after `shutdown`, every request is invalid", async () => {
  const editor = new Editor();
  await editor.start();
  await editor.open("m.pml", "init { skip }");
  await expect(editor.connection.sendRequest("unknown")).rejects.toMatchObject({ code: -32601 });
  const code = await editor.stop(async () => {
    await expect(editor.outline("m.pml")).rejects.toMatchObject({ code: -32600 });
    for (const method of ["shutdown", "unknown"])
      await expect(editor.connection.sendRequest(method)).rejects.toMatchObject({ code: -32600 });
  });
  expect(code).toBe(0);
});
