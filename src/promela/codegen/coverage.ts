// The statements that generated code has run and the values that it has truncated, as plain data. It needs no model.

/** Where a memory has them. */
export interface CoverageAreas {
  /** A byte for each statement. */
  readonly executed: number;
  /** Two words for each: a value that did not fit or else 0, and the key of its quantity. */
  readonly truncated: number;
  readonly statements: number;
}

export interface Coverage {
  readonly executed: readonly number[];
  readonly truncated: readonly (readonly [statement: number, value: number, key: number])[];
}

function viewsOf({ buffer }: WebAssembly.Memory, { executed, truncated, statements }: CoverageAreas): [Uint8Array, Int32Array] {
  return [new Uint8Array(buffer, executed, statements), new Int32Array(buffer, truncated, 2 * statements)];
}

export function coverageIn(memory: WebAssembly.Memory, areas: CoverageAreas): Coverage {
  const [flags, words] = viewsOf(memory, areas);
  const ids = [...flags.keys()];
  return {
    executed: ids.filter((id) => flags[id] !== 0),
    truncated: ids.filter((id) => words[2 * id] !== 0).map((id) => [id, words[2 * id], words[2 * id + 1]]),
  };
}

export function addCoverage(memory: WebAssembly.Memory, areas: CoverageAreas, { executed, truncated }: Coverage): void {
  const [flags, words] = viewsOf(memory, areas);
  for (const id of executed) flags[id] = 1;
  for (const [id, value, key] of truncated) if (words[2 * id] === 0) words.set([value, key], 2 * id);
}
