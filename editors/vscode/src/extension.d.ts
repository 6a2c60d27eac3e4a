import { type ExtensionContext } from "vscode";
export declare function activate({ subscriptions }: ExtensionContext): void;
export declare function deactivate(): Promise<void> | undefined;
