// Where the annotator is, and what the page shows there.

import * as api from "./api.js";
import { comparisons } from "./compare.js";
import { dialog } from "./dialogs.js";
import { byId, fill, messageOf, notify } from "./dom.js";
import { Header, ending } from "./header.js";
import { Pane } from "./pane.js";
import { panel } from "./panel.js";
import { QUEUE_NAMES, after, filterFor, isDone, issueOn, itemsOf } from "./queues.js";

/** Longer than the gap in a double click or between typed letters, and too short to read in. */
const PAUSE_MS = 400;

/** @type {QueueName[]} The page opens on the first of these that holds anything. */
const FIRST_QUEUES = ["issue", "candidate", "finding", "clean"];

export class Session {
  pane = new Pane();
  filter = byId("filter", HTMLInputElement);
  show = byId("show", HTMLSelectElement);
  /** @type {State} */
  state = { annotator: "", items: [], agreement: [], last: null, warnings: [] };
  /** @type {QueueName} */
  queue = "issue";
  /** @type {Screenful | null} Null at the end of a queue. */
  screen = null;
  #header = new Header((queue) => this.run(() => this.enter(queue)));
  #pending = 0;
  #last = Promise.resolve();
  /** @type {number | null} The timer that ends the pause. */
  #pause = null;
  #pick;
  #onDraw;

  /**
   * @param {Handlers["pick"]} pick Chooses a numbered card.
   * @param {() => void} onDraw
   */
  constructor(pick, onDraw) {
    this.#pick = pick;
    this.#onDraw = onDraw;
  }

  /** While it is, a decision would be about something that nobody has had time to see. */
  get isBusy() {
    return this.#pending > 0 || this.isPaused;
  }

  get isPaused() {
    return this.#pause !== null;
  }

