import { Files } from "../../../src/lsp/files.js";
import type { Unsaved } from "./protocol.js";
export declare function filesWith(unsaved: readonly Unsaved[]): Files;
/** Saving a buffer may add a byte-order mark or change its line ends, which changes no model. */
export declare function cleaned(text: string | undefined): string | undefined;
