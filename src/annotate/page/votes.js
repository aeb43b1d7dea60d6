// What people have decided about the item on the screen.

import { el, prose } from "./dom.js";
import { where } from "./lines.js";
import { heading, pickButton, table } from "./parts.js";

/**
 * @param {Choice} choice
 * @param {Screenful} screen
 */
function inWords({ verdict, reason, changes, same_as }, { item, detail }) {
  if (same_as) {
    const known = detail.known.find((it) => it.subject === same_as);
    return `Describes: ${known?.title ?? "an issue that has since changed"}`;
  }
  const isFinding = item.queue === "finding";
  if (verdict === "reject") return `${isFinding ? "Noise" : "Rejected"}: ${reason}`;
  if (verdict === "unsure") return "Unsure";
  if (changes) return "Accepted with corrections";
  return isFinding ? "Real" : "Accepted";
}

/** @param {Choice} choice */
function corrections({ changes }) {
  if (!changes) return null;
  return table([
    ["Title", changes.title],
    ["Text", changes.description],
    ["Severity", changes.severity],
    ["Lines", changes.place && where(changes.place)],
  ]);
}

/**
 * This annotator's vote, and the settlement that stands above it.
 * @param {Screenful} screen
 * @param {QueueName} queue
 */
export function decided(screen, queue) {
  const { mine, dispute, moot } = screen.item;
  const [settlement, isSettling] = [dispute?.settlement, queue === "dispute"];
  /** @type {(id: string, who: string, choice: Choice, more: HTMLElement | null) => HTMLElement} */
  const card = (id, who, choice, more) =>
    el(
      "div",
      { id, className: `card ${choice.verdict}` },
      el("small", {}, who),
      ...prose(inWords(choice, screen)),
      more,
    );
  const added = screen.detail.added ? table([["Added as", screen.detail.added.title]]) : null;
  return [
    moot && !isSettling && el("p", { id: "moot", className: "notice" }, moot),
    settlement &&
      card("settlement", `Settled by ${settlement.annotator}`, settlement, corrections(settlement)),
    settlement && !isSettling && el("p", "quiet", "A new vote against it reopens the matter."),
    mine && !isSettling && card("decision", "Your decision", mine, added),
  ];
}

/**
 * @param {Screenful} screen
 * @param {Handlers} handlers
 */
export function votes(screen, handlers) {
  const { votes = [], agreed = {} } = screen.item.dispute ?? {};
  const card = (/** @type {Cast} */ cast, /** @type {number} */ index) =>
    el(
      "div",
      "card",
      cast.verdict !== "unsure" && pickButton("Side with it", index, handlers),
      `${cast.annotator}: `,
      el("span", cast.verdict, ...prose(inWords(cast, screen))),
      corrections(cast),
    );
  return [
    heading("Settle it: side with a vote"),
    ...votes.map(card),
    Object.keys(agreed).length > 0 &&
      el("p", "quiet", "Any accept keeps the corrections that nobody disputes, as shown below."),
  ];
}
