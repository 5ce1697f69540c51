// The panel's page. It shows what the server answers, and reports what the user does.

import type { Action, Circuit, Failure, FromPage, Run, ToPage } from "../messages";
import { byId, html } from "./dom";
import { markDrawings, setDrawing } from "./drawings";
import { drawWaveform } from "./waveform";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

const GUIDES = {
  controller: "You play the environment: switch inputs, then step.",
  "counter-strategy": "You play the system: switch its outputs, then step. Try to keep every guarantee.",
};
const KEYS: Record<string, Action | undefined> = { ArrowRight: "step", ArrowLeft: "undo", Home: "reset" };
const MOVES: Record<string, number | undefined> = { ArrowUp: -1, ArrowDown: 1 };

const host = acquireVsCodeApi();

function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString("en")} ${amount === 1 ? one : many}`;
}

function showCircuit({ name, role, statistics, machine, schematic }: Circuit): void {
  const { inputs, outputs, latches, gates, states } = statistics;
  const counts = [count(inputs, "input"), count(outputs, "output"), count(latches, "latch", "latches")];
  counts.push(count(gates, "gate"), ...(states === null ? [] : [count(states, "state")]));
  document.body.dataset.role = role;
  byId("name").textContent = name;
  byId("role").textContent = role;
  byId("statistics").textContent = counts.join(" · ");
  byId("guide").textContent = GUIDES[role];
  setDrawing("machine", machine);
  setDrawing("schematic", schematic);
}

function showRun(run: Run): void {
  const first = switches().length === 0;
  byId("stale").hidden = !run.stale;
  byId("regenerate").hidden = run.specification === null;
  byId("note").textContent = run.note;
  byId("position").textContent = position(run);
  byId("unchecked").textContent = run.unchecked && `The properties are not checked: ${run.unchecked}.`;
  byId("failures").replaceChildren(...run.failures.map(failure));
  drawWaveform(run, (toggle) => {
    host.postMessage({ action: { toggle } });
  });
  markDrawings(run);
  if (first && document.hasFocus()) {
    switches()[0]?.focus();
  }
}

function position({ steps, state, loop }: Run): string {
  const now = `Preparing step ${String(steps)}${state === null ? "" : `, in state s${String(state)}`}.`;
  if (loop === null) {
    return now;
  }
  const last = String(steps - 1);
  return `${now} ${loop === steps - 1 ? `Step ${last}` : `Steps ${String(loop)} to ${last}`} can repeat for ever.`;
}

function failure({ message, assumption, location }: Failure): HTMLElement {
  const label = `Show line ${String(location.range.start.line + 1)}`;
  const link = html("button", { class: "link", "aria-label": label }, "Show");
  link.addEventListener("click", () => {
    host.postMessage({ reveal: location });
  });
  return html("p", { class: assumption ? "notice" : "notice broken" }, html("span", {}, message), link);
}

function switches(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>("[role=switch]")];
}

/** A drawing that has the focus keeps the arrow keys, for scrolling. */
function onKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey || document.activeElement?.matches(".drawing")) {
    return;
  }
  const [action, move, all] = [KEYS[event.key], MOVES[event.key], switches()];
  const focused = all.findIndex((each) => each === document.activeElement);
  if (action) {
    host.postMessage({ action });
  } else if (move && focused >= 0) {
    all[focused + move]?.focus();
  } else if (/^[1-9]$/.test(event.key)) {
    all[Number(event.key) - 1]?.click();
  } else {
    return;
  }
  event.preventDefault();
}

for (const [id, message] of Object.entries<FromPage>({
  step: { action: "step" },
  undo: { action: "undo" },
  reset: { action: "reset" },
  export: { ask: "export" },
  regenerate: { ask: "regenerate" },
})) {
  byId(id).addEventListener("click", () => {
    host.postMessage(message);
  });
}
document.addEventListener("keydown", onKey);
window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  byId("error").hidden = !("error" in data);
  byId("content").hidden = "error" in data;
  if ("error" in data) {
    byId("error").textContent = data.error;
  } else if ("circuit" in data) {
    showCircuit(data.circuit);
  } else {
    showRun(data.run);
  }
});
host.postMessage({ ask: "everything" });
