// The legal moves, each with what it does: by kind and by card where there are many, with a filter and the hint.

import { h } from "../common/dom.js";
import { button, capital, groupBy, spoken } from "../common/parts.js";
import { act, state } from "../common/server.js";
import { allMoves, movesWith, narrow, narrowing, play, showAll } from "./choosing.js";
import { tile } from "./pictures.js";

// With more moves than this there is a filter, and with more than twice as many they are folded.
const FEW = 12;
const MOST_HINTED = 3;
// By how far a move seems to fall short of the best, where results have a spread of 1.
const OPINIONS = [[1e-9, "best"], [0.03, "close"], [0.15, "weaker"], [Infinity, "poor"]];
const UNCERTAIN = "The rest depends on chance or on hidden cards.";

function whatItDoes(move, shared) {
  const nextPrompt = move.next_prompt !== shared.prompt && move.next_prompt;
  return [
    move.card_text && h("p.card-text", move.card_text),
    move.explanation && move.explanation !== shared.explanation && h("p.explanation", move.explanation),
    move.changes.length > 0 && h("ul.changes-to-come", move.changes.map((words) => h("li", capital(words)))),
    move.is_uncertain && h("p.uncertain", move.changes.length ? UNCERTAIN : "What comes of it depends on chance or on hidden cards."),
    !move.is_uncertain && move.uses_chance && h("p.uncertain", "Chance is involved, so a rare result may differ."),
    nextPrompt && h("p.next", `Next: ${nextPrompt}`),
  ];
}

// A click anywhere on it makes the move. `shared` holds what is said above the list, and is not repeated.
function option(game, move, shared) {
  const [, words] = (game.hint && OPINIONS.find(([most]) => -move.shortfall <= most)) || [];
  const opinion = words && h("span.opinion", { class: words, title: `${move.shortfall.toFixed(2)} against the best` }, words);
  const isOnABoard = move.spots.length + move.changed_spots.length > 0;
  const pointing = isOnABoard && { onmouseenter: () => narrow(game, { pointedAt: move.place }), onmouseleave: () => narrow(game, { pointedAt: null }) };
  return h(
    "div.option",
    { key: `${game.turn} ${move.place}`, onclick: () => play(game, move), ...pointing },
    move.tile && tile(move.tile),
    h("div.words", h("button.move", { type: "button", disabled: state.local.isMoving }, capital(move.label), opinion), whatItDoes(move, shared)),
  );
}

function folded(game, name, moves, isOpen, content) {
  const summary = h("summary", capital(spoken(name).replaceAll("-", " ")), h("span.quiet", ` ${moves.length}`));
  return h("details", { key: `${game.turn} ${name}`, open: isOpen }, summary, content);
}

function list(game, moves, shared) {
  const options = (moves) => h("div.choices", moves.map((move) => option(game, move, shared)));
  const kinds = groupBy(moves, (move) => move.kind);
  const ofKind = (alike) => {
    const cards = groupBy(alike, (move) => move.card ?? "other");
    const isWorthIt = alike.length > FEW && cards.length > 1 && cards.length <= alike.length / 2;
    return isWorthIt ? cards.map(([card, some]) => folded(game, card, some, false, options(some))) : options(alike);
  };
  if (kinds.length === 1) return ofKind(moves);
  if (moves.length <= 2 * FEW || moves.length === kinds.length) return options(kinds.flatMap(([, alike]) => alike));
  return kinds.map(([kind, alike]) => folded(game, kind, alike, alike.length <= 3, ofKind(alike)));
}

function hint(game, moves, shared) {
  const best = moves.toSorted((a, b) => b.shortfall - a.shortfall).slice(0, MOST_HINTED);
  return h("div.hint", h("h3", "The learned player prefers"), h("div.choices", best.map((move) => option(game, move, shared))));
}

// After a move, the keyboard carries on at the next list, which starts at its top.
function takeFocus(section, game) {
  if (state.local.isMoving || state.local.wantsFocus == null || state.local.wantsFocus === game.turn || !game.moves.length) return;
  state.local.wantsFocus = null;
  section.querySelector("summary:not([open] > *), .move")?.focus({ preventScroll: true });
}

function onkeydown(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const stops = [...event.currentTarget.querySelectorAll("input, summary, .move")].filter((stop) => stop.checkVisibility());
  event.preventDefault();
  stops[stops.indexOf(event.target) + step]?.focus();
}

function narrowedTo(game) {
  const { spots, card } = narrowing(game);
  const to = [card && `with ${JSON.parse(card).at(-1)}`, spots.length > 0 && "on the chosen spots"].filter(Boolean);
  return to.length > 0 && h("p.quiet.narrowed", `Only the moves ${to.join(" ")}. `, button("Show all", () => showAll(game), { class: "link" }));
}

function howToChoose(all) {
  if (all.some((move) => move.tile)) return "Click an outlined spot on the board to see what fits there, then pick the tile here.";
  return "Click an outlined spot on the board, or a move here.";
}

// `work` shows what the studio is busy with, if anything.
export function moves(game, work) {
  const all = allMoves(game);
  const { words } = narrowing(game);
  const holdsTheWords = (move) => words.toLowerCase().split(" ").every((word) => `${move.label} ${move.kind} ${move.card ?? ""}`.toLowerCase().includes(word));
  const shown = movesWith(game, narrowing(game)).filter(holdsTheWords);
  const filter = { type: "search", placeholder: `Filter ${all.length} moves`, "aria-label": "Filter moves", value: words, oninput: ({ target }) => narrow(game, { words: target.value }) };
  const isAllAlike = all.length > 1 && all.every((move) => move.explanation === all[0].explanation);
  const shared = { prompt: game.prompt, explanation: isAllAlike && all[0].explanation };
  return h(
    "section.moves",
    { onkeydown, ondraw: (section) => takeFocus(section, game) },
    h("div.title", h("h2", all.length ? "Your move" : game.result ? "" : "Waiting", all.length > 1 && h("span.quiet", ` one of ${all.length}`)), h("div.row",
      !game.result && button("Hint", () => act("table/hint", { turn: game.turn }), { disabled: !all.length || Boolean(work), title: "H" }),
      button("Undo", () => act("table/undo"), { disabled: !game.can_undo, title: "U" }))),
    all.length > 0 && [
      game.prompt && h("p.prompt", game.prompt),
      shared.explanation && h("p.quiet", shared.explanation),
      narrowedTo(game) || (all.some((move) => move.spots.length) && h("p.quiet.how", howToChoose(all))),
    ],
    work,
    (all.length > FEW || words) && h("input.filter", filter),
    all.length > 0 && h("div.list", { key: `list ${game.turn}` }, game.hint && hint(game, all, shared), shown.length ? list(game, shown, shared) : h("p.quiet", "No move holds those words.")),
  );
}
