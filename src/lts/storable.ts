// What a search asks of a transition system if its states are to outlive the process, or to reach another.

/** All that it takes and gives is plain data. That of layouts and notes is also JSON. */
export interface Storable<Layout = unknown> {
  saveLayout(layout: Layout): unknown;
  /** Makes a saved layout the system's current one. Call it before anything has been opened. */
  restoreLayout(saved: unknown): Layout;
  /** What the expansions so far have shown besides their successors, such as which statements have run. */
  notes(): unknown;
  /** Adds the notes of an earlier process, or those of another one's `NextState`. */
  absorb(notes: unknown): void;
  /** From which another process can make a `NextState` for the layout that was last opened. */
  forProcess(): unknown;
}
