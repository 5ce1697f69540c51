import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { afterEach, beforeEach, describe, it } from "node:test";

import { testFeatures } from "./features.js";
import { testMainJob } from "./main-job.js";
import { Neovim } from "./neovim.js";
import { eventually, isRunning, required, SETTINGS, writeUnsolvable } from "./support.js";

let editor;

afterEach(async () => {
  await editor?.stop();
  editor = undefined;
});

describe("Neovim with the server on PATH", () => {
  beforeEach(async () => {
    editor = await Neovim.start({ settings: SETTINGS });
  });

  testMainJob(() => editor);
  testFeatures(() => editor);

  /** Each row of the waveform as 0s and 1s, read from the end of each step's three characters. */
  const expectRows = (...rows) =>
    eventually(async () => {
      const lines = await editor.evaluate("vim.fn.getbufline('ltlsp://simulator', 1, '$')");
      const waves = lines.flatMap((line) => line.replace("┊", "").match(/[▁▔╱╲]+/) ?? []);
      const bits = (wave) => wave.replace(/..(.)/g, (_, level) => Number(level === "▔"));
      assert.deepEqual(waves.map(bits), rows, editor.screen);
    });

  it("simulates a controller in a split, and says when its specification has changed", async () => {
    await editor.open("delay.ltl");
    await editor.append(3, " & !copy");
    await editor.command("Ltlsp simulate");
    await expectRows("0", "0");
    await editor.api.input("<CR>s");
    await expectRows("11", "01");
    await editor.api.input("<CR>s");
    await expectRows("100", "010");
    await editor.api.input("u");
    await expectRows("10", "01");
    await editor.command("Ltlsp export vcd");
    const dump = path.join(editor.folder, "delay.vcd");
    await eventually(() => assert.match(fs.readFileSync(dump, "utf8"), /#1\n0s0\n1s1/));
    await editor.api.input("r");
    await expectRows("0", "0");

    assert.doesNotMatch(editor.screen, /has changed/);
    await editor.api.input("<C-w>t");
    await editor.append(2, " spare");
    await editor.shows(/specification has changed/);
    await editor.command("Ltlsp simulate");
    await expectRows("0", "0", "0");
    assert.equal(await editor.evaluate("require('ltlsp').status()"), "realizable");

    await editor.api.input("<C-w>t");
    await editor.append(2, " extra");
    await editor.command("write | bdelete");
    await editor.command("call win_gotoid(bufwinid('ltlsp://simulator'))");
    await editor.command("Ltlsp generate");
    await expectRows("0", "0", "0", "0");
    await editor.api.input("q");
    await eventually(() => assert.doesNotMatch(editor.screen, /toggle or jump/));
  });

  it("starts the simulation afresh when the circuit changes, even if it loses a toggled input", async () => {
    const replace = async (circuit) => {
      fs.writeFileSync(path.join(editor.folder, "changing.aag"), circuit);
      await editor.command("checktime");
    };
    await replace("aag 2 2 0 1 0\n2\n4\n4\ni0 a\ni1 b\no0 c\n");
    await editor.open("changing.aag");
    await editor.command("Ltlsp simulate");
    await expectRows("0", "0", "0");
    await editor.api.input("j<CR>s");
    await expectRows("00", "11", "11");
    await replace("aag 0 0 0 1 0\n1\no0 c\n");
    await expectRows("1");
    await editor.api.input("s");
    await expectRows("11");
    await replace("aag 0 0 0 1 0\n0\no0 other\n");
    await expectRows("0");
  });

  it("lets the user lose to a counter-strategy, and leads to the guarantee", async () => {
    await editor.open("prophecy.ltl");
    await editor.command("Ltlsp simulate");
    await editor.shows(/counter-strategy[^]*guess/);
    await editor.api.input("<CR>ss");
    await editor.shows(/toggle or jump[^]*G \(guess <-> X data\)/);
    await editor.api.input("/G (guess<CR><CR>");
    const place = "{ vim.fn.expand('%:t'), vim.fn.line('.') }";
    await eventually(async () => assert.deepEqual(await editor.evaluate(place), ["prophecy.ltl", 3]));
  });

  it("opens the run that a circuit loses", async () => {
    await editor.open("stuck.aag");
    await eventually(async () => assert(await editor.evaluate("#vim.lsp.get_clients() > 0")));
    await editor.command("Ltlsp verify");
    await editor.shows(/toggle or jump[^]*G \(data <-> X copy\)/);
  });

  it("colours inputs and outputs differently", async () => {
    await editor.open("delay.ltl");
    const groups = (column) => `vim.tbl_map(function(token) return token.opts.hl_group end,
      vim.inspect_pos(0, 2, ${column}).semantic_tokens)`;
    await eventually(async () => {
      assert((await editor.evaluate(groups(3))).includes("@lsp.mod.input.ltl"));
      assert((await editor.evaluate(groups(14))).includes("@lsp.mod.output.ltl"));
    });
    const colour = (side) =>
      editor.evaluate(`vim.api.nvim_get_hl(0, { name = '@lsp.mod.${side}.ltl', link = false }).fg`);
    assert.notEqual(await colour("input"), await colour("output"));
  });

  it("builds the tree-sitter parsers, which then highlight and fold", async () => {
    const captures = (line, column) =>
      editor.evaluate(`vim.tbl_map(function(it) return it.capture end,
        vim.treesitter.get_captures_at_pos(0, ${line}, ${column}))`);
    await editor.open("arbiter.tlsf");
    await editor.evaluate(`vim.fn.setenv('PATH', vim.env.PATH .. ':' .. ${JSON.stringify(process.env.PATH)})`);
    await editor.command("Ltlsp parsers");
    await editor.shows(/the parsers are built/);
    await eventually(async () => assert.equal((await captures(14, 4)).at(-1), "keyword.operator"));
    await editor.command("setlocal foldmethod=expr foldexpr=v:lua.vim.treesitter.foldexpr()");
    await eventually(async () => assert.equal(await editor.evaluate("vim.fn.foldlevel(15)"), 2));
    await editor.open("delay.ltl");
    await eventually(async () => assert.deepEqual(await captures(0, 1), ["keyword.directive"]));
  });

  it("has a health check, help for each subcommand, and a hint for a wrong one", async () => {
    await editor.command("checkhealth ltlsp");
    await editor.shows(/OK ltlsp \d[^]*Run :Ltlsp parsers/);
    const names = await editor.evaluate("vim.fn.getcompletion('Ltlsp ', 'cmdline')");
    assert(names.includes("simulate"));
    for (const name of names) {
      await editor.command(`help :Ltlsp-${name}`);
      const heading = new RegExp(`^:Ltlsp ${name}`);
      await eventually(async () => assert.match(await editor.evaluate("vim.fn.getline('.')"), heading));
    }
    await editor.open("impatient.tlsf");
    await eventually(() => assert.equal(editor.status(), "unrealizable"));
    await editor.command("Ltlsp set m=1");
    await editor.shows(/no parameter m/);
    assert.equal(editor.status(), "unrealizable");
    await editor.command("Ltlsp set n");
    await editor.shows(/write :Ltlsp set \[NAME=VALUE/);
  });

  it("reports on a circuit in one line, and in full in the history", async () => {
    await editor.open("delay.ltl");
    await editor.shows(/\brealizable/);
    await editor.pickAction("Generate circuit");
    await eventually(async () => assert.deepEqual(await editor.columns(), ["delay.ltl", "delay.aag"]));
    await editor.shows(/^delay\.aag: controller.*$(?!\n)/m);
    await editor.expectReport(/built-in checker/);
  });

  it("highlights and comments each file type", async () => {
    const group = (line, column) => editor.evaluate(`vim.fn.synIDattr(vim.fn.synID(${line}, ${column}, 1), 'name')`);
    await editor.open("arbiter.tlsf");
    assert.deepEqual([await group(1, 1), await group(15, 5), await group(15, 8)], ["tlsfSection", "tlsfKeyword", ""]);
    await editor.api.input("15Ggcc");
    await editor.shows(/\/\/ G \(req\[0\]/);
    await editor.open("delay.ltl");
    assert.deepEqual([await group(1, 1), await group(3, 1)], ["ltlDirective", "ltlTemporal"]);
    await editor.api.input("3Ggcc");
    await editor.shows(/^# G \(data/m);
    await editor.open("new.aag");
    await editor.append(1, "aag 0 0 0 0 0");
    await eventually(async () => assert.equal(await group(1, 1), "aigerHeader"));
  });

  it("shows a verdict that settled while its file was out of sight", async () => {
    await editor.open("delay.ltl");
    await editor.shows(/\brealizable/);
    await editor.open("arbiter.tlsf");
    await editor.evaluate("vim.fn.appendbufline('delay.ltl', '$', 'G !copy')");
    const diagnostics = "vim.diagnostic.get(vim.fn.bufnr('delay.ltl'))";
    await eventually(async () => assert((await editor.evaluate(diagnostics)).some((d) => d.code === "unrealizable")));
    await editor.api.input(":buffer delay.ltl<CR>");
    await eventually(async () => assert.equal(await editor.verdict(), "unrealizable"));
  });

  it("searches the symbols of the folder that is current when the first specification opens", async () => {
    const project = path.join(editor.folder, "project");
    fs.mkdirSync(project);
    fs.writeFileSync(path.join(project, "unopened.ltl"), ".inputs guess\n.outputs b\nG (guess <-> b)\n");
    await editor.open("notes.txt");
    await editor.command("cd project");
    await editor.command("edit ../delay.ltl");
    await editor.shows(/\brealizable/);
    await editor.command("lua vim.lsp.buf.workspace_symbol('guess')");
    // The folder above has the same name in prophecy.ltl.
    const files = "vim.tbl_map(function(it) return vim.fn.bufname(it.bufnr) end, vim.fn.getqflist())";
    await eventually(async () => assert.deepEqual(await editor.evaluate(files), ["unopened.ltl"]));
  });

  it("leaves no server behind", async () => {
    await editor.open("delay.ltl");
    await editor.shows(/\brealizable/);
    const [server] = await editor.evaluate("vim.api.nvim_get_proc_children(vim.fn.getpid())");
    assert(isRunning(server));
    await editor.api.input(":quitall<CR>");
    await eventually(() => assert(!isRunning(server)));
  });
});

it("Neovim keeps solving after an unknown verdict, and stops on request", async () => {
  editor = await Neovim.start({ settings: { ...SETTINGS, verdictSeconds: 0.000001 }, file: "arbiter.tlsf" });
  await eventually(() => assert.equal(editor.status(), "unknown"));
  await editor.command("Ltlsp solve");
  await eventually(() => assert.equal(editor.status(), "realizable"));

  writeUnsolvable(editor.folder);
  await editor.open("unsolvable.ltl");
  await eventually(() => assert.equal(editor.status(), "unknown"));
  await editor.command("Ltlsp solve");
  await editor.shows(/Stop solving/);
  await editor.command("Ltlsp generate");
  await editor.shows(/Generating circuit/);
  await editor.command("Ltlsp stop");
  await editor.shows(/unknown: cancelled/);
  const commands = `vim.tbl_filter(function(request) return request.method == 'workspace/executeCommand' end,
    vim.tbl_values(vim.lsp.get_clients()[1].requests))`;
  await eventually(async () => assert.deepEqual(await editor.evaluate(commands), []));
});

describe("Neovim without the server on PATH", () => {
  const start = (settings) => Neovim.start({ settings, onPath: false, file: "delay.ltl" });

  it("runs the one in ltlsp.serverPath", async () => {
    editor = await start({ ...SETTINGS, serverPath: required("LTLSP_TEST_BINARY") });
    await editor.shows(/\brealizable/);
  });

  for (const [serverPath, message] of [
    ["", /ltlsp is not on PATH\. Install it/],
    ["/no/such/ltlsp", /ltlsp\.serverPath names no program: \/no\/such\/ltlsp/],
    ["./ltlsp", /ltlsp\.serverPath must be absolute/],
  ]) {
    it(`says what is wrong with the server path "${serverPath}"`, async () => {
      editor = await start({ serverPath });
      await editor.shows(message);
      assert.doesNotMatch(editor.screen, /stack traceback/);
    });
  }
});
