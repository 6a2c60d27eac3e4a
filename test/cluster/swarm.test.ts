import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Scratch } from "../cli/tspin.js";
import { useCluster } from "./cluster.js";

const cluster = useCluster();

test("the manual's recipe for a Slurm job array works", async () => {
  const [, recipe] = /```sh\n(job=\$\(sbatch .*?)```/s.exec(readFileSync("docs/large-models.md", "utf8")) ?? [];
  const folder = new Scratch({ "replicas.pml": readFileSync("bench/models/replicas.pml", "utf8") });
  expect(cluster.sh(recipe, folder)).toMatchObject({ status: 0, stderr: "" });
  await cluster.idle();
  expect(folder.read("verdict.txt")).toContain("Merged 8 of 8 tasks.");
  expect(folder.read("verdict.txt")).toContain("safety: violated");
  expect(folder.tspin(["-t", "replicas.pml"]).status).toBe(1);
});
