// A model with all that a verification of it needs, as a site, a link and the browser's storage hold it.
import { normalize } from "pathe";
import type { ReadOptions } from "../promela/syntax/parse.js";
import { type ProjectFile, textOf } from "./project-file.js";

/** The project that the page opens with. */
export const PROJECT_FILE = "project.json";
/** A list of projects, or of single files. */
export const EXAMPLES_FILE = "examples.json";
/** Of a project in those files and in a link. */
export const FORMAT_VERSION = 1;

/** `tspin --playground` sends this header: `moved` if its default port was busy, or else `local`. */
export const SERVER_HEADER = "tspin-server";
/** The service worker adds this header to a file that it could not fetch afresh. */
export const CACHED_HEADER = "tspin-cached";

export const LOGICS = ["LTL", "CTL"] as const;
export const FAIRNESSES = ["none", "weak", "strong"] as const;

export interface Sources {
  /** The model, then what it may include. */
  readonly files: readonly ProjectFile[];
  readonly defines: readonly string[];
  readonly includePaths: readonly string[];
  /** Where the paths with symbolic links led, since a browser cannot follow those. */
  readonly realPaths: readonly (readonly [path: string, real: string])[];
}

export interface Project extends Sources {
  readonly formula: string;
  readonly logic: (typeof LOGICS)[number];
  readonly fairness: (typeof FAIRNESSES)[number];
}

export type ProjectChange = (project: Project) => Project;

export interface NamedProject {
  readonly name: string;
  readonly project: Project;
}

/** A project as JSON. */
export interface Published extends Sources, Partial<Omit<Project, keyof Sources>> {
  readonly version: typeof FORMAT_VERSION;
  readonly name?: string;
  /** The absolute path of a model that `tspin --playground` serves. */
  readonly onDisk?: string;
}

export function projectOf(files: readonly ProjectFile[]): Project {
  return { files, defines: [], includePaths: [], realPaths: [], formula: "", logic: "LTL", fairness: "none" };
}

export const BLANK: NamedProject = {
  name: "untitled.pml",
  project: projectOf([{ path: "untitled.pml", text: "init {\n  skip\n}\n" }]),
};

export function sourcesOf({ files, defines, includePaths, realPaths }: Sources): Sources {
  return { files, defines, includePaths, realPaths };
}

export function sourceIn({ files, defines, includePaths, realPaths }: Sources): ReadOptions {
  const links = new Map(realPaths);
  const readFile = (wanted: string): string | undefined => {
    const file = files.find(({ path }) => path === wanted);
    return file && textOf(file);
  };
  return {
    path: files[0].path,
    text: textOf(files[0]),
    defines,
    includePaths,
    readFile,
    realPath: (path) => links.get(path) ?? normalize(path),
  };
}
