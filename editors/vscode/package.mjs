// Packs ltlsp.vsix for this platform. The server inside is the program named by the first argument, or a fresh build.
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import process from "node:process";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

import { writeLicences } from "../../release/notices.mjs";
import { PROGRAM, server } from "../../release/server.mjs";

/**
 * @param {string[]} sources the files that went into the bundle
 * @returns {import("../../release/notices.mjs").Part[]} the npm packages among them
 */
function packagesOf(sources) {
  const folders = new Set(sources.flatMap((source) => source.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  return [...folders].sort().map((folder) => ({ ...JSON.parse(readFileSync(`${folder}/package.json`, "utf8")), folder }));
}

const program = server(process.argv[2]);

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
await build({ entryPoints: ["src/page/page.ts", "src/page/page.css"], outdir: "dist", bundle: true, minify: true });
copyFileSync(program, `dist/${PROGRAM}`);
writeLicences("dist", packagesOf(Object.keys(metafile.inputs)));

await createVSIX({
  packagePath: "ltlsp.vsix",
  target: `${process.platform}-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
