// The page's commands. One table gives the keys, the buttons and the help.

import * as api from "./api.js";
import * as decisions from "./decisions.js";
import { dialog, showAgreement, showHelp } from "./dialogs.js";
import { byId, el, fill, notify } from "./dom.js";
import { QUEUE_NAMES } from "./queues.js";
import { Session } from "./session.js";

/**
 * @typedef {object} Command
 * @property {string[]} keys
 * @property {string} help
 * @property {(key: string, isShifted: boolean) => void} run
 * @property {string} [button] Its label.
 * @property {Partial<Record<QueueName, string>>} [labels] Other labels, by the kind of item.
 * @property {() => unknown} [applies] Where it does not, its button stays in place, disabled.
 * @property {boolean} [decides] It waits for nothing: nobody may decide what they have not seen.
 */

const session = new Session(
  (index, click) => isMeant(click) && decisions.pick(session, index),
  drawButtons,
);
const { pane, filter, show } = session;
const { code } = pane;

const hasCode = () => session.screen?.item.case;

/** @type {Command[]} */
const COMMANDS = [
  {
    keys: ["a"],
    help: "Accept: the issue, rule or finding is right, or the case is clean",
    button: "Accept",
    labels: { clean: "Clean", finding: "Real", candidate: "Real" },
    applies: () => session.isShown,
    decides: true,
    run: () => decisions.accept(session),
  },
  {
    keys: ["r"],
    help: "Reject, with a reason",
    button: "Reject",
    labels: { clean: "Not clean", finding: "Noise" },
    applies: () => session.isShown,
    decides: true,
    run: () => decisions.reject(session),
  },
  {
    keys: ["s"],
    help: "Unsure",
    button: "Unsure",
    applies: () => session.isShown && session.queue !== "dispute",
    decides: true,
    run: () => decisions.unsure(session),
  },
  {
    keys: ["e"],
    help: "Correct the text, lines or severity, and accept",
    button: "Edit",
    applies: () => session.issue(),
    decides: true,
    run: () => decisions.edit(session),
  },
  {
    keys: ["i"],
    help: "Add an issue on the selected lines, or add a finding to the key",
    button: "Add issue",
    labels: { finding: "Add to the key" },
    applies: () => hasCode() && (session.queue === "finding" || !session.screen?.detail.finding),
    decides: true,
    run: () => decisions.add(session),
  },
  {
    keys: [..."123456789"],
    help: "Match a finding to that issue, or settle with that vote",
    decides: true,
    run: (key) => decisions.pick(session, Number(key) - 1),
  },
  {
    keys: ["u"],
    help: "Undo your last decision",
    button: "Undo",
    applies: () => session.state.last,
    decides: true,
    run: () => decisions.undo(session),
  },
  {
    keys: ["k", "p"],
    help: "Previous item",
    button: "Back",
    run: () => session.run(() => session.step(-1)),
  },
  {
    keys: ["j", "n"],
    help: "Next item",
    button: "Next",
    run: () => session.run(() => session.step(1)),
  },
  {
    keys: ["ArrowUp", "ArrowDown"],
    help: "Move through the code; with Shift, select lines",
    run: (key, isShifted) => code.move(key === "ArrowUp" ? -1 : 1, isShifted),
  },
  {
    keys: ["PageUp", "PageDown"],
    help: "Move by a screen",
    run: (key) => code.page(key === "PageUp" ? -1 : 1),
  },
  {
    keys: ["ArrowLeft", "ArrowRight"],
    help: "Scroll long lines",
    run: (key) => byId("scroller", HTMLElement).scrollBy(key === "ArrowLeft" ? -160 : 160, 0),
  },
  {
    keys: ["[", "]"],
    help: "Previous or next file",
    run: (key) => code.stepFile(key === "[" ? -1 : 1),
  },
  {
    keys: ["w"],
    help: "Switch between the diff and the whole file",
    button: "Whole file",
    applies: hasCode,
    run: () => pane.switchFile(),
  },
  {
    keys: ["J", "K"],
    help: "Scroll the panel, and the comparison above the code",
    run: (key) =>
      ["panel", "compare"].forEach((id) =>
        byId(id, HTMLElement).scrollBy(0, key === "J" ? 120 : -120),
      ),
  },
  {
    keys: ["v"],
    help: "Visit each piece of evidence, then the issue again",
    run: () => pane.visitNext(),
  },
  {
    keys: ["q", "Q"],
    help: "Next or previous queue",
    run: (key) =>
      session.run(() => session.enter(neighbour(QUEUE_NAMES, session.queue, key === "q"))),
  },
  {
    keys: ["/"],
    help: "Filter by words: kind, severity, file, operator, #PR…",
    run: () => filter.select(),
  },
  {
    keys: ["f"],
    help: "Show all, to do, accepted, rejected or unsure",
    run: () =>
      setFilter(
        filter.value,
        neighbour(
          [...show.options].map((it) => it.value),
          show.value,
        ),
      ),
  },
  {
    keys: ["Escape"],
    help: "Clear the filters",
    run: () => (filter.value || show.value !== "all") && setFilter("", "all"),
  },
  {
    keys: ["g"],
    help: "Agreement between annotators",
    button: "Agreement",
    run: () => session.run(async () => showAgreement((await api.state()).agreement)),
  },
  { keys: ["t"], help: "Light or dark", run: switchTheme },
  { keys: ["?"], help: "This help", button: "Help", run: help },
];

