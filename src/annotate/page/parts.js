// The small pieces of which the panel is made.

import { el, prose } from "./dom.js";

export const heading = (/** @type {string} */ text) => el("h2", {}, text);
export const paragraph = (/** @type {string} */ text) => el("p", {}, ...prose(text));

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {(string | null | undefined)[]} words */
export function chips(words) {
  return el("div", "chips", ...[...new Set(words)].map((word) => word && el("span", {}, word)));
}

/** @param {[string, string | null | undefined][]} facts */
export function table(facts) {
  const rows = facts.flatMap(([name, value]) =>
    value ? [el("dt", {}, name), el("dd", {}, ...prose(value))] : [],
  );
  return el("dl", {}, ...rows);
}

/**
 * The only part of a card that records a decision. The rest of it is safe to click.
 * @param {string} label
 * @param {number} index
 * @param {Handlers} handlers
 */
export function pickButton(label, index, { pick }) {
  const key = index < 9 && el("kbd", {}, `${index + 1}`);
  return el("button", { className: "pick", onclick: (event) => pick(index, event) }, key, label);
}
