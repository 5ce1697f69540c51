// Times the main actions in the real editors, from the key or click to the screen, and prints a table for each.
//
//   node tests/editors/bench.js [neovim] [vscode]
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { Neovim } from "./neovim.js";
import { eventually, repository, required, SETTINGS } from "./support.js";
import { VsCode } from "./vscode.js";

const REPEATS = 5;
const POLL_MILLIS = 3;
/** The time between two keys of a fast typist. */
const KEY_MILLIS = 60;

function wideSpecification(count) {
  const lines = Array.from({ length: count }, (_, index) => `    G (call[${index}] <-> X echo[${index}]);\n`);
  const info = 'INFO { TITLE: "Wide" DESCRIPTION: "Many echoes" SEMANTICS: Mealy TARGET: Mealy }';
  const ports = `INPUTS { call[${count}]; } OUTPUTS { echo[${count}]; }`;
  return `${info}\nMAIN {\n  ${ports}\n  GUARANTEE {\n${lines.join("")}  }\n}\n`;
}

/** Adds the property `5 > 1`, so that a 0 typed after it turns the verdict over, and an empty line to complete on. */
function sample(name, text, verdict) {
  const [section, opposite] = verdict === "realizable" ? ["GUARANTEE", "unrealizable"] : ["ASSUME", "realizable"];
  const start = `${text.slice(0, text.lastIndexOf("}"))}${section} {\n5 > 1`;
  return { name, text: `${start}\n;\n\n}\n}\n`, line: start.split("\n").length, verdict, opposite };
}

const read = (file) => fs.readFileSync(file, "utf8");
const SAMPLES = [
  sample("small.tlsf", read(repository("examples/arbiter.tlsf")), "realizable"),
  sample("wide.tlsf", wideSpecification(500), "realizable"),
  sample("long.tlsf", read(path.join(required("LTLSP_SHARED"), "corpus/ltl/sweap/follow0.tlsf")), "unrealizable"),
];

function until(isDone) {
  return eventually(async () => assert(await isDone(), `still waiting for ${isDone}`), POLL_MILLIS);
}

async function time(act, isDone) {
  const start = performance.now();
  await act();
  await until(isDone);
  return Math.round(performance.now() - start);
}

async function median(measure) {
  const times = [];
  for (let round = 0; round < REPEATS; round++) times.push(await measure());
  return times.sort((a, b) => a - b)[REPEATS >> 1];
}

/** Each editor gives the same steps. One that returns a function prepares an action, which that function then does. */
async function neovim() {
  const editor = await Neovim.start({ settings: SETTINGS });
  const keys = (text) => editor.api.input(text);
  const wave = () => editor.screen.match(/[▁▔╱╲][▁▔╱╲┊]*/)?.[0];
  return {
    editor,
    close: () => editor.open("empty.txt"),
    open: (name) => () => editor.command(`edit ${name}`),
    goTo: (line) => keys(`<Esc>${line}GA`),
    type: keys,
    erase: () => keys("<BS>"),
    hasEcho: () => editor.screen.includes("5 > 10"),
    complete: () => keys("<C-x><C-o>"),
    isCompleting: async () => (await editor.api.call("pumvisible")) === 1,
    stopCompleting: () => keys("<C-e>"),
    generate: () => () => keys("<Esc>:Ltlsp generate<CR>"),
    hasCircuit: () => /│aag \d/.test(editor.screen),
    simulate: () => () => editor.command("Ltlsp simulate"),
    step: () => keys("s"),
    wave,
    finish: () => keys("q:wall<CR>"),
  };
}

async function vscode() {
  const editor = new VsCode();
  SAMPLES.forEach(({ name }) => fs.writeFileSync(path.join(editor.folder, name), ""));
  await editor.start({});
  const { page } = editor;
  const click = async (element) => {
    await element.hover();
    return () => page.mouse.down().then(() => page.mouse.up());
  };
  return {
    editor,
    close: () => editor.command("View: Close All Editor Groups"),
    open: (name) => click(page.getByRole("treeitem", { name, exact: true })),
    goTo: (line) => page.locator(".view-lines").first().click().then(() => editor.append(line, "")),
    type: (text) => page.keyboard.type(text),
    erase: () => editor.press("Backspace"),
    hasEcho: () => page.locator(".view-line", { hasText: /^5\s>\s10/ }).isVisible(),
    complete: () => editor.press("Control+Space"),
    isCompleting: () => page.locator(".suggest-widget.visible .label-name").first().isVisible(),
    stopCompleting: () => editor.press("Escape"),
    generate: () => editor.save().then(() => click(editor.statusItem)),
    hasCircuit: () => page.locator(".view-line", { hasText: /^aag\s\d/ }).isVisible(),
    simulate: () => click(page.getByRole("button", { name: "Show and Simulate Circuit" }).first()),
    step: () => editor.press("ArrowRight"),
    wave: () => editor.panel.locator(".wave").first().getAttribute("points"),
    finish: () => editor.command("Notifications: Clear All Notifications"),
  };
}

async function measure(user, { name, text, line, verdict, opposite }) {
  const says = (wanted) => async () => (await user.editor.status()) === wanted;
  fs.writeFileSync(path.join(user.editor.folder, name), text);
  await user.close();
  const times = { "open to verdict": await time(await user.open(name), says(verdict)) };

  await user.goTo(line);
  const keystrokeTo = (isDone) =>
    median(async () => {
      // The key comes last in a burst, as keys do.
      for (const key of [() => user.type(" "), user.erase]) await key().then(() => sleep(KEY_MILLIS));
      const millis = await time(() => user.type("0"), isDone);
      await until(says(opposite));
      await time(user.erase, says(verdict));
      return millis;
    });
  // The echo is the editor's own share.
  times["keystroke to its echo"] = await keystrokeTo(user.hasEcho);
  times["keystroke to verdict"] = await keystrokeTo(says(opposite));

  await user.goTo(line + 2);
  times.completion = await median(async () => {
    const millis = await time(user.complete, user.isCompleting);
    await time(user.stopCompleting, async () => !(await user.isCompleting()));
    return millis;
  });

  await until(says(verdict));
  times["generate circuit"] = await time(await user.generate(), user.hasCircuit);
  times["open the simulator"] = await time(await user.simulate(), user.wave);
  times["a step in it"] = await median(async () => {
    const before = await user.wave();
    return time(user.step, async () => (await user.wave()) !== before);
  });
  await user.finish();
  return times;
}

/** Neovim's client library takes over `console`. */
function print(title, cells) {
  process.stdout.write(`${title.padEnd(22)}${cells.map((cell) => String(cell).padStart(12)).join("")}\n`);
}

const EDITORS = { neovim, vscode };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(EDITORS)) {
  const user = await EDITORS[name]();
  try {
    const columns = [];
    for (const each of SAMPLES) columns.push(await measure(user, each));
    print(`${name}, ms`, SAMPLES.map((each) => each.name));
    for (const action in columns[0]) print(action, columns.map((times) => times[action]));
  } finally {
    await user.editor.stop();
  }
}
