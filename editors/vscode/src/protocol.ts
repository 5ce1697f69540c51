// What the server offers beyond standard LSP.

import { NotificationType, RequestType, type StaticFeature } from "vscode-languageclient/node";

import type { Action, Circuit, Run } from "./messages";

/** The documents that are solved. Old versions in a diff view have other schemes, and are not. */
export const SPECIFICATIONS = ["tlsf", "ltl"].flatMap((language) => [
  { language, scheme: "file" },
  { language, scheme: "untitled" },
]);
export const CIRCUITS = [{ language: "aiger", scheme: "file" }];

export const SYNTHESIZE = "ltlsp.synthesize";
export const KEEP_SOLVING = "ltlsp.keepSolving";
export const STOP_SOLVING = "ltlsp.stopSolving";
export const SET_PARAMETERS = "ltlsp.setParameters";
export const SWEEP = "ltlsp.sweep";
export const VERIFY = "ltlsp.verify";
export const EXPORT = "ltlsp.export";

/** The most values in one sweep. */
export const MAX_SWEEP_VALUES = 64;

export interface Verdict {
  uri: string;
  version: number;
  verdict: "realizable" | "unrealizable" | "unknown" | "invalid";
  engine: string | null;
  millis: number;
  reason?: string;
  parameters?: Record<string, number>;
}

export interface Parameter {
  name: string;
  value: number | null;
  overridden: boolean;
}

export const verdictNotification = new NotificationType<Verdict>("ltlsp/verdict");
export const parametersRequest = new RequestType<{ uri: string }, Parameter[], void>("ltlsp/parameters");
export const circuitRequest = new RequestType<{ uri: string }, Circuit, void>("ltlsp/circuit");
export const simulateRequest = new RequestType<{ uri: string; actions: Action[] }, Run, void>("ltlsp/simulate");

/** Asks the server to send `verdictNotification`. */
export const verdictFeature: StaticFeature = {
  fillClientCapabilities(capabilities): void {
    capabilities.experimental = { ltlspVerdict: true };
  },
  initialize: () => undefined,
  clear: () => undefined,
  getState: () => ({ kind: "static" }),
};
