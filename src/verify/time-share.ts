// Divides the time allowed among the checks, so that a large one cannot starve the rest.
import { type CheckResult, REASONS } from "./results.js";

/** Starting a search again only pays if it can get well beyond where it was. */
const WORTH_RETRYING = 1.25;
/** Such a try gets at least one of so many parts. */
const FIRST_OF = 3;
/** A search that a work folder keeps goes on where it was, so this much is worth having. */
const WORTH_RESUMING_MILLISECONDS = 1000;

type Outcome = { readonly result: string } & Pick<CheckResult, "reason" | "statistics">;

/**
 * Gives each check an equal share of the time that is left. If later checks finish early, those that ran out of time
 * start again with what they left. Times are those of `performance.now()`.
 * With `sharesWork`, what one check finds serves the others. The first try of all and each second try then get more.
 */
export async function shareTime<Job, Result extends Outcome>(
  jobs: readonly Job[],
  end: number,
  run: (job: Job, deadline: number) => Promise<Result>,
  sharesWork = false,
): Promise<Result[]> {
  const shareOf = (waiting: number): number => (end - performance.now()) / waiting;
  const results: Result[] = [];
  const starved: { readonly index: number; readonly had: number }[] = [];
  for (const [index, job] of jobs.entries()) {
    const had = shareOf(sharesWork && index === 0 ? Math.min(jobs.length, FIRST_OF) : jobs.length - index);
    const result = await run(job, performance.now() + had);
    results.push(result);
    if (result.result === "incomplete" && result.reason?.startsWith(REASONS.time) && had > 0) starved.push({ index, had });
  }
  for (const [position, { index, had }] of starved.entries()) {
    const share = shareOf(Math.min(starved.length - position, sharesWork ? FIRST_OF : starved.length));
    const resumes = results[index].statistics?.resumedStates !== undefined && share >= WORTH_RESUMING_MILLISECONDS;
    if (!resumes && share < (sharesWork ? 0 : WORTH_RETRYING * had)) continue;
    const again = await run(jobs[index], performance.now() + share);
    if (again.reason !== REASONS.interrupted || again.result === "violated") results[index] = again;
  }
  return results;
}
