// Forms and overlays. A form stays open, with what was typed, until its decision is saved.

import { byId, el, fill, messageOf } from "./dom.js";
import { where } from "./lines.js";
import { paragraph } from "./parts.js";
import { QUEUES } from "./queues.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

export const dialog = byId("dialog", HTMLDialogElement);

const SEVERITIES = ["low", "medium", "high", "critical"];
const FAMILIES = "logic edge-case race resource-leak error-handling security contract".split(" ");

/** @type {Partial<Record<QueueName, string[]>>} */
const REASONS = {
  issue: [
    "The code behaves the same",
    "The code is not wrong",
    "It cannot be seen from the PR",
    "It is unrealistic or too obvious",
    "It repeats another issue",
  ],
  clean: ["It has a real issue", "It cannot be judged"],
  rule: ["The project does not keep it", "It is too vague to check", "It is too trivial"],
  finding: ["It is wrong", "It is too minor to matter", "It is not about this PR", "It is unclear"],
  candidate: ["It is wrong", "It is too minor to matter", "This PR did not cause it"],
};

/** @type {Map<string, string[]>} What was typed into forms that were cancelled. */
const drafts = new Map();

/** @param {string} label */
function closeButton(label) {
  const onclick = () => dialog.close();
  return el("button", { type: "button", onclick }, el("kbd", {}, "Esc"), label);
}

/** @param {...Child} content */
function open(...content) {
  fill(dialog, ...content);
  dialog.showModal();
}

/**
 * @param {string} title
 * @param {Child} content
 */
function openOverlay(title, content) {
  open(el("div", "title", el("h1", {}, title), closeButton("Close")), content);
}

/**
 * Puts back what was typed and not saved, and returns a note if there was any.
 * @param {string} name
 * @param {Control[]} controls
 */
function keepDraft(name, controls) {
  const values = () => controls.map((control) => control.value);
  const put = (/** @type {string[]} */ texts) =>
    controls.forEach((control, index) => (control.value = texts[index] ?? ""));
  const [start, draft] = [values(), drafts.get(name)];
  for (const control of controls) {
    control.addEventListener("input", () => drafts.set(name, values()));
  }
  if (!draft || draft.every((text, index) => text === start[index])) return null;
  put(draft);
  return notice("Your unsaved text is back.", "Discard it", () => {
    put(start);
    drafts.delete(name);
  });
}

/**
 * A warning in a form, with a button that removes its cause.
 * @param {string} text
 * @param {string} label
 * @param {() => void} remedy
 */
function notice(text, label, remedy) {
  const onclick = () => {
    remedy();
    box.remove();
    dialog.querySelector("input")?.focus();
  };
  const box = el("p", "notice", `${text} `, el("button", { type: "button", onclick }, label));
  return box;
}

/**
 * @param {{ heading: string, draft?: string, verb?: string }} about
 * @param {() => Promise<void>} save
 * @param {...Child} fields
 */
function openForm({ heading, draft = "", verb = "Save" }, save, ...fields) {
  const error = el("p", { className: "reject", role: "alert" });
  const key = el("kbd", {}, "Enter");
  const submit = el("button", {}, key, verb);
  const buttons = el("div", "fields", submit, closeButton("Cancel"));
  const form = el("form", {}, el("h1", {}, heading), ...fields, error, buttons);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (submit.disabled) return;
    submit.disabled = true;
    save().then(
      () => drafts.delete(draft),
      (why) => {
        fill(error, `Not saved: ${messageOf(why)}`);
        submit.disabled = false;
      },
    );
  });
  form.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLButtonElement) return;
    fill(key, target instanceof HTMLTextAreaElement ? "Ctrl+Enter" : "Enter");
  });
  form.addEventListener("keydown", (event) => {
    const { target, ctrlKey, metaKey } = event;
    if (event.key !== "Enter" || event.isComposing || target instanceof HTMLButtonElement) return;
    if (target instanceof HTMLTextAreaElement && !ctrlKey && !metaKey) return;
    event.preventDefault();
    if (!event.repeat) form.requestSubmit();
  });
  open(form);
  return form;
}

/**
 * @param {string} name
 * @param {HTMLElement} control
 */
function field(name, control) {
  control.ariaLabel = name;
  return el("label", {}, name, control);
}

/**
 * @param {string[]} options
 * @param {string} value
 */
function choice(options, value) {
  return el("select", { value }, ...options.map((option) => el("option", {}, option)));
}

/**
 * A number alone stands for that reason. Only Enter saves, since words may begin with a digit.
 * @param {Item} item
 * @param {(reason: string) => Promise<void>} save
 */
