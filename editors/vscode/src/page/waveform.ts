// The waveform: a row for each signal and a column for each step. The last column is the step being prepared.

import type { Run, Signal } from "../messages";
import { byId, html, svg } from "./dom";

const [COLUMN, ROW, HIGH, LOW] = [30, 26, 6, 20];

/** Replaces the rows. The focus stays on its signal, and the last column comes into view. */
export function drawWaveform(run: Run, toggle: (signal: number) => void): void {
  const waveform = byId("waveform");
  const focused = document.activeElement?.getAttribute("data-signal");
  const rows = run.signals.map((signal, index) => {
    // Colours are those of the specification, whose outputs a counter-strategy reads.
    const side = signal.input === (run.role === "controller") ? "input" : "output";
    return html("div", { class: `row ${side}` }, label(signal, index, toggle), strip(run, wave(signal.values)));
  });
  const numbers = Array.from({ length: run.steps + 1 }, (_, step) =>
    svg("text", { x: (step + 0.5) * COLUMN, y: 17 }, String(step)),
  );
  const ruler = html("div", { class: "row ruler" }, html("div", { class: "label" }, "step"), strip(run, numbers));
  waveform.replaceChildren(ruler, ...rows);
  if (focused) {
    waveform.querySelector<HTMLElement>(`[data-signal="${focused}"]`)?.focus({ preventScroll: true });
  }
  waveform.scrollLeft = waveform.scrollWidth;
}

/** A signal's name and its value in the last column. For an input it is a switch. */
function label({ name, input, values }: Signal, index: number, toggle: (signal: number) => void): HTMLElement {
  const high = values.at(-1) ?? false;
  const parts = [
    html("span", { class: "name", title: name }, name),
    html("span", { class: high ? "value high" : "value" }, high ? "1" : "0"),
  ];
  if (!input) {
    return html("div", { class: "label" }, ...parts);
  }
  const attributes = { class: "label", role: "switch", "aria-checked": high, "aria-label": name, "data-signal": index };
  const button = html("button", attributes, ...parts);
  button.addEventListener("click", () => {
    toggle(index);
  });
  return button;
}

/** `content` over the shading of the loop, the failing steps and the last column. */
function strip({ steps, loop, failures }: Run, content: SVGElement[]): SVGElement {
  const band = (kind: string, from: number, count = 1): SVGElement =>
    svg("rect", { class: kind, x: from * COLUMN, width: count * COLUMN, height: ROW });
  const failing = new Set(failures.flatMap(({ step }) => (step === null || step > steps ? [] : [step])));
  const grid = Array.from({ length: steps + 2 }, (_, step) => `M${String(step * COLUMN)} 0v${String(ROW)}`);
  return svg(
    "svg",
    { width: (steps + 1) * COLUMN + 1, height: ROW, "aria-hidden": true },
    ...(loop === null ? [] : [band("loop", loop, steps - loop)]),
    ...[...failing].map((step) => band("failing", step)),
    band("pending", steps),
    svg("path", { class: "grid", d: grid.join("") }),
    ...content,
  );
}

function wave(values: boolean[]): SVGElement[] {
  const points = values.flatMap((high, step) => [step, step + 1].map((edge) => [edge * COLUMN, high ? HIGH : LOW]));
  return [
    svg("polygon", { class: "area", points: [0, LOW, points, values.length * COLUMN, LOW].join() }),
    svg("polyline", { class: "wave", points: points.join() }),
  ];
}
