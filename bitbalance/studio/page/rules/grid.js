// One sheet as a grid of inputs that moves like a spreadsheet.

import { h } from "../common/dom.js";
import { button, capital, spoken } from "../common/parts.js";
import { act, change, state } from "../common/server.js";

const SOURCES = {
  rulebook: "from the rulebook",
  published: "from another public source",
  "stand-in": "a stand-in, not the published value",
  yours: "yours",
  unmodelled: "played without its ability",
};
const WIDEST = 48;

const placeOf = (table, row, column) => JSON.stringify([table, row, column]);
const inputsOf = (line) => [...(line?.querySelectorAll("[data-place]") ?? [])];
const headingsOf = (sheet, row) => sheet.headings ?? [{ ...row.heading, name: "value" }];
// A cell shows what was typed until the server has answered.
const typed = new Map();

export function showCell(table, row, column) {
  change(state.local, { sheet: table, find: "" });
  const wanted = ({ dataset }) => (column ? dataset.place === placeOf(table, row, column) : JSON.parse(dataset.place)[1] === row);
  const input = inputsOf(document).find(wanted);
  if (!input) return;
  input.closest("td").scrollIntoView({ block: "center", inline: "nearest" });
  // The cells of a removed row take no focus, so its button to put it back does.
  (input.disabled ? input.closest("tr").querySelector("button") : input).focus();
  if (!input.disabled) input.select?.();
}

async function send(pairs) {
  for (const [input, text] of pairs) typed.set(input.dataset.place, text);
  const places = pairs.map(([input]) => input.dataset.place);
  change(state.local, {});
  await act("rules/edit", { cells: pairs.map(([input, text]) => [...JSON.parse(input.dataset.place), text]) });
  places.forEach((place, index) => typed.get(place) === pairs[index][1] && typed.delete(place));
  change(state.local, {});
}

const commit = ({ target }) => target.value !== target.shownValue && send([[target, target.value]]);

function neighbour(input, down, across) {
  const line = input.closest("tr");
  return inputsOf(line.parentNode.rows[line.sectionRowIndex + down])[inputsOf(line).indexOf(input) + across];
}

function onkeydown(event) {
  const input = event.target;
  if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  const { selectionStart: start = 0, selectionEnd: end = input.value.length } = input;
  const isWhole = start === 0 && end === input.value.length;
  const step = {
    Enter: [event.shiftKey ? -1 : 1, 0],
    ArrowDown: [1, 0],
    ArrowUp: [-1, 0],
    ArrowLeft: !event.shiftKey && (isWhole || end === 0) && [0, -1],
    ArrowRight: !event.shiftKey && (isWhole || start === input.value.length) && [0, 1],
  }[event.key];
  if (step) {
    event.preventDefault();
    commit(event);
    neighbour(input, ...step)?.focus();
  } else if (event.key === "F2") input.setSelectionRange?.(end, end);
  else if (event.key === "Escape" && input.value !== input.shownValue) input.value = input.shownValue;
  else if (event.key === "Escape") document.querySelector("aside select")?.focus();
}

// A block of cells from a spreadsheet fills as many here.
function onpaste(event) {
  const lines = event.clipboardData.getData("text").replace(/\r?\n$/, "").split(/\r?\n/).map((line) => line.split("\t"));
  if (lines.flat().length < 2) return;
  event.preventDefault();
  const pairs = lines.flatMap((line, down) => line.map((text, across) => [neighbour(event.target, down, across), text]));
  if (pairs.every(([input]) => input)) send(pairs);
  else change(state, { trouble: ["What you pasted reaches past the grid's edge. Add rows first, or start further up."] });
}

// For a cell that lists rows of another table, such as a card's tags.
function nameAdder({ value, "aria-label": label }, names) {
  const onchange = ({ target }) => {
    const input = target.parentNode.querySelector("[data-place]");
    send([[input, [value, target.value].filter(Boolean).join(", ")]]);
    target.value = "";
  };
  const options = [h("option", { value: "" }, "+"), names.map((name) => h("option", { value: name }, name))];
  return h("select.name-adder", { onchange, title: "Add one", "aria-label": `Add to ${label}` }, options);
}

