// The neural action in both editors, from a TLSF file to a simulated circuit. docs/editors.md lists the variables.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { it } from "node:test";

import { Neovim } from "./neovim.js";
import { eventually, SETTINGS, verify } from "./support.js";
import { VsCode } from "./vscode.js";

const DEVICE = process.env.LTLSP_TEST_DEVICE || "cpu";
assert(["cpu", "cuda"].includes(DEVICE), `LTLSP_TEST_DEVICE must be cpu or cuda, not ${DEVICE}`);
const DESIGNS = (process.env.LTLSP_TEST_DESIGNS ?? "").split(path.delimiter).filter(Boolean);
const REQUIRED_SPECIFICATIONS = ["arbiter.tlsf", "handshake.tlsf"];

/** The variables by which the server finds ONNX Runtime, CUDA's libraries and the model. */
const INHERITED_VARIABLES = /^(XDG_DATA_HOME|LTLSP_ONNXRUNTIME|LTLSP_MODEL|LD_LIBRARY_PATH|CUDA_.*)$/;
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED_VARIABLES.test(name)));
// The timeout is below that of `eventually`, so that a search that finds nothing ends with its message.
const settings = { ...SETTINGS, device: DEVICE, circuitSeconds: 60 };

/** Runs the neural action on `name`. Returns the report, and the circuit's file name if there is one. */
async function runNeuralAction(editor, name, test) {
  await editor.open(name);
  await eventually(async () => assert.match(await editor.status(), /realizable|unknown/));
  await editor.clearMessages();
  await editor.pickAction("Generate circuit with the neural network");
  const startTime = performance.now();
  const [report, circuit] = await eventually(async () => {
    const messages = await editor.readMessages();
    return messages.match(/(\S+\.aag): (?:controller|counter-strategy).*|No circuit: .*/) ?? assert.fail(messages);
  }, 10);
  test.diagnostic(`${name}, ${Math.round(performance.now() - startTime)} ms: ${report}`);
  return { report, circuit };
}

/** Checks the circuit, then simulates the specification, which must leave the circuit's file unchanged. */
async function checkAndSimulate(editor, name, { report, circuit }) {
  assert.match(report, new RegExp(`from the neural engine on ${DEVICE.toUpperCase()} .*confirmed by`));
  await eventually(async () => assert.deepEqual(await editor.columns(), [name, circuit]));
  verify(editor.folder, name, circuit);
  const readCircuit = () => fs.readFileSync(path.join(editor.folder, circuit), "utf8");
  const generated = readCircuit();
  await editor.simulate();
  assert.equal(readCircuit(), generated);
  assert.doesNotMatch(await editor.readMessages(), /symbolic engine/);
}

async function testNeuralAction(editor, test) {
  for (const design of DESIGNS) {
    fs.writeFileSync(path.join(editor.folder, `design_${path.basename(design)}`), fs.readFileSync(design));
  }
  for (const name of [...REQUIRED_SPECIFICATIONS, ...DESIGNS.map((design) => `design_${path.basename(design)}`)]) {
    const result = await runNeuralAction(editor, name, test);
    if (result.circuit || REQUIRED_SPECIFICATIONS.includes(name)) await checkAndSimulate(editor, name, result);
    else assert.match(result.report, /the neural network found none/);
  }
}

it("Neovim gets a circuit from the network and simulates it", async (test) => {
  const editor = await Neovim.start({ settings, env });
  test.after(() => editor.stop());
  await testNeuralAction(editor, test);
});

it("VS Code gets a circuit from the network and simulates it", async (test) => {
  const editor = new VsCode();
  test.after(() => editor.stop());
  await editor.start({ settings, env, height: 700 + 44 * DESIGNS.length });
  await testNeuralAction(editor, test);
});
