// The panel's page before any circuit is in it. No text from a file ever becomes part of this markup.

/** `source` is the only origin that may supply the script and the style sheet, and `address` locates them there. */
export function shell(source: string, address: (name: string) => string): string {
  const policy = `default-src 'none'; script-src ${source}; style-src ${source}; base-uri 'none'; form-action 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>Circuit</title>
  <link rel="stylesheet" href="${address("page.css")}">
</head>
<body>
  <p id="error" class="notice broken" role="alert" hidden></p>
  <main id="content" hidden>
    <h1><span id="name"></span> <span id="role" class="badge"></span></h1>
    <p id="statistics" class="faint"></p>
    <p id="stale" class="notice" role="status" hidden>
      <span>The specification has changed since this circuit was generated.</span>
      <button id="regenerate">Generate again</button>
    </p>
    <p id="guide"></p>
    <div class="toolbar">
      <button id="step" class="primary" aria-keyshortcuts="ArrowRight">Step <kbd aria-hidden="true">→</kbd></button>
      <button id="undo" aria-keyshortcuts="ArrowLeft">Undo <kbd aria-hidden="true">←</kbd></button>
      <button id="reset" aria-keyshortcuts="Home">Reset <kbd aria-hidden="true">Home</kbd></button>
      <button id="export">Export…</button>
    </div>
    <div id="waveform" role="group" aria-label="Waveform"></div>
    <p id="note" class="faint"></p>
    <div role="status">
      <p id="position" class="faint"></p>
      <p id="unchecked" class="faint"></p>
      <div id="failures"></div>
    </div>
    <details open>
      <summary>State machine <span class="faint">inputs / outputs that are 1</span></summary>
      <div id="machine" class="drawing" role="group" aria-label="State machine" tabindex="0"></div>
    </details>
    <details open>
      <summary>Schematic <span class="faint">bright wires are 1; a circle negates</span></summary>
      <div id="schematic" class="drawing" role="group" aria-label="Schematic" tabindex="0"></div>
    </details>
  </main>
  <script src="${address("page.js")}"></script>
</body>
</html>`;
}
