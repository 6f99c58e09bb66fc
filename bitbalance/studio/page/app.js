// The frame: which game and screen the address names, and keeping their parts fresh.

import { draw, h } from "./common/dom.js";
import { button, problems, waiting } from "./common/parts.js";
import { change, page, read, readListing, shownIfRefused, state, turnTo } from "./common/server.js";
import * as play from "./play/screen.js";
import * as results from "./results.js";
import * as rules from "./rules/screen.js";

const SCREENS = { rules, play, results };
const LOST = {
  stopped: "The studio has stopped. Your edits are saved. Start it again, and open the address that it prints.",
  restarted: "The studio has been started again. Open the new address that it printed; your edits are there.",
};
const [BUSY_PAUSE, IDLE_PAUSE] = [150, 700];

function header(game) {
  const tab = (name) => {
    const properties = { href: `#${game.name}/${name}`, "aria-current": name === state.screen && "page" };
    return h("a", properties, SCREENS[name].title);
  };
  return h(
    "header",
    h("a.brand", { href: "#games", title: "All games" }, "bitbalance"),
    game && [h("h1", game.title), h("nav", { "aria-label": "Screens" }, Object.keys(SCREENS).map(tab))],
  );
}

function games() {
  const card = (game) =>
    h("a.game", { href: `#${game.name}/rules` }, h("h2", game.title), h("p", game.about), h("p.quiet", `${game.players.replace("-", " to ")} players`));
  return h(
    "main.games",
    h("h1", "Choose a game"),
    h("div.cards", state.listing.games.map(card)),
    h("p.quiet", "For a game of your own, start the studio with its file: ", h("code", "bitbalance studio my_game.py")),
  );
}

page.redraw = () => {
  const game = state.listing?.games.find((game) => game.name === state.game);
  const screen = SCREENS[state.screen];
  const isLoaded = game && screen.parts.every((part) => state.parts[part]);
  document.title = game ? `${screen.title} · ${game.title}` : "bitbalance studio";
  draw(document.getElementById("app"), [
    header(game),
    state.lost && h("p.lost", { role: "alert" }, LOST[state.lost]),
    h(
      "div.alerts",
      problems("That did not work.", state.trouble, button("Dismiss", () => change(state, { trouble: null }))),
      problems("A file cannot be used as it is. Mend and save it, and the studio carries on.", state.parts.rules?.broken),
    ),
    h("div.screen", { inert: Boolean(state.lost) }, isLoaded ? screen.view() : game || !state.listing ? waiting("Loading") : games()),
  ]);
};

page.wake = () => {};

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function follow() {
  const [game, screen, item] = location.hash.slice(1).split("/");
  turnTo(state.listing.games.some(({ name }) => name === game) ? game : null);
  change(state, { screen: Object.hasOwn(SCREENS, screen) ? screen : "rules", item: item && decoded(item) });
  page.wake();
}

// The second click of a double click would repeat the first, or press whatever has taken its button's place.
// Only the buttons that step through a stored game are meant to be pressed quickly.
function ignoreRepeatedClick(event) {
  if (event.detail < 2 || !event.target.closest("button, a, [role=button], .option") || event.target.closest(".stepper")) return;
  event.preventDefault();
  event.stopPropagation();
}

async function keepFresh() {
  for (;;) {
    const screen = state.game && SCREENS[state.screen];
    const woken = new Promise((wake) => (page.wake = wake));
    if (screen) await shownIfRefused(() => Promise.all(screen.parts.map(read)));
    else await shownIfRefused(readListing);
    if (state.lost === "restarted") return;
    const pause = !state.lost && screen && screen.isBusy() ? BUSY_PAUSE : IDLE_PAUSE;
    await Promise.race([woken, new Promise((wake) => setTimeout(wake, pause))]);
  }
}

await shownIfRefused(readListing);
if (state.listing) {
  if (!location.hash && state.listing.first) history.replaceState(null, "", `#${state.listing.first}/rules`);
  addEventListener("hashchange", follow);
  addEventListener("keydown", (event) => state.game && !state.lost && SCREENS[state.screen].onKey?.(event));
  addEventListener("click", ignoreRepeatedClick, { capture: true });
  follow();
  keepFresh();
}
