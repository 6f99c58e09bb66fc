// Win rates before and after, who played them, and the panel's verdict.

import { h } from "../common/dom.js";
import { capital, choice, count, groupBy, percent, problems, progress, rulesInWords } from "../common/parts.js";
import { act } from "../common/server.js";

const TOLERANCE = 0.08;
const ORDER = ["table", "character", "team", "seat"];
const HEADINGS = { table: "Together", character: "Character", team: "Team", seat: "Seat" };
const NOTABLE_SHARE = 0.02;
const BEFORE = {
  edits: "Before is without your edits.",
  save: "Before is how it was until you last saved a file.",
  files: "Before is the game's own rules, without your files.",
};

const nameOf = (row) => (row.group === "seat" ? `Seat ${row.name}` : row.name);
const rowsOf = (rates) => [...(rates?.success ? [{ ...rates.success, group: "table", name: "The players win" }] : []), ...(rates?.rows ?? [])];
const twinIn = (rates, row) => rowsOf(rates).find((other) => other.group === row.group && other.name === row.name);

function plot(row, before, [least, most]) {
  const at = (rate) => `${(100 * (rate - least)) / (most - least)}%`;
  const span = (name, low, high) => h(`span.${name}`, { style: { left: at(low), right: `calc(100% - ${at(high)})` } });
  return h(
    "div.plot",
    { title: `95% interval ${percent(row.low)} to ${percent(row.high)}` },
    row.fair > 0 && span("band", row.fair * (1 - TOLERANCE), row.fair * (1 + TOLERANCE)),
    before && [span("shift", Math.min(before.win_rate, row.win_rate), Math.max(before.win_rate, row.win_rate)), span("before", before.win_rate, before.win_rate)],
    span("interval", row.low, row.high),
    span("after", row.win_rate, row.win_rate),
  );
}

// In steps of five points, so that the scale does not shiver as games come in.
function scaleOf(rows) {
  const rates = rows.flatMap((row) => [row.win_rate, ...(row.fair ? [row.fair * 0.8, row.fair * 1.2] : [0, 1])]);
  return [Math.floor(20 * Math.min(...rates) - 0.3) / 20, Math.ceil(20 * Math.max(...rates) + 0.3) / 20];
}

const verdict = (word, title) => h("td.verdict", { class: word, title }, word);

function table({ before, after, panel }) {
  const scale = scaleOf([...rowsOf(after), ...rowsOf(before)]);
  const line = (row) => {
    const [old, judged] = [twinIn(before, row), twinIn(panel, row)];
    return h(
      "tr",
      { key: row.name },
      h("th", { scope: "row" }, nameOf(row)),
      before && h("td.number.was", old ? percent(old.win_rate) : "new"),
      h("td.number.now", percent(row.win_rate), h("small", ` ±${(50 * (row.high - row.low)).toFixed(1)}`)),
      h("td.picture", plot(row, old, scale)),
      verdict(row.verdict),
      judged ? verdict(judged.verdict, `${percent(judged.least)} with ${panel.names[judged.least_at]} to ${percent(judged.most)} with ${panel.names[judged.most_at]}`) : h("td.verdict.quiet", row.verdict && "…"),
    );
  };
  const head = (group) => h("tr.head", [HEADINGS[group], before && "Before", before ? "After" : "Wins", " ", "Verdict", "Panel"].filter(Boolean).map((words) => h("th", { scope: "col", class: /Before|After|Wins/.test(words) && "number" }, words)));
  const groups = groupBy(rowsOf(after), (row) => row.group).sort(([a], [b]) => ORDER.indexOf(a) - ORDER.indexOf(b));
  return h("table.rates", groups.map(([group, rows]) => h("tbody", { key: group }, head(group), rows.map(line))));
}

function whoPlayed({ strategy, played_by, after, since, adaptation }) {
  const standing = {
    fixed: "It does not adapt to edits.",
    untrained: `It stands in until ${strategy} has been trained on this game.`,
    waiting: "It has not yet adapted to these rules.",
    adapted: since ? "It has adapted to these rules." : "It has learned these rules.",
  }[adaptation];
  const unwon = ["tied", "capped"].filter((end) => after[end] > NOTABLE_SHARE).map((end) => ` ${percent(after[end])} of games were ${end}.`);
  return h(
    "p.who",
    `${count(after.games)} games${after.is_final ? "" : " so far"}, every seat played by `,
    h("strong", played_by),
    ". ",
    h("span", { class: adaptation }, standing),
    unwon,
  );
}

function comparisonLine({ before, after, since }) {
  if (!before) return null;
  const hasMoved = (row) => {
    const old = twinIn(before, row);
    return !old || old.high < row.low || row.high < old.low;
  };
  return h("p.quiet.comparison", BEFORE[since], !rowsOf(after).some(hasMoved) && " No rate has clearly moved: differences this small may be chance.");
}

function panelLine({ panel, slow, adaptation }) {
  if (slow?.state === "running") return progress(slow);
  if (slow?.state === "failed" && adaptation === "untrained") return problems("Training stopped. It starts again with your next edit.", slow.problems);
  if (slow?.state === "failed") return problems("The panel could not play.", slow.problems);
  if (!panel) return h("p.quiet", "The panel's verdict follows.");
  const doubt = panel.is_competent ? "" : " None of these plays well, so trust it little.";
  return h("p.quiet", `Panel: ${Object.values(panel.names).join(", ")}; ${count(panel.games)} games.${doubt}`);
}

function status(rules, current) {
  if (!rules.digest) return h("p.who.waiting", "Paused until the errors are mended.");
  if (current?.quick?.state === "failed") return problems("These rules could not be played.", current.quick.problems);
  return current?.after ? whoPlayed(current) : progress({ what: capital(current?.quick?.what ?? "Playing") });
}

function notDealt({ not_dealt: names }) {
  const [are, them] = names.length > 1 ? ["are", "them"] : ["is", "it"];
  return names.length > 0 && h("p.notice.not-dealt", `${names.join(", ")} ${are} not among the characters that are dealt, so your edits to ${them} change no game.`);
}

function lastGood(found) {
  const caption = `${rulesInWords(found.rules)}. ${count(found.after.games)} games of ${found.players} players, played by ${found.played_by}.`;
  return h("div.shown.stale", h("p.last-good", h("strong", "Last good figures. "), caption), table(found));
}

export function figures(rules, found) {
  // The figures and the rules are read apart, so the figures may still be those of the rules before an edit.
  const isOfTheseRules = ["digest", "strategy", "players"].every((key) => found.current?.[key] === rules[key]);
  const current = isOfTheseRules ? found.current : null;
  const earlier = found.current?.after ? found.current : found.last_good;
  return h(
    "section.figures",
    h("div.title", h("h2", "Win rates"), h("div.row",
      choice("Players", rules.player_counts, rules.players, (players) => act("rules/choose", { players })),
      choice("Played by", rules.strategies, rules.strategy, (strategy) => act("rules/choose", { strategy })))),
    h("div.status", status(rules, current)),
    current && notDealt(current),
    current?.after ? [h("div.shown", table(current)), comparisonLine(current), panelLine(current)] : earlier && lastGood(earlier),
  );
}
