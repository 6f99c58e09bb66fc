// The Play screen: taking a seat, the moves, the log, and the controls of a stored game.

import { h } from "../common/dom.js";
import { button, capital, choice, problems, progress, range, rulesInWords, seatName, spoken } from "../common/parts.js";
import { act, change, state } from "../common/server.js";
import { draft } from "./draft.js";
import { log } from "./log.js";
import { moves } from "./moves.js";
import { showTheChoice, tabletop } from "./tabletop.js";

export const title = "Play";
export const parts = ["rules", "table", "replay"];
// An open stored game is shown in front of the game in progress, which waits behind it.
const isReplaying = () => Boolean(state.parts.replay?.game || state.parts.replay?.doing || state.parts.replay?.problems?.length);
const shownPart = () => (isReplaying() ? "replay" : "table");
export const isBusy = () => Boolean(state.parts[shownPart()]?.doing);
const OPPONENTS = { novice: "Plays like someone new to the game.", learned: "Has taught itself the game, before your edits.", search: "Looks ahead at every move; the slowest.", random: "Picks any legal move." };

// A key that is held down is no second decision, except in a field or on the buttons that step through a stored game.
function ignoreHeldKey(event) {
  if (state.screen !== "play" || !event.repeat || !["Enter", " ", "u", "h"].includes(event.key)) return;
  if (event.target.closest?.("input, select, .stepper")) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("keydown", ignoreHeldKey, { capture: true });

export function onKey(event) {
  const game = state.parts[shownPart()]?.game;
  if (!game || event.target.matches("input, select") || event.altKey || event.ctrlKey || event.metaKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (game.stored && step) stepTo(game, (state.local.at ?? game.stored.at) + step);
  else if (event.key === "u" && game.can_undo) act("table/undo");
  else if (event.key === "h" && game.moves.length) act("table/hint", { turn: game.turn });
}

function setup(rules, lastDeal) {
  const form = (state.local.form ??= { opponent: rules.strategies[0], seat: 0, character: "", deal: "" });
  const set = (name) => (value) => change(form, { [name]: value });
  form.seat = Math.min(form.seat, rules.players - 1);
  if (!rules.characters.includes(form.character)) form.character = "";
  const onsubmit = (event) => {
    event.preventDefault();
    act("table/start", { ...form, character: form.character || null, deal: form.deal === "" ? null : Number(form.deal) });
  };
  const edits = rules.changes.length;
  const deal = { type: "number", min: 0, max: Number.MAX_SAFE_INTEGER, placeholder: "any", value: form.deal, oninput: ({ target }) => (form.deal = target.value) };
  return h(
    "form.setup",
    { onsubmit },
    h("h2", "Take a seat"),
    h("p", rules.about),
    choice("Against", rules.strategies, form.opponent, set("opponent")),
    h("p.quiet.aside", Object.hasOwn(OPPONENTS, form.opponent) ? OPPONENTS[form.opponent] : "One of this game's scripts."),
    choice("Players", rules.player_counts, rules.players, (players) => act("rules/choose", { players })),
    choice("Your seat", range(rules.players).map((seat) => [seat, seatName(seat)]), form.seat, set("seat")),
    rules.characters.length > 0 && choice("Your character", [["", "As dealt or drafted"], ...new Set(rules.characters)], form.character, set("character")),
    h("label.field", h("span", "Deal number"), h("input", deal)),
    lastDeal !== undefined && h("p.quiet.aside.last-deal", `Your last game was deal ${lastDeal}. `, button("Use it again", () => set("deal")(String(lastDeal)), { class: "link" })),
    h("p.quiet", !rules.digest ? "The rules have errors. Mend them on the Rules screen first." : edits ? `Played with your ${edits > 1 ? `${edits} changes` : "change"} to the rules.` : "Played with the rules unedited."),
    h("button.primary", { disabled: !rules.digest }, "Start the game"),
  );
}

async function stepTo(game, to, seat = game.view.seat) {
  const at = (state.local.at = Math.max(game.first, Math.min(game.stored.end, to)));
  await act("replay/step", { at, seat });
  if (state.local.at === at) state.local.at = null;
}

function stepper(game) {
  const { at, end } = game.stored;
  const go = (words, label, to, disabled) => button(words, () => stepTo(game, to()), { "aria-label": label, title: label, disabled });
  const by = (step) => () => (state.local.at ?? at) + step;
  const slider = { type: "range", min: game.first, max: end, value: state.local.at ?? at, "aria-label": "Move", onchange: ({ target }) => stepTo(game, Number(target.value)) };
  return h(
    "section.stepper",
    h("div.title", h("h2", `Move ${at} of ${end}`), choice("Seen by", range(game.players).map((seat) => [seat, seatName(seat)]), game.view.seat, (seat) => stepTo(game, at, seat))),
    h("input", slider),
    h("div.row", go("Start", "First move", () => 0, at === game.first), go("← Back", "Previous move", by(-1), at === game.first), go("Next →", "Next move", by(1), at === end), go("End", "Last move", () => end, at === end)),
  );
}

function outcome({ result, view, stored, deal }) {
  const name = (seat) => (seat === view.seat && !stored ? "You" : seatName(seat));
  const winners = result.winners.map(name);
  const together = result.success ? "The players win" : "The players lose";
  const won = winners.length > 1 ? `${winners.join(", ")} share the win` : winners[0] === "You" ? "You win" : `${winners[0]} wins`;
  const line = (score, seat) => h("tr", h("th", name(seat), result.teams[seat] && ` (${result.teams[seat]})`), h("td.number", Math.round(score * 100) / 100));
  return h("section.outcome", { role: "status" }, h("h2", result.success === null && !winners.length ? "Game over." : `Game over. ${result.success === null ? won : together}.`), result.capped && h("p.quiet", "The game hit its cap on moves."), h("table", h("tbody", result.scores.map(line))), deal !== undefined && h("p.quiet", `This was deal ${deal}.`));
}

// The game's own summary of its rules, and the settings that this game is played with.
function howToPlay({ how_to_play: paragraphs, settings }) {
  if (!paragraphs.length && !settings.length) return null;
  const line = ({ name, value, about }) => h("li", h("strong", `${capital(spoken(name))}: ${value || "none"}.`), ` ${about}`);
  return h("details.how-to-play", h("summary", paragraphs.length ? "How to play, and the settings" : "The settings"), paragraphs.map((words) => h("p", words)), h("ul", settings.map(line)));
}

export function view() {
  const { rules, [shownPart()]: table } = state.parts;
  // A stored game's address names the result that it was opened from.
  const result = isReplaying() && state.item;
  const close = async () => {
    await act(`${shownPart()}/leave`);
    if (result) location.hash = `#${state.game}/results/${encodeURIComponent(result)}`;
  };
  const { game, doing } = table;
  const work = doing && progress({ what: doing, ...table.progress });
  const failure = problems("The game cannot go on.", table.problems);
  if (table.draft) return draft(table.draft, close);
  if (!game) return h("main.lobby", failure, doing ? [h("div.empty", work), button("Cancel", close)] : isReplaying() ? button("Close", close) : setup(rules, table.last_deal));
  const leave = () => (game.stored || game.result || confirm("Leave this game?")) && close();
  const closing = result ? "Back to the results" : state.parts.table.game ? "Back to your game" : "Close";
  return h(
    "main.play",
    { ondraw: (main) => showTheChoice(main.querySelector(".tabletop"), game) },
    h(
      "div.tabletop",
      h("div.tools", h("span", game.title ?? `You are ${seatName(game.view.seat)}${game.players > 1 ? `, playing with ${game.opponent}` : ""}.`), h("span.gap"), button(game.stored ? closing : "New game", leave)),
      h("p.quiet.about", rules.about),
      howToPlay(game),
      game.rules && h("p.quiet.rules-of", `Played with: ${rulesInWords(game.rules)}.`),
      table.has_old_code && h("p.notice", "The game's code has been saved since this game began. It plays on with the old code; a new game takes the new."),
      game.warning && h("p.notice", game.warning),
      !game.stored && game.digest !== rules.digest && h("p.notice", "The rules have changed since this game began. It keeps the old ones; a new game takes the new."),
      tabletop(game),
    ),
    h("aside", { "aria-label": "Moves and log" }, failure, game.result && outcome(game), game.stored ? stepper(game) : moves(game, work), game.stored && work, log(game)),
  );
}
