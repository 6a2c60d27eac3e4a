// A kernel as plain data, from which a process that has not read the model can expand its states.

import type { OpenNextState } from "../../lts/next-state.js";
import { bytesOf, newMemory } from "../../wasm/module.js";
import { type CoverageAreas, coverageIn } from "../codegen/coverage.js";
import type { Kernel } from "../codegen/kernel.js";
import type { System } from "../codegen/system.js";
import { type Table, writeTables } from "../codegen/tables.js";
import { KernelRunner } from "./kernel-runner.js";

interface PortableKernel {
  readonly kernel: Omit<Kernel, "module">;
  readonly code: Uint8Array<ArrayBuffer>;
  readonly tables: readonly Table[];
  readonly areas: CoverageAreas;
}

export function portable({ module, ...kernel }: Kernel, system: System, areas: CoverageAreas): PortableKernel {
  return { kernel, code: bytesOf(module), tables: system.tables.contents, areas };
}

export const openPortable: OpenNextState = (data, poll) => {
  const { kernel, code, tables, areas } = data as PortableKernel;
  const memory = newMemory(kernel.buffers.end);
  writeTables(memory, tables);
  const runner = new KernelRunner({ kernel: { ...kernel, module: new WebAssembly.Module(code) }, memory }, poll);
  return Object.assign(runner, { notes: () => coverageIn(memory, areas) });
};
