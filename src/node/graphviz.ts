// Graphviz, as WebAssembly. It is a bundle of its own, since it is larger than all the rest.
import { instance } from "@viz-js/viz";

export async function renderSvg(dot: string): Promise<string> {
  return (await instance()).renderString(dot, { format: "svg" });
}
