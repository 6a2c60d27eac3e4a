// The script of the playground's page.
import { render } from "preact";
import { startWorkspace } from "./models/start.js";
import { Playground } from "./ui/playground.js";

async function start(): Promise<void> {
  const workspace = await startWorkspace();
  render(<Playground workspace={workspace} />, document.body);
  // A service worker would stay on a local port after the playground has left it. Without one, the page needs its site to reload.
  if (!workspace.site.server) navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}

if (location.protocol !== "file:") start();
else
  render(<pre class="pane failure">The playground needs a web server, such as that of tspin --playground.</pre>, document.body);
