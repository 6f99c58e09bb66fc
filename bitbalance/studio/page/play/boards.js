// The boards. Python draws them; here the spots that legal moves name become buttons.

import { h } from "../common/dom.js";
import { capital, spoken } from "../common/parts.js";
import { state } from "../common/server.js";
import { movesWith, narrow, narrowing, play, showAll } from "./choosing.js";
import { described, parsed } from "./pictures.js";

// A board is shown at up to this many times its natural size.
const LARGEST_SCALE = 1.25;
const ARROW_STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

// Makes the move if only one is left, and otherwise narrows the list. A second click lets a spot go.
// A tile is always picked from the list, where one sees which it is and how it is turned.
function choose(game, spot) {
  if (state.local.isMoving) return;
  const { spots: chosen, card } = narrowing(game);
  const isChosen = chosen.includes(spot);
  const spots = isChosen ? chosen.filter((other) => other !== spot) : [...chosen, spot];
  const left = movesWith(game, { spots, card });
  if (!isChosen && left.length === 1 && !left[0].tile) play(game, left[0], "board");
  else narrow(game, { spots, words: "" });
}

// Shows the move that a click on a spot would make, if there is only one.
function pointAt(game, spot) {
  const { spots, card } = narrowing(game);
  const left = movesWith(game, { spots: [...spots, spot], card });
  narrow(game, { pointedAt: left.length === 1 ? left[0].place : null });
}

function asButton(game, spot, element) {
  const onkeydown = (event) => {
    const step = ARROW_STEPS[event.key];
    if (step) {
      const stops = [...event.currentTarget.ownerSVGElement.querySelectorAll(".legal")];
      stops[stops.indexOf(event.currentTarget) + step]?.focus();
    } else if (event.key === "Enter" || event.key === " ") choose(game, spot);
    else if (event.key === "Escape") showAll(game);
    else return;
    event.preventDefault();
  };
  return {
    role: "button",
    tabindex: 0,
    "aria-label": element.querySelector("title").textContent,
    "aria-pressed": String(narrowing(game).spots.includes(spot)),
    onclick: () => choose(game, spot),
    onmouseenter: () => pointAt(game, spot),
    onmouseleave: () => narrow(game, { pointedAt: null }),
    onkeydown,
  };
}

// After a move on the board, the keyboard carries on there if it can.
function takeFocus(figure, game) {
  const { isMoving, wantsFocus, movedFrom } = state.local;
  if (isMoving || movedFrom !== "board" || wantsFocus == null || wantsFocus === game.turn) return;
  const target = figure.querySelector(".legal:focus") ?? figure.querySelector(".legal");
  if (!target) return;
  state.local.wantsFocus = null;
  target.focus({ preventScroll: true });
}

// The spots that the choice is about though no move names them: those that its moves would change.
function concernedSpots(game, pointed) {
  if (pointed) return new Set([...pointed.spots, ...pointed.changed_spots]);
  return new Set(game.moves.some((move) => move.spots.length) ? [] : game.moves.flatMap((move) => move.changed_spots));
}

function board(game, { name, svg, width, least_width, printed }, number) {
  const legal = new Set(movesWith(game, narrowing(game)).flatMap((move) => move.spots));
  const pointed = game.moves[narrowing(game).pointedAt];
  const concerned = concernedSpots(game, pointed);
  const picture = parsed(svg);
  const title = capital(spoken(name));
  const spotOf = (element) => element?.hasAttribute?.("data-spot") && `${number} ${element.getAttribute("data-spot")}`;
  const extrasOf = (element) => {
    if (element === picture) return { role: "group", "aria-label": title, style: { maxWidth: `${LARGEST_SCALE * width}px`, minWidth: `${least_width}px` } };
    // The group within a cell has the cell's centre as its origin, as a loose tile has.
    if (pointed?.tile && element.localName === "g" && spotOf(element.parentNode) === pointed.spots[0]) {
      return { children: h("g.to-lay", [...parsed(pointed.tile).childNodes].map((part) => described(part))) };
    }
    const spot = spotOf(element);
    if (!spot) return {};
    const classes = [legal.has(spot) && "legal", concerned.has(spot) && "concerned"].filter(Boolean).join(" ");
    return { key: spot, class: classes, ...(legal.has(spot) ? asButton(game, spot, element) : { role: "img" }) };
  };
  return h(
    "div.board",
    { key: name, ondraw: (figure) => takeFocus(figure, game) },
    h("h3", title),
    h("div.picture", described(picture, extrasOf)),
    printed.length > 0 && h("details", h("summary", "What is printed on it"), printed.map((line) => h("p.quiet", line))),
  );
}

export function boards(game, owner) {
  return game.boards.map((each, number) => each.owner === owner && board(game, each, number)).filter(Boolean);
}
