// The script of the playground's page.
import { render } from "preact";
import type { SourceFile } from "../text/source.js";
import { Playground } from "./playground.js";
import { EXAMPLES_FILE, PROJECT_FILE, type Project } from "./project.js";

async function load<Content>(name: string): Promise<Content> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`${name}: ${await response.text()}`);
  return response.json();
}

Promise.all([load<Project>(PROJECT_FILE), load<SourceFile[]>(EXAMPLES_FILE)]).then(
  ([served, examples]) => render(<Playground served={served} examples={examples} />, document.body),
  ({ message }: Error) => {
    const cause = location.protocol === "file:" ? "it needs a web server, such as that of tspin --playground" : message;
    render(<pre class="pane failure">The playground cannot start: {cause}</pre>, document.body);
  },
);
