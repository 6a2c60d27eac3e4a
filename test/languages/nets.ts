/** A place/transition net. A transition is written as `name: inputs -> outputs`. */
export function pnml(marking: Record<string, number>, ...transitions: string[]): string {
  const places = Object.entries(marking).map(
    ([id, tokens]) => `<place id="${id}"><initialMarking><text>${tokens}</text></initialMarking></place>`,
  );
  const parts = transitions.flatMap((text) => {
    const [[id], inputs, outputs] = text.split(/:|->/).map((list) => list.match(/\w+/g) ?? []);
    const arcs = [...inputs.map((place) => [place, id]), ...outputs.map((place) => [id, place])];
    return [`<transition id="${id}"/>`, ...arcs.map(([from, to]) => `<arc id="${from}-${to}" source="${from}" target="${to}"/>`)];
  });
  const net = `<net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="p">\n${[...places, ...parts].join("\n")}\n</page></net>`;
  return `<pnml xmlns="http://www.pnml.org/version-2009/grammar/pnml">${net}</pnml>\n`;
}

export const DRAIN = pnml({ full: 2, used: 0 }, "take: full -> used");
export const PUMP = pnml({ motor: 1, tank: 0 }, "fill: motor -> motor tank");
