// The code pane. Only the rows in sight exist as elements, so a diff's length costs little.

import { byId, el, fill } from "./dom.js";
import { MAX_COLUMNS, docstringRows, highlight } from "./highlight.js";

/** As `--row` in style.css. */
const ROW_HEIGHT = 20;
const SPARE_ROWS = 15;
const GUTTER_COLUMNS = 16;

/**
 * @typedef {object} Marks
 * @property {LooseSpan[]} marked The lines to be judged.
 * @property {LooseSpan[]} cited Their evidence.
 * @property {LooseSpan[]} known The case's other issues, which nobody should add again.
 */

/** @typedef {{ path: string, row: Row, kind: string, isProse: boolean }} Line */

/** @param {Row} row */
function kindOf(row) {
  if (row.old && row.new) return "context";
  if (row.old) return "removed";
  return row.new ? "added" : "note";
}

/**
 * @param {LooseSpan} span
 * @param {Line} line
 */
function covers({ file_path, start_line, end_line }, { path, row }) {
  if (path !== file_path || !row.new || !start_line) return false;
  return start_line <= row.new && row.new <= (end_line ?? start_line);
}

export class CodeView {
  #scroller = byId("scroller", HTMLElement);
  #canvas = byId("canvas", HTMLElement);
  /** @type {DiffFile[]} */
  #files = [];
  /** @type {Line[]} */
  #lines = [];
  /** @type {Marks} */
  #marks = { marked: [], cited: [], known: [] };
  #cursor = 0;
  /** @type {number | null} The other end of the selection. */
  #anchor = null;
  /** The selection was drawn out, which a mere click on a line is not. */
  #isRange = false;
  /** The index of the first row that has an element. */
  #first = 0;
  isWholeFile = false;

  constructor() {
    this.#scroller.addEventListener("scroll", () => this.#draw());
    new ResizeObserver(() => this.#draw()).observe(this.#scroller);
    let isDragging = false;
    this.#canvas.addEventListener("mousedown", (event) => {
      if (event.button !== 0) return;
      const left = this.#canvas.getBoundingClientRect().left;
      // A drag over the code also selects its text, for copying.
      if (event.shiftKey || event.clientX - left < GUTTER_COLUMNS * 7) event.preventDefault();
      isDragging = true;
      [this.#anchor, this.#isRange] = event.shiftKey
        ? [this.#anchor ?? this.#cursor, true]
        : [this.#indexAt(event), false];
      this.#point(event);
    });
    this.#canvas.addEventListener("mousemove", (event) => {
      if (isDragging) this.#point(event);
    });
    addEventListener("mouseup", () => (isDragging = false));
  }

