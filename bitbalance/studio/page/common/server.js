// What the page knows, and its talk with the server. The server holds all that must outlive a reload.

const root = new URL("../..", import.meta.url).pathname;
let tags = {};
let latest = {};

export const state = { listing: null, game: null, screen: null, item: null, parts: {}, local: {}, trouble: null, lost: null };
export const page = { redraw() {} };

export class Refusal extends Error {
  constructor(problems) {
    super(problems.join("\n"));
    this.problems = problems;
  }
}

export const addressOf = (path) => `${root}games${state.game && path ? `/${state.game}/${path}` : ""}`;

async function ask(address, options) {
  const response = await fetch(address, options).catch(() => null);
  const lost = !response ? "stopped" : response.status === 403 ? "restarted" : null;
  if (lost !== state.lost) change(state, { lost });
  if (lost) throw new Refusal([]);
  if (response.status === 400) throw new Refusal((await response.json()).problems);
  if (response.status >= 401) throw new Refusal([`The studio answered ${response.status}. Its terminal may say why.`]);
  return response;
}

export function change(holder, values) {
  Object.assign(holder, values);
  page.redraw();
}

export function turnTo(game) {
  if (game !== state.game) Object.assign(state, { game, parts: {}, local: {}, trouble: null }), (tags = {}), (latest = {});
}

export async function readListing() {
  change(state, { listing: await (await ask(addressOf())).json() });
}

export async function read(part) {
  const request = (latest[part] = {});
  const response = await ask(addressOf(part), { headers: tags[part] ? { "If-None-Match": tags[part] } : {} });
  const content = response.status === 304 ? null : await response.json();
  // An answer that a later one may have overtaken is dropped.
  if (latest[part] !== request || !content) return;
  tags[part] = response.headers.get("ETag");
  change(state.parts, { [part]: content });
}

export async function shownIfRefused(work) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.problems.length) change(state, { trouble: error.problems });
  }
}

export async function query(path, body) {
  return (await ask(addressOf(path), { method: "POST", body: JSON.stringify(body) })).json();
}

let queue = Promise.resolve();
let unanswered = null;

// A touch screen does not say that a tap is the second of two, but that one asks again for what is still on its way.
// Only undo and redo are meant to be repeated so fast.
const isRepeat = (address, body) => unanswered?.address === address && unanswered.body === body && !/(undo|redo)$/.test(address);

// Actions go one at a time, in order, and each is followed by a fresh look at its part.
export function act(path, values = {}, body = JSON.stringify(values)) {
  const [address, part] = [addressOf(path), path.startsWith("upload") ? "rules" : path.split("/")[0]];
  if (isRepeat(address, body)) return unanswered.done;
  if (state.trouble) change(state, { trouble: null });
  const done = queue.then(async () => {
    const answer = await shownIfRefused(async () => (await ask(address, { method: "POST", body })).json());
    await shownIfRefused(() => read(part));
    page.wake();
    return answer;
  });
  unanswered = { address, body, done };
  queue = done.catch(() => {}).then(() => {
    if (unanswered?.done === done) unanswered = null;
  });
  return done;
}

export function download(path, name) {
  return shownIfRefused(async () => {
    await queue;
    const response = await ask(addressOf(path));
    const offered = response.headers.get("Content-Disposition")?.split("''")[1];
    const link = document.createElement("a");
    link.download = name ?? decodeURIComponent(offered);
    link.href = URL.createObjectURL(await response.blob());
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  });
}
