// The plugin as plugin managers install it: cloned from a git URL into an empty home, with no line of its own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, afterEach, before, it } from "node:test";

import { generateWithNetwork } from "./main-job.js";
import { Neovim } from "./neovim.js";
import { eventually, repository, SETTINGS } from "./support.js";

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "ltlsp-origin-"));
const origin = path.join(scratch, "ltlsp");
const url = JSON.stringify(`file://${origin}`);
let editor;

// A commit of the working tree, since the checkout may be shallow, detached or edited.
before(() => {
  const git = (...args) => execFileSync("git", ["--git-dir", origin, "--work-tree", repository(""), ...args]);
  execFileSync("git", ["init", "--quiet", "--bare", origin]);
  git("add", "--all");
  git("-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "--quiet", "--message", "Snapshot");
});
after(() => fs.rmSync(scratch, { recursive: true }));
afterEach(() => editor?.stop());

async function expectWorkingPlugin() {
  await generateWithNetwork(editor);
  const source = await editor.evaluate("vim.api.nvim_get_runtime_file('lsp/ltlsp.lua', true)");
  assert(source.length === 1 && source[0].startsWith(editor.home), source);
  await editor.command("help ltlsp-simulator");
  await editor.shows(/The last column of the waveform/);
}

it("Neovim installs the plugin with vim.pack", async () => {
  editor = await Neovim.start({ settings: SETTINGS, file: "delay.ltl", setUp: `vim.pack.add({ ${url} })` });
  await editor.shows(/Proceed\?/);
  await editor.api.input("y");
  // Neovim may want a key after its reports on the clone.
  await eventually(async () => {
    if ((await editor.api.mode).blocking) await editor.api.input("<CR>");
    assert.equal(editor.status(), "realizable", editor.screen);
  });
  await expectWorkingPlugin();
});

it("Neovim loads the plugin by the steps that lazy.nvim takes", async () => {
  const setUp = `
    vim.o.loadplugins = false
    local folder = vim.fn.stdpath('data') .. '/lazy/ltlsp'
    assert(vim.system({ 'git', 'clone', ${url}, folder }):wait().code == 0)
    vim.opt.runtimepath:append(folder)
    vim.tbl_map(vim.cmd.source, vim.fn.glob(folder .. '/plugin/**/*.{lua,vim}', true, true))`;
  editor = await Neovim.start({ settings: SETTINGS, setUp });
  await expectWorkingPlugin();
});

it("Neovim still takes a line that loads the plugin's own file", async () => {
  const setUp = `
    vim.pack.add({ ${url} }, { confirm = false })
    vim.cmd.runtime('editors/neovim/plugin/ltlsp.lua')`;
  editor = await Neovim.start({ settings: SETTINGS, setUp });
  await eventually(async () => {
    if ((await editor.api.mode).blocking) await editor.api.input("<CR>");
    assert.equal(await editor.api.eval("v:vim_did_enter"), 1);
  });
  await expectWorkingPlugin();
});
