// A change to a channel's contents. Recording only the change keeps the page of a long channel small.

export interface QueueEdit<Message = string> {
  /** The indices of the messages that leave, rising. */
  readonly removed: readonly number[];
  /** These then join the end. */
  readonly appended: readonly Message[];
}

type Fields = readonly number[];

function isSameMessage(first: Fields, second: Fields): boolean {
  return first.every((value, index) => value === second[index]);
}

export function isSameContents(first: readonly Fields[], second?: readonly Fields[]): boolean {
  return first.length === second?.length && first.every((message, index) => isSameMessage(message, second[index]));
}

export function editBetween(before: readonly Fields[], after: readonly Fields[]): QueueEdit<Fields> {
  const removed: number[] = [];
  let kept = 0;
  for (const [index, message] of before.entries()) {
    if (kept < after.length && isSameMessage(message, after[kept])) kept++;
    else removed.push(index);
  }
  return { removed, appended: after.slice(kept) };
}

/** Changes `messages` in place, and gives them back. */
export function edited(messages: string[], { removed, appended }: QueueEdit): string[] {
  for (const index of removed.toReversed()) messages.splice(index, 1);
  messages.push(...appended);
  return messages;
}
