// The licences that go with every package: ltlsp's own, and those of the work of others inside it.
import { copyFileSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

import { hostPlatform, REPOSITORY, run } from "./server.mjs";

/**
 * @typedef {object} Part a third-party package
 * @property {string} name
 * @property {string} version
 * @property {string} license its SPDX expression
 * @property {string} folder where its files are
 * @property {string[]} [authors]
 *
 * @typedef {Part & { id: string, source: string | null, manifest_path: string }} Crate
 * @typedef {{ id: string, deps: { pkg: string, dep_kinds: { kind: string | null }[] }[] }} Node
 */

const PREAMBLE = `ltlsp contains the following work of others.

==== SYNTCOMP benchmarks (CC-BY-4.0) ====

The completions and the network's training data derive from the SYNTCOMP benchmarks, by their contributors:
https://github.com/SYNTCOMP/benchmarks
They are used under the Creative Commons Attribution 4.0 International licence, and come without warranties:
https://creativecommons.org/licenses/by/4.0/
Changes: the benchmarks were split into properties, and their signals were renamed.

==== The Rust standard library (MIT OR Apache-2.0) ====

By the Rust Project's contributors. The terms are in LICENSE-APACHE.`;

/** @returns {Part[]} the crates from a registry that the server depends on, without those for tests and build scripts */
function crates() {
  const report = run("cargo", ["metadata", "--locked", "--format-version", "1", "--filter-platform", hostPlatform()]);
  /** @type {{ packages: Crate[], resolve: { nodes: Node[] } }} */
  const { packages, resolve } = JSON.parse(report);
  const dependencies = new Map(resolve.nodes.map(({ id, deps }) => [id, deps]));
  const used = new Set(packages.filter(({ name }) => name === "ltlsp").map(({ id }) => id));
  // The loop also visits what it adds.
  for (const id of used) {
    for (const { pkg, dep_kinds } of dependencies.get(id) ?? []) {
      if (dep_kinds.some(({ kind }) => kind === null)) used.add(pkg);
    }
  }
  const theirs = packages.filter(({ id, source }) => used.has(id) && source !== null);
  return theirs.map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/**
 * @param {Part} part
 * @returns {string[]} its licence files, with those of code that it has taken in
 */
function licenceTexts({ folder }) {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => /^((un)?licen[cs]e|copying|copyright|notice|third.?party)/i.test(basename(file)))
    .filter((file) => !file.includes("node_modules") && statSync(join(folder, file)).isFile());
  return files.sort().map((file) => readFileSync(join(folder, file), "utf8").trim());
}

/**
 * For a package that is published without its licence file. Any other licence than these two stops the build.
 * @param {Part} part
 * @returns {string}
 */
function standardText({ name, license, authors = [] }) {
  const holders = authors.join(", ") || `the authors of ${name}`;
  if (!/^(MIT|Apache-2\.0)( OR \S+)*$/.test(license)) throw new Error(`${name} has no file for its licence ${license}`);
  return license.includes("Apache-2.0")
    ? `By ${holders}. The terms are in LICENSE-APACHE.`
    : readFileSync(join(REPOSITORY, "LICENSE-MIT"), "utf8").replace(/^Copyright .*/m, () => `Copyright (c) ${holders}`);
}

/**
 * Writes ltlsp's two licences and `THIRD-PARTY-NOTICES.txt`, which covers the server and any `others`.
 * @param {string} folder
 * @param {Part[]} others
 */
export function writeLicences(folder, others = []) {
  /** @type {Map<string, string>} each text that has been given, and whose it was */
  const given = new Map();
  const notices = [...others, ...crates()].map((part) => {
    const title = `${part.name} ${part.version}`;
    const files = licenceTexts(part);
    const texts = (files.length > 0 ? files : [standardText(part)]).map((text) => {
      const earlier = given.get(text);
      given.set(text, earlier ?? title);
      return earlier ? `The same as under ${earlier}: "${text.split(/\r?\n/)[0]}…"` : text;
    });
    return [`==== ${title} (${part.license}) ====`, ...texts].join("\n\n");
  });
  writeFileSync(join(folder, "THIRD-PARTY-NOTICES.txt"), `${[PREAMBLE, ...notices].join("\n\n")}\n`);
  for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
    copyFileSync(join(REPOSITORY, licence), join(folder, licence));
  }
}
