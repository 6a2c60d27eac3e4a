import type { Reply, Request } from "./protocol.js";
/** Gives all the replies as one, once the process has ended. Never rejects. */
export declare function runVerifier(request: Request, signal: AbortSignal, onProgress: (text: string) => void): Promise<Reply>;
