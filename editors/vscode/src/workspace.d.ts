import type { Settings, Unsaved } from "./protocol.js";
export declare function currentSettings(): Settings;
export declare function unsavedTexts(): Unsaved[];