function cellView(sheet, row, heading, cell, width) {
  const place = placeOf(sheet.name, row.id, heading.name);
  const text = typed.get(place) ?? cell.text;
  const properties = {
    value: text,
    "data-place": place,
    "aria-label": sheet.headings ? `${row.name} ${heading.name}` : row.name,
    "aria-invalid": cell.error && "true",
    "aria-description": cell.error,
    disabled: row.fate === "removed",
    onchange: commit,
    onkeydown,
    onpaste,
    onfocus: ({ target }) => (target.select?.(), change(state.local, { cell: [row.id, heading.name] })),
  };
  // A source that the designer cannot choose is offered too, so that it can be had back.
  const unedited = heading.name === "source" ? [cell.was ?? cell.text] : [];
  const choices = [...new Set([...unedited, ...(heading.choices.includes(text) ? [] : [text]), ...heading.choices])];
  const input = heading.choices.length
    ? h("select", properties, choices.map((option) => h("option", { value: option }, option)))
    : h("input", { ...properties, spellcheck: "false", autocomplete: "off", style: { minWidth: `${width + 2}ch` } });
  const looks = [heading.name === "source" ? "source" : heading.kind, heading.names && "names", `from-${cell.source}`, "was" in cell && "edited", cell.error && "wrong"];
  const echo = !cell.error && cell.understood && h("p.echo", { title: "As it will be played" }, cell.understood);
  return h("td", { key: heading.name, class: looks.filter(Boolean).join(" ") }, input, heading.names && row.fate !== "removed" && nameAdder(properties, heading.names), cell.error && h("p.error", cell.error), echo);
}

async function addRow(sheet, like) {
  const row = await act("rules/add_row", { table: sheet.name, like });
  const isStillShown = (state.local.sheet ?? sheet.name) === sheet.name;
  // The last of the cells that name the row is the one that was made up for it.
  if (row && isStillShown) showCell(sheet.name, row, sheet.headings[sheet.keys - 1].name);
}

function rowTools(sheet, row) {
  const [table, icon] = [sheet.name, { class: "icon" }];
  if (row.fate === "removed") return button("Put back", () => act("rules/revert", { table, row: row.id, column: "" }), { class: "link" });
  return [
    button("+", () => addRow(sheet, row.id), { ...icon, title: "Add a copy", "aria-label": `Copy ${row.name}` }),
    button("×", () => act("rules/remove_row", { table, row: row.id }), { ...icon, title: "Remove", "aria-label": `Remove ${row.name}` }),
  ];
}

function table(sheet, rows) {
  const widths = sheet.headings.map((_, at) => Math.min(WIDEST, Math.max(2, ...sheet.rows.map((row) => row.cells[at].text.length))));
  const line = (row) =>
    h("tr", { key: row.id, class: row.fate }, row.cells.map((cell, at) => cellView(sheet, row, sheet.headings[at], cell, widths[at])), h("td.row-tools", rowTools(sheet, row)));
  const head = sheet.headings.map((heading) => h("th", { scope: "col", class: heading.kind, title: heading.about }, capital(spoken(heading.name))));
  return h("table.grid", h("thead", h("tr", head, h("th.row-tools", { "aria-label": "Row" }))), h("tbody", rows.map(line)));
}

function settings(sheet, rows) {
  const line = (row) => {
    const [cell] = row.cells;
    const value = cellView(sheet, row, { ...headingsOf(sheet, row)[0], kind: "text" }, cell, Math.min(WIDEST / 2, cell.text.length));
    return h("tr", { key: row.id }, h("th", { scope: "row" }, spoken(row.name)), value, h("td.plain.source", cell.source), h("td.plain.about", row.heading.about));
  };
  return h("table.grid.settings", h("thead", h("tr", ["Setting", "Value", "Source", "Meaning"].map((name) => h("th", { scope: "col" }, name)))), h("tbody", rows.map(line)));
}

export function grid(sheet) {
  const sought = spoken(state.local.find ?? "").toLowerCase();
  const rows = sheet.rows.filter((row) => spoken([row.name, row.heading?.about, ...row.cells.map((cell) => cell.text)].join(" ")).toLowerCase().includes(sought));
  return h(
    "div.sheet",
    { key: sheet.name },
    sheet.headings ? table(sheet, rows) : settings(sheet, rows),
    sought && !rows.length && h("p.empty", "No row holds that."),
    sheet.headings && button("Add a row", () => addRow(sheet), { class: "link add" }),
  );
}

export function inspector(sheet) {
  const [id, column] = state.local.cell ?? [];
  const row = sheet.rows.find((row) => row.id === id);
  const at = row ? headingsOf(sheet, row).findIndex((heading) => heading.name === column) : -1;
  const key = h("p.key", h("span.from-stand-in", "stand-in"), h("span.edited", "edited"));
  if (at < 0) return h("div.inspector", h("p", sheet.about), key);
  const [heading, cell] = [headingsOf(sheet, row)[at], row.cells[at]];
  const facts = [`Allowed: ${heading.allowed}.`, `This value is ${SOURCES[cell.source] ?? cell.source}.`, "was" in cell && `It was ${cell.was || "empty"}.`];
  return h("div.inspector", h("p", h("strong", spoken(sheet.headings ? `${row.name} · ${column}` : row.name)), ` ${heading.about.replace(/\.$/, "")}. `, h("span.quiet", facts.filter(Boolean).join(" "))), key);
}
