// Cards, and the zones that they lie in.

import { h } from "../common/dom.js";
import { capital, spoken } from "../common/parts.js";
import { cardKey, cardsOf, narrow, narrowing } from "./choosing.js";
import { tile } from "./pictures.js";

// A zone with more stacks than this is folded, unless a move uses one of its cards.
const LONG_ZONE = 14;
// Stands between the statements of a card's text.
const SEPARATOR = " · ";

export function cardContent(face, copies = 1, svg = null) {
  return [
    h("span.name", face.name, copies > 1 && h("span.copies", `×${copies}`)),
    svg && tile(svg),
    face.text && h("span.text", face.text.split(SEPARATOR).map((statement) => h("span", statement))),
    face.note && h("span.note", face.note),
  ];
}

// Like cards are stacked only where they lie next to each other, so that a pile keeps its order. Dice never are.
function stacksOf(cards) {
  const stacks = [];
  for (const face of cards) {
    const last = stacks.at(-1);
    const isLike = last && JSON.stringify(last.face) === JSON.stringify(face) && Number.isNaN(Number(face.name)) && face.name !== "?";
    if (isLike) last.copies += 1;
    else stacks.push({ face, copies: 1 });
  }
  return stacks;
}

function card(game, { face, copies }, key, isPlayable) {
  const content = cardContent(face, copies, face.sides.length > 0 && game.tiles[face.name]);
  const size = !face.text && !face.note ? "token" : face.text.length > 170 && "wide";
  if (!isPlayable) return h("li.card", { class: size, tabindex: -1 }, content);
  const isChosen = narrowing(game).card === key;
  const onclick = () => narrow(game, { card: isChosen ? null : key, spots: [], words: "" });
  return h("li.playable", h("button.card", { class: size, type: "button", title: "Show its moves", "aria-pressed": String(isChosen), onclick }, content));
}

export function zone(game, { name, cards, unseen, owner }) {
  const playable = new Set(game.moves.flatMap(cardsOf));
  const stacks = stacksOf(cards).map((stack) => ({ stack, key: cardKey(owner, name, stack.face.name) }));
  const title = [capital(spoken(name)), cards.length > 1 && h("span.quiet", ` ${cards.length + unseen}`)];
  const list = h("ul", stacks.map(({ stack, key }) => card(game, stack, key, playable.has(key))), unseen > 0 && h("li.back", `${unseen} unseen`));
  if (stacks.length <= LONG_ZONE || stacks.some(({ key }) => playable.has(key))) return h("div.zone", { key: name }, h("h3", title), list);
  return h("details.zone", { key: name }, h("summary", title, h("span.quiet", `, the last: ${cards.at(-1).name}`)), list);
}
