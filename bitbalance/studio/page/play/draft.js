// The pick of characters before a game.

import { h } from "../common/dom.js";
import { button } from "../common/parts.js";
import { act } from "../common/server.js";
import { cardContent } from "./cards.js";

export function draft({ turn, taken, offer }, cancel) {
  const offered = (face) => h("li.playable", h("button.card.wide", { type: "button", onclick: () => act("table/pick", { turn, character: face.name }) }, cardContent(face)));
  return h(
    "main.draft",
    h("div.title", h("h2", "Pick your character"), button("Cancel", cancel)),
    h("div.zone.offer", h("ul", offer.map(offered))),
    taken.length > 0 && h("div.zone.taken", h("h3", "Picked before you"), h("ul", taken.map((face) => h("li.card.wide", cardContent(face))))),
  );
}
