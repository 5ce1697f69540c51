// The settings, with the paths of programs and libraries taken from the user's own alone.

import { workspace } from "vscode";

/** Machine scope only stops a workspace's flat key, and not `"ltlsp": { "serverPath": ... }`. */
export function ownPath(key: string): string {
  return workspace.getConfiguration("ltlsp").inspect<string>(key)?.globalValue ?? "";
}

/** What the server gets. It unwraps the section's name once, so a workspace cannot nest a second section inside. */
export function serverSettings(): object {
  const paths = { checkerPath: ownPath("checkerPath"), onnxRuntimePath: ownPath("onnxRuntimePath") };
  return { ltlsp: { ...workspace.getConfiguration().get<object>("ltlsp"), ...paths } };
}
