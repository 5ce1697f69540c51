// The main job, as a user does it. Each editor's driver presses the keys and reads the screen.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";

import { copyBenchmark, eventually, verify } from "./support.js";

/** From a file that is not yet open to a checked circuit that the network has written. */
export async function generateWithNetwork(editor) {
  const text = ".inputs r0 r1\n.outputs g0 g1\nG !(g0 & g1)\nG (r0 -> F g0)\nG (r1 -> F g1)\n";
  fs.writeFileSync(path.join(editor.folder, "fair.ltl"), text);
  await editor.open("fair.ltl");
  await eventually(async () => assert.equal(await editor.verdict(), "realizable"));
  await editor.pickAction("Generate circuit with the neural network");
  await eventually(async () => assert.deepEqual(await editor.columns(), ["fair.ltl", "fair.aag"]));
  await editor.expectReport(/neural engine/);
  verify(editor.folder, "fair.ltl", "fair.aag");
}

export function testMainJob(currentEditor) {
  const expectVerdict = (verdict) => eventually(async () => assert.equal(await currentEditor().verdict(), verdict));
  const expectErrors = (lines) => eventually(async () => assert.deepEqual(await currentEditor().errorLines(), lines));

  /** Returns the circuit's header, which the editor must show. */
  async function generate(action, specification, circuit) {
    const editor = currentEditor();
    await editor.pickAction(action);
    await eventually(async () => assert.deepEqual(await editor.columns(), [specification, circuit]));
    await editor.save();
    return eventually(async () => {
      verify(editor.folder, specification, circuit);
      const [header] = fs.readFileSync(path.join(editor.folder, circuit), "utf8").split("\n");
      assert.equal(await editor.firstLineBeside(), header);
      return header;
    });
  }

  it("follows the typing in a TLSF file and opens its circuit beside it", async () => {
    const editor = currentEditor();
    await editor.open("arbiter.tlsf");
    await expectVerdict("realizable");

    await editor.append(16, " G grnt");
    await editor.append(16, "[0];");
    await expectErrors([16]);
    await expectVerdict("invalid");

    await editor.erase(16, "nt[0];".length);
    await editor.append(16, "ant[0];");
    await expectVerdict("unrealizable");

    await editor.erase(16, "grant[0];".length);
    await editor.append(16, "F grant[0];");
    await expectVerdict("realizable");
    await expectErrors([]);

    await generate("Generate circuit", "arbiter.tlsf", "arbiter.aag");
  });

  it("shows the new circuit of an edited LTL file in place of the old one", async () => {
    const editor = currentEditor();
    await editor.open("delay.ltl");
    await expectVerdict("realizable");
    const first = await generate("Generate circuit", "delay.ltl", "delay.aag");

    await editor.append(3, " &");
    await expectErrors([3]);
    await editor.append(3, " copy");
    await editor.append(2, " spare");
    await expectErrors([]);
    await expectVerdict("realizable");
    assert.notEqual(await generate("Generate circuit", "delay.ltl", "delay.aag"), first);
  });

  it("opens the counter-strategy of an unrealizable file", async () => {
    await currentEditor().open("prophecy.ltl");
    await expectVerdict("unrealizable");
    await generate("Generate counter-strategy", "prophecy.ltl", "prophecy.counter.aag");
  });

  it("solves a SYNTCOMP file", async () => {
    copyBenchmark(currentEditor().folder);
    await currentEditor().open("full_arbiter_2.tlsf");
    await expectVerdict("realizable");
    await generate("Generate circuit", "full_arbiter_2.tlsf", "full_arbiter_2.aag");
  });
}
