// Drives headless Neovim as a user does: keys go in, and the screen that it draws comes out.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

import { attach } from "neovim";

import { createHome, eventually, fits, repository, required } from "./support.js";

const [WIDTH, HEIGHT] = [80, 50];

/** The manual's line for a clone. */
const FROM_CLONE = `vim.opt.runtimepath:prepend(${JSON.stringify(repository(""))})`;
const STATUS_LINE = `vim.o.statusline = "%f%=«%{v:lua.require'ltlsp'.status()}»"`;

export class Neovim {
  #grid = [];

  /** `onPath` says whether the server is on PATH; `file` is opened at start-up; `setUp` may run git. */
  static async start({ settings, onPath = true, file, setUp = FROM_CLONE, env = {} }) {
    const editor = new Neovim();
    const { home, folder, remove } = createHome();
    const bin = path.join(home, "bin");
    fs.mkdirSync(bin);
    if (onPath) fs.symlinkSync(required("LTLSP_TEST_BINARY"), path.join(bin, "ltlsp"));
    const init = path.join(home, "init.lua");
    const config = `vim.json.decode([[${JSON.stringify({ settings: { ltlsp: settings } })}]])`;
    fs.writeFileSync(init, `${setUp}\n${STATUS_LINE}\nvim.lsp.config('ltlsp', ${config})`);

    // Without --headless, start-up waits for this screen to attach, so that its messages are not lost.
    const child = spawn(required("LTLSP_TEST_NVIM"), ["--embed", "-n", "-u", init, file ?? "--headless"], {
      cwd: folder,
      env: { ...env, HOME: home, PATH: setUp === FROM_CLONE ? bin : `${bin}:${process.env.PATH}`, LANG: "C.UTF-8" },
    });
    Object.assign(editor, { home, folder, remove, child, exited: once(child, "exit"), api: attach({ proc: child }) });
    editor.api.on("notification", (method, events) => method === "redraw" && editor.#draw(events));
    await editor.api.uiAttach(WIDTH, HEIGHT, { ext_linegrid: true });
    return editor;
  }

  async stop() {
    this.child.kill();
    await this.exited;
    this.remove();
  }

  #draw(events) {
    for (const [name, ...calls] of events) {
      for (const [, ...args] of calls) {
        if (name === "grid_clear") {
          this.#grid = Array.from({ length: HEIGHT }, () => Array(WIDTH).fill(" "));
        } else if (name === "grid_line") {
          const [row, column, cells] = args;
          const texts = cells.flatMap(([text, , repeat = 1]) => Array(repeat).fill(text));
          this.#grid[row].splice(column, texts.length, ...texts);
        } else if (name === "grid_scroll") {
          const [top, bottom, left, right, rows] = args;
          const before = this.#grid.map((row) => row.slice(left, right));
          for (let row = Math.max(top, top - rows); row < Math.min(bottom, bottom - rows); row++) {
            this.#grid[row].splice(left, right - left, ...before[row + rows]);
          }
        }
      }
    }
  }

  get screen() {
    return this.#grid.map((row) => row.join("").trimEnd()).join("\n");
  }

  shows(pattern) {
    return eventually(() => this.screen.match(pattern) ?? assert.fail(`${pattern} is not in\n${this.screen}`));
  }

  /** Evaluates a Lua expression. At a "Press ENTER" prompt it fails, where a plain request would hang. */
  async evaluate(expression) {
    await eventually(async () => assert(!(await this.api.mode).blocking, `Neovim waits for a key:\n${this.screen}`));
    return this.api.lua(`return ${expression}`);
  }

  async open(name) {
    await this.api.input(`:edit ${name}<CR>:silent only<CR>`);
    await eventually(async () => assert.deepEqual(await this.columns(), [name]));
  }

  append(line, text) {
    return this.api.input(`${line}GA${text.replaceAll("<", "<LT>")}<Esc>`);
  }

  erase(line, count) {
    return this.api.input(`${line}GA${"<BS>".repeat(count)}<Esc>`);
  }

  save() {
    return this.api.input(":update<CR>");
  }

  /** The hint on the screen. A file with errors has none. */
  async verdict() {
    const text = this.screen.split("\n").slice(0, -2).join("\n").replace(/«.*?»|│.*/g, "");
    const hints = text.match(/\b(realizable|unrealizable|unknown|solving)\b/g);
    if (hints) return hints.length === 1 ? hints[0] : `several hints in\n${this.screen}`;
    return (await this.errorLines()).length > 0 ? "invalid" : `no hint in\n${this.screen}`;
  }

  /** What the status line function gives for the first window. */
  status() {
    return this.screen.match(/«(.*?)»/)?.[1];
  }

