// Makes models of the files that the user picks or drops. A browser gives only their names, not their folders.
import { basename } from "pathe";
import { grouped } from "../../promela/interpreter/wording.js";
import { MOST_CHARACTERS } from "../../text/source.js";
import { withIncludes } from "../includes.js";
import { type Project, projectOf } from "../project.js";
import { fileOf, type ProjectFile } from "../project-file.js";

/** Throws an `Error` whose message is for the user. */
export async function readPicked(file: File): Promise<ProjectFile> {
  if (file.size > MOST_CHARACTERS) throw new Error(`${file.name} has more than ${grouped(MOST_CHARACTERS)} bytes.`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. If it is a folder, open the files in it.`);
  });
  return fileOf(file.name, new Uint8Array(bytes));
}

/** The project with the picked files that it includes and lacks. Each fills one path, and is added to `used`. */
function completed(project: Project, picked: readonly ProjectFile[], used: Set<ProjectFile>): Project {
  const placed = new Map<ProjectFile, string>();
  const find = (paths: readonly string[]): ProjectFile | undefined => {
    const isPresent = [...project.files.map(({ path }) => path), ...placed.values()].some((path) => paths.includes(path));
    const file = picked.find((each) => !placed.has(each) && each.path === basename(paths[0]));
    if (isPresent || !file) return undefined;
    placed.set(file, paths[0]);
    used.add(file);
    return { ...file, path: paths[0] };
  };
  return { ...project, files: withIncludes(project.files, { includePaths: project.includePaths, find }) };
}

/** A file that another includes goes with that one. Of the rest, the open project takes those that it lacks. */
export function arrangePicked(picked: readonly ProjectFile[], open: Project): { added: Project[]; open: Project } {
  const alone = (file: ProjectFile, used: Set<ProjectFile>): Project => completed(projectOf([file]), picked, used);
  const included = new Set<ProjectFile>();
  for (const file of picked) alone(file, included);
  const roots = picked.filter((file) => !included.has(file));

  const used = new Set<ProjectFile>();
  completed(open, roots, used);
  const completedOpen = used.size > 0 ? completed(open, picked, used) : open;
  const added: Project[] = [];
  // Files that include each other have no root.
  for (const file of new Set([...roots, ...picked])) if (!used.has(file)) added.push(alone(file, used));
  return { added, open: completedOpen };
}
