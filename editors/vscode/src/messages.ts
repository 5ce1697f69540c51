// What the server says about a circuit, and what the panel and its page say to each other.

import type { Location } from "vscode-languageclient";

export type Action = { toggle: number } | "step" | "undo" | "reset";

interface Described {
  role: "controller" | "counter-strategy";
  specification: string | null;
  stale: boolean;
  revision: number;
}

export interface Circuit extends Described {
  name: string;
  statistics: { inputs: number; outputs: number; latches: number; gates: number; states: number | null };
  schematic: string | null;
  machine: string | null;
}

export interface Signal {
  name: string;
  input: boolean;
  values: boolean[];
}

export interface Failure {
  message: string;
  text: string;
  assumption: boolean;
  step: number | null;
  location: Location;
}

export interface Run extends Described {
  steps: number;
  signals: Signal[];
  state: number | null;
  high: number[];
  loop: number | null;
  failures: Failure[];
  unchecked: string | null;
  note: string | null;
}

export type ToPage = { circuit: Circuit } | { run: Run } | { error: string };

export type FromPage = { action: Action } | { reveal: Location } | { ask: "everything" | "export" | "regenerate" };
