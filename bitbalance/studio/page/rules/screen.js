// The Rules screen: files and tools above, the grid on the left, and what the edits do on the right.

import { h } from "../common/dom.js";
import { button, capital, problems, progress, spoken } from "../common/parts.js";
import { act, change, download, state } from "../common/server.js";
import { figures } from "./figures.js";
import { grid, inspector, showCell } from "./grid.js";

export const title = "Rules";
export const parts = ["rules", "figures", "suggestion"];
const VOCABULARY = "ability words";

export function isBusy() {
  const { figures, suggestion } = state.parts;
  return [figures?.current?.quick, suggestion].some((job) => job?.state === "running");
}

export function onKey(event) {
  const isTyping = event.target.shownValue !== undefined && event.target.value !== event.target.shownValue;
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || isTyping || event.target.type === "search" || !["z", "y"].includes(key)) return;
  event.preventDefault();
  act(key === "y" || event.shiftKey ? "rules/redo" : "rules/undo");
}

async function upload(event) {
  const chosen = [...event.target.files];
  event.target.value = "";
  change(state.local, { nearby: null, isUploading: true });
  for (const file of chosen) if ((await act(`upload?name=${encodeURIComponent(file.name)}`, {}, file)) === undefined) break;
  change(state.local, { isUploading: false });
}

function loader() {
  const follow = (name) => button(name, () => (change(state.local, { nearby: null }), act("rules/follow", { name })));
  const { nearby } = state.local;
  return h(
    "section.loader",
    h("div", h("h3", "Follow a file as you save it"), nearby.length ? h("div.row", nearby.map(follow)) : h("p.quiet", "There is no workbook in the folder where the studio was started."),
      h("p.quiet", "To follow one that lies elsewhere, start the studio with ", h("code", "--rules FILE"), ".")),
    h("div", h("h3", "Or load a copy"), h("input", { type: "file", multiple: true, accept: ".xlsx,.xlsm,.csv,.tsv,.toml", "aria-label": "Load a copy", onchange: upload }),
      h("p.quiet", "A workbook, a table or a patch. Your file is only ever read.")),
  );
}

function tools(rules) {
  const toggle = async () => change(state.local, { nearby: state.local.nearby ? null : await act("rules/nearby_files") });
  const file = ({ name, is_followed }) =>
    h("span.file", { key: name }, is_followed ? "Following " : "A copy of ", h("strong", name),
      button("×", () => act("rules/drop_file", { name }), { "aria-label": `Stop using ${name}`, class: "icon" }));
  return h(
    "div.tools",
    button("Undo", () => act("rules/undo"), { disabled: !rules.can_undo, title: "Ctrl+Z" }),
    button("Redo", () => act("rules/redo"), { disabled: !rules.can_redo, title: "Ctrl+Shift+Z" }),
    h("span.gap"),
    state.local.isUploading && progress({ what: "Loading" }),
    rules.files.map(file),
    button("Load your workbook", toggle, { "aria-expanded": String(Boolean(state.local.nearby)) }),
    button("Download workbook", () => download("download/workbook"), { disabled: !rules.digest }),
    button("Download patch", () => download("download/patch"), { disabled: !rules.digest || !rules.changes.length }),
  );
}

function tabs(rules, shown) {
  const tab = (name) => {
    const mark = rules.errors.some((error) => error.table === name) ? "has errors" : rules.changes.some((c) => c.table === name) && "edited";
    const properties = { key: name, type: "button", "aria-pressed": String(name === shown), onclick: () => change(state.local, { sheet: name, find: "", cell: null }) };
    return h("button", properties, capital(spoken(name)), mark && h("span.mark", { class: mark === "edited" ? "edited" : "wrong", title: mark }));
  };
  const find = { type: "search", placeholder: "Find", "aria-label": "Find rows", value: state.local.find ?? "", oninput: (event) => change(state.local, { find: event.target.value }) };
  return h("div.tabs", h("div.names", rules.sheets.map((sheet) => tab(sheet.name)), rules.vocabulary.length > 0 && tab(VOCABULARY)), h("input.find", find));
}

function vocabulary(rules) {
  const rows = rules.vocabulary.filter((row) => row.join(" ").toLowerCase().includes((state.local.find ?? "").toLowerCase()));
  const line = ([where, name, allowed, about]) => h("tr", h("td", h("strong", name)), h("td", about), h("td.quiet", allowed), h("td.quiet", where));
  return h("div.sheet", { key: VOCABULARY, tabindex: 0 }, h("table.words", h("thead", h("tr", ["Words", "Meaning", "Allowed", "Where"].map((name) => h("th", name)))), h("tbody", rows.map(line))));
}

function errorList(errors) {
  const line = ({ table, row, column, where, message }) =>
    h("li", table && [button(capital(spoken(where)), () => showCell(table, row, column), { class: "link" }), " "], capital(message));
  const title = `${errors.length === 1 ? "An error stops" : `${errors.length} errors stop`} these rules from being played.`;
  return errors.length > 0 && h("div.problems.errors", { role: "alert" }, h("strong", title), h("ul", errors.map(line)));
}

function changes(rules) {
  const line = ({ table, row, column, what, how, also }) =>
    h("li", h("span", button(spoken(what), () => showCell(table, row, column), { class: "link" }), " ", how, also && h("span.quiet.also", also)),
      button("×", () => act("rules/revert", { table, row, column }), { class: "icon", "aria-label": `Take back ${what}` }));
  return h(
    "section.changes",
    h("div.title", h("h2", "Changes"), rules.changes.length > 1 && button("Take all back", () => act("rules/revert_all"), { class: "link" })),
    rules.changes.length ? h("ul", rules.changes.map(line)) : h("p.quiet", "None yet. Change a cell and press Enter."),
    suggestion(rules, state.parts.suggestion),
  );
}

function suggestion(rules, job) {
  if (job.state === "running") return h("div.suggestion", progress(job), button("Cancel", () => act("suggestion/cancel")));
  if (!job.found) return [problems("No patch was found.", job.problems), button("Suggest a patch", () => act("suggestion/start"), { disabled: !rules.digest })];
  const { changes, words } = job.found;
  return h(
    "div.suggestion",
    h("h3", changes.length ? "Suggested patch" : "No patch to suggest"),
    h("ul", changes.map(({ key, before, after }) => h("li", `${spoken(key).replaceAll(".", " · ")} ${before} → ${after}`))),
    words.map((line) => h("p.quiet", line)),
    changes.length > 0 && button("Try it", () => act("suggestion/apply"), { class: "primary" }),
  );
}

export function view() {
  const { rules } = state.parts;
  const name = state.local.sheet ?? (rules.sheets.find((sheet) => sheet.name === "characters") ?? rules.sheets[0])?.name;
  const sheet = rules.sheets.find((sheet) => sheet.name === name);
  const cautions = [...rules.notice, ...rules.caveats];
  return h(
    "main.rules",
    h(
      "div.editor",
      tools(rules),
      state.local.nearby && loader(),
      errorList(rules.errors),
      rules.overruled.length > 0 && h("p.notice", { role: "status" }, `Newer values in your files replaced these edits: ${rules.overruled.join("; ")}. Undo brings them back.`),
      tabs(rules, name),
      sheet ? [grid(sheet), inspector(sheet)] : name === VOCABULARY ? vocabulary(rules) : h("p.empty", "This game declares no settings or tables to edit."),
    ),
    h("aside", { "aria-label": "What the edits do" }, cautions.length > 0 && h("div.notice", cautions.map((line) => h("p", line))), figures(rules, state.parts.figures), changes(rules)),
  );
}
