// Takes the manual's screenshots in the real VS Code, and saves them in the folder that the argument names.
import fs from "node:fs";
import path from "node:path";

import { eventually, repository } from "./support.js";
import { VsCode } from "./vscode.js";

const editor = new VsCode();

/** Saves the window, once two pictures in a row are the same. */
async function take(name) {
  let last;
  await eventually(async () => {
    const [before, now] = [last, await editor.page.screenshot()];
    last = now;
    if (!before?.equals(now)) throw new Error("the window keeps changing");
  });
  fs.writeFileSync(path.join(process.argv[2], name), last);
}

try {
  fs.cpSync(repository("examples"), editor.folder, { recursive: true });
  const plain = { "breadcrumbs.enabled": false, "editor.cursorBlinking": "solid", "editor.wordWrap": "on" };
  await editor.start({ userSettings: { ...plain, "workbench.activityBar.location": "hidden" } });

  await editor.showCircuit("arbiter.tlsf");
  await editor.press("1", "2", "ArrowRight", "1", "2", "ArrowRight", "ArrowRight", "2", "ArrowRight", "2", "1");
  await editor.panel.getByText("Preparing step 4").waitFor();
  await editor.command("Notifications: Clear All Notifications");
  await editor.command("View: Toggle Primary Side Bar Visibility");
  const usual = editor.page.viewportSize();
  await editor.page.setViewportSize({ ...usual, height: 1000 });
  await take("panel.png");
  await editor.page.setViewportSize(usual);

  await editor.command("View: Toggle Primary Side Bar Visibility");
  editor.setTheme("Dark Modern");
  await editor.page.locator(".monaco-workbench.vs-dark").waitFor();
  await editor.showCircuit("impatient_arbiter.tlsf");
  await editor.press("ArrowRight", "1", "ArrowRight");
  await editor.panel.getByText("Preparing step 2").waitFor();
  await editor.command("Notifications: Clear All Notifications");
  await editor.command("View: Toggle Primary Side Bar Visibility");
  await editor.page.locator(".view-line", { hasText: "X grant" }).getByText("request", { exact: true }).click();
  await editor.listActions(/^Assume /);
  await take("screenshot.png");
} finally {
  await editor.stop();
}
