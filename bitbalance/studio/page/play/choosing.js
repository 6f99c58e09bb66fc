// How far the user has narrowed the legal moves, and making one. All of it belongs to one position, and ends with it.

import { act, change, state } from "../common/server.js";

const NOT_NARROWED = { spots: [], card: null, words: "", pointedAt: null };

// The spots and the card that have been clicked, the words of the filter, and the place of the move under the pointer.
export function narrowing(game) {
  return state.local.narrowing?.turn === game.turn ? state.local.narrowing : NOT_NARROWED;
}

export function narrow(game, values) {
  change(state.local, { narrowing: { ...narrowing(game), ...values, turn: game.turn } });
}

export const showAll = (game) => narrow(game, NOT_NARROWED);
export const cardKey = (owner, zone, name) => JSON.stringify([owner, zone, name]);
export const cardsOf = (move) => move.cards.map((card) => cardKey(...card));

export function allMoves(game) {
  return game.moves.map((move, place) => ({ ...move, place, shortfall: game.hint?.[place] }));
}

// The legal moves that name all these spots, and the card if one is given.
export function movesWith(game, { spots, card }) {
  return allMoves(game).filter((move) => spots.every((spot) => move.spots.includes(spot)) && (!card || cardsOf(move).includes(card)));
}

export async function play(game, move, movedFrom = "list") {
  if (state.local.isMoving) return;
  change(state.local, { narrowing: null, movedFrom, wantsFocus: game.turn, isMoving: true });
  await act("table/play", { turn: game.turn, move: move.place });
  change(state.local, { isMoving: false });
}
