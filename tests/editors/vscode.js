// Drives VS Code as a user does: code-server with the packed extension installed, in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

import { chromium } from "playwright-core";

import { createHome, eventually, fits, PATIENCE, repository, required, SETTINGS } from "./support.js";

/** Turns off what would open by itself, take keys or reach for the network. */
const QUIET = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

function writeJson(file, value) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify(value));
}

export class VsCode {
  constructor() {
    Object.assign(this, createHome());
  }

  /**
   * The folder is trusted, so that only the scope of a setting keeps `workspaceSettings` from naming a program.
   * `open` finds only the files that the explorer lists without scrolling, one for each 22 pixels of `height`.
   */
  async start({ userSettings = {}, workspaceSettings = {}, settings = {}, env = {}, height = 700 }) {
    writeJson(path.join(this.home, "data/User/settings.json"), { ...QUIET, ...userSettings });
    this.workspaceSettings = workspaceSettings;
    this.setTheme("Light Modern");
    this.configure(settings);
    const address = await this.#startServer(env);
    this.browser = await chromium.launch({
      executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
      args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.page = await this.browser.newPage({ viewport: { width: 1200, height } });
    this.page.setDefaultTimeout(PATIENCE);
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.folder)}`);
    this.statusItem = this.page.locator('[id="ltlsp.ltlsp.verdict"]');
    this.panel = this.page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
  }

  async #startServer(inheritedEnv) {
    const prefix = required("LTLSP_TEST_CODE_SERVER");
    const node = path.join(prefix, "bin/node");
    const entry = path.join(prefix, "share/code-server/out/node/entry.js");
    const common = [entry, "--user-data-dir", path.join(this.home, "data")];
    const env = { ...inheritedEnv, HOME: this.home, PATH: "/usr/bin:/bin", EXTENSIONS_GALLERY: "{}" };
    execFileSync(node, [...common, "--install-extension", repository("editors/vscode/ltlsp.vsix")], { env });

    const flags = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
    // In a process group of its own, so that all its children can be stopped with it.
    const options = { env, detached: true, stdio: ["ignore", "pipe", "pipe"] };
    this.server = spawn(node, [...common, "--auth", "none", "--bind-addr", "127.0.0.1:0", ...flags], options);
    this.exited = once(this.server, "exit");
    // Ctrl-C does not reach that group.
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => this.stop().finally(() => process.exit(1)));
    let log = "";
    for (const stream of [this.server.stdout, this.server.stderr]) stream.on("data", (chunk) => (log += chunk));
    return eventually(() => log.match(/listening on (http:\/\/127\.0\.0\.1:\d+\/)/)?.[1] ?? assert.fail(log));
  }

  async stop() {
    if (this.server?.exitCode === null && this.server.signalCode === null) process.kill(-this.server.pid, "SIGKILL");
    await this.exited;
    await this.browser?.close();
    this.remove();
  }

  /** Replaces the user's `ltlsp.*` settings. For a remote window, those of machine scope live in this file. */
  configure(settings) {
    const entries = Object.entries({ ...SETTINGS, ...settings }).map(([key, value]) => [`ltlsp.${key}`, value]);
    writeJson(path.join(this.home, "data/Machine/settings.json"), Object.fromEntries(entries));
  }

  setTheme(name) {
    const settings = { ...this.workspaceSettings, "workbench.colorTheme": name };
    writeJson(path.join(this.folder, ".vscode/settings.json"), settings);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Picks from the list that is open, or about to be. */
  choose(label) {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: new RegExp(`^${label}`) }).click();
  }

  async #answer(title, text) {
    await this.page.locator(".quick-input-title", { hasText: title }).waitFor();
    await this.page.locator(".quick-input-box input").fill(text);
    await this.press("Enter");
  }

  async #quickOpen(text, row, asksMore = false) {
    const input = this.page.locator(".quick-input-box input");
    // A webview that is just opening or closing can swallow the key.
    await eventually(async () => {
      if (!(await input.isVisible())) await this.press("Control+p");
      await input.fill(text, { timeout: 3000 });
    });
    await this.page.locator(".quick-input-list .monaco-list-row.focused", { hasText: row }).waitFor();
    await this.page.keyboard.press("Enter");
    if (!asksMore) await this.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  }

  command(title) {
    return this.#quickOpen(`>${title}`, title, title.endsWith("…"));
  }

  async open(name) {
    const file = this.page.getByRole("treeitem", { name, exact: true });
    await file.waitFor();
    await this.command("View: Close All Editor Groups");
    await eventually(async () => assert.deepEqual(await this.columns(), []));
    // A double click does not always leave the focus in the editor.
    await eventually(async () => {
      await file.dblclick();
      await this.page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor({ timeout: 3000 });
    });
  }

  moveTo(line, column) {
    return this.#quickOpen(`:${line}:${column}`, `line ${line}`);
  }

  async #goToEnd(line) {
    await this.#quickOpen(`:${line}`, `line ${line}`);
    await this.page.keyboard.press("End");
  }

  async append(line, text) {
    await this.#goToEnd(line);
    await this.page.keyboard.type(text);
  }

  async erase(line, count) {
    await this.#goToEnd(line);
    for (let i = 0; i < count; i++) await this.page.keyboard.press("Backspace");
  }

  save() {
    // An edit from the server may land just after a save.
    return eventually(async () => {
      await this.press("Control+s");
      await this.page.locator(".tab.dirty").waitFor({ state: "detached", timeout: 3000 });
    });
  }

  async status() {
    return (await this.statusItem.innerText()).trim();
  }

  verdict() {
    return this.status();
  }

  async expectHover(pattern) {
    await this.command("Show or Focus Hover");
    await this.page.locator(".monaco-hover", { hasText: pattern }).waitFor();
    await this.press("Escape");
  }

  async rename(name) {
    await this.press("F2");
    const input = this.page.locator("input.rename-input:focus");
    await input.fill(name);
    await this.press("Enter");
    await this.page.locator(".tab.dirty").waitFor();
    await this.page.locator(".view-line", { hasText: name }).first().waitFor();
  }

  async complete(line, typed, label) {
    await this.append(line, typed);
    await this.#pickCompletion(label);
  }

  async #pickCompletion(label) {
    await this.press("Control+Space");
    await this.page.locator(".suggest-widget .label-name").getByText(label, { exact: true }).click();
    await this.press("Escape");
  }

  async completeBeforeLastCharacter(line, label) {
    await this.#goToEnd(line);
    await this.press("ArrowLeft");
    await this.#pickCompletion(label);
  }

  format() {
    return this.command("Format Document");
  }

  async tryParameter(name, value) {
    await this.command("ltlsp: Try a Parameter Value…");
    await this.#answer(`Value of ${name}`, String(value));
  }

  /** The language servers that have been started from this window's extension. */
  #listServers() {
    const rows = execFileSync("ps", ["-eww", "-o", "pid=,args="], { encoding: "utf8" }).split("\n");
    return rows.filter((row) => row.includes(this.home) && row.endsWith(" lsp")).map((row) => parseInt(row));
  }

  async restartServer() {
    const oldPids = this.#listServers();
    await this.command("ltlsp: Restart Server");
    await eventually(() => assert(this.#listServers().some((pid) => !oldPids.includes(pid))));
  }

  async reloadWindow() {
    const loaded = this.page.waitForEvent("load");
    await this.command("Developer: Reload Window");
    await loaded;
  }

  expectHint(pattern) {
    const readText = async () => (await this.page.locator(".view-lines").first().innerText()).replace(/\s/g, " ");
    return eventually(async () => assert.match(await readText(), pattern));
  }

  resetParameters() {
    return this.command("ltlsp: Use the File's Parameter Values");
  }

  async sweep(name, from, to) {
    await this.command("ltlsp: Sweep a Parameter…");
    await this.#answer(`Values of ${name}`, `${from} to ${to}`);
  }

  async exportAs(format) {
    await this.command("ltlsp: Export Circuit…");
    await this.choose(format);
  }

  /** Opens a file and then its panel, which takes the focus. */
  async showCircuit(name) {
    await this.open(name);
    await this.simulate();
    await this.panel.locator("[role=switch]:focus").waitFor();
  }

  /** Opens the panel for the current file, and waits for its waveform. */
  async simulate() {
    await this.command("ltlsp: Show and Simulate Circuit");
    await this.panel.locator(".wave").first().waitFor({ state: "attached" });
  }

  /** The text of the visible notifications, one in each line. */
  async readMessages() {
    return (await this.page.locator(".notification-list-item-message").allTextContents()).join("\n");
  }

  clearMessages() {
    return this.command("Notifications: Clear All Notifications");
  }

  expectMessage(text) {
    return this.notification(text).waitFor();
  }

  expectReport(pattern) {
    return this.expectMessage(pattern);
  }

  /** The lines with a red squiggle. */
  errorLines() {
    return this.page.locator(".squiggly-error").evaluateAll((squiggles) => {
      const lines = squiggles.map(({ parentElement: line }) => Math.round(line.offsetTop / line.offsetHeight) + 1);
      return [...new Set(lines)].sort((a, b) => a - b);
    });
  }

  /** Opens the menu of code actions until it has `title`. */
  async listActions(title) {
    const menu = this.page.locator(".action-widget:not(.action-list-submenu-panel)");
    // VS Code drops the request if the file's diagnostics change before the menu is up, and repairs arrive late.
    await eventually(async () => {
      if (!(await menu.isVisible())) await this.page.keyboard.press("Control+.");
      await menu.waitFor({ timeout: 3000 });
      const titles = await menu.locator(".title").allInnerTexts();
      if (titles.some((each) => fits(each, title))) return;
      await this.press("Escape");
      assert.fail(`${title} is not among ${titles}`);
    });
    return menu;
  }

  async pickAction(title) {
    const menu = await this.listActions(title);
    await eventually(async () => {
      const focused = await menu.locator(".focused .title").innerText();
      if (!fits(focused, title)) await this.page.keyboard.press("ArrowDown");
      assert(fits(focused, title), `${title} is not in\n${await menu.innerText()}`);
    });
    await this.page.keyboard.press("Enter");
  }

  /** The files in the editor groups, from left to right. */
  async columns() {
    const tabs = await this.page.locator(".editor-group-container .tab.active").evaluateAll((all) =>
      all.map((tab) => ({ name: tab.dataset.resourceName, top: tab.getBoundingClientRect().top })),
    );
    assert(new Set(tabs.map((tab) => tab.top)).size <= 1, "the groups are stacked");
    return tabs.map((tab) => tab.name);
  }

  async firstLineBeside() {
    const lines = this.page.locator(".editor-group-container").nth(1).locator(".view-line");
    const first = await lines.evaluateAll((all) => all.sort((a, b) => a.offsetTop - b.offsetTop)[0].innerText);
    return first.replaceAll("\u00a0", " ");
  }

  notification(text) {
    return this.page.locator(".notification-toast", { hasText: text });
  }
}
