// What the tests of both editors share.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** How long a condition may take, in milliseconds. Only a failing test waits this long. */
export const PATIENCE = 90_000;

/** Budgets that a loaded machine does not exhaust, and no dependence on an installed checker. */
export const SETTINGS = { verdictSeconds: 80, circuitSeconds: 600, checker: "builtin" };

/** The file or folder that `variable` names. The test fails if there is none. */
export function required(variable) {
  const value = process.env[variable];
  assert(value, `this test needs ${variable}`);
  assert(fs.existsSync(value), `${variable} names ${value}, which does not exist`);
  return path.resolve(value);
}

export function repository(relative) {
  return path.join(import.meta.dirname, "../..", relative);
}

/** A temporary home, and in it a folder of specifications whose name needs escaping in a URI. */
export function createHome() {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "ltlsp-editor-")));
  const folder = path.join(home, "my spécs");
  fs.cpSync(path.join(import.meta.dirname, "specifications"), folder, { recursive: true });
  return { home, folder, remove: () => fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 }) };
}

/** Copies a SYNTCOMP file into `directory`. */
export function copyBenchmark(directory) {
  const benchmark = path.join(required("LTLSP_SHARED"), "corpus/ltl/full_arbiter/full_arbiter_2.tlsf");
  fs.writeFileSync(path.join(directory, "full_arbiter_2.tlsf"), fs.readFileSync(benchmark));
}

/** Writes `unsolvable.ltl`, whose outputs must put 41 pigeons into 40 holes. No solver refutes that in a test's time. */
export function writeUnsolvable(directory) {
  const [pigeons, holes] = [41, 40].map((length) => [...Array(length).keys()]);
  const placed = pigeons.map((pigeon) => holes.map((hole) => `p${pigeon}_${hole}`).join(" | "));
  const listEarlier = (pigeon, hole) => pigeons.slice(0, pigeon).map((other) => `p${other}_${hole}`);
  const exclude = (pigeon, hole) => `p${pigeon}_${hole} -> !(${listEarlier(pigeon, hole).join(" | ")})`;
  const apart = pigeons.slice(1).flatMap((pigeon) => holes.map((hole) => exclude(pigeon, hole)));
  fs.writeFileSync(path.join(directory, "unsolvable.ltl"), [".inputs idle", "G F idle | 1", ...placed, ...apart].join("\n"));
}

/** Repeats the assertions of `check` until they hold. */
export async function eventually(check, pauseMillis = 100) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(pauseMillis);
    }
  }
}

/** Whether `text` is `wanted`, which is a string or a pattern. */
export function fits(text, wanted) {
  return typeof wanted === "string" ? text === wanted : wanted.test(text);
}

/** Throws unless `ltlsp verify` accepts the circuit. */
export function verify(folder, specification, circuit) {
  const role = circuit.includes(".counter.") ? "counter-strategy" : "controller";
  const args = ["verify", "--role", role, specification, circuit];
  execFileSync(required("LTLSP_TEST_BINARY"), args, { cwd: folder, stdio: "pipe" });
}

export function writeScript(file, body) {
  fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return file;
}

export function isRunning(pid) {
  try {
    // A zombie has ended, though a container's first process may never collect it.
    return !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).startsWith("Z");
  } catch (error) {
    if (error.status === 1) return false;
    throw error;
  }
}
