// SPIN's route to a verdict: spin, gcc and pan.

/** Pan is given room enough for every model here, so that it never stops short. */
const ROOM = ["-DMEMLIM=4096", "-DVECTORSZ=16384"];

export function buildPan(file, { spin = [], gcc = [] }) {
  return [
    ["spin", ...spin, "-a", file],
    ["gcc", "-w", ...ROOM, ...gcc, "-o", "pan", "pan.c"],
  ];
}

/** From pan's summary, which `tspin -run` prints too. There are none if the search stopped short. */
export function storedStates(summary) {
  if (/depth too small|out of memory|MEMLIM bound/.test(summary)) return undefined;
  return Number(/(\S+) states, stored/.exec(summary)?.[1]) || undefined;
}

/** The commands in turn, as one measurement. It ends at the first that fails or passes the limit. */
export function runRoute(workshop, commands) {
  const total = { seconds: 0, megabytes: 0 };
  for (const [index, command] of commands.entries()) {
    const { seconds, megabytes, status, stopped } = workshop.run(command);
    total.seconds += seconds;
    total.megabytes = Math.max(total.megabytes, megabytes);
    if (stopped || total.seconds > workshop.limit) return { ...total, stopped: true };
    // The exit code of a simulation counts its messages about truncated values.
    const failed = command[0] === "./pan" ? !storedStates(workshop.output()) : status !== 0 && index < commands.length - 1;
    if (failed) return { ...total, failed };
  }
  return total;
}
