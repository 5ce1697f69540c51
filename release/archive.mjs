// Builds the release archive for this platform, and prints its path. It is laid out to be unpacked in ~/.local.
//
//   node release/archive.mjs [--server PROGRAM] [--out FOLDER]
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";

import { writeLicences } from "./notices.mjs";
import { hostPlatform, PROGRAM, REPOSITORY, run, server } from "./server.mjs";

/** Where each shell looks, below `share`. PowerShell looks nowhere. */
const COMPLETIONS = {
  bash: "bash-completion/completions/ltlsp",
  zsh: "zsh/site-functions/_ltlsp",
  fish: "fish/vendor_completions.d/ltlsp.fish",
  powershell: "doc/ltlsp/completions.ps1",
};
const MANUAL = ["README.md", "CHANGELOG.md", "docs", "examples", "models/README.md"];

/**
 * @param {string} program
 * @param {string} root the folder to fill
 */
function layOut(program, root) {
  const share = join(root, "share");
  cpSync(program, join(root, "bin", PROGRAM), { dereference: true });
  run(program, ["man", join(share, "man/man1")]);
  for (const [shell, file] of Object.entries(COMPLETIONS)) {
    mkdirSync(dirname(join(share, file)), { recursive: true });
    writeFileSync(join(share, file), run(program, ["completions", shell]));
  }
  for (const part of MANUAL) cpSync(join(REPOSITORY, part), join(share, "doc/ltlsp", part), { recursive: true });
  writeLicences(join(share, "doc/ltlsp"));
}

const { values } = parseArgs({ options: { server: { type: "string" }, out: { type: "string" } } });
const program = server(values.server);
const name = `${run(program, ["--version"]).trim().replace(" ", "-")}-${hostPlatform()}`;
const archive = join(values.out ?? join(REPOSITORY, "dist"), `${name}.tar.gz`);
const stage = mkdtempSync(join(tmpdir(), "ltlsp-release-"));
try {
  layOut(program, join(stage, name));
  // An entry for a folder would change the permissions of the user's own ~/.local/share.
  const entries = readdirSync(stage, { recursive: true, encoding: "utf8" });
  const files = entries.filter((entry) => statSync(join(stage, entry)).isFile()).sort();
  run("tar", ["-czf", "archive.tar.gz", ...files.map((file) => file.replaceAll("\\", "/"))], stage);
  cpSync(join(stage, "archive.tar.gz"), archive);
} finally {
  rmSync(stage, { recursive: true });
}
process.stdout.write(`${archive}\n`);
