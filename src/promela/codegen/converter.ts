// Rewrites states from one layout into another whose ranges hold their values.

import type { Effect, Int } from "../../wasm/code.js";
import { bind, forRange, sequence, steps, TRAP, times, when } from "../../wasm/control.js";
import { add, multiply, type Operand } from "../../wasm/integers.js";
import { zeroBytes } from "../../wasm/memory.js";
import type { Module } from "../../wasm/module.js";
import { ModuleBuilder } from "../../wasm/module.js";
import type { Column } from "./layout/column.js";
import { addressIn, eachProcess, type Frame, locationIn, withVacancy } from "./layout/frames.js";
import { columnOf, type Layout, type ScopeLayout } from "./layout/layout.js";

function write(column: Column, address: Int, cell: Operand, anyValue: Int): Effect {
  if (column.constants) return steps();
  return bind(anyValue, (value) =>
    steps(
      when(column.lacksRoomFor(value), () => TRAP),
      column.write(address, cell, value),
    ),
  );
}

function convertScope(from: ScopeLayout, source: Int, to: ScopeLayout, target: Int): Effect {
  const variables = [...from.columns].map(([variable, column]) =>
    times(variable.cells, (cell) => write(columnOf(to, variable), target, cell, column.read(source, cell))),
  );
  const queues = from.queues.map(({ length, fields }, index) =>
    bind(length.read(source), (count) =>
      steps(
        write(to.queues[index].length, target, 0, count),
        forRange(0, count, (slot) =>
          sequence(
            fields.map((field, position) => write(to.queues[index].fields[position], target, slot, field.read(source, slot))),
          ),
        ),
      ),
    ),
  );
  return sequence([...variables, ...queues]);
}

function convertProcess(source: Int, from: Frame, target: Int, to: Frame): Effect {
  const [fromAddress, toAddress] = [addressIn(source, from), addressIn(target, to)];
  return steps(
    to.process.code.write(toAddress, 0, add(locationIn(source, from), to.process.firstCode)),
    write(to.process.priority, toAddress, 0, from.process.priority.read(fromAddress)),
    convertScope(from.process, fromAddress, to.process, toAddress),
  );
}

export interface ConverterExports {
  /** It zeroes `targetStride` bytes of each target. */
  convert(source: number, sourceStride: number, target: number, targetStride: number, count: number): void;
}

export function buildConverter(from: Layout, to: Layout): Module<ConverterExports> {
  const module = new ModuleBuilder<ConverterExports>();
  const convert = module.function("convert one", 2, "none", (source, target) =>
    steps(
      ...(["processCount", "last", "trace", "claim"] as const).map((name) => write(to[name], target, 0, from[name].read(source))),
      convertScope(from.globals, source, to.globals, target),
      eachProcess(from, source, "rising", (frame) =>
        withVacancy(
          to,
          frame.pid,
          frame.process.proctype,
          (place) => convertProcess(source, frame, target, place),
          () => TRAP,
        ),
      ),
    ),
  );
  module.export("convert", 5, "none", (source, sourceStride, target, targetStride, count) =>
    steps(
      zeroBytes(target, multiply(targetStride, count)),
      forRange(0, count, (index) =>
        convert(add(source, multiply(index, sourceStride)), add(target, multiply(index, targetStride))),
      ),
    ),
  );
  return module.compile();
}
