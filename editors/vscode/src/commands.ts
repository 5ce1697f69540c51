// The commands of the palette. Each asks the user for what is missing, and runs one of the server's.

import { commands, Disposable, Uri, window } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

import type { CircuitPanel } from "./panel";
import * as protocol from "./protocol";
import type { Server } from "./server";

const FORMATS = [
  { label: "Verilog", description: "a synthesizable module", format: "verilog" },
  { label: "Binary AIGER", description: "for ABC and model checkers", format: "aig" },
  { label: "SMV", description: "the circuit with its specification", format: "smv" },
  { label: "SVG", description: "the schematic", format: "svg" },
  { label: "DOT", description: "the schematic, for Graphviz", format: "dot" },
];
const WAVEFORM = { label: "VCD", description: "the panel's waveform", format: "vcd" };

type Command = (uri: string, client: LanguageClient) => Thenable<unknown>;

export function registerCommands(server: Server, panel: CircuitPanel): Disposable {
  const all: Record<string, Command> = {
    generateCircuit: (uri) => commands.executeCommand(protocol.SYNTHESIZE, { uri }),
    generateCircuitWithNetwork: (uri) => commands.executeCommand(protocol.SYNTHESIZE, { uri, engine: "neural" }),
    showCircuit: async (uri) => {
      const circuit = await circuitOf(uri);
      if (circuit) {
        panel.show(circuit);
      }
    },
    exportCircuit: (uri) => exportCircuit(uri, panel),
    verifyCircuit: (uri) => commands.executeCommand(protocol.VERIFY, { uri }),
    solveLonger: (uri) => commands.executeCommand(protocol.KEEP_SOLVING, { uri }),
    cancelSolving: (uri) => commands.executeCommand(protocol.STOP_SOLVING, { uri }),
    tryParameter,
    resetParameters: (uri) => commands.executeCommand(protocol.SET_PARAMETERS, { uri, values: {} }),
    sweepParameter,
  };
  const register = ([name, command]: [string, Command]): Disposable =>
    // The button in an editor's title passes its file, which need not be the active one.
    commands.registerCommand(`ltlsp.${name}`, async (target: unknown) => {
      const uri = target instanceof Uri ? target : (panel.activeCircuit ?? window.activeTextEditor?.document.uri);
      const client = await server.connect();
      if (uri && client) {
        await command(uri.toString(), client);
      }
    });
  return Disposable.from(...Object.entries(all).map(register));
}

/** `uri` itself if it names a circuit, and otherwise the one that is now generated from it. */
async function circuitOf(uri: string): Promise<string | undefined> {
  if (/\.a[ai]g$/i.test(uri)) {
    return uri;
  }
  return (await commands.executeCommand<{ uri: string } | null>(protocol.SYNTHESIZE, { uri, show: false }))?.uri;
}

async function exportCircuit(source: string, panel: CircuitPanel): Promise<void> {
  const actions = panel.actionsOn(source);
  const choice = await window.showQuickPick(actions ? [...FORMATS, WAVEFORM] : FORMATS, { title: "Export as" });
  const uri = choice && (await circuitOf(source));
  if (uri) {
    await commands.executeCommand(protocol.EXPORT, { uri, format: choice.format, actions });
  }
}

async function pickParameter(parameters: protocol.Parameter[]): Promise<protocol.Parameter | undefined> {
  if (parameters.length === 0) {
    void window.showInformationMessage("This specification has no PARAMETERS.");
  }
  if (parameters.length <= 1) {
    return parameters[0];
  }
  const items = parameters.map((each) => ({ label: each.name, description: String(each.value ?? ""), each }));
  return (await window.showQuickPick(items, { title: "Parameter" }))?.each;
}

/** Asks until `validate` has no error for the numbers in the groups of `pattern`, which are none without a match. */
async function askNumbers(
  title: string,
  value: string,
  pattern: RegExp,
  validate: (numbers: number[]) => string | undefined,
): Promise<number[]> {
  const parseNumbers = (text = ""): number[] => text.trim().match(pattern)?.slice(1).map(Number) ?? [];
  const validateInput = (text: string): string | undefined => validate(parseNumbers(text));
  return parseNumbers(await window.showInputBox({ title, value, validateInput }));
}

function validateRange([from, to]: number[]): string | undefined {
  if (from === undefined || to === undefined) {
    return "Write a range, such as 2 to 12.";
  }
  if (to < from) {
    return "The last value must not be less than the first.";
  }
  const limit = protocol.MAX_SWEEP_VALUES;
  return to - from < limit ? undefined : `A sweep takes at most ${String(limit)} values.`;
}

async function tryParameter(uri: string, client: LanguageClient): Promise<void> {
  const parameters = await client.sendRequest(protocol.parametersRequest, { uri });
  const chosen = await pickParameter(parameters);
  if (!chosen) {
    return;
  }
  const title = `Value of ${chosen.name}, without changing the file`;
  const [value] = await askNumbers(title, String(chosen.value ?? ""), /^(-?\d{1,15})$/, (numbers) =>
    numbers.length > 0 ? undefined : "Write a whole number.",
  );
  if (value !== undefined) {
    const kept = parameters.filter((each) => each.overridden).map((each) => [each.name, each.value] as const);
    const values = Object.fromEntries([...kept, [chosen.name, value]]);
    await commands.executeCommand(protocol.SET_PARAMETERS, { uri, values });
  }
}

async function sweepParameter(uri: string, client: LanguageClient): Promise<void> {
  const chosen = await pickParameter(await client.sendRequest(protocol.parametersRequest, { uri }));
  if (!chosen) {
    return;
  }
  const first = chosen.value ?? 1;
  const [from, to] = await askNumbers(
    `Values of ${chosen.name} to solve for`,
    `${String(first)} to ${String(first + 10)}`,
    /^(-?\d{1,15})\s*(?:to|\.\.)\s*(-?\d{1,15})$/,
    validateRange,
  );
  if (to !== undefined) {
    await commands.executeCommand(protocol.SWEEP, { uri, parameter: chosen.name, from, to });
  }
}
