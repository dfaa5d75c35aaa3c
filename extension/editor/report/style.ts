/** The report's style sheet. Every colour comes from the editor's theme. */
export const STYLE = `
  body {
    --text: var(--vscode-foreground);
    --muted: color-mix(in srgb, var(--text) 78%, var(--vscode-editor-background));
    --line: color-mix(in srgb, var(--text) 14%, transparent);
    --wash: color-mix(in srgb, var(--text) 4%, transparent);
    --accent: var(--vscode-charts-blue);
    margin: 0; padding: 0; line-height: 1.45; color: var(--text); font-variant-numeric: tabular-nums;
  }
  body.vscode-high-contrast, body.vscode-high-contrast-light { --muted: var(--text); --line: var(--vscode-contrastBorder); }
  * { box-sizing: border-box; }
  html { scroll-padding: 4.5em 0; }
  main { max-width: 80em; margin: 0 auto; padding: 2.2em 2.4em 5em; container-type: inline-size; }
  h1, h2, p, ul { margin: 0; padding: 0; }
  h1 { font-size: 1.85em; font-weight: 600; letter-spacing: -0.01em; line-height: 1.25; }
  h2 { font-size: 1.2em; font-weight: 600; }
  h2:focus { outline: none; }
  b { font-weight: 600; color: var(--text); }
  .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }

  button { font: inherit; color: inherit; background: none; border: 0; padding: 0; border-radius: 4px; cursor: pointer; }
  .link { color: var(--vscode-textLink-foreground); border-radius: 2px; }
  .link:hover { color: var(--vscode-textLink-activeForeground); text-decoration: underline; }
  .quiet { padding: 0.25em 0.6em; color: var(--muted); }
  .quiet:hover { color: var(--text); background: var(--vscode-toolbar-hoverBackground); }
  .primary, .secondary { padding: 0.4em 1.1em; border: 1px solid var(--vscode-button-border, transparent); }
  .primary { color: var(--vscode-button-foreground); background: var(--vscode-button-background); }
  .primary:hover { background: var(--vscode-button-hoverBackground); }
  .secondary { color: var(--vscode-button-secondaryForeground); background: var(--vscode-button-secondaryBackground); }
  .secondary:hover { background: var(--vscode-button-secondaryHoverBackground); }
  input[type="radio"] { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: pointer; }
  a:focus:not(:focus-visible) { outline: none; }
  :is(button, a, .column):focus-visible, label:has(:focus-visible) {
    outline: 1px solid var(--vscode-focusBorder); outline-offset: -1px;
  }
  :is(.link, .primary, .secondary):focus-visible { outline-offset: 2px; }

  header { display: flex; flex-wrap: wrap; gap: 1em; align-items: center; justify-content: space-between; margin-bottom: 1.6em; }
  #subtitle { color: var(--muted); }
  .periods { display: flex; padding: 2px; border: 1px solid var(--line); border-radius: 6px; }
  .periods label { position: relative; padding: 0.25em 0.85em; border-radius: 4px; color: var(--muted); white-space: nowrap; }
  .periods label:hover { color: var(--text); }
  .periods label:has(:checked) {
    color: var(--text); background: color-mix(in srgb, var(--text) 12%, transparent);
    box-shadow: inset 0 0 0 1px var(--vscode-contrastActiveBorder, transparent);
  }
  .notice {
    margin-bottom: 1em; padding: 0.6em 1em; border-radius: 6px;
    background: var(--vscode-inputValidation-infoBackground); border: 1px solid var(--vscode-inputValidation-infoBorder);
  }

  .card { border: 1px solid var(--line); border-radius: 8px; }
  .tiles { display: grid; grid-template-columns: repeat(4, 1fr); border-radius: 7px 7px 0 0; overflow: hidden; }
  .tile {
    position: relative; display: grid; align-content: start; padding: 1.1em 1.5em 1em; background: var(--wash);
    border: solid var(--line); border-width: 0 0 1px 1px;
  }
  .tile:first-child { border-left: 0; }
  .tile:hover { background: color-mix(in srgb, var(--text) 7%, transparent); }
  .tile:has(:checked) { background: none; border-bottom-color: transparent; box-shadow: inset 0 2px 0 var(--accent); }
  .tile:has(:focus-visible) { outline-offset: -5px; border-radius: 7px; }
  .tile strong { font-size: 2em; font-weight: 600; line-height: 1.3; letter-spacing: -0.02em; }
  .caption, .note { color: var(--muted); }
  .note { font-size: 0.92em; min-height: 1.45em; }
  .tile:has(:checked) .caption { color: var(--text); }

  .chart { padding: 1.1em 1.5em 2.8em; }
  .legend { display: flex; flex-wrap: wrap; gap: 0.2em 2em; justify-content: space-between; margin-bottom: 1.6em; }
  .agents { color: var(--muted); }
  .plot { display: flex; gap: 0.8em; height: 12em; }
  .axis { display: flex; flex-direction: column; justify-content: space-between; min-width: 2.6em; text-align: right; line-height: 0; }
  .axis, .date { font-size: 0.88em; color: var(--muted); }
  .columns {
    flex: 1; min-width: 0; display: flex; border: solid var(--line); border-width: 1px 0;
    background: linear-gradient(var(--line), var(--line)) center / 100% 1px no-repeat;
  }
  .column { position: relative; flex: 1; min-width: 0; display: flex; align-items: flex-end; justify-content: center; }
  .column:hover, .column:focus-visible { background: color-mix(in srgb, var(--text) 8%, transparent); }
  .column:focus:not(:focus-visible) { outline: none; }
  .column .fill {
    width: 68%; max-width: 3em; height: calc(var(--share) * 100%); min-height: 2px;
    background: var(--accent); border-radius: 2px 2px 0 0;
  }
  .date { position: absolute; top: calc(100% + 0.6em); white-space: nowrap; pointer-events: none; }
  .tip {
    display: none; position: absolute; top: 0.6em; z-index: 2; min-width: 15em; padding: 0.6em 0.9em; gap: 0.1em;
    white-space: nowrap; pointer-events: none; color: var(--muted);
  }
  .tip, #toast:not(:empty) {
    background: var(--vscode-editorHoverWidget-background); border: 1px solid var(--vscode-editorHoverWidget-border);
    border-radius: 6px; box-shadow: 0 2px 12px var(--vscode-widget-shadow);
  }
  .early .tip { left: calc(100% + 0.5em); }
  .late .tip { right: calc(100% + 0.5em); }
  .column:hover .tip, .columns:not(:hover) .column:focus-visible .tip { display: grid; }
  .tip b { margin-bottom: 0.2em; }
  .tip > span { display: flex; gap: 1.5em; justify-content: space-between; }
  .tip .chosen { color: var(--text); font-weight: 600; }

  .blank { display: grid; justify-items: center; gap: 0.5em; padding: 3.5em 2em; text-align: center; }
  .blank p { max-width: 32em; color: var(--muted); overflow-wrap: anywhere; }
  .blank button { margin-top: 0.8em; }
  .sketch { display: flex; align-items: flex-end; gap: 5px; height: 3.4em; margin-bottom: 0.8em; }
  .sketch span { width: 11px; height: calc(var(--share) * 100%); border-radius: 2px; background: var(--accent); opacity: 0.35; }

  .toolbar {
    position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 0.5em 1em; align-items: center;
    justify-content: space-between; margin-top: 1.4em; padding: 0.7em 0;
    background: var(--vscode-editor-background); border-bottom: 1px solid var(--line);
  }
  main:has(#lists:empty) :is(.toolbar, footer), main:has(.blank) footer button { display: none; }
  nav { display: flex; flex-wrap: wrap; gap: 0.2em; margin-left: -0.6em; }
  nav a { padding: 0.25em 0.6em; border-radius: 4px; color: var(--text); text-decoration: none; white-space: nowrap; }
  nav a:hover { color: var(--text); background: var(--vscode-toolbar-hoverBackground); }
  .count { margin-left: 0.25em; font-weight: 400; color: var(--muted); }
  #filter {
    flex: 0 1 16em; min-width: 8em; padding: 0.3em 0.6em; font: inherit; border-radius: 4px;
    color: var(--vscode-input-foreground); background: var(--vscode-input-background);
    border: 1px solid var(--vscode-input-border, var(--line));
  }
  #filter:focus { outline: 1px solid var(--vscode-focusBorder); outline-offset: -1px; }
  #filter::placeholder { color: var(--vscode-input-placeholderForeground); }
  #filter::-webkit-search-cancel-button { display: none; }

  .list { margin-top: 2.8em; }
  .list:first-child { margin-top: 1.8em; }
  .lead, .none, .detail, .more span, footer, .key, thead th, .text { color: var(--muted); }
  .none { margin-top: 1em; padding: 1em; text-align: center; border: 1px dashed var(--line); border-radius: 6px; }
  table { width: 100%; margin-top: 0.7em; border-collapse: collapse; table-layout: fixed; }
  th, td { padding: 0.5em 0 0.5em 1.4em; text-align: left; font-weight: 400; white-space: nowrap; }
  th:first-child { padding-left: 0; }
  thead, tbody { border-bottom: 1px solid var(--line); }
  tbody tr:not(:last-child) > :not([rowspan]) { padding-bottom: 0.2em; }
  tbody tr:not(:first-child) > * { padding-top: 0.2em; }
  .name, .detail { display: block; }
  .name button { max-width: 100%; vertical-align: top; color: var(--text); font-weight: 600; }
  .name button:hover { color: var(--vscode-textLink-activeForeground); }
  .name:not(:has(button)), .name button, .detail { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
  .detail { font-size: 0.92em; }
  .bar { width: 19em; }
  .bar > div { display: flex; gap: 0.8em; align-items: center; }
  .figure { flex: 0 0 3.2em; }
  .track { flex: 1; height: 6px; border-radius: 3px; background: color-mix(in srgb, var(--text) 8%, transparent); }
  .track .fill { display: block; height: 100%; width: calc(var(--share) * 100%); min-width: 3px; border-radius: 3px; background: var(--accent); }
  #missed .fill { background: var(--vscode-charts-purple); }
  #overlaps .fill { background: var(--vscode-charts-yellow); }
  .number { width: 6em; text-align: right; }
  .zero { color: var(--muted); }
  .text { width: 9em; padding-left: 2.2em; }
  .actions { width: 8.6em; }
  .actions.wide { width: 13.8em; }
  .actions > div { display: flex; gap: 0.2em; justify-content: flex-end; }
  .icon { flex: none; display: flex; gap: 0.35em; align-items: center; justify-content: center; width: 2em; height: 2em; color: var(--muted); }
  .icon svg { width: 1.25em; height: 1.25em; fill: none; stroke: currentColor; stroke-linecap: round; stroke-linejoin: round; }
  .icon.unpin svg { fill: currentColor; color: var(--accent); }
  .advised { width: 6.6em; margin-right: 0.3em; }
  button.advised { color: var(--text); border: 1px solid var(--line); }
  button.icon:hover { color: var(--text); background: var(--vscode-toolbar-hoverBackground); }
  .more { display: flex; justify-content: space-between; padding-top: 0.7em; }

  .shares { display: flex; gap: 2px; height: 10px; margin-top: 1.1em; border-radius: 5px; overflow: hidden; }
  .shares span { flex: var(--share) 0 3px; }
  .key { display: flex; flex-wrap: wrap; gap: 0.2em 1.6em; margin: 0.6em 0 1em; list-style: none; }
  .key span { display: inline-block; width: 0.7em; height: 0.7em; margin-right: 0.5em; border-radius: 2px; }
  .used { background: var(--accent); }
  .offered { background: color-mix(in srgb, var(--accent) 45%, transparent); }
  .never { background: color-mix(in srgb, var(--text) 22%, transparent); }

  footer { margin-top: 3.5em; }
  #toast:not(:empty) {
    position: fixed; bottom: 1.5em; left: 50%; z-index: 3; translate: -50%; display: flex; gap: 1em; align-items: center;
    width: max-content; max-width: calc(100% - 3em); padding: 0.45em 0.5em 0.45em 1.1em;
  }
  #toast span { min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }

  @container (min-width: 66em) { table:has(.rare) .bar { width: 13em; } }
  @container (max-width: 66em) {
    .bar { width: 12em; }
    .text, .rare { display: none; }
  }
  @container (max-width: 52em) {
    .minor { display: none; }
    .tile, .chart { padding-inline: 1em; }
  }
  @container (max-width: 42em) {
    .tiles { grid-template-columns: 1fr 1fr; }
    .tile:nth-child(odd) { border-left: 0; }
    .tile:has(:checked) { border-bottom-color: var(--line); }
    .toolbar { position: static; }
    #filter { flex-grow: 1; }
    .bar { width: 7.6em; text-align: right; }
    .bar > div { flex-direction: column; gap: 0.3em; align-items: stretch; }
    .figure, .track { flex: none; }
    .bar ~ .number, .date.odd { display: none; }
    .actions { width: 7.4em; padding-left: 0.6em; }
    .actions.wide { width: 12.2em; }
  }
  @media (max-width: 560px) { main { padding-inline: 1.2em; } }
  @media (forced-colors: active) {
    .fill, .shares span, .key span { forced-color-adjust: none; }
    label:has(:checked) { text-decoration: underline; }
  }`;
