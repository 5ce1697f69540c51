// Starts and stops the language server.

import { commands, EventEmitter, type LogOutputChannel, type TextDocument, window } from "vscode";
import {
  DidChangeConfigurationNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  ExecuteCommandRequest,
  LanguageClient,
  State,
} from "vscode-languageclient/node";

import { reasonOf, showBeside, withCancel } from "./display";
import type { Action } from "./messages";
import type { OverrideStore, ParameterValues } from "./overrides";
import { findProgram } from "./program";
import * as protocol from "./protocol";
import { serverSettings } from "./settings";
import type { VerdictStatus } from "./status";

/** The commands that can take long, and what they do meanwhile. */
const SLOW = new Map([
  [protocol.SYNTHESIZE, "Generating a circuit"],
  [protocol.SWEEP, "Sweeping a parameter"],
  [protocol.VERIFY, "Verifying the circuit"],
]);

export class Server {
  /** Fires with the run that a verified circuit loses. */
  readonly counterexamples = new EventEmitter<{ uri: string; actions: Action[] }>();
  /** Fires each time that a server has started. */
  readonly starts = new EventEmitter<void>();
  private client?: LanguageClient;
  private lastChange = Promise.resolve();

  constructor(
    private readonly extensionFolder: string,
    private readonly status: VerdictStatus,
    private readonly overrides: OverrideStore,
    private readonly output: LogOutputChannel,
  ) {}

  /** Restarts take turns, so that two never leave two servers. A failure is shown, not thrown. */
  restart(): Promise<void> {
    this.lastChange = this.lastChange.then(async () => {
      await this.stop();
      this.status.setServerState(State.Starting);
      try {
        this.client = this.createClient(await findProgram(this.extensionFolder));
        await this.client.start();
      } catch (error) {
        this.status.setServerState(State.Stopped);
        void explainFailure(error);
      }
    });
    return this.lastChange;
  }

  /** The client, if the server is running once any start in progress has ended. */
  async running(): Promise<LanguageClient | undefined> {
    await this.lastChange;
    return this.client?.isRunning() ? this.client : undefined;
  }

  /** The client, after a new start if the server has stopped. If that fails, the user has been told. */
  async connect(): Promise<LanguageClient | undefined> {
    if (!(await this.running())) {
      await this.restart();
    }
    return this.running();
  }

  /** The server then asks for the new values. */
  async announceSettings(): Promise<void> {
    await (await this.running())?.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
  }

  /** Withdraws the verdict of an unchanged text. Only opening it anew makes sure that the server sends another. */
  async reopen(document: TextDocument): Promise<void> {
    const client = this.client;
    if (client?.isRunning()) {
      const convert = client.code2ProtocolConverter;
      this.status.withdraw(document.uri.toString());
      await Promise.all([
        client.sendNotification(DidCloseTextDocumentNotification.type, convert.asCloseTextDocumentParams(document)),
        client.sendNotification(DidOpenTextDocumentNotification.type, convert.asOpenTextDocumentParams(document)),
      ]);
    }
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // The library logs a server that does not stop in time, and ends its process.
    await client?.dispose().catch(() => undefined);
  }

  private createClient(program: string): LanguageClient {
    // In the default folder, the workspace, a search for a program could find one that the workspace holds.
    const executable = { command: program, args: ["lsp"], options: { cwd: this.extensionFolder } };
    const client: LanguageClient = new LanguageClient("ltlsp", "ltlsp", executable, {
      documentSelector: [...protocol.SPECIFICATIONS, ...protocol.CIRCUITS],
      outputChannel: this.output,
      initializationOptions: serverSettings,
      middleware: {
        didOpen: async (document, next): Promise<void> => {
          await next(document);
          const values = this.overrides.getValues(document.uri);
          if (values) {
            const argument = { uri: document.uri.toString(), values };
            const params = { command: protocol.SET_PARAMETERS, arguments: [argument] };
            // The client's start waits for this function, and a request waits for the start.
            client.sendRequest(ExecuteCommandRequest.type, params).catch((error: unknown) => {
              this.output.error(`Cannot restore the parameter values of ${argument.uri}: ${reasonOf(error)}`);
            });
          }
        },
        executeCommand: async (command, args, next): Promise<unknown> => {
          const [{ uri, values }] = args as [{ uri: string; values?: ParameterValues }];
          if (command === protocol.SET_PARAMETERS && values) {
            this.overrides.setValues(uri, values);
          }
          // These change the verdict of an unchanged text.
          const solvesAgain = command === protocol.KEEP_SOLVING && this.status.isUnknown(uri);
          if (solvesAgain || command === protocol.SET_PARAMETERS) {
            this.status.withdraw(uri);
          }
          const title = SLOW.get(command);
          const result: unknown = await (title ? withCancel(client, title, command, args) : next(command, args));
          const actions = (result as { actions?: Action[] } | null)?.actions;
          if (command === protocol.VERIFY && actions) {
            this.counterexamples.fire({ uri, actions });
          }
          return result;
        },
        window: { showDocument: showBeside },
        workspace: { configuration: ({ items }) => items.map(serverSettings) },
      },
    });
    client.registerFeature(protocol.verdictFeature);
    client.onNotification(protocol.verdictNotification, (verdict) => {
      this.status.setVerdict(verdict);
    });
    client.onDidChangeState(({ newState }) => {
      this.status.setServerState(newState);
      if (newState === State.Running) {
        this.starts.fire();
      }
    });
    return client;
  }
}

async function explainFailure(error: unknown): Promise<void> {
  const message = `The ltlsp server cannot start: ${reasonOf(error)} Set ltlsp.serverPath to a working ltlsp program.`;
  if (await window.showErrorMessage(message, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", "ltlsp.serverPath");
  }
}
