// The pictures that Python draws, as elements of the page.

import { h } from "../common/dom.js";

export const parsed = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;

// Describes an element of a picture as `h` does, so that a redraw keeps the focus.
// `extrasOf` gives an element's further attributes, and under `children` what to add within it.
export function described(node, extrasOf = () => ({})) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  const attributes = Object.fromEntries([...node.attributes].map(({ name, value }) => [name, value]));
  const { children: added, ...extras } = extrasOf(node);
  const children = [...node.childNodes].map((child) => described(child, extrasOf));
  return h(node.localName, { ...attributes, ...extras }, children, added);
}

export const tile = (svg) => h("span.tile", { "aria-hidden": "true" }, described(parsed(svg)));
