import { basename, dirname, join } from "pathe";

/** After a symbolic link, `..` leads to the parent of the link's target, so it cannot always be removed from the text. */
export function pathIn(folder: string, name: string, realPath: (path: string) => string): string {
  const written = `${folder || "."}/${name}`;
  const short = join(folder, name);
  if (!written.includes("..")) return short;
  const realFolder = realPath(dirname(written));
  return realFolder === realPath(dirname(short)) ? short : `${realFolder}/${basename(name)}`;
}
