// Replaces ohm-js in the bundle. Its own entry first builds the grammars for reading grammars and semantics,
// which a parser that was generated beforehand never uses.
export { makeRecipe } from "../node_modules/ohm-js/src/main-kernel.js";
export * as pexprs from "../node_modules/ohm-js/src/pexprs.js";
