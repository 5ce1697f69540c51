// The circuit panel, in the real webview of VS Code.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";

import { eventually } from "./support.js";

/** `editor` is the running VS Code. */
export function testPanel(editor) {
  const find = (selector) => editor.panel.locator(selector);
  const expectText = (selector, pattern) =>
    eventually(async () => assert.match(await find(selector).innerText(), pattern));
  const colourOf = (element) => element.evaluate((node) => node.ownerDocument.defaultView.getComputedStyle(node).fill);

  /** Each row of the waveform as 0s and 1s, read from the heights of the drawn line. */
  const expectWaves = (...waves) =>
    eventually(async () => {
      const lines = await find(".wave").evaluateAll((all) => all.map((line) => [...line.points].map(({ y }) => y)));
      const bits = (heights) => heights.filter((_, index) => index % 2 === 0).map((y) => Number(y < 13));
      assert.deepEqual(lines.map((heights) => bits(heights).join("")), waves);
    });

  it("simulates a controller by keyboard, with its state and wires", async () => {
    fs.writeFileSync(path.join(editor.folder, "echo.ltl"), ".inputs call\n.outputs echo\nG (call <-> X echo)\n!echo\n");
    await editor.showCircuit("echo.ltl");
    await expectText("#statistics", /^1 input · 1 output · 1 latch · 0 gates · 2 states$/);
    await expectWaves("0", "0");
    await eventually(async () => assert.equal(await editor.status(), "realizable"));
    assert(await editor.statusItem.isVisible());
    await editor.press("Space", "ArrowRight");
    await expectWaves("11", "01");
    assert.equal(await find(".state.current .name").textContent(), "s1");
    assert.equal(await find(".wire.high").count(), 2);
    await editor.press("1", "ArrowRight");
    await expectWaves("100", "010");
    await editor.press("ArrowLeft");
    await expectWaves("10", "01");

    await editor.panel.getByRole("button", { name: "Export…" }).click();
    await editor.choose("VCD");
    await eventually(() => assert.match(fs.readFileSync(path.join(editor.folder, "echo.vcd"), "utf8"), /#1\n0s0\n1s1/));
    // It opens after it is written, and would otherwise do so in the next test.
    await eventually(async () => assert.ok((await editor.columns()).includes("echo.vcd")));
  });

  it("says when the specification has changed, and generates the circuit again", async () => {
    await editor.showCircuit("echo.ltl");
    await editor.press("ArrowRight");
    await expectWaves("00", "00");
    await editor.press("Home");
    await expectWaves("0", "0");
    assert(await find("#stale").isHidden());
    await editor.page.locator(".view-lines").first().click();
    await editor.append(2, " spare");
    await editor.save();
    await editor.panel.getByRole("button", { name: "Generate again" }).click();
    await expectWaves("0", "0", "0");
    await find("#stale").waitFor({ state: "hidden" });
  });

  it("restores a tried value and the run after a reload, and generates again for a closed file", async () => {
    const file = path.join(editor.folder, "sized.tlsf");
    const text = `INFO { TITLE: "" DESCRIPTION: "" SEMANTICS: Mealy,Finite TARGET: Mealy }
      GLOBAL { PARAMETERS { n = 2; } }
      MAIN { INPUTS { a[n]; } OUTPUTS { b; } GUARANTEE { a[0] <-> b; } }`;
    fs.writeFileSync(file, text);
    await editor.open("sized.tlsf");
    await editor.tryParameter("n", 1);
    await eventually(async () => assert.equal(await editor.status(), "realizable with n = 1"));
    await editor.simulate();
    await expectText("#note", /^__SigAlive__ is not a signal of the specification/);
    await editor.panel.getByRole("button", { name: "Step" }).click();
    await expectText("#position", /^Preparing step 1/);

    await editor.reloadWindow();
    await expectText("#position", /^Preparing step 1/);
    await eventually(async () => assert.equal(await editor.status(), "realizable with n = 1"));

    await editor.page.locator('.tab[data-resource-name="sized.tlsf"]').click({ button: "middle" });
    await eventually(async () => assert(!(await editor.columns()).includes("sized.tlsf")));
    // VS Code's file watchers start some time after a reload, and miss earlier writes.
    const button = editor.panel.getByRole("button", { name: "Generate again" });
    await eventually(async () => {
      fs.writeFileSync(file, text.replace("b; } GUARANTEE", "b; c; } GUARANTEE"));
      await button.waitFor({ timeout: 2000 });
    });
    await button.click();
    await expectText("#statistics", /^1 input · 3 outputs/);
    await expectText("#name", /^sized\.n=1\.aag$/);
  });

  it("lets the user lose to a counter-strategy, and leads to the guarantee", async () => {
    await editor.showCircuit("prophecy.ltl");
    await expectText("#guide", /You play the system/);
    await editor.press("Space", "ArrowRight", "ArrowRight");
    await expectText("#failures", /G \(guess <-> X data\)/);
    await editor.panel.getByRole("button", { name: "line 3" }).click();
    await editor.page.locator("#status\\.editor\\.selection", { hasText: "Ln 3" }).waitFor();
  });

  it("opens the run that a circuit loses", async () => {
    await editor.open("stuck.aag");
    await editor.command("ltlsp: Verify Circuit against Its Specification");
    await expectText("#failures", /G \(data <-> X copy\)/);
  });

  it("gives a large circuit its statistics and the waveform", async () => {
    const latches = Array.from({ length: 200 }, (_, index) => `${2 * index + 4} ${2 * index + 2}\n`);
    const circuit = `aag 201 1 200 1 0\n2\n${latches.join("")}402\ni0 a\no0 b\n`;
    fs.writeFileSync(path.join(editor.folder, "long.aag"), circuit);
    await editor.showCircuit("long.aag");
    await expectText("#statistics", /200 latches · 0 gates$/);
    await expectText("#machine", /Too large/);
    await expectText("#schematic", /Too large/);
    await editor.press("Space", "ArrowRight");
    await expectWaves("11", "00");
  });

  it("starts afresh when the circuit loses a toggled input", async () => {
    fs.writeFileSync(path.join(editor.folder, "long.aag"), "aag 0 0 0 1 0\n1\no0 b\n");
    await expectWaves("1");
  });

  it("shows names as text, and its policy lets no inline script run", async () => {
    await editor.showCircuit("markup.ltl");
    for (const part of ["#waveform", "#machine", "#schematic"]) {
      const text = await find(part).textContent();
      assert(text.includes("<img src=x>") && text.includes('</text><b>"&amp;'), text);
    }
    assert.equal(await find("img, b").count(), 0);
    const ran = await find("body").evaluate((body) => {
      const script = body.ownerDocument.createElement("script");
      script.textContent = "document.body.dataset.ran = 'yes'";
      body.append(script);
      return "ran" in body.dataset;
    });
    assert(!ran);
  });

  it("follows the colour theme", async () => {
    for (const [theme, isTextLight] of [["Dark Modern", true], ["Light Modern", false]]) {
      editor.setTheme(theme);
      await eventually(async () => {
        const [red] = (await colourOf(find("#schematic text").first())).match(/\d+/);
        assert.equal(Number(red) > 128, isTextLight);
      });
    }
  });
}
