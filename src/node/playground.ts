// What `--playground` and `--site` need, as a bundle that other commands do not load.
export { projectOnDisk } from "./playground-project.js";
export { servePlayground } from "./playground-server.js";
export { foreignFileIn, writeSite } from "./playground-site.js";
