// The server's drawings, and the marks that show where a run stands in them.

import type { Run } from "../messages";
import { byId, html } from "./dom";

/** A wide drawing shrinks to this share of its size, and then scrolls. */
const SMALLEST_SCALE = 0.7;

export function setDrawing(id: string, source: string | null): void {
  if (source === null) {
    byId(id).replaceChildren(html("p", { class: "faint" }, "Too large to draw."));
    return;
  }
  const drawing = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  drawing.style.minWidth = `${String(Number(drawing.getAttribute("width")) * SMALLEST_SCALE)}px`;
  byId(id).replaceChildren(drawing);
}

export function markDrawings({ state, high }: Run): void {
  mark("data-state", "current", new Set([state]));
  mark("data-from", "current", new Set([state]));
  mark("data-node", "high", new Set(high));
}

function mark(attribute: string, name: string, chosen: Set<number | null>): void {
  for (const element of document.querySelectorAll(`.drawing [${attribute}]`)) {
    element.classList.toggle(name, chosen.has(Number(element.getAttribute(attribute))));
  }
}