  /**
   * @param {DiffFile[]} files
   * @param {boolean} isWholeFile
   */
  load(files, isWholeFile) {
    this.#anchor = null;
    this.isWholeFile = isWholeFile;
    if (files === this.#files) return;
    this.#files = files;
    this.#lines = files.flatMap((file) => {
      const [path, prose] = [file.path, docstringRows(file)];
      const lines = file.rows.map((row) => ({
        path,
        row,
        kind: kindOf(row),
        isProse: prose.has(row),
      }));
      return [{ path, row: { text: path }, kind: "file", isProse: false }, ...lines];
    });
    const widest = this.#lines.reduce((most, { row }) => Math.max(most, row.text.length), 0);
    this.#canvas.style.width = `${Math.min(widest, MAX_COLUMNS) + GUTTER_COLUMNS}ch`;
    this.#canvas.style.height = `${this.#lines.length * ROW_HEIGHT}px`;
    this.#canvas.style.paddingTop = "0";
    this.#cursor = 0;
  }

  /** @param {Marks} marks */
  mark(marks) {
    this.#marks = marks;
  }

  /**
   * Goes to the span, or as near as the pane has.
   * @param {LooseSpan | undefined} span
   */
  reveal(span) {
    const wanted = span?.start_line ?? 0;
    let [nearest, distance] = [0, Infinity];
    this.#lines.forEach(({ path, row }, index) => {
      const away = Math.abs((row.new ?? 0) - wanted);
      if (path === span?.file_path && away < distance) [nearest, distance] = [index, away];
    });
    this.#jump(nearest, this.#scroller.clientHeight * 0.35);
  }

  /**
   * @param {number} rows
   * @param {boolean} extend
   */
  move(rows, extend) {
    this.#bringCursorIntoSight();
    this.#isRange = extend;
    // The first press selects the line under the cursor alone.
    const isStarting = extend && this.#anchor === null;
    this.#anchor = extend ? (this.#anchor ?? this.#cursor) : null;
    if (!isStarting) this.#cursor = this.#clamped(this.#cursor + rows);
    const [top, margin] = [this.#cursor * ROW_HEIGHT, 3 * ROW_HEIGHT];
    const lowest = top + ROW_HEIGHT + margin - this.#scroller.clientHeight;
    this.#scroller.scrollTop = Math.min(top - margin, Math.max(lowest, this.#scroller.scrollTop));
    this.#draw();
  }

  /** @param {number} pages */
  page(pages) {
    const rows = pages * Math.floor((this.#scroller.clientHeight * 0.9) / ROW_HEIGHT);
    this.#bringCursorIntoSight();
    this.#scroller.scrollTop += rows * ROW_HEIGHT;
    [this.#cursor, this.#anchor] = [this.#clamped(this.#cursor + rows), null];
    this.#draw();
  }

  /** @param {1 | -1} step */
  stepFile(step) {
    this.#bringCursorIntoSight();
    const starts = this.#lines.flatMap(({ kind }, index) => (kind === "file" ? [index] : []));
    const next =
      step > 0
        ? starts.find((it) => it > this.#cursor)
        : starts.findLast((it) => it < this.#cursor);
    if (next !== undefined) this.#jump(next, 0);
  }

  /** The cursor's file and line; on a row without a line, the next that has one. */
  here() {
    this.#bringCursorIntoSight();
    const path = this.#lines[this.#cursor]?.path ?? null;
    const next = this.#lines.find((it, at) => at >= this.#cursor && it.path === path && it.row.new);
    const line = next?.row.new ?? null;
    return { file_path: path, start_line: line, end_line: line };
  }

  /** Selects that line, so that it is plain which one is meant. */
  selectHere() {
    const { file_path, start_line } = this.here();
    const index = this.#lines.findIndex((it) => it.path === file_path && it.row.new === start_line);
    if (index < 0) return null;
    this.move(index - this.#cursor, false);
    this.#anchor = this.#cursor;
    this.#drawCursor();
    return this.selection();
  }

  /** @returns {Span | null} The selected lines, unless they were scrolled out of sight. */
  selection() {
    this.#bringCursorIntoSight();
    const path = this.#lines[this.#cursor]?.path;
    const lines = this.#lines.filter((_, index) => this.#isSelected(index));
    const numbers = lines.flatMap(({ row }) => row.new ?? []);
    const [start_line, end_line] = [numbers.at(0), numbers.at(-1)];
    return path && start_line && end_line ? { file_path: path, start_line, end_line } : null;
  }

  /** The selection, if it was drawn out by a drag or with Shift. */
  range() {
    return this.#isRange ? this.selection() : null;
  }

  /** @param {number} index */
  #isSelected(index) {
    if (this.#anchor === null || (index - this.#anchor) * (index - this.#cursor) > 0) return false;
    return this.#lines[index]?.path === this.#lines[this.#cursor]?.path;
  }

  /** The cursor, unless it and its selection were scrolled away: then the top row. */
  #current() {
    const { scrollTop, clientHeight } = this.#scroller;
    const top = Math.round(scrollTop / ROW_HEIGHT);
    const end = Math.round((scrollTop + clientHeight) / ROW_HEIGHT);
    const ends = [this.#cursor, this.#anchor ?? this.#cursor];
    return top <= Math.max(...ends) && Math.min(...ends) < end ? this.#cursor : this.#clamped(top);
  }

  #bringCursorIntoSight() {
    const current = this.#current();
    if (current !== this.#cursor) [this.#cursor, this.#anchor] = [current, null];
  }

  /** @param {number} index */
  #clamped(index) {
    return Math.max(0, Math.min(index, this.#lines.length - 1));
  }

  /**
   * @param {number} index
   * @param {number} fromTop In pixels.
   */
  #jump(index, fromTop) {
    [this.#cursor, this.#anchor] = [index, null];
    this.#scroller.scrollTo(0, (index - Math.round(fromTop / ROW_HEIGHT)) * ROW_HEIGHT);
    this.#draw();
  }

  /** @param {MouseEvent} event */
  #indexAt(event) {
    const top = this.#canvas.getBoundingClientRect().top;
    return this.#clamped(Math.floor((event.clientY - top) / ROW_HEIGHT));
  }

  /** @param {MouseEvent} event */
  #point(event) {
    this.#cursor = this.#indexAt(event);
    this.#isRange ||= this.#cursor !== this.#anchor;
    this.#drawCursor();
  }

  #draw() {
    const top = Math.floor(this.#scroller.scrollTop / ROW_HEIGHT);
    const end = top + Math.ceil(this.#scroller.clientHeight / ROW_HEIGHT);
    this.#first = Math.max(0, top - SPARE_ROWS);
    this.#canvas.style.paddingTop = `${this.#first * ROW_HEIGHT}px`;
    const lines = this.#lines.slice(this.#first, end + SPARE_ROWS);
    fill(this.#canvas, ...lines.map((line) => this.#row(line)));
    this.#drawCursor();
  }

  /** Keeps the rows' elements, and with them any text that is selected. */
  #drawCursor() {
    [...this.#canvas.children].forEach(({ classList }, offset) => {
      classList.toggle("selected", this.#isSelected(this.#first + offset));
      classList.toggle("cursor", this.#first + offset === this.#cursor);
    });
    const path = this.#lines[this.#current()]?.path;
    const nth = this.#files.findIndex((file) => file.path === path) + 1;
    fill(byId("path", HTMLElement), path);
    const mode = this.isWholeFile ? "Whole file" : `Diff, file ${nth} of ${this.#files.length}`;
    fill(byId("mode", HTMLElement), mode);
    byId("legend", HTMLElement).hidden = !this.isWholeFile;
  }

  /** @param {Line} line */
  #row(line) {
    const { path, row, kind, isProse } = line;
    const isCode = Boolean(row.old ?? row.new) && !isProse;
    const text = el("span", isProse ? "string" : {}, ...highlight(row.text, isCode ? path : ""));
    const element = el("div", `row ${kind}`, text);
    for (const [name, spans] of Object.entries(this.#marks)) {
      element.classList.toggle(
        name,
        spans.some((span) => covers(span, line)),
      );
    }
    element.classList.toggle("outside", row.isOutside === true);
    if (kind !== "file") {
      const numbers = [this.isWholeFile ? "" : row.old, row.new];
      const sign = { added: "+", removed: "-" }[kind] ?? " ";
      element.dataset.gutter = `${numbers.map((it) => `${it ?? ""}`.padStart(5)).join(" ")} ${sign}`;
    }
    return element;
  }
}
