// Divides the time allowed among the checks, so that a large one cannot starve the rest.
import { REASONS } from "./results.js";

/** Starting a search again only pays if it can get well beyond where it was. */
const WORTH_RETRYING = 1.25;

/**
 * Gives each check an equal share of the time that is left, or `leastShare` if that is more. If later checks finish early, those that ran out of time
 * start again with what they left. Times are those of `performance.now()`.
 */
export async function shareTime<Job, Result extends { readonly result: string; readonly reason?: string }>(
  jobs: readonly Job[],
  end: number,
  run: (job: Job, deadline: number) => Promise<Result>,
  leastShare = 0,
): Promise<Result[]> {
  const shareOf = (waiting: number): number => (end - performance.now()) * Math.max(leastShare, 1 / waiting);
  const results: Result[] = [];
  const starved: { readonly index: number; readonly had: number }[] = [];
  for (const [index, job] of jobs.entries()) {
    const had = shareOf(jobs.length - index);
    const result = await run(job, performance.now() + had);
    results.push(result);
    if (result.result === "incomplete" && result.reason === REASONS.time && had > 0) starved.push({ index, had });
  }
  for (const [position, { index, had }] of starved.entries()) {
    const share = shareOf(starved.length - position);
    if (share < WORTH_RETRYING * had) continue;
    const again = await run(jobs[index], performance.now() + share);
    if (again.reason !== REASONS.interrupted || again.result === "violated") results[index] = again;
  }
  return results;
}
