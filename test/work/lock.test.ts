import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { holderOf, lockFolder } from "../../src/node/work/lock.js";
import { createLock, lockPath } from "../../src/node/work/lock-file.js";
import { ownIdentity } from "../../src/node/work/process-identity.js";
import { UsageError } from "../../src/text/usage-error.js";
import { Scratch } from "../cli/tspin.js";
import { longTest } from "../effort.js";
import { bundle } from "./bundle.js";

/** A test that waited this long would time out. */
const FOREVER = 3_600_000;
const BRIEF = 50;
const ELSEWHERE = { host: "elsewhere", boot: "another" };

function lock(folder, patience = FOREVER, job = undefined) {
  const held = lockFolder(folder.path, job, patience);
  onTestFinished(held.release);
  return held;
}

/** Session 7 is held by this process, but for these differences, and has no heartbeat. */
function heldBy(differences, lastBeat = undefined) {
  const folder = new Scratch();
  createLock(lockPath(folder.path, 7), { identity: { ...ownIdentity(), ...differences }, job: "old" });
  if (lastBeat) folder.write("tspin.lock.7", folder.read("tspin.lock.7").replace(/^\d+/, String(lastBeat).padStart(15, "0")));
  return folder;
}

test("a held folder is refused, and sessions grow across releases", () => {
  const folder = new Scratch({ "tspin.lock.notes": "", data: "" });
  const first = lock(folder);
  expect(() => lock(folder)).toThrow(UsageError);
  expect(() => lock(folder)).toThrow(`process ${process.pid} on ${hostname()}`);
  expect(first.isHeld()).toBe(true);
  first.release();
  const second = lock(folder);
  first.release();
  expect([first.session, first.isHeld(), second.session, second.isHeld()]).toEqual([1, false, 2, true]);
  expect(folder.files()).toEqual(["data", "tspin.lock.2", "tspin.lock.notes"]);
});

test("other tasks see the holder and its release", () => {
  const folder = new Scratch();
  expect([holderOf(folder.path), holderOf(join(folder.path, "absent"))]).toEqual([undefined, undefined]);
  const held = lock(folder, FOREVER, "job");
  const holder = holderOf(folder.path);
  expect([holder.session, holder.job, holder.isAlive(), holder.isReleased()]).toEqual([1, "job", true, false]);
  held.release();
  expect([holder.isAlive(), holder.isReleased()]).toEqual([false, true]);
  lock(folder);
  expect([holder.isAlive(), holder.isReleased()]).toEqual([false, true]);
});

test("a holder whose file was removed does not take a new one for its own", () => {
  const folder = new Scratch();
  const first = lock(folder);
  rmSync(lockPath(folder.path, 1));
  const second = lock(folder);
  expect(first.isHeld()).toBe(false);
  first.release();
  expect([second.isHeld(), holderOf(folder.path).isAlive()]).toEqual([true, true]);
});

test.each([
  ["another machine", ELSEWHERE, 1],
  ["a container with this host name", { namespaces: "another", pid: 2 ** 30 }],
  ["a running copy of this machine", { boot: "another" }],
])("a holder on %s is judged by its silence", (_, differences, lastBeat) => {
  const folder = heldBy(differences, lastBeat);
  const [patient, impatient] = [holderOf(folder.path, FOREVER), holderOf(folder.path, BRIEF)];
  expect(patient.isAlive()).toBe(true);
  expect(lock(folder, BRIEF).session).toBe(8);
  expect([patient.isAlive(), impatient.isAlive(), patient.isReleased()]).toEqual([false, false, false]);
});

test("other tasks notice that a holder on another machine is silent", async () => {
  const holder = holderOf(heldBy(ELSEWHERE).path, BRIEF);
  await expect.poll(holder.isAlive, { timeout: 30_000 }).toBe(false);
});

test.each(["", "\0\0\0", "000000000000001 held\nnull\n", '000000000000001 held\n{"format":1,"identity":{"pid":0}}\n'])(
  "the damaged lock %j is taken over",
  (text) => {
    const folder = new Scratch({ "tspin.lock.3": text });
    expect(holderOf(folder.path)).toBeUndefined();
    expect([lock(folder, BRIEF).session, folder.files()]).toEqual([4, ["tspin.lock.4"]]);
  },
);

