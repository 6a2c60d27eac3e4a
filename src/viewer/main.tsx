// The script of a page that `--html` writes.
import { render } from "preact";
import type { Page } from "../report/page/data.js";
import { Viewer } from "./viewer.js";

function unpack(base64: string): Promise<Page> {
  const packed = atob(base64);
  const bytes = new Uint8Array(packed.length).map((_, index) => packed.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

unpack(document.getElementById("data")?.textContent ?? "").then((page) => {
  document.title = `${page.model} · tspin`;
  render(
    <main class="app">
      <header class="masthead">
        <span class="brand">tspin</span>
        <h1>{page.model}</h1>
      </header>
      <Viewer page={page} initialCheck={document.body.dataset.check} />
    </main>,
    document.body,
  );
});
