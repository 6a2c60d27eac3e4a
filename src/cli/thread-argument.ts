/** The only argument of the thread that thread.ts starts. No command line can hold it. */
export const IN_THREAD = "\0thread";