  /** Takes no decision until the keys and the mouse have rested. */
  pause() {
    window.clearTimeout(this.#pause ?? undefined);
    this.#pause = window.setTimeout(() => {
      this.#pause = null;
      this.#drawBusy();
    }, PAUSE_MS);
    this.#drawBusy();
  }

  /**
   * Does the task after those already waiting, and reports its failure.
   * @param {() => unknown} task
   */
  run(task) {
    this.#pending++;
    this.#drawBusy();
    this.#last = this.#last
      .then(async () => void (await task()))
      .catch((error) => this.say(messageOf(error), "reject"))
      .finally(() => {
        this.#pending--;
        this.#drawBusy();
      });
  }

  /**
   * @param {string} text
   * @param {string} tone
   */
  say(text, tone) {
    Object.assign(byId("status", HTMLElement), { textContent: text, className: tone });
    notify("ignored", "");
  }

  /**
   * Rejects if the action was not saved. Otherwise says so and goes on.
   * @param {Action} action
   * @param {string} done
   * @param {() => Promise<void>} then
   * @returns {Promise<void>}
   */
  save(action, done, then) {
    return new Promise((resolve, reject) =>
      this.run(async () => {
        this.say("Saving…", "quiet");
        try {
          this.state = await api.record(action);
        } catch (error) {
          this.say(`Not saved: ${messageOf(error)}`, "reject");
          return reject(error);
        }
        resolve();
        dialog.close();
        this.say([`Saved: ${done}`, ...(this.state.notes ?? [])].join(". "), "accept");
        await then();
        this.pause();
      }),
    );
  }

  #passes() {
    return filterFor(this.queue, this.show.value, this.filter.value);
  }

  #ahead() {
    return after(itemsOf(this.state, this.queue), this.screen?.item.subject).filter(this.#passes());
  }

  /** Goes to the place that the address names, so that a reload keeps it. */
  async resume() {
    const place = new URLSearchParams(location.hash.slice(1));
    this.filter.value = place.get("filter") ?? "";
    this.show.value = place.get("show") ?? "all";
    this.show.value ||= "all";
    this.state = await api.state();
    const filled = FIRST_QUEUES.find((it) => itemsOf(this.state, it).length > 0);
    this.queue = QUEUE_NAMES.find((it) => it === place.get("queue")) ?? filled ?? "issue";
    await this.open(place.get("item") ?? undefined);
  }

  /** @param {QueueName} queue */
  async enter(queue) {
    this.say("", "");
    this.state = await api.state();
    this.queue = queue;
    await this.restart();
  }

  /** Goes to the first item that the filters leave, and preferably one that is still to do. */
  restart() {
    const items = itemsOf(this.state, this.queue).filter(this.#passes());
    const isBrowsing = this.filter.value !== "" || this.show.value !== "all";
    const open = items.find((item) => !isDone(item, this.queue));
    return this.go(open ?? (isBrowsing ? items[0] : undefined));
  }

  /** Goes on after a decision. Someone who is looking over old decisions gets the next of those. */
  advance() {
    const isRevisiting = !["all", "open"].includes(this.show.value);
    return this.go(this.#ahead().find((item) => isRevisiting || !isDone(item, this.queue)));
  }

  /** @param {1 | -1} step */
  async step(step) {
    this.say("", "");
    const item = this.#ahead().at(step > 0 ? 0 : -1);
    if (item) await this.go(item);
  }

  /** @param {string | undefined} subject */
  open(subject) {
    const item = itemsOf(this.state, this.queue).find((it) => it.subject === subject);
    return item ? this.go(item) : this.restart();
  }

  /** @param {Item | undefined} item */
  async go(item) {
    if (item) {
      const [detail, diff] = await Promise.all([api.detail(item), api.diff(item)]).catch((why) => {
        // The item stays current, so that stepping can get past one that is damaged.
        this.say(messageOf(why), "reject");
        return /** @type {[Detail, DiffFile[]]} */ ([{ pr: null, known: [] }, []]);
      });
      this.screen = { item, detail, diff };
    } else this.screen = null;
    this.#draw();
    const [queue, filter, show] = [this.queue, this.filter.value, this.show.value];
    const place = new URLSearchParams({ queue, item: item?.subject ?? "", filter, show });
    history.replaceState(null, "", `#${place}`);
    const nextCase = this.#ahead().find((it) => it.case !== item?.case);
    // A failure here is reported when that case is opened.
    if (nextCase) api.diff(nextCase).catch(() => {});
  }

  /** The issue on the screen, with the corrections that were made to it. */
  issue() {
    return this.screen ? issueOn(this.screen, this.queue) : undefined;
  }

  /** Whether the item's content is on the screen, without which it cannot be judged. */
  get isShown() {
    const { pr, rule } = this.screen?.detail ?? {};
    return Boolean(pr ?? rule);
  }

  #drawBusy() {
    document.body.ariaBusy = `${this.isBusy}`;
  }

  #draw() {
    const [screen, article] = [this.screen, byId("panel", HTMLElement)];
    this.#header.draw(this.state, this.queue);
    /** @type {Handlers} */
    const handlers = { visit: (span) => this.pane.visit(span), pick: this.#pick };
    const items = itemsOf(this.state, this.queue).filter(this.#passes());
    const index = items.findIndex((item) => item.subject === screen?.item.subject);
    const position = index < 0 ? "Outside the filter" : `${index + 1} of ${items.length}`;
    if (article.contains(document.activeElement)) article.focus();
    if (screen) fill(article, ...panel(screen, this.queue, position, handlers));
    else fill(article, ...ending(this.state, this.queue));
    article.scrollTop = 0;
    byId("code", HTMLElement).hidden = !screen?.item.case;
    const compare = byId("compare", HTMLElement);
    fill(compare, ...(screen ? comparisons(screen.detail, handlers) : []));
    compare.scrollTop = 0;
    notify("ignored", "");
    this.#onDraw();

    const issue = this.issue();
    const cited = issue ? [...issue.evidence, ...issue.also_at] : (screen?.detail.known ?? []);
    this.pane.open(screen, issue ?? screen?.detail.finding, cited);
  }
}
