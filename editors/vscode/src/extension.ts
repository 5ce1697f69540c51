import { commands, Disposable, type ExtensionContext, type Uri, window, workspace } from "vscode";

import { registerCommands } from "./commands";
import { OverrideStore } from "./overrides";
import { CircuitPanel, PANEL_TYPE } from "./panel";
import { Server } from "./server";
import { VerdictStatus } from "./status";

let running: Server | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const status = new VerdictStatus();
  const output = window.createOutputChannel("ltlsp", { log: true });
  const overrides = new OverrideStore(context.workspaceState);
  const server = new Server(context.extensionPath, status, overrides, output);
  const panel = new CircuitPanel(context.extensionUri, server, status, context.workspaceState);
  running = server;
  context.subscriptions.push(
    status,
    output,
    overrides,
    panel,
    window.registerWebviewPanelSerializer(PANEL_TYPE, panel),
    server.starts.event(() => panel.update()),
    registerCommands(server, panel),
    server.counterexamples.event(({ uri, actions }) => {
      panel.show(uri, actions);
    }),
    commands.registerCommand("ltlsp.showLog", () => {
      output.show();
    }),
    commands.registerCommand("ltlsp.restartServer", () => server.restart()),
    watchPartitions(server),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("ltlsp.serverPath")) {
        await server.restart();
      } else if (change.affectsConfiguration("ltlsp")) {
        await server.announceSettings();
      }
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** A `.part` file changes what the `.ltl` file beside it means, without a new version of that file. */
function watchPartitions(server: Server): Disposable {
  const changed = async ({ path }: Uri): Promise<void> => {
    const document = workspace.textDocuments.find(
      ({ languageId, uri }) => languageId === "ltl" && uri.scheme === "file" && path === partitionOf(uri),
    );
    if (document) {
      await server.reopen(document);
    }
  };
  const watcher = workspace.createFileSystemWatcher("**/*.part");
  watcher.onDidCreate(changed);
  watcher.onDidChange(changed);
  watcher.onDidDelete(changed);
  // The watcher sees only the workspace.
  const saves = workspace.onDidSaveTextDocument(({ uri }) => changed(uri));
  return Disposable.from(watcher, saves);
}

function partitionOf(specification: Uri): string {
  return specification.path.replace(/(\.[^./]*)?$/, ".part");
}
