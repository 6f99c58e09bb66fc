// Small pieces that every screen uses.

import { h } from "./dom.js";

export const count = (number) => number.toLocaleString("en");
export const percent = (share) => `${(100 * share).toFixed(1)}%`;
export const spoken = (name) => name.replaceAll("_", " ");
export const capital = (words) => words.charAt(0).toUpperCase() + words.slice(1);
export const seatName = (seat) => `Seat ${seat + 1}`;
export const range = (length) => [...Array(length).keys()];

const MOST_CHANGES_NAMED = 4;

export function rulesInWords(changes) {
  const more = changes.length - MOST_CHANGES_NAMED;
  const named = changes.slice(0, MOST_CHANGES_NAMED).join("; ") || "The rules unedited";
  return more > 0 ? `${named}; and ${more} more` : named;
}

export const button = (words, onclick, more = {}) => h("button", { type: "button", onclick, key: words, ...more }, words);

export function choice(label, options, value, choose) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const onchange = (event) => choose(pairs[event.target.selectedIndex][0]);
  const select = h("select", { value: String(value), onchange, "aria-label": label }, pairs.map(([value, words]) => h("option", { value: String(value) }, words)));
  return h("label.field", { key: label }, h("span", label), select);
}

export function problems(title, lines, ...more) {
  return lines?.length > 0 && h("div.problems", { role: "alert" }, h("strong", title), lines.map((line) => h("p", line)), more);
}

export function progress(job) {
  const isMeasured = typeof job.share === "number";
  const bar = h("progress", { key: isMeasured, "aria-label": "Progress", ...(isMeasured ? { max: 1, value: job.share } : {}) });
  return h("div.working", bar, h("span.quiet", job.what, job.how_far && h("span.how-far", capital(job.how_far))));
}

export const waiting = (words) => h("div.empty", progress({ what: words }));

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups];
}
