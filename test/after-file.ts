// Test files share a process, which cannot start a child while it holds the address space of earlier searches.
import { afterAll } from "vitest";
import { GAUGE } from "../src/node/memory-gauge.js";

afterAll(() => GAUGE.collectGarbage());
