// The features that both editors get through standard LSP, and the commands that both have.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";

import { eventually } from "./support.js";

export function testFeatures(currentEditor) {
  const expectVerdict = (verdict) => eventually(async () => assert.equal(await currentEditor().status(), verdict));
  const expectErrors = (lines) => eventually(async () => assert.deepEqual(await currentEditor().errorLines(), lines));
  const onDisk = (name) => fs.readFileSync(path.join(currentEditor().folder, name), "utf8");
  const expectSaved = (name, pattern) =>
    eventually(async () => {
      await currentEditor().save();
      assert.match(onDisk(name), pattern);
    });

  it("fixes a name, explains and renames a signal, completes a pattern and formats", async () => {
    const editor = currentEditor();
    await editor.open("draft.tlsf");
    await expectErrors([17]);
    await editor.moveTo(17, 11);
    await editor.pickAction("Change to `open`");
    await expectVerdict("realizable");

    await editor.moveTo(16, 14);
    await editor.expectHover(/somebody is outside/);
    await editor.rename("bell");
    await expectSaved("draft.tlsf", /bell; \/\/ somebody[^]*G\(open->bell\)/);

    await editor.complete(18, "respon", "G (bell -> F open)");
    await expectSaved("draft.tlsf", /^ {4}G \(bell -> F open\);$/m);

    await editor.format();
    await expectSaved("draft.tlsf", /^ {4}G \(open -> bell\);$/m);
  });

  it("ends a pattern inside auto-closed parentheses with a semicolon", async () => {
    const editor = currentEditor();
    const text = onDisk("handshake.tlsf").replace("G (req <-> X ack);", "G (req -> )");
    fs.writeFileSync(path.join(editor.folder, "closed.tlsf"), text);
    await editor.open("closed.tlsf");
    await editor.completeBeforeLastCharacter(12, "G (req -> F ack)");
    await expectSaved("closed.tlsf", /^ {4}G \(req -> F ack\);$/m);
  });

  it("tries and sweeps a parameter without changing the file", async () => {
    const editor = currentEditor();
    const before = onDisk("impatient.tlsf");
    await editor.open("impatient.tlsf");
    await expectVerdict("unrealizable");
    await editor.tryParameter("n", 1);
    await expectVerdict("realizable with n = 1");
    await editor.restartServer();
    await expectVerdict("realizable with n = 1");
    await editor.resetParameters();
    await expectVerdict("unrealizable");
    await editor.sweep("n", 2, 4);
    await editor.expectMessage("unrealizable for n = 2 to 4");
    await editor.expectHint(/n = \d+;\s*unrealizable for n = 2 to 4/);
    await editor.save();
    assert.equal(onDisk("impatient.tlsf"), before);
  });

  it("marks a conflict and repairs it", async () => {
    const editor = currentEditor();
    await editor.open("impatient.tlsf");
    await eventually(async () => assert.deepEqual((await editor.errorLines()).filter((line) => line > 10), [12, 14]));
    await editor.moveTo(14, 24);
    await editor.pickAction(/^Assume /);
    await expectVerdict("realizable");
    await expectSaved("impatient.tlsf", /(ASSUME|REQUIRE) \{[^}]*req\[/);
  });

  it("exports Verilog from a specification", async () => {
    const editor = currentEditor();
    await editor.open("markup.ltl");
    await expectVerdict("realizable");
    await editor.exportAs("Verilog");
    await eventually(async () => assert.deepEqual(await editor.columns(), ["markup.ltl", "markup.v"]));
    assert.match(onDisk("markup.v"), /^module strategy/m);
  });

  it("marks a fault in an AIGER file", async () => {
    const editor = currentEditor();
    fs.writeFileSync(path.join(editor.folder, "faulty.aag"), "aag 1 1 0 1 0\n2\n9\ni0 data\no0 copy\n");
    await editor.open("faulty.aag");
    await expectErrors([3]);
  });
}
