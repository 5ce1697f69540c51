// The circuit panel. It keeps the user's actions, and carries the server's answers to the page.

import {
  commands,
  Disposable,
  type Memento,
  RelativePattern,
  Uri,
  ViewColumn,
  type WebviewPanel,
  type WebviewPanelSerializer,
  window,
  workspace,
} from "vscode";
import type { Location } from "vscode-languageclient";

import { columnOf, reasonOf } from "./display";
import type { Action, Circuit, FromPage, Run, ToPage } from "./messages";
import { circuitRequest, simulateRequest, SYNTHESIZE } from "./protocol";
import type { Server } from "./server";
import { shell } from "./shell";
import type { VerdictStatus } from "./status";

export const PANEL_TYPE = "ltlsp.circuit";
const STORAGE_KEY = "circuitPanel";
/** Lets an edit reach the server before the question about it. */
const SETTLE_MILLISECONDS = 100;

/** What is stored of a session, to restore it after the window is reloaded. */
interface StoredSession {
  uri: string;
  actions: Action[];
  revision?: number;
}

interface Session {
  uri: Uri;
  actions: Action[];
  /** That of the circuit which the actions belong to. */
  revision?: number;
  /** What the page shows. */
  circuit?: Circuit;
  watchers: Disposable;
}

export class CircuitPanel implements Disposable, WebviewPanelSerializer {
  private panel?: WebviewPanel;
  private session?: Session;
  private latestQuestion = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly extension: Uri,
    private readonly server: Server,
    private readonly status: VerdictStatus,
    private readonly storage: Memento,
  ) {}

  /** The circuit in the panel, if that has the focus. */
  get activeCircuit(): Uri | undefined {
    return this.panel?.active ? this.session?.uri : undefined;
  }

  /** What the user has done to this circuit, if the panel shows it. */
  actionsOn(uri: string): Action[] | undefined {
    return this.session?.uri.toString() === uri ? this.session.actions : undefined;
  }

  show(circuit: string, actions: Action[] = []): void {
    const { uri } = this.startSession({ uri: circuit, actions });
    if (this.panel) {
      this.panel.reveal();
      void this.update();
    } else {
      this.panel = this.attach(window.createWebviewPanel(PANEL_TYPE, "Circuit", ViewColumn.Beside));
    }
    this.panel.title = `Circuit ${uri.path.slice(uri.path.lastIndexOf("/") + 1)}`;
  }

  /** Called when a panel from before a reload first becomes visible. By then another may have been opened. */
  deserializeWebviewPanel(panel: WebviewPanel): Promise<void> {
    const stored = this.storage.get<StoredSession>(STORAGE_KEY);
    if (stored && !this.panel) {
      this.startSession(stored);
      this.panel = this.attach(panel);
    } else {
      panel.dispose();
    }
    return Promise.resolve();
  }

  /** The panel itself stays, so that VS Code restores it with the window. */
  dispose(): void {
    clearTimeout(this.timer);
    this.session?.watchers.dispose();
  }

  private startSession(stored: StoredSession): Session {
    const uri = Uri.parse(stored.uri);
    this.session?.watchers.dispose();
    this.session = { ...stored, uri, watchers: this.watch(uri) };
    return this.session;
  }

  private updateStatus(): void {
    const specification = this.panel?.active ? this.session?.circuit?.specification : undefined;
    this.status.setPanelSpecification(specification ?? undefined);
  }

  private attach(panel: WebviewPanel): WebviewPanel {
    const folder = Uri.joinPath(this.extension, "dist");
    const { webview } = panel;
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    webview.html = shell(webview.cspSource, (name) => webview.asWebviewUri(Uri.joinPath(folder, name)).toString());
    webview.onDidReceiveMessage((message: FromPage) => this.receive(message));
    panel.onDidChangeViewState(this.updateStatus.bind(this));
    panel.onDidDispose(() => {
      this.session?.watchers.dispose();
      this.panel = this.session = undefined;
      this.updateStatus();
    });
    return panel;
  }

  /** The circuit and its specification can change in an editor or on disk. */
  private watch(circuit: Uri): Disposable {
    const changed = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.update(), SETTLE_MILLISECONDS);
    };
    const pattern = new RelativePattern(Uri.joinPath(circuit, ".."), "*.{aag,aig,tlsf,ltl,ltlf,part,json,bosy}");
    const files = workspace.createFileSystemWatcher(pattern);
    files.onDidCreate(changed);
    files.onDidChange(changed);
    files.onDidDelete(changed);
    const edits = workspace.onDidChangeTextDocument(({ document }) => {
      if (["tlsf", "ltl", "aiger"].includes(document.languageId)) {
        changed();
      }
    });
    return Disposable.from(files, edits, workspace.onDidCloseTextDocument(changed));
  }

  private async receive(message: FromPage): Promise<void> {
    const session = this.session;
    if (!session) {
      return;
    }
    if ("action" in message) {
      session.actions = message.action === "reset" ? [] : [...session.actions, message.action];
      await this.update();
    } else if ("reveal" in message) {
      await this.reveal(message.reveal);
    } else if (message.ask === "everything") {
      // A page that was out of sight has been loaded afresh.
      if (session.circuit) {
        this.send({ circuit: session.circuit });
      }
      await this.update();
    } else if (message.ask === "export") {
      await commands.executeCommand("ltlsp.exportCircuit", session.uri);
    } else if (await this.server.connect()) {
      const argument = { uri: session.uri.toString(), show: false };
      const result = await commands.executeCommand<{ uri: string } | null>(SYNTHESIZE, argument);
      if (result && session === this.session) {
        this.show(result.uri);
      }
    }
  }

  private async reveal({ uri, range }: Location): Promise<void> {
    const file = Uri.parse(uri);
    const selection = (await this.server.connect())?.protocol2CodeConverter.asRange(range);
    await window.showTextDocument(file, { viewColumn: columnOf(file) ?? ViewColumn.Beside, selection });
  }

  /** Only the answer to the latest question is shown. */
  async update(): Promise<void> {
    const [session, question] = [this.session, ++this.latestQuestion];
    const client = await this.server.running();
    if (!session || !client) {
      this.send({ error: "The ltlsp server is not running." });
      return;
    }
    const uri = session.uri.toString();
    const simulate = (): Promise<Run> => client.sendRequest(simulateRequest, { uri, actions: session.actions });
    try {
      // The actions may name an input that a changed circuit has lost. Any other failure comes again below.
      let run = await simulate().catch(() => undefined);
      if (!run || run.revision !== session.circuit?.revision) {
        const circuit = await client.sendRequest(circuitRequest, { uri });
        if (question !== this.latestQuestion) {
          return;
        }
        if (session.revision !== undefined && session.revision !== circuit.revision) {
          session.actions = [];
        }
        Object.assign(session, { circuit, revision: circuit.revision });
        this.updateStatus();
        this.send({ circuit });
        run = await simulate();
      }
      if (question === this.latestQuestion) {
        this.send({ run });
        const stored: StoredSession = { uri, actions: session.actions, revision: session.revision };
        await this.storage.update(STORAGE_KEY, stored);
      }
    } catch (error) {
      if (question === this.latestQuestion) {
        this.send({ error: reasonOf(error) });
      }
    }
  }

  private send(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }
}
