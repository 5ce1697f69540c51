// The server that goes into a package, and what Cargo knows about it.
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("..", import.meta.url));
export const PROGRAM = process.platform === "win32" ? "ltlsp.exe" : "ltlsp";

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {string} what it prints; a failure is thrown
 */
export function run(program, args, cwd = REPOSITORY) {
  return execFileSync(program, args, { cwd, encoding: "utf8", maxBuffer: Infinity, stdio: ["ignore", "pipe", 2] });
}

/** @returns {string} this platform's name in Rust, such as `x86_64-unknown-linux-gnu` */
export function hostPlatform() {
  return run("rustc", ["--print", "host-tuple"]).trim();
}

/**
 * @param {string | undefined} built a program that the user has built
 * @returns {string} its path, or else that of a fresh release build, wherever Cargo's target folder is
 */
export function server(built) {
  if (built) return resolve(built);
  const options = ["--release", "--locked", "--package", "ltlsp", "--message-format", "json-render-diagnostics"];
  const lines = run("cargo", ["build", ...options]).trim().split("\n");
  return lines.flatMap((line) => JSON.parse(line).executable ?? []).at(-1);
}
