// The game so far, as the seat may read it.

import { h } from "../common/dom.js";
import { capital } from "../common/parts.js";

// A built-in game lists the table and every seat as a round begins, and tells what is new on the table after a move.
const SUMMARY = /^ {4}\[(table|Seat \d+)\] /;
const NEWS = /^ {4}\[now\] /;

function line(text) {
  const words = text.replace(NEWS, "").replace(SUMMARY, "$1: ").trim();
  return h("p", { class: text.startsWith(" ") ? "line effect" : "line" }, capital(words));
}

// The summaries are folded, so that they do not bury the moves.
function entries(texts) {
  const found = [];
  for (const text of texts) {
    if (!SUMMARY.test(text)) found.push(text);
    else if (Array.isArray(found.at(-1))) found.at(-1).push(text);
    else found.push([text]);
  }
  return found.map((entry) => (Array.isArray(entry) ? h("details.summary", h("summary", "How things stood"), entry.map(line)) : line(entry)));
}

export function log(game) {
  const stayAtEnd = (list) => {
    if (list.turn !== game.turn) list.scrollTop = list.scrollHeight;
    list.turn = game.turn;
  };
  const lines = game.log.length ? entries(game.log) : h("p.quiet", "No moves yet.");
  return h("section.log", h("h2", "Log"), h("div.lines", { role: "log", tabindex: 0, "aria-label": "Log", ondraw: stayAtEnd }, lines));
}
