// The models that the site offers.
import { dequal } from "dequal/lite";
import { BLANK, CACHED_HEADER, EXAMPLES_FILE, type NamedProject, PROJECT_FILE, SERVER_HEADER } from "../project.js";
import { readProject } from "../project-format.js";

/** A model from the site or from a link. The first edit makes a copy of it. */
export interface Offer extends NamedProject {
  /** The same for every version of the model. */
  readonly key: string;
  readonly onDisk?: string;
}

export interface Site {
  /** The page's folder on its host. */
  readonly folder: string;
  /** The first is the one that the page opens with. */
  readonly offers: readonly Offer[];
  /** The value of `SERVER_HEADER`. */
  readonly server?: string;
  /** Whether the offers are those of an earlier visit. */
  readonly isOffline: boolean;
  /** Why some offers are missing. */
  readonly problem?: string;
}

interface Loaded {
  readonly offers: readonly Offer[];
  readonly headers?: Headers;
  readonly problem?: string;
}

async function load(name: string, folder: string): Promise<Loaded> {
  let headers: Headers | undefined;
  try {
    const response = await fetch(name, { cache: "no-cache" });
    headers = response.headers;
    if (!response.ok) throw new Error(headers.has(SERVER_HEADER) ? await response.text() : `status ${response.status}`);
    const projects = [await response.json()].flat().map(readProject);
    return { offers: projects.map((read) => ({ ...read, key: read.onDisk ?? folder + read.name })), headers };
  } catch (error) {
    return { offers: [], headers, problem: `${name} cannot be read: ${(error as Error).message}.` };
  }
}

/** The site's first offer as it is now, if it can be read. */
export async function loadServed(folder: string): Promise<Offer | undefined> {
  return (await load(PROJECT_FILE, folder)).offers.at(0);
}

/** It does not fail, because the user's own models must stay within reach. */
export async function loadSite(): Promise<Site> {
  const folder = new URL(".", location.href).pathname;
  const [served, examples] = await Promise.all([load(PROJECT_FILE, folder), load(EXAMPLES_FILE, folder)]);
  const [first = { ...BLANK, key: folder }] = served.offers;
  const others = examples.offers
    .filter((offer) => !dequal(offer, first))
    .map((offer) => (offer.key === first.key ? { ...offer, key: `example ${offer.key}` } : offer));
  return {
    folder,
    offers: [first, ...others],
    server: served.headers?.get(SERVER_HEADER) ?? undefined,
    isOffline: [served, examples].some(({ headers }) => headers?.has(CACHED_HEADER)),
    problem: served.problem ?? examples.problem,
  };
}