export function askReason({ queue, subject }, save) {
  const reasons = REASONS[queue] ?? [];
  const input = el("input", { required: true, autofocus: true });
  const number = () => Number(/^\s*(\d+)\s*$/.exec(input.value)?.[1]);
  const buttons = reasons.map((reason, index) => {
    const onclick = (/** @type {MouseEvent} */ { detail }) => {
      // The second click of a double click was aimed at what opened this form.
      if (detail > 1) return;
      input.value = reason;
      form.requestSubmit();
    };
    const key = el("kbd", {}, `${index + 1}`);
    return el("button", { type: "button", className: "card", onclick }, key, reason);
  });
  input.addEventListener("input", () =>
    buttons.forEach((it, index) => it.classList.toggle("chosen", index + 1 === number())),
  );
  const submit = async () => {
    const reason = Number.isNaN(number()) ? input.value : reasons[number() - 1];
    if (!reason) throw new Error(`there is no reason ${number()}`);
    await save(reason);
  };
  const about = { heading: "Why?", draft: `reject ${subject}` };
  const typed = field("Its number, or your own words", input);
  const form = openForm(about, submit, ...buttons, typed, keepDraft(about.draft, [input]));
}

/**
 * @param {string} what The decision, in words.
 * @param {boolean} isFinding
 * @param {() => Promise<void>} undo
 */
export function askToUndo(what, isFinding, undo) {
  const why = isFinding
    ? "It is about a finding whose text the logs do not hold. Start with `--findings FILE` to see it."
    : "It is about something that is no longer in the dataset.";
  const about = { heading: "Undo a decision that cannot be shown?", verb: "Undo" };
  openForm(about, undo, el("div", "card", what), paragraph(why));
}

/**
 * @param {object} about
 * @param {string} about.heading
 * @param {string} about.draft The name under which unsaved text is kept.
 * @param {boolean} [about.isNew] Only a new issue's family is open to choice.
 * @param {Span | null} [about.was] The lines that a selection replaces.
 * @param {Wording} start
 * @param {(wording: Wording) => Promise<void>} save
 */
export function askWording(about, start, save) {
  const { draft, isNew, was } = about;
  const title = el("input", { value: start.title, required: true, autofocus: true });
  const description = el("textarea", { value: start.description, required: true, rows: 8 });
  const [severity, family] = [choice(SEVERITIES, start.severity), choice(FAMILIES, start.family)];
  const line = (/** @type {number | undefined} */ number) =>
    el("input", {
      type: "number",
      min: "1",
      max: "9999999",
      required: true,
      value: `${number ?? ""}`,
    });
  let { place } = start;
  const path = el("p", "quiet", place?.file_path);
  const [first, last] = [line(place?.start_line), line(place?.end_line)];
  // A field normalises line ends, which must not pass for a correction.
  const untouched = { title: title.value, description: description.value };
  const wording = () => ({
    title: title.value === untouched.title ? start.title : title.value,
    description:
      description.value === untouched.description ? start.description : description.value,
    severity: severity.value,
    family: family.value,
    place: place && { ...place, start_line: first.valueAsNumber, end_line: last.valueAsNumber },
  });
  const moved =
    was &&
    place &&
    where(was) !== where(place) &&
    notice(`Your selection replaces ${where(was)}.`, "Keep the old lines", () => {
      place = was;
      [first.valueAsNumber, last.valueAsNumber] = [was.start_line, was.end_line];
      fill(path, was.file_path);
    });
  openForm(
    about,
    () => save(wording()),
    field("Title", title),
    field("Description", description),
    el("div", "fields", field("Severity", severity), isNew && field("Family", family)),
    place && el("div", "fields", field("First line", first), field("Last line", last)),
    place && path,
    moved,
    keepDraft(draft, [title, description, severity, family]),
  );
}

/** @param {[keys: string[], meaning: string][]} keys */
export function showHelp(keys) {
  const rows = keys.flatMap(([names, meaning]) => [
    el("dt", {}, ...names.flatMap((name) => [el("kbd", {}, name), " "])),
    el("dd", {}, meaning),
  ]);
  openOverlay("Keys", el("dl", {}, ...rows));
}

/** @param {Agreement[]} agreement */
export function showAgreement(agreement) {
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const row = (tag, cells) => el("tr", {}, ...cells.map((cell) => el(tag, {}, cell)));
  const rows = agreement.map(({ queue, annotators, shared, raw, kappa }) =>
    row("td", [
      annotators.join(" and "),
      QUEUES[queue],
      `${shared}`,
      `${Math.round(raw * 100)}%`,
      kappa?.toFixed(2) ?? "undefined",
    ]),
  );
  const head = row("th", ["Annotators", "Queue", "Both voted", "Agreement", "Cohen's kappa"]);
  openOverlay(
    "Agreement on first votes",
    rows.length > 0
      ? el("table", {}, head, ...rows)
      : el("p", {}, "No two people have voted on the same item yet."),
  );
}