  /** Types an Ex command. */
  command(line) {
    return this.api.input(`:${line}<CR>`);
  }

  moveTo(line, column) {
    return this.api.input(`${line}G${column}|`);
  }

  async expectHover(pattern) {
    await this.api.input("K");
    await eventually(async () => {
      const floating = "vim.fn.getbufline(vim.fn.winbufnr(vim.b.lsp_floating_preview), 1, '$')";
      assert.match((await this.evaluate(`vim.b.lsp_floating_preview and ${floating} or {}`)).join("\n"), pattern);
    });
  }

  async rename(name) {
    await this.api.input("grn");
    await this.shows(/New Name: /);
    await this.api.input(`<C-u>${name}<CR>`);
    await this.shows(new RegExp(`${name};`));
  }

  completeBeforeLastCharacter(line, label) {
    return this.complete(line, "<Left>", label);
  }

  async complete(line, typed, label) {
    await this.api.input(`${line}GA${typed}<C-x><C-o>`);
    await eventually(async () => {
      const { items, selected } = await this.evaluate("vim.fn.complete_info({ 'items', 'selected' })");
      const isChosen = items[selected]?.abbr === label;
      if (items.length > 0 && !isChosen) await this.api.input("<C-n>");
      assert(isChosen, this.screen);
    });
    await this.api.input("<C-y>");
    await eventually(async () => assert(await this.evaluate("vim.snippet.active()"), this.screen));
    await this.api.input("<Esc>");
  }

  format() {
    return this.command("lua vim.lsp.buf.format()");
  }

  tryParameter(name, value) {
    return this.command(`Ltlsp set ${name}=${value}`);
  }

  async restartServer() {
    const getClientId = () => this.evaluate("(vim.lsp.get_clients({ name = 'ltlsp', bufnr = 0 })[1] or { id = 0 }).id");
    const oldId = await getClientId();
    await this.command("lsp restart ltlsp");
    await eventually(async () => assert((await getClientId()) > oldId));
  }

  expectHint(pattern) {
    return this.shows(pattern);
  }

  resetParameters() {
    return this.command("Ltlsp set");
  }

  sweep(name, from, to) {
    return this.command(`Ltlsp sweep ${name} ${from} ${to}`);
  }

  exportAs(format) {
    return this.command(`Ltlsp export ${format.toLowerCase()}`);
  }

  /** Opens the simulator for the current file, and waits for its waveform. */
  async simulate() {
    await this.command("Ltlsp simulate");
    await this.shows(/toggle or jump[^]*[▁▔]{3}/);
  }

  /** The full text of the messages so far, one in each line. It dismisses the prompt after a long warning. */
  readMessages() {
    // A request waits while a prompt is up, and the prompt may come after the request has been sent.
    const timer = setInterval(() => /Press ENTER/.test(this.screen) && this.api.input("<CR>"), 100);
    return this.api.lua("return vim.fn.execute('messages')").finally(() => clearInterval(timer));
  }

  async clearMessages() {
    await this.api.input("<Esc>");
    await this.evaluate("vim.fn.execute('messages clear')");
  }

  expectMessage(text) {
    return this.shows(new RegExp(text));
  }

  /** The screen has only the first line of a report. */
  expectReport(pattern) {
    return eventually(async () => assert.match(await this.evaluate("vim.fn.execute('messages')"), pattern));
  }

  async errorLines() {
    const errors = await this.evaluate("vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })");
    return [...new Set(errors.map((error) => error.lnum + 1))].sort((a, b) => a - b);
  }

  async pickAction(title) {
    // Repairs arrive some time after the conflict that they belong to.
    await eventually(async () => {
      await this.api.input("gra");
      await this.shows(/^Type number/m);
      const [, number] = [...this.screen.matchAll(/^(\d+): (.*)$/gm)].find((row) => fits(row[2], title)) ?? [];
      const screen = this.screen;
      await this.api.input(number ? `${number}<CR>` : "<Esc><C-l>");
      await eventually(() => assert.doesNotMatch(this.screen, /^Type number/m));
      assert(number, `${title} is not in\n${screen}`);
    });
  }

  /** The files in the windows, from left to right. */
  async columns() {
    const [kind, inner] = await this.evaluate("vim.fn.winlayout()");
    assert.notEqual(kind, "col", "the windows are stacked");
    const windows = kind === "leaf" ? [inner] : inner.map(([, window]) => window);
    const names = windows.map((window) => this.evaluate(`vim.fn.bufname(vim.fn.winbufnr(${window}))`));
    return (await Promise.all(names)).map((name) => path.basename(name));
  }

  firstLineBeside() {
    return this.screen.split("\n")[0].split("│")[1];
  }
}