test("a folder that cannot be locked gives a clear error", () => {
  const folder = new Scratch({ file: "", "tspin.lock.1/kept": "" });
  for (const path of [join(folder.path, "file"), folder.path]) {
    expect(() => lockFolder(path, undefined)).toThrow(`cannot lock the work folder '${path}': `);
  }
});

describe.runIf(process.platform === "linux")("on Linux", () => {
  let program: string;
  beforeAll(() => {
    // Once it has the lock, its main thread is blocked until its input ends.
    program = bundle(`
      import { readSync, writeSync } from "node:fs";
      import { lockFolder } from "./src/node/work/lock.js";
      const [folder, patience] = process.argv.slice(2);
      const awaitInput = () => readSync(0, Buffer.alloc(1));
      writeSync(1, "ready\\n");
      awaitInput();
      try {
        const lock = lockFolder(folder, "job", Number(patience));
        writeSync(1, "session " + lock.session + "\\n");
        awaitInput();
        writeSync(1, "held " + lock.isHeld() + "\\n");
      } catch (error) {
        writeSync(1, error.message + "\\n");
      }`);
  });

  async function contender(folder, patience = FOREVER) {
    const child = spawn(process.execPath, [program, folder.path, String(patience)]);
    onTestFinished(() => void child.kill("SIGKILL"));
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    await lines.next();
    const proceed = async () => {
      child.stdin.write("\n");
      return (await lines.next()).value;
    };
    return { child, proceed };
  }

  test.each([
    ["whose pid is in use again", { start: "1" }],
    ["from before a reboot", { boot: "another" }, 1],
  ])("a holder %s is replaced at once", (_, differences, lastBeat) => {
    expect(lock(heldBy(differences, lastBeat)).session).toBe(8);
  });

  test("a stopped process holds, and a killed one does not, even as a zombie", async () => {
    const folder = new Scratch();
    const { child, proceed } = await contender(folder);
    expect(await proceed()).toBe("session 1");
    child.kill("SIGSTOP");
    expect(() => lock(folder, BRIEF)).toThrow(`process ${child.pid} `);
    child.kill("SIGKILL");
    // Node collects the child only when this function yields.
    expect(lock(folder).session).toBe(2);
    expect(readFileSync(`/proc/${child.pid}/stat`, "utf8")).toContain(") Z ");
  });

  longTest("of processes that start together, one wins", async () => {
    const folder = heldBy(ELSEWHERE);
    for (let session = 8; session < 11; session++) {
      const all = await Promise.all(Array.from({ length: 6 }, () => contender(folder, 2000)));
      const answers = await Promise.all(all.map(({ proceed }) => proceed()));
      expect(answers.filter((answer) => !answer.includes("in use"))).toEqual([`session ${session}`]);
      const winner = all[answers.indexOf(`session ${session}`)].child;
      winner.kill("SIGKILL");
      await once(winner, "exit");
    }
  });

  const CONTAINER = ["--map-root-user", "--pid", "--kill-child", "--mount-proc"];
  const hasContainers = spawnSync("unshare", [...CONTAINER, "true"]).status === 0;
  const inContainer = (script, folder, patience) =>
    spawnSync("unshare", [...CONTAINER, "sh", "-c", script, "sh", process.execPath, program, folder.path, patience], {
      input: "\n\n",
      encoding: "utf8",
    }).stdout;

  test.runIf(hasContainers)("the heartbeat goes on while the main thread is blocked", () => {
    const folder = new Scratch();
    lock(folder, 300);
    expect(inContainer('"$@"', folder, FOREVER)).toContain(`in use by another search (process ${process.pid} `);
  });

  test.runIf(hasContainers)("a holder without a heartbeat learns of the takeover", () => {
    const folder = new Scratch();
    const held = lock(folder);
    expect([inContainer('"$@"', folder, BRIEF), held.isHeld()]).toEqual(["ready\nsession 2\nheld true\n", false]);
  });

  test.runIf(hasContainers)("a full disk gives a clear error and leaves no lock", () => {
    const script = 'mount -t tmpfs -o size=4k none "$3" && echo > "$3/filler" && "$@"; ls "$3"';
    const folder = new Scratch();
    const error = `cannot lock the work folder '${folder.path}': no space left on device`;
    expect(inContainer(script, folder, FOREVER)).toBe(`ready\n${error}\nfiller\n`);
  });
});
