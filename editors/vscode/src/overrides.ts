// The parameter values that the user is trying. They outlive the server and the window, but not the file's tab.

import { type Disposable, type Memento, TabInputText, Uri, window, workspace } from "vscode";

const STORAGE_KEY = "parameterOverrides";

export type ParameterValues = Record<string, number>;

export class OverrideStore implements Disposable {
  private readonly values: Map<string, ParameterValues>;
  private readonly listener = workspace.onDidCloseTextDocument(({ uri }) => {
    this.setValues(uri.toString(), {});
  });

  constructor(private readonly storage: Memento) {
    const inputs = window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ input }) => input));
    const openUris = new Set(inputs.flatMap((input) => (input instanceof TabInputText ? [input.uri.toString()] : [])));
    const stored = storage.get<[string, ParameterValues][]>(STORAGE_KEY, []);
    this.values = new Map(stored.filter(([uri]) => openUris.has(uri)));
  }

  getValues(uri: Uri): ParameterValues | undefined {
    return this.values.get(uri.toString());
  }

  setValues(uri: string, values: ParameterValues): void {
    const key = Uri.parse(uri).toString();
    if (Object.keys(values).length > 0) {
      this.values.set(key, values);
    } else if (!this.values.delete(key)) {
      return;
    }
    void this.storage.update(STORAGE_KEY, [...this.values]);
  }

  dispose(): void {
    this.listener.dispose();
  }
}
