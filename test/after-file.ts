// Test files share a process, which cannot start a child while it holds the address space of earlier searches.
import { afterAll } from "vitest";
import { collectGarbage } from "../src/node/library.js";

afterAll(collectGarbage);
