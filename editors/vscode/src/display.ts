// Shows the progress of the server's commands, and the files that they write.

import { randomUUID } from "node:crypto";

import { ProgressLocation, Uri, ViewColumn, window } from "vscode";
import {
  ExecuteCommandRequest,
  type LanguageClient,
  LSPErrorCodes,
  ResponseError,
  type ShowDocumentParams,
  type ShowDocumentResult,
  WorkDoneProgress,
} from "vscode-languageclient/node";

/** Runs the server's command under a notification, since the library's progress in the status bar has no Cancel. */
export async function withCancel(
  client: LanguageClient,
  title: string,
  command: string,
  args: unknown[],
): Promise<unknown> {
  const options = { location: ProgressLocation.Notification, title, cancellable: true };
  return window.withProgress(options, async (progress, cancellation): Promise<unknown> => {
    const workDoneToken = randomUUID();
    const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, ({ message }) => {
      progress.report({ message });
    });
    try {
      const params = { command, arguments: args, workDoneToken };
      return await client.sendRequest(ExecuteCommandRequest.type, params, cancellation);
    } catch (error) {
      if (error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled) {
        return null;
      }
      throw error;
    } finally {
      listener.dispose();
    }
  });
}

/** The column that already shows `uri`, if any. */
export function columnOf(uri: Uri): ViewColumn | undefined {
  return window.visibleTextEditors.find((editor) => editor.document.uri.toString() === uri.toString())?.viewColumn;
}

/** Opens a file beside the specification. The focus stays, since the user may be typing by now. */
export async function showBeside(params: ShowDocumentParams): Promise<ShowDocumentResult> {
  const uri = Uri.parse(params.uri);
  await window.showTextDocument(uri, { viewColumn: columnOf(uri) ?? ViewColumn.Beside, preserveFocus: true });
  return { success: true };
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
