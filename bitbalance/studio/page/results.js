// The Results screen: starting a report, the stored results, and one of them with the games behind its findings.

import { h } from "./common/dom.js";
import { button, capital, choice, problems, progress, rulesInWords } from "./common/parts.js";
import { act, addressOf, change, download, query, state } from "./common/server.js";

export const title = "Results";
export const parts = ["rules", "results"];
export const isBusy = () => false;
const EFFORTS = [["quick", "Quick"], ["standard", "Standard"], ["deep", "Deep"]];

const linkTo = (name) => `#${state.game}/results/${encodeURIComponent(name)}`;
const isWrittenHere = (entry) => entry.job?.state === "running";
const isReadable = (entry) => entry.is_complete && !entry.is_running;

function standing(entry) {
  if (entry.is_running) return "running";
  if (entry.job?.state === "failed") return "failed";
  return !entry.is_complete && "unfinished";
}

async function start() {
  const name = await act("results/start", { effort: state.local.effort ?? "quick", players: state.local.reportPlayers || null });
  if (name) location.hash = linkTo(name);
}

// The result's name stays in the address, so that closing the game leads back to it.
async function watch(action, values) {
  if ((await act(`replay/${action}`, values)) !== undefined) location.hash = `#${state.game}/play/${encodeURIComponent(values.report)}`;
}

