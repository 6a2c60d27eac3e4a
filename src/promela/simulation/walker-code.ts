import { newMemory } from "../../wasm/module.js";
import type { CheckConfig } from "../analysis/check-config.js";
import { SWITCH_NAMES, switchValue } from "../codegen/lower/target.js";
import type { Stepper } from "../interpreter/stepper.js";
import type { WalkerCode } from "./walk-runner.js";

/** The stepper must be one that walks. Each call gives another memory. */
export function walkerCodeOf(stepper: Stepper, config: CheckConfig): WalkerCode {
  const [state, , log] = stepper.walkingRoom();
  stepper.budget.checkAddresses(log.buffer.byteLength);
  // The log's list of moves is seldom touched, and the state and its copies are small beside the fixed addresses.
  const memory = stepper.budget.allocate(4 * state.byteLength, () => newMemory(log.buffer.byteLength));
  stepper.system.tables.writeTo(memory);
  const switches = SWITCH_NAMES.map((name) => switchValue(config, name));
  return { module: stepper.module, memory, state: state.byteOffset, log: log.byteOffset, switches };
}