/**
 * @template T
 * @param {T[]} ring
 * @param {T} current
 */
function neighbour(ring, current, isForward = true) {
  return ring.at((ring.indexOf(current) + (isForward ? 1 : -1)) % ring.length) ?? current;
}

/**
 * @param {string} words
 * @param {string} shown
 */
function setFilter(words, shown) {
  [filter.value, show.value] = [words, shown];
  session.run(() => session.restart());
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
  // Unlike local storage, a cookie outlives the port, which differs from run to run.
  document.cookie = `prsmith-theme=${dataset.theme}; path=/; max-age=31536000; samesite=strict`;
}

function help() {
  /** @type {Record<string, string>} */
  const names = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };
  const shown = (/** @type {string[]} */ keys) =>
    keys.length > 2 ? [`${keys.at(0)}–${keys.at(-1)}`] : keys.map((key) => names[key] ?? key);
  showHelp(COMMANDS.map((command) => [shown(command.keys), command.help]));
}

/**
 * Whether a decision may be taken now. One that may not is dropped, and prolongs the pause.
 * @param {MouseEvent | KeyboardEvent} event
 */
function isMeant(event) {
  const isRepeat = event instanceof KeyboardEvent ? event.repeat : event.detail > 1;
  if (!session.isBusy && !isRepeat) return true;
  session.pause();
  notify("ignored", "Ignored: too soon after the last key or click");
  return false;
}

/**
 * @param {Command} command
 * @param {string} key
 * @param {MouseEvent | KeyboardEvent} event
 */
function perform({ decides, applies, run }, key, event) {
  if (applies && !applies()) return;
  if (!decides || isMeant(event)) run(key, event.shiftKey);
}

// They are made once, as wide as their longest label, so that none moves or loses the focus.
const BUTTONS = COMMANDS.flatMap((command) => {
  const { button, labels = {}, keys, help } = command;
  if (!button) return [];
  const [key = ""] = keys;
  const texts = [...new Set([button, ...Object.values(labels)])].map((it) => el("span", {}, it));
  const onclick = (/** @type {MouseEvent} */ event) => perform(command, key, event);
  const content = [el("kbd", {}, key), el("span", "labels", ...texts)];
  return { command, texts, element: el("button", { title: help, onclick }, ...content) };
});

function drawButtons() {
  const kind = session.screen?.item.queue ?? session.queue;
  for (const { command, texts, element } of BUTTONS) {
    const label = command.labels?.[kind] ?? command.button;
    for (const text of texts) text.className = text.textContent === label ? "" : "spare";
    element.ariaDisabled = `${command.applies !== undefined && !command.applies()}`;
  }
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  // A held Enter would click its button again and again.
  if (key === "Enter" && event.repeat && target instanceof HTMLButtonElement)
    event.preventDefault();
  // AltGr, which some keyboards need for `[`, reports itself as Ctrl and Alt together.
  if (dialog.open || event.metaKey || event.ctrlKey !== event.altKey) return;
  if (target === filter || target === show) {
    if (key === "Enter" || key === "Escape") /** @type {HTMLElement} */ (target).blur();
    if (key !== "Escape") return;
  }
  const command = COMMANDS.find(({ keys }) => keys.includes(key));
  // Text that missed its field must not be read as decisions, however long it goes on.
  const isStrayText = key.length === 1 && (session.isPaused || (!command && key !== " "));
  if (isStrayText) session.pause();
  if (!command) return;
  event.preventDefault();
  perform(command, key, event);
});
// A clicked button takes no focus, or a later Space or Enter would press it again.
addEventListener("mousedown", (event) => {
  if (dialog.open || !(event.target instanceof Element) || !event.target.closest("button")) return;
  event.preventDefault();
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
});
filter.addEventListener("input", () => session.run(() => session.restart()));
show.addEventListener("change", () => {
  show.blur();
  session.run(() => session.restart());
});

const theme = /prsmith-theme=(light|dark)/.exec(document.cookie)?.[1];
if (theme) document.documentElement.dataset.theme = theme;
fill(byId("actions", HTMLElement), ...BUTTONS.map((it) => it.element));
drawButtons();
session.run(() => session.resume());
