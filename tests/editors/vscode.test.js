import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, afterEach, before, beforeEach, describe, it } from "node:test";

import { testFeatures } from "./features.js";
import { testMainJob } from "./main-job.js";
import { testPanel } from "./panel.js";
import { copyBenchmark, eventually, isRunning, required, writeScript, writeUnsolvable } from "./support.js";
import { VsCode } from "./vscode.js";

describe("VS Code", () => {
  const editor = new VsCode();
  const inHome = (name) => path.join(editor.home, name);
  const expectVerdict = (verdict) => eventually(async () => assert.equal(await editor.verdict(), verdict));

  /** A program that notes its process id in `NAME.pid` and then becomes `command`. */
  const traced = (name, command) => writeScript(inHome(name), `echo $$ > '${inHome(name)}.pid'\nexec ${command}`);
  const pidOf = (name) => eventually(() => Number(fs.readFileSync(inHome(`${name}.pid`), "utf8")) || assert.fail());

  /** Makes `change` while the server is paused. */
  async function expectWithdrawal(change) {
    const server = await pidOf("server");
    process.kill(server, "SIGSTOP");
    try {
      await change();
      await expectVerdict("solving…");
    } finally {
      process.kill(server, "SIGCONT");
    }
  }

  before(async () => {
    const program = traced("workspace-program", "false");
    const paths = (prefix) =>
      Object.fromEntries(["serverPath", "checkerPath", "onnxRuntimePath"].map((key) => [prefix + key, program]));
    const nested = { ltlsp: { ...paths(""), ltlsp: paths("") } };
    const workspaceSettings = { ...nested, ...paths("ltlsp."), "ltlsp.checker": "auto" };
    await editor.start({ workspaceSettings, height: 1000 });
  });
  after(() => editor.stop());

  // The tests share one window, so after a failure the others would only wait out their patience.
  let failed;
  beforeEach(() => assert(!failed, `"${failed}" failed`));
  afterEach(async (test) => {
    if (test.passed || failed) return;
    failed = test.name;
    const screenshot = path.join(os.tmpdir(), "ltlsp-vscode-failure.png");
    await editor.page.screenshot({ path: screenshot });
    test.diagnostic(`the window is in ${screenshot}`);
  });

  testMainJob(() => editor);
  testFeatures(() => editor);
  testPanel(editor);

  it("colours inputs and outputs differently, wherever they stand", async () => {
    await editor.open("delay.ltl");
    const colours = (name) =>
      editor.page
        .locator(".view-line span span", { hasText: new RegExp(`^\\s*${name}\\s*$`) })
        .evaluateAll((all) => all.map((span) => span.ownerDocument.defaultView.getComputedStyle(span).color));
    await eventually(async () => {
      const [inputs, outputs] = [new Set(await colours("data")), new Set(await colours("copy"))];
      assert.deepEqual([inputs.size, outputs.size, new Set([...inputs, ...outputs]).size], [1, 1, 2]);
    });
  });

  it("fills in the skeleton with Tab, and takes a pattern at Tab but not at Enter", async () => {
    const file = path.join(editor.folder, "fresh.tlsf");
    const suggestions = editor.page.locator(".suggest-widget.visible .monaco-list-row");
    const type = (text) => editor.page.keyboard.type(text);
    fs.writeFileSync(file, "");
    await editor.open("fresh.tlsf");
    await expectVerdict("invalid");
    await editor.press("Control+Space");
    await suggestions.filter({ hasText: "skeleton" }).waitFor();
    await editor.press("Enter");
    for (const value of ["Door", "Opens on request", "Moore", "Moore", "bell; key", "open"]) {
      await type(value);
      await suggestions.first().waitFor({ state: "hidden" });
      await editor.press("Tab");
    }
    await expectVerdict("realizable");

    await type("G (bell -> ");
    await suggestions.first().filter({ hasText: "G (bell -> F open)" }).waitFor();
    await editor.press("Tab", "Escape", "End", "Enter");
    await type("key -> ");
    await suggestions.first().waitFor();
    await editor.press("Enter");
    await type("X open;");
    await editor.save();
    const expected = `INFO { TITLE: "Door" DESCRIPTION: "Opens on request" SEMANTICS: Moore TARGET: Moore }
      MAIN { INPUTS { bell; key } OUTPUTS { open } GUARANTEE { G (bell -> F open); key -> X open; } }`;
    const saved = fs.readFileSync(file, "utf8");
    assert.deepEqual(saved.trim().split(/\s+/), expected.split(/\s+/));
    assert.match(saved, /key -> *\n/);
    await expectVerdict("realizable");
  });

  it("rejects a descending or oversized range for a sweep", async () => {
    await editor.open("impatient.tlsf");
    await editor.command("ltlsp: Sweep a Parameter…");
    await editor.page.locator(".quick-input-title", { hasText: "Values of n" }).waitFor();
    for (const [range, message] of [["5 to 2", "must not be less"], ["1 to 65", "at most 64"]]) {
      await editor.page.locator(".quick-input-box input").fill(range);
      await editor.page.locator(".quick-input-message", { hasText: message }).waitFor();
    }
    await editor.press("Escape");
  });

  it("is packed with the licences of its npm packages and its crates", () => {
    const extensions = inHome("data/extensions");
    const installed = fs.readdirSync(extensions).find((name) => name.startsWith("ltlsp."));
    const notices = fs.readFileSync(path.join(extensions, installed, "dist/THIRD-PARTY-NOTICES.txt"), "utf8");
    assert.match(notices, /==== vscode-languageclient [^]*Permission is hereby granted/);
    assert.match(notices, /==== SYNTCOMP [^]*==== tokio /);
  });

  it("has run no program that the workspace names", () => {
    assert(fs.existsSync(path.join(editor.folder, "arbiter.aag")), "a circuit was checked");
    assert(!fs.existsSync(inHome("workspace-program.pid")));
  });

  it("shows the verdict of the active file, once in the text and once in the status bar", async () => {
    await editor.open("prophecy.ltl");
    await expectVerdict("unrealizable");
    await editor.open("delay.ltl");
    await expectVerdict("realizable");
    await eventually(async () => {
      const text = await editor.page.locator(".editor-instance").innerText();
      assert.deepEqual(text.match(/\w*realizable/g), ["realizable"]);
    });
    await editor.open("delay.aag");
    await editor.statusItem.waitFor({ state: "hidden" });
  });

  it("keeps solving at a click on an unknown verdict, and stops at another", async () => {
    await editor.open("delay.ltl");
    editor.configure({ verdictSeconds: 0.000001, device: "abacus" });
    await editor.notification("abacus").waitFor();
    fs.writeFileSync(path.join(editor.folder, "late.ltl"), ".inputs a\n.outputs b\nG (a <-> XXX b)\n");
    await editor.open("late.ltl");
    await expectVerdict("unknown");
    await editor.statusItem.click();
    await expectVerdict("realizable");

    writeUnsolvable(editor.folder);
    await editor.open("unsolvable.ltl");
    for (const verdict of ["unknown", "solving…"]) {
      await expectVerdict(verdict);
      await editor.statusItem.click();
    }
    await editor.expectHint(/unknown: cancelled/);
    await editor.command("Notifications: Clear All Notifications");
  });

  it("explains a server that cannot start", async () => {
    await editor.open("delay.ltl");
    for (const [serverPath, message] of [
      ["/no/such/ltlsp", "/no/such/ltlsp was not found"],
      ["./ltlsp", "must be absolute"],
      [writeScript(inHome("other"), "echo other 1.0"), "is not ltlsp"],
    ]) {
      editor.configure({ serverPath });
      await editor.notification(message).waitFor();
      await expectVerdict("ltlsp stopped");
      await editor.command("Notifications: Clear All Notifications");
    }
  });

  it("withdraws the verdict at an edit, before the server answers", async () => {
    editor.configure({ serverPath: traced("server", `'${required("LTLSP_TEST_BINARY")}' "$@"`) });
    await expectVerdict("realizable");
    await expectWithdrawal(() => editor.append(3, " & false"));
    await expectVerdict("unrealizable");
    await editor.save();
  });

  it("withdraws the verdict when a .part file changes", async () => {
    const write = (name, text) => fs.writeFileSync(path.join(editor.folder, name), text);
    write("split.part", ".inputs a\n.outputs b\n");
    write("split.ltl", "G (a -> X b)\nGF b\n");
    await editor.open("split.ltl");
    await expectVerdict("realizable");
    await expectWithdrawal(() => write("split.part", ".inputs b\n.outputs a\n"));
    await expectVerdict("unrealizable");
  });

  it("passes on changed settings, and cancels a circuit whose checker hangs", async () => {
    copyBenchmark(editor.folder);
    fs.rmSync(path.join(editor.folder, "full_arbiter_2.aag"), { force: true });
    // The warning about the bad value shows that the running server has the new settings.
    editor.configure({ serverPath: inHome("server"), checkerPath: traced("NuSMV", "sleep 600"), device: "abacus" });
    await editor.notification("abacus").waitFor();
    await editor.open("full_arbiter_2.tlsf");
    await expectVerdict("realizable");
    await editor.statusItem.click();
    const checker = await pidOf("NuSMV");
    const progress = editor.notification("Generating");
    await progress.getByRole("button", { name: "Cancel" }).click();
    await progress.waitFor({ state: "detached" });
    await eventually(() => assert(!isRunning(checker)));
    assert(!fs.existsSync(path.join(editor.folder, "full_arbiter_2.aag")));
    assert.equal(await editor.page.locator(".notification-toast .codicon-error").count(), 0);
  });
});
