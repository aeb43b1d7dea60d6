// The queues' tabs, the progress, and the screen at a queue's end.

import { byId, el, fill, notify } from "./dom.js";
import { paragraph } from "./parts.js";
import { QUEUES, QUEUE_NAMES, progressOf } from "./queues.js";

/** @type {Partial<Record<QueueName, string>>} */
const HOW_TO_FILL = {
  finding: "Start with `--findings FILE` to judge what reviewers found outside the key.",
  candidate: "`prsmith pool` and `generate --historical` leave here what they cannot confirm.",
};

export class Header {
  #tabs;

  /** @param {(queue: QueueName) => void} enter */
  constructor(enter) {
    // They are made once, so that they keep the keyboard's focus.
    this.#tabs = QUEUE_NAMES.map((queue) => {
      const count = el("span", "quiet");
      const button = el("button", { onclick: () => enter(queue) }, `${QUEUES[queue]} `, count);
      return { queue, button, count };
    });
    fill(byId("queues", HTMLElement), ...this.#tabs.map((tab) => tab.button));
  }

  /**
   * @param {State} state
   * @param {QueueName} current
   */
  draw(state, current) {
    for (const { queue, button, count } of this.#tabs) {
      const { done, total } = progressOf(state, queue);
      count.textContent = total ? `${done}/${total}` : "0";
      button.ariaCurrent = queue === current ? "true" : null;
      if (queue === current) byId("progress", HTMLProgressElement).value = total && done / total;
    }
    fill(byId("annotator", HTMLElement), state.annotator);
    notify("warnings", state.warnings.join("\n"));
  }
}

/**
 * @param {State} state
 * @param {QueueName} queue
 */
export function ending(state, queue) {
  const { done, total } = progressOf(state, queue);
  const name = QUEUES[queue].toLowerCase();
  let [title, next] = [
    `All ${name} are done`,
    "`q` goes to the next queue and `k` back. `prsmith annotate DATASET --apply` writes the result.",
  ];
  if (done < total) [title, next] = ["The filter leaves nothing to do", "`Esc` clears it."];
  if (total === 0) [title, next] = [`There are no ${name}`, "`q` goes to the next queue."];
  const how = total === 0 && HOW_TO_FILL[queue];
  return [el("h1", {}, title), how && paragraph(how), paragraph(next)];
}
