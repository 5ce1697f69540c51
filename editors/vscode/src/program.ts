// Finds the server's program.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { promisify } from "node:util";

import { ownPath } from "./settings";

const NAME = process.platform === "win32" ? "ltlsp.exe" : "ltlsp";

/**
 * The program in `ltlsp.serverPath`, else the bundled one, else the one on PATH.
 * Throws an error that says why if it does not run.
 */
export async function findProgram(extensionFolder: string): Promise<string> {
  const bundled = join(extensionFolder, "dist", NAME);
  const program = configuredProgram() ?? (existsSync(bundled) ? bundled : NAME);
  // Tried here, because the client library answers a program that ends at once with a burst of obscure messages.
  const { stdout } = await promisify(execFile)(program, ["--version"], { cwd: extensionFolder, timeout: 60_000 }).catch(
    (error: unknown) => {
      const { code, message } = error as NodeJS.ErrnoException;
      throw new Error(code === "ENOENT" ? `${program} was not found.` : `${program} does not run (${message.trim()}).`);
    },
  );
  if (!stdout.startsWith("ltlsp ")) {
    throw new Error(`${program} is not ltlsp.`);
  }
  return program;
}

function configuredProgram(): string | undefined {
  const path = ownPath("serverPath");
  if (!path) {
    return undefined;
  }
  if (path.startsWith("~/")) {
    return join(homedir(), path.slice(2));
  }
  if (!isAbsolute(path)) {
    throw new Error(`the path ${path} must be absolute or start with ~/.`);
  }
  return path;
}
