// What a seat sees: its own place, the table and the others' places, as boards, numbers and zones of cards.

import { h } from "../common/dom.js";
import { range, seatName, spoken } from "../common/parts.js";
import { boards } from "./boards.js";
import { zone } from "./cards.js";

// A few cards lie beside a board. More would push it out of view, and so come after it.
const MOST_CARDS_BEFORE_A_BOARD = 10;

function track({ name, value }) {
  const shown = typeof value === "number" ? Math.round(value * 100) / 100 : value;
  return h("div.track", { key: name }, h("dt", spoken(name)), h("dd", String(shown)));
}

function place(game, owner) {
  const { view } = game;
  const [zones, numbers] = [view.zones, view.numbers].map((parts) => parts.filter((part) => part.owner === owner));
  const [filled, empty] = [true, false].map((is) => zones.filter((zone) => zone.cards.length + zone.unseen > 0 === is));
  const isOwn = owner === view.seat;
  const pictures = boards(game, owner);
  const piles = filled.map((part) => zone(game, part));
  const cards = filled.flatMap((part) => part.cards);
  if (!zones.length && !pictures.length && (isOwn ? numbers.length : owner === null && !numbers.length)) return null;
  return h(
    "section.place",
    { key: String(owner), class: owner === null ? "shared" : isOwn && "own" },
    h(
      "div.heading",
      h("h2", owner === null ? "Table" : seatName(owner), isOwn && !game.stored && " (you)", owner !== null && owner === view.active && h("span.to-move", "to move")),
      !isOwn && numbers.length > 0 && h("dl", numbers.map(track)),
    ),
    h("div.zones", cards.length > MOST_CARDS_BEFORE_A_BOARD ? [pictures, piles] : [piles, pictures]),
    empty.length > 0 && h("p.quiet", `Empty: ${empty.map((zone) => spoken(zone.name)).join(", ")}.`),
  );
}

// They stay in view wherever the table is scrolled to.
function ownNumbers({ view, stored }) {
  const numbers = view.numbers.filter((part) => part.owner === view.seat);
  return numbers.length > 0 && h("section.own-numbers", h("h2", stored ? seatName(view.seat) : "You"), h("dl", numbers.map(track)));
}

// Scrolls to what a new choice is about: its board, or else the first card that it can use, or else the user's place.
export function showTheChoice(tabletop, game) {
  if (tabletop.shownTurn === game.turn || !game.moves.length) return;
  tabletop.shownTurn = game.turn;
  tabletop.style.setProperty("--own-numbers", `${tabletop.querySelector(".own-numbers")?.offsetHeight ?? 0}px`);
  const spots = [...tabletop.querySelectorAll(".legal, .concerned")];
  const cards = [...tabletop.querySelectorAll(".playable")];
  const [first, last] = spots.length ? [spots[0].closest(".board"), spots[0].closest(".board")] : [cards[0], cards.at(-1)];
  const isOwn = !first || (!spots.length && first.closest(".own"));
  // On a phone the whole page scrolls, and the moves cover its lower half.
  if (getComputedStyle(tabletop).overflowY === "visible") (first ?? tabletop).scrollIntoView({ block: "start" });
  else for (const target of isOwn ? [tabletop.firstChild, first] : [last, first]) target?.scrollIntoView({ block: "nearest" });
}

export function tabletop(game) {
  const others = range(game.players).filter((seat) => seat !== game.view.seat);
  return [ownNumbers(game), place(game, game.view.seat), place(game, null), h("div.others", others.map((seat) => place(game, seat)))];
}