function listed(entry, shown) {
  const time = entry.time && new Date(entry.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const rules = entry.rules ? rulesInWords(entry.rules) : "Rules that the game no longer loads";
  const players = entry.players && `${entry.players.join(", ")} ${String(entry.players) === "1" ? "player" : "players"}`;
  return h("a.entry", { key: entry.name, href: linkTo(entry.name), "aria-current": entry === shown && "true" },
    h("span.title", h("strong", capital(entry.title)), standing(entry) && h("span.standing", { class: standing(entry) }, standing(entry))),
    h("span", capital([entry.effort && `${entry.effort} effort`, players, ...entry.choices].filter(Boolean).join(" · "))),
    h("span.quiet.rules-of", rules),
    h("span.quiet", [time, entry.name].filter(Boolean).join(" · ")));
}

function detailsOf(entry) {
  const key = `details ${entry.name} ${entry.time}`;
  if (!(key in state.local)) {
    state.local[key] = null;
    const keep = (details) => change(state.local, { [key]: details });
    query("results/details", { report: entry.name }).then(keep, ({ problems }) => keep({ findings: [], runs: [], problems }));
  }
  return state.local[key];
}

function anyGame(entry, runs) {
  const form = (state.local[`form ${entry.name}`] ??= { run: runs[0].name, number: "0" });
  const onsubmit = (event) => {
    event.preventDefault();
    watch("open_stored", { report: entry.name, run: form.run, number: Number(form.number) });
  };
  const last = runs.find((run) => run.name === form.run).games - 1;
  const number = { type: "number", required: true, min: 0, max: last, value: form.number, oninput: ({ target }) => (form.number = target.value) };
  return h("form.row", { onsubmit },
    choice("Any game of", runs.map((run) => [run.name, `${run.players} players: ${run.by.join(", ")}`]), form.run, (run) => change(form, { run })),
    h("label.field", h("span", "Number"), h("input", number)), h("button", "Step through"));
}

function evidence(entry) {
  const details = detailsOf(entry);
  if (!details) return h("section.evidence", progress({ what: "Looking for games to show" }));
  const link = (finding) => ({ number, about }, place) => button(`Game ${number}: ${about}`, () => watch("open_example", { report: entry.name, finding, place }), { class: "link" });
  const lines = details.findings.map(({ text, games }, finding) => games.length > 0 && h("li", h("p", text), games.map(link(finding))));
  return (details.runs.length > 0 || details.problems) && h("section.evidence", h("h2", "See it in a game"), problems("Its games cannot be opened.", details.problems), h("ul.findings", lines), details.runs.length > 0 && anyGame(entry, details.runs));
}

function madeWith(entry) {
  if (!entry.differences) return h("p.notice", "The game no longer loads the rules that this was made with.");
  const isCurrent = entry.digest === state.parts.rules.digest;
  const summary = isCurrent ? "Made with the values that the Rules screen shows now." : "Made with other values than the Rules screen shows now.";
  return h("details.made-with", { key: entry.name, class: (!isCurrent || entry.has_other_code) && "notice" },
    h("summary", summary, entry.has_other_code && " The game's code has changed since."),
    h("p", entry.differences.length ? `Against the game's own rules: ${entry.differences.join("; ")}.` : "These are the game's own rules."));
}

const heading = (entry) => h("h2", capital(entry.title), " ", h("span.quiet", entry.name));

function finished(entry) {
  const path = `reports/${encodeURIComponent(entry.name)}`;
  return [
    h("div.tools", heading(entry), h("span.gap"), button("Download report", () => download(path, `${entry.name}.html`))),
    madeWith(entry),
    h("iframe", { key: entry.name, title: "The report", sandbox: "", src: addressOf(path) }),
  ];
}

function unfinished(entry) {
  if (isWrittenHere(entry)) {
    return [progress(entry.job), h("p.quiet", "You can edit and play meanwhile. The report keeps the rules that it started with."), button("Cancel", () => act("results/cancel"))];
  }
  if (entry.is_running) return progress({ what: "A command is writing this now, and shows its progress where it was started. It will open here once it is done." });
  const resume = entry.can_resume
    ? button("Go on with it", () => act("results/resume", { report: entry.name }), { class: "primary" })
    : h("p.quiet", "To go on with it, give the same command again with ", h("code", "--resume"), " and this folder as ", h("code", "--out"), ".");
  return [problems("The report failed.", entry.job?.problems), h("p", "This is unfinished. The games played so far are kept."), resume];
}

function reading(shown, results) {
  if (shown) return isReadable(shown) ? finished(shown) : h("div.pending", heading(shown), unfinished(shown));
  if (state.item) return h("div.empty", h("h2", `There is no result named ${state.item}`), h("p", `It may have been cancelled, moved or deleted.${results.length ? " The others are in the list." : ""}`));
  return h("div.empty", h("h2", "No reports yet"), h("p", "A report says what is unfair, how sure that is, and what to change."));
}

function newReport(rules, results) {
  const edits = rules.changes.length;
  const playedOn = edits ? `On the rules with your ${edits > 1 ? `${edits} changes` : "change"}.` : "On the rules unedited.";
  return h("section", h("h2", "New report"),
    h("p.quiet", rules.digest ? playedOn : "The rules have errors. Mend them first.", rules.files.length > 0 && ` With ${rules.files.map((file) => file.name).join(", ")}.`),
    h("div.row", choice("Effort", EFFORTS, state.local.effort ?? "quick", (effort) => change(state.local, { effort })),
      choice("Players", [[0, "All"], ...rules.player_counts], state.local.reportPlayers ?? 0, (reportPlayers) => change(state.local, { reportPlayers })),
      button("Start report", start, { class: "primary", disabled: !rules.digest || results.some(isWrittenHere) })));
}

// Puts a result into an address that names none, so that a newer one never takes the place of the one being read.
function chooseFirst(results) {
  const first = results.find(isWrittenHere) ?? results.find(isReadable) ?? results[0];
  state.item = first.name;
  history.replaceState(null, "", linkTo(first.name));
}

export function view() {
  const { rules, results } = state.parts;
  if (!state.item && results.length) chooseFirst(results);
  const shown = results.find((entry) => entry.name === state.item);
  const toList = () => document.querySelector("main.results aside").scrollIntoView();
  return h(
    "main.results",
    h("div.reading", shown && button("Other results, games and a new report ↓", toList, { class: "link to-list" }), reading(shown, results)),
    h(
      "aside",
      { "aria-label": "Reports" },
      newReport(rules, results),
      results.length > 0 && h("section", h("h2", "Stored"), h("div.entries", results.map((entry) => listed(entry, shown)))),
      shown && !shown.is_running && shown.time > 0 && evidence(shown),
    ),
  );
}
