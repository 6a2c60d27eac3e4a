// Builds the extension into one .vsix, which is a zip file with two descriptions in XML.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, extname, join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { strToU8, zipSync } from "fflate";
import { buildReport } from "../../scripts/build-pages.js";
import { NODE_BUNDLE } from "../../scripts/node-bundle.js";

const HERE = "editors/vscode";
const { version, license } = JSON.parse(readFileSync("package.json", "utf8"));
const manifest = { ...JSON.parse(readFileSync(`${HERE}/manifest.json`, "utf8")), version, license };
const target = resolve(process.argv[2] ?? `tspin-${version}.vsix`);

const CONTENT_TYPES = {
  ".cjs": "text/javascript",
  ".html": "text/html",
  ".json": "application/json",
  ".md": "text/markdown",
  ".txt": "text/plain",
  ".vsixmanifest": "text/xml",
};

const VSIX_MANIFEST = `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${manifest.name}" Version="${version}" Publisher="${manifest.publisher}"/>
    <DisplayName>${manifest.displayName}</DisplayName>
    <Description>${manifest.description}</Description>
    <Properties><Property Id="Microsoft.VisualStudio.Code.Engine" Value="${manifest.engines.vscode}"/></Properties>
    <License>extension/LICENSE.txt</License>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/></Assets>
</PackageManifest>
`;

/** The files of the extension's dist/, by name. */
function buildDist(dist) {
  const entryPoints = { worker: "src/node/worker.ts" };
  for (const name of ["extension", "server", "verifier", "grammar"]) entryPoints[name] = `${HERE}/src/${name}.ts`;
  buildSync({ ...NODE_BUNDLE, entryPoints, outdir: dist, external: ["vscode"] });
  buildReport(dist);
  const grammar = join(dist, "grammar.cjs");
  writeFileSync(join(dist, "grammar.json"), JSON.stringify(createRequire(import.meta.url)(grammar).GRAMMAR));
  rmSync(grammar);
  return Object.fromEntries(readdirSync(dist).map((name) => [name, readFileSync(join(dist, name))]));
}

function contentTypes(paths) {
  const entries = [...new Set(paths.map(extname))].map(
    (end) => `<Default Extension="${end}" ContentType="${CONTENT_TYPES[end]}"/>`,
  );
  return `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${entries.join("")}</Types>
`;
}

const scratch = mkdtempSync(join(tmpdir(), "tspin-vsix-"));
try {
  const files = {
    "extension.vsixmanifest": strToU8(VSIX_MANIFEST),
    "extension/package.json": strToU8(JSON.stringify(manifest, undefined, 2)),
    "extension/LICENSE.txt": readFileSync("LICENSE"),
  };
  for (const name of ["README.md", "language-configuration.json"]) files[`extension/${name}`] = readFileSync(`${HERE}/${name}`);
  for (const [name, bytes] of Object.entries(buildDist(scratch))) files[`extension/dist/${name}`] = bytes;
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, zipSync({ "[Content_Types].xml": strToU8(contentTypes(Object.keys(files))), ...files }));
  console.log(`wrote ${target}`);
} finally {
  rmSync(scratch, { recursive: true });
}
