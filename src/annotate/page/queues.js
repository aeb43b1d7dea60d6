// Which items a queue holds, and which of them this annotator has done.

/** @type {Record<QueueName, string>} */
export const QUEUES = {
  issue: "Issues",
  clean: "Clean cases",
  rule: "Rules",
  finding: "Findings",
  candidate: "Candidates",
  dispute: "Disagreements",
};

export const QUEUE_NAMES = /** @type {QueueName[]} */ (Object.keys(QUEUES));

/**
 * @param {State} state
 * @param {QueueName} queue
 */
export function itemsOf(state, queue) {
  return state.items.filter((item) => (queue === "dispute" ? item.dispute : item.queue === queue));
}

/**
 * @param {Item} item
 * @param {QueueName} queue
 */
function decisionOn(item, queue) {
  return (queue === "dispute" ? item.dispute?.settlement : item.mine) ?? null;
}

/**
 * @param {Item} item
 * @param {QueueName} queue
 */
export function isDone(item, queue) {
  return Boolean(decisionOn(item, queue) ?? (queue !== "dispute" && item.moot));
}

/**
 * The corrections that the page shows, and that an accept would carry.
 * @param {Item} item
 * @param {QueueName} queue
 */
export function changesOn({ dispute, corrections }, queue) {
  if (queue !== "dispute") return corrections;
  return dispute?.settlement?.verdict === "accept" ? dispute.settlement.changes : dispute?.agreed;
}

/**
 * @template {LooseSpan} Text
 * @param {Text} text
 * @param {Changes | undefined} changes
 * @returns {Text}
 */
export function corrected(text, changes) {
  const { place, ...words } = changes ?? {};
  return { ...text, ...words, ...place };
}

/**
 * @param {Screenful} screen
 * @param {QueueName} queue
 */
export function issueOn({ item, detail }, queue) {
  return detail.issue && corrected(detail.issue, changesOn(item, queue));
}

/**
 * @param {State} state
 * @param {QueueName} queue
 */
export function progressOf(state, queue) {
  const items = itemsOf(state, queue);
  return { done: items.filter((item) => isDone(item, queue)).length, total: items.length };
}

/**
 * @param {QueueName} queue
 * @param {string} show `all`, `open` or a verdict.
 * @param {string} words Each must be in the item's title, old or corrected, or its repository, case or tags.
 * @returns {(item: Item) => boolean}
 */
export function filterFor(queue, show, words) {
  const wanted = words.toLowerCase().split(/\s+/).filter(Boolean);
  return (item) => {
    const { title, severity } = changesOn(item, queue) ?? {};
    const parts = [item.title, title, severity, item.repo, item.case, ...item.tags];
    const text = parts.join(" ").toLowerCase();
    const verdict = isDone(item, queue) ? decisionOn(item, queue)?.verdict : "open";
    return (show === "all" || show === verdict) && wanted.every((word) => text.includes(word));
  };
}

/**
 * The other items in the order in which stepping from this one meets them.
 * @param {Item[]} items
 * @param {string | undefined} subject
 */
export function after(items, subject) {
  const index = items.findIndex((item) => item.subject === subject);
  return [...items.slice(index + 1), ...items.slice(0, Math.max(index, 0))];
}
