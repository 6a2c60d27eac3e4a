// Graphviz's DOT language. Everything from a model goes through `quoted`.
import { plainLine } from "../escape.js";

export interface Attributes {
  /** The lines of the label. */
  readonly label?: readonly string[];
  readonly shape?: "box" | "circle" | "ellipse" | "doublecircle" | "plaintext";
  readonly style?: string;
  readonly color?: string;
  readonly fillcolor?: string;
  readonly fontsize?: number;
}

export interface Edge extends Attributes {
  readonly from: number;
  readonly to: number;
}

/** Node 0 is the initial one. An arrow leads to it from the title. */
export interface Graph {
  readonly title: string;
  /** Whether no node is initial. The title then stands by itself. */
  readonly lacksStart?: boolean;
  /** From left to right, which keeps the labels of loops clear of other edges. */
  readonly isLeftToRight?: boolean;
  readonly nodes: readonly Attributes[];
  readonly edges: readonly Edge[];
  /** Nodes that stand side by side. */
  readonly rows?: readonly (readonly number[])[];
}

export const FILL = { plain: "#f1f5f9", end: "#cbd5e1", progress: "#bbf7d0", error: "#fecaca" } as const;
export const ERROR_LINE = "#b91c1c";

/** Graphviz gives a meaning to `\N` and its kin, and to HTML's entities. XML forbids U+FFFE and U+FFFF. */
function quoted(lines: readonly string[]): string {
  const escaped = lines.map((line) =>
    plainLine(line)
      .replace(/[\ufffe\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16)}`)
      .replace(/["\\]/g, "\\$&")
      .replace(/&(?=#?\w+;)/g, "&amp;"),
  );
  return `"${escaped.join("\\n")}"`;
}

function attributes(given: Attributes): string {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  return `[${defined.map(([name, value]) => `${name}=${quoted([value].flat().map(String))}`).join(", ")}]`;
}

function subgraphLines({ title, lacksStart, nodes, edges, rows = [] }: Graph, index: number): string[] {
  const id = (node: number | "start"): string => `g${index}_${node}`;
  // A label would touch its edge otherwise.
  const padded = (label: readonly string[] = []): string[] => label.map((line) => ` ${line} `);
  return [
    `  subgraph g${index} {`,
    `    ${id("start")} ${attributes({ label: [title], shape: "plaintext", style: "", fontsize: 14 })};`,
    ...nodes.map((given, node) => `    ${id(node)} ${attributes(given)};`),
    `    ${id("start")} -> ${id(0)}${lacksStart ? " [style=invis]" : ""};`,
    ...edges.map(
      ({ from, to, ...given }) => `    ${id(from)} -> ${id(to)} ${attributes({ ...given, label: padded(given.label) })};`,
    ),
    ...rows.map((row) => `    { rank=same; ${row.map(id).join("; ")} }`),
    "  }",
  ];
}

export function asDot(graphs: readonly Graph[]): string {
  return [
    "digraph tspin {",
    ...(graphs.some(({ isLeftToRight }) => isLeftToRight) ? ["  rankdir=LR;"] : []),
    "  graph [ranksep=0.35];",
    `  node [fontname="Helvetica", fontsize=11, style="filled", fillcolor="${FILL.plain}", color="#334155"];`,
    '  edge [fontname="Courier", fontsize=10, color="#475569", arrowsize=0.7];',
    ...graphs.flatMap(subgraphLines),
    "}\n",
  ].join("\n");
}
