// Lays out the help text. It is a bundle of its own, since loading yargs takes as long as verifying a small model.
import yargs, { type Options } from "yargs";

export function formatHelp(
  usage: string,
  options: Readonly<Record<string, Options>>,
  epilogue: string,
  width: number,
): Promise<string> {
  return yargs()
    .detectLocale(false)
    .help(false)
    .version(false)
    .usage(usage)
    .options(options)
    .epilogue(epilogue)
    .wrap(width)
    .getHelp();
}
