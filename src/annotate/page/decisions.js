// Turns what the annotator does into entries for their log.

import { askReason, askToUndo, askWording } from "./dialogs.js";
import { shownPart, where } from "./lines.js";
import { changesOn, corrected } from "./queues.js";

/** @typedef {import("./session.js").Session} Session */

const MAX_SPAN = 15;
const MAX_TITLE = 100;
const DONE = { accept: "accepted", reject: "rejected", unsure: "unsure" };
const CHOOSE_LINES = "Select the issue's lines first, among those that the diff shows";

/** The session has put the failure in the status line. */
const reported = () => {};

/**
 * @param {Session} session
 * @param {Choice} choice
 */
async function decide(session, choice) {
  if (!session.screen) return;
  const action = session.queue === "dispute" ? "settle" : "vote";
  const { subject } = session.screen.item;
  const done = choice.same_as ? "matched" : DONE[choice.verdict];
  await session.save({ ...choice, action, subject }, done, () => session.advance());
}

/**
 * The first of the span's lines on which an issue may stand.
 * @param {Session} session
 * @param {LooseSpan | null | undefined} span
 * @returns {Span | null}
 */
function choosable(session, span) {
  const part = shownPart(session.screen?.diff ?? [], span);
  return part && { ...part, end_line: Math.min(part.end_line, part.start_line + MAX_SPAN - 1) };
}

/**
 * The fields in which the wording differs from the text that it started as.
 * @param {Omit<Wording, "place">} wording
 * @param {Omit<Wording, "place">} start
 * @param {Changes} standing Corrections that would stand unless these say otherwise.
 */
function reworded(wording, start, standing) {
  /** @type {Changes} */
  const changes = {};
  for (const name of /** @type {const} */ (["title", "description", "severity"])) {
    if (wording[name] !== start[name] || name in standing) changes[name] = wording[name];
  }
  return changes;
}

/**
 * Accepts the item as it is on the screen, which may be with earlier corrections.
 * @param {Session} session
 */
export function accept(session) {
  const item = session.screen?.item;
  if (!item) return;
  if (item.queue === "candidate" && !session.issue()?.start_line) return edit(session);
  decide(session, { verdict: "accept", changes: changesOn(item, session.queue) }).catch(reported);
}

/** @param {Session} session */
export function unsure(session) {
  decide(session, { verdict: "unsure" }).catch(reported);
}

/** @param {Session} session */
export function reject(session) {
  const item = session.screen?.item;
  if (item) askReason(item, (reason) => decide(session, { verdict: "reject", reason }));
}

/**
 * Sides with the nth vote of a disagreement, or matches a finding to the nth issue.
 * @param {Session} session
 * @param {number} index
 */
export function pick(session, index) {
  if (!session.isShown) return session.say("Not saved: it cannot be judged unseen", "reject");
  const { item, detail } = session.screen ?? {};
  const [vote, known] = [item?.dispute?.votes[index], detail?.known[index]];
  if (session.queue === "dispute" && vote) {
    const { verdict, reason, changes, same_as } = vote;
    decide(session, { verdict, reason, changes, same_as }).catch(reported);
  } else if (["finding", "candidate"].includes(session.queue) && known) {
    decide(session, { verdict: "accept", same_as: known.subject }).catch(reported);
  }
}

/** @param {Session} session */
export function edit(session) {
  const [item, shown, stored] = [
    session.screen?.item,
    session.issue(),
    session.screen?.detail.issue,
  ];
  if (!item || !shown || !stored) return;
  const { file_path, start_line, end_line } = shown;
  const lines = start_line && end_line ? { file_path, start_line, end_line } : null;
  const range = session.pane.code.range();
  let place = lines;
  if (item.queue === "candidate") {
    // It may have come without lines, or with those of another file.
    place = range ?? lines ?? session.pane.code.selection();
    if (!choosable(session, place)) return session.say(CHOOSE_LINES, "reject");
  } else if (lines && range?.file_path === file_path) place = range;

  const form = { heading: "Correct and accept", draft: `edit ${item.subject}`, was: lines };
  askWording(form, { ...shown, place }, (wording) => {
    const agreed = (session.queue === "dispute" && item.dispute?.agreed) || {};
    const changes = reworded(wording, stored, agreed);
    if (wording.place && (agreed.place || where(wording.place) !== where(stored))) {
      changes.place = wording.place;
    }
    return decide(session, { verdict: "accept", changes });
  });
}

/** @param {string} message */
function wordingOf(message) {
  const sentence = message.trim().split(/\n|(?<=[.!?])\s/)[0] ?? "";
  const title = [...sentence].slice(0, MAX_TITLE).join("");
  return { title, description: message, severity: "medium", family: "logic" };
}

/**
 * Adds an issue on the selected lines. On a finding, it is that finding that joins the key.
 * @param {Session} session
 */
export function add(session) {
  const { code } = session.pane;
  const { item, detail } = session.screen ?? {};
  if (!item?.case || !detail) return;
  if (session.queue === "finding") return addFinding(session, item.case, detail);
  const [id, place] = [item.case, code.selection() ?? code.selectHere()];
  if (!choosable(session, place)) return session.say(CHOOSE_LINES, "reject");
  const then = async () => {
    // Whoever adds an issue is in the middle of reading, so their place is kept.
    await session.open(item.subject);
    if (place) session.pane.visit(place);
  };
  const form = { heading: "Add an issue", draft: `add ${id}`, isNew: true };
  askWording(form, { ...wordingOf(""), place }, (wording) =>
    session.save({ ...wording, action: "add", case: id }, "added", then),
  );
}

/**
 * @param {Session} session
 * @param {string} id The case's.
 * @param {Detail} detail
 */
function addFinding(session, id, { finding, added }) {
  if (!finding) return;
  const { code } = session.pane;
  const joined = session.state.items.find((it) => it.subject === added?.subject);
  const earlier = added && corrected(added, joined?.corrections);
  const lines = choosable(session, earlier ?? finding);
  const place = code.range() ?? lines ?? code.selection();
  if (!choosable(session, place)) return session.say(CHOOSE_LINES, "reject");
  const proposed = wordingOf(finding.message);
  const heading = earlier ? "Reword the added finding" : "Add the finding to the key";
  const form = { heading, draft: `add ${finding.key}`, isNew: true, was: lines };
  askWording(form, { ...(earlier ?? proposed), place }, (wording) => {
    const changes = reworded(wording, proposed, {});
    /** @type {Action} */
    const action = { ...wording, action: "add", case: id, finding: finding.key, changes };
    return session.save(action, earlier ? "reworded" : "added", () => session.advance());
  });
}

/**
 * Takes back the last decision, and returns to what it was about.
 * @param {Session} session
 */
export function undo(session) {
  const { last } = session.state;
  if (!last) return;
  const subject = last.finding ? `finding:${last.finding}` : last.subject;
  const item = session.state.items.find((it) => it.subject === subject && it.repo);
  const what = last.verdict
    ? `${DONE[last.verdict]}${last.reason ? `: ${last.reason}` : ""}`
    : `added: ${last.title}`;
  const then = () => {
    if (item) session.queue = last.action === "settle" ? "dispute" : item.queue;
    return session.open((item ?? session.screen?.item)?.subject);
  };
  const save = () => session.save({ action: "undo", entry: last.id }, `undone (${what})`, then);
  if (item || !subject) save().catch(reported);
  else askToUndo(what, subject.startsWith("finding:"), save);
}
