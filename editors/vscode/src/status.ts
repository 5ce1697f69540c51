// The status bar item with the verdict of the active specification.

import {
  Disposable,
  languages,
  StatusBarAlignment,
  type TextDocument,
  ThemeColor,
  Uri,
  window,
  workspace,
} from "vscode";
import { State } from "vscode-languageclient/node";

import { SPECIFICATIONS, type Verdict } from "./protocol";

interface Look {
  text: string;
  tooltip: string;
  command?: string;
  background?: ThemeColor;
}

const STARTING: Look = { text: "$(loading~spin) starting…", tooltip: "The ltlsp server is starting." };
const SOLVING: Look = {
  text: "$(loading~spin) solving…",
  tooltip: "Deciding whether a controller exists. Click to stop.",
  command: "ltlsp.cancelSolving",
};
const STOPPED: Look = {
  text: "$(debug-disconnect) ltlsp stopped",
  tooltip: "The server is not running. Click to start it.",
  command: "ltlsp.restartServer",
  background: new ThemeColor("statusBarItem.errorBackground"),
};

function lookOf({ verdict, engine, millis, reason }: Verdict): Look {
  const decided = `Decided by the ${engine ?? ""} engine in ${millis.toFixed(0)} ms.`;
  switch (verdict) {
    case "realizable":
      return {
        text: "$(pass) realizable",
        tooltip: `${decided} Click to generate a circuit.`,
        command: "ltlsp.generateCircuit",
      };
    case "unrealizable":
      return {
        text: "$(circle-slash) unrealizable",
        tooltip: `${decided} Click to generate a counter-strategy.`,
        command: "ltlsp.generateCircuit",
        background: new ThemeColor("statusBarItem.warningBackground"),
      };
    case "unknown":
      return {
        text: "$(question) unknown",
        tooltip: `No verdict: ${reason ?? "the solver gave up"}. Click to keep solving.`,
        command: "ltlsp.solveLonger",
      };
    case "invalid":
      return {
        text: "$(error) invalid",
        tooltip: "The specification has errors. Click to list them.",
        command: "workbench.actions.view.problems",
      };
  }
}

/** A verdict under other values than the file's must not pass for the file's. */
function withParameters(look: Look, { parameters = {} }: Verdict): Look {
  const values = Object.entries(parameters).map(([name, value]) => `${name} = ${String(value)}`);
  return values.length > 0 ? { ...look, text: `${look.text} with ${values.join(", ")}` } : look;
}

function documentAt(uri: string): TextDocument | undefined {
  const normal = Uri.parse(uri).toString();
  return workspace.textDocuments.find((open) => open.uri.toString() === normal);
}

/** Shows a verdict only while the document still has the version that it was reached for. */
export class VerdictStatus implements Disposable {
  private readonly item = window.createStatusBarItem("verdict", StatusBarAlignment.Left);
  private readonly verdicts = new Map<TextDocument, Verdict>();
  /** The specification of the circuit panel, while that has the focus. */
  private panelSpecification?: string;
  private server = State.Starting;
  private readonly listeners = Disposable.from(
    window.onDidChangeActiveTextEditor(this.draw.bind(this)),
    workspace.onDidChangeTextDocument(this.draw.bind(this)),
    workspace.onDidOpenTextDocument(this.draw.bind(this)),
    workspace.onDidCloseTextDocument((document) => {
      this.verdicts.delete(document);
      this.draw();
    }),
  );

  constructor() {
    this.item.name = "ltlsp verdict";
  }

  setServerState(state: State): void {
    this.server = state;
    this.verdicts.clear();
    this.draw();
  }

  setVerdict(verdict: Verdict): void {
    const document = documentAt(verdict.uri);
    if (document?.version === verdict.version) {
      this.verdicts.set(document, verdict);
      this.draw();
    }
  }

  setPanelSpecification(uri: string | undefined): void {
    this.panelSpecification = uri;
    this.draw();
  }

  isUnknown(uri: string): boolean {
    const document = documentAt(uri);
    return document !== undefined && this.verdicts.get(document)?.verdict === "unknown";
  }

  withdraw(uri: string): void {
    const document = documentAt(uri);
    if (document) {
      this.verdicts.delete(document);
      this.draw();
    }
  }

  dispose(): void {
    this.listeners.dispose();
    this.item.dispose();
  }

  private draw(): void {
    const document = this.panelSpecification ? documentAt(this.panelSpecification) : window.activeTextEditor?.document;
    if (!document || !languages.match(SPECIFICATIONS, document)) {
      this.item.hide();
      return;
    }
    const { text, tooltip, command, background } = this.look(document);
    const click = command && { title: text, command, arguments: command.startsWith("ltlsp.") ? [document.uri] : [] };
    Object.assign(this.item, { text, tooltip, command: click, backgroundColor: background });
    this.item.show();
  }

  private look(document: TextDocument): Look {
    if (this.server !== State.Running) {
      return this.server === State.Starting ? STARTING : STOPPED;
    }
    const verdict = this.verdicts.get(document);
    return verdict?.version === document.version ? withParameters(lookOf(verdict), verdict) : SOLVING;
  }
}
