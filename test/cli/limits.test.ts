import { afterEach, expect, test, vi } from "vitest";
import { cpuQuota, dataHeadroom, freeMemory, memoryHeadroom } from "../../src/node/limits.js";
import type { CheckResult } from "../../src/verify/results.js";
import { shareTime } from "../../src/verify/time-share.js";

function limitsWith(groups: string, files: Record<string, string>): number[] {
  const read = (path: string): string =>
    (path === "/proc/self/cgroup" ? groups : files[path.replace("/sys/fs/cgroup/", "")]) ?? "";
  return [cpuQuota(read), memoryHeadroom(read)];
}

test("no control group sets no limit", () => {
  expect(limitsWith("", {})).toEqual([Infinity, Infinity]);
  expect(limitsWith("0::/\n", { "cpu.max": "max 100000\n", "memory.max": "max\n" })).toEqual([Infinity, Infinity]);
});

test("the tightest group above the process counts, and cached files count as free", () => {
  const files = {
    "job/cpu.max": "150000 100000\n",
    "job/step/cpu.max": "400000 100000\n",
    "job/memory.max": "1000\n",
    "job/memory.current": "500\n",
    "job/memory.stat": "anon 200\ninactive_file 200\nactive_file 100\n",
    "job/step/memory.max": "max\n",
  };
  expect(limitsWith("0::/job/step\n", files)).toEqual([1.5, 800]);
});

test("a container with version 1 sees its own group at the root", () => {
  const files = {
    "cpu/cpu.cfs_quota_us": "200000\n",
    "cpu/cpu.cfs_period_us": "100000\n",
    "memory/memory.limit_in_bytes": "1000\n",
    "memory/memory.usage_in_bytes": "500\n",
    "memory/memory.stat": "inactive_file 1\nactive_file 1\ntotal_inactive_file 30\ntotal_active_file 20\n",
  };
  expect(limitsWith("4:memory:/docker/a\n2:cpu,cpuacct:/docker/a\n", files)).toEqual([2, 550]);
});

test("the data in use does not count as free", () => {
  const files = {
    "/proc/self/limits": "Max data size    4096000    unlimited    bytes\n",
    "/proc/self/status": "VmData:\t 1000 kB\n",
  };
  expect(dataHeadroom((path) => files[path])).toBe(3_072_000);
  expect(dataHeadroom(() => "Max data size    unlimited    unlimited    bytes\n")).toBe(Infinity);
});

test("on macOS half of the machine counts as free, whatever is cached", () => {
  expect([freeMemory("darwin", 0.1, 18), freeMemory("darwin", 12, 18), freeMemory("linux", 0.1, 18)]).toEqual([9, 12, 0.1]);
});

afterEach(() => vi.restoreAllMocks());

test.each([
  [
    [Infinity, Infinity, 10],
    ["incomplete", "incomplete", "holds"],
  ],
  [
    [50, 1, 1],
    ["holds", "holds", "holds"],
  ],
  [
    [1, 1, 85],
    ["holds", "holds", "holds"],
  ],
])("checks that need %j of 90 ms", async (needs, verdicts) => {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const results = await shareTime(needs, 90, async (need, deadline) => {
    now = Math.min(now + need, deadline);
    return (now < deadline ? { result: "holds" } : { result: "incomplete", reason: "out of time" }) as CheckResult;
  });
  expect(results.map(({ result }) => result)).toEqual(verdicts);
  expect(now).toBeLessThanOrEqual(90);
});
