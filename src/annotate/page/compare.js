// The right code beside the wrong, read from the issue's fix or from a later commit.

import { el, prose } from "./dom.js";
import { highlight } from "./highlight.js";
import { counted } from "./parts.js";

/** @typedef {[right: string, wrong: string]} Titles */

/**
 * The lines without the indentation that they all share.
 * @param {string[]} lines
 */
export function dedented(lines) {
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const shared = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return lines.map((line) => line.slice(shared));
}

/**
 * The line, with the words by which it differs from its counterpart marked.
 * @param {string} line
 * @param {string} other
 * @param {string} path
 */
function contrasted(line, other, path) {
  const words = (/** @type {string} */ text) => [...(text.match(/\w+|\W/gu) ?? [])];
  const [ours, theirs] = [words(line), words(other)];
  let [head, tail] = [0, 0];
  const most = Math.min(ours.length, theirs.length);
  while (head < most && ours[head] === theirs[head]) head++;
  while (head + tail < most && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const column = (/** @type {number} */ count) => ours.slice(0, count).join("").length;
  return highlight(line, path, [column(head), column(ours.length - tail)]);
}

/**
 * @param {Detail} detail
 * @param {Handlers} handlers
 */
export function comparisons({ issue, fix, later_diff }, { visit }) {
  if (!issue) return [];
  const later = issue.later_change;
  const commit =
    later &&
    el(
      "div",
      "caption",
      `${counted(later.days_later, "day")} later, ${later.commit.slice(0, 10)}: `,
      ...prose(later.title),
    );
  /** @type {Titles} */
  const titles = issue.edit
    ? ["Original, as merged", "Planted, as reviewers see it"]
    : [issue.fixed_by || issue.comment_url ? "As later fixed" : "Repaired", "As reviewers see it"];
  const isOwn = (/** @type {DiffFile} */ file) => Number(file.path === issue.file_path);
  const files = (fix ?? []).toSorted((a, b) => isOwn(b) - isOwn(a));
  const fixes = files.flatMap((file, index) => {
    const start_line = file.rows.find((row) => row.old && !row.new)?.old ?? file.rows[1]?.old;
    const place = { file_path: file.path, start_line: start_line ?? null, end_line: null };
    const name = files.length > 1 ? `${file.path} (${index + 1} of ${files.length})` : file.path;
    const caption = el("button", { className: "caption", onclick: () => visit(place) }, name);
    return [(files.length > 1 || !isOwn(file)) && caption, ...comparison(file, titles, issue)];
  });
  if (issue.fixed_by && files.length > 0) return [commit, ...fixes];
  /** @type {Titles} */
  const laterTitles = [issue.fixed_by ? "As later fixed" : "After that commit", "Before it"];
  const changes = (later_diff ?? []).flatMap((it) => comparison(it, laterTitles, issue));
  return [...fixes, commit, ...changes];
}

const isChange = (/** @type {Row | undefined} */ row) => !row?.old !== !row?.new;

/**
 * Each run of changed rows, with a row of context on either side.
 * @param {Row[]} rows
 */
function passages(rows) {
  /** @type {Row[][]} */
  const found = [[]];
  rows.forEach((row, at) => {
    const isNear = (row.old ?? row.new) && [at - 1, at, at + 1].some((it) => isChange(rows[it]));
    if (isNear) found.at(-1)?.push(row);
    else found.push([]);
  });
  return found.filter((passage) => passage.length > 0);
}

/**
 * A commit may change much else in the file, so the passage with the issue's code comes first.
 * @param {DiffFile} fix Its old side is the wrong code.
 * @param {Titles} titles
 * @param {Issue} issue
 */
function comparison({ path, rows }, titles, { problematic_code_snippet: snippet, start_line }) {
  const faulty = (snippet ?? "").split("\n").map((line) => line.trim());
  // Its text decides before its line, which a later commit numbers differently.
  const shares = (/** @type {Row[]} */ passage) =>
    passage.filter((row) => row.old && /\w/.test(row.text) && faulty.includes(row.text.trim()))
      .length;
  const distance = (/** @type {Row[]} */ passage) =>
    Math.abs((passage[0]?.old ?? 0) - (start_line ?? 0));
  return passages(rows)
    .toSorted((a, b) => shares(b) - shares(a) || distance(a) - distance(b))
    .flatMap((passage, index) => sides(passage, path, index === 0 ? titles : ["", ""]));
}

/**
 * @param {Row[]} passage
 * @param {string} path
 * @param {Titles} titles
 */
function sides(passage, path, [right, wrong]) {
  const texts = dedented(passage.map((row) => row.text));
  const rows = passage.map((row, index) => ({ ...row, text: texts[index] ?? "" }));
  const [original, planted] = [rows.filter((row) => row.new), rows.filter((row) => row.old)];

  /** @type {(title: string, kind: string, ours: Row[], theirs: Row[]) => HTMLElement} */
  const side = (title, kind, ours, theirs) => {
    const line = (/** @type {Row} */ row, /** @type {number} */ index) => {
      const other = ours.length === theirs.length && isChange(row) ? theirs[index] : undefined;
      const text = row.text || " ";
      const parts = other ? contrasted(text, other.text, path) : highlight(text, path);
      return el("pre", isChange(row) ? kind : "", ...parts);
    };
    const nothing = ours.length === 0 && el("pre", "quiet", "(no such file)");
    return el("div", `side ${kind}-side`, title && el("h2", {}, title), nothing, ...ours.map(line));
  };
  return [side(right, "original", original, planted), side(wrong, "planted", planted, original)];
}
