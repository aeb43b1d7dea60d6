// Where lines stand in a diff.

/** @param {LooseSpan} span */
export function where({ file_path, start_line, end_line }) {
  if (!file_path) return "No file is named";
  if (!start_line) return file_path;
  return `${file_path}:${start_line}${end_line && end_line > start_line ? `–${end_line}` : ""}`;
}

/**
 * @param {DiffFile[]} diff
 * @param {string | null} path
 */
export function rowsOf(diff, path) {
  return diff.find((file) => file.path === path)?.rows;
}

/**
 * The first unbroken run of the span's lines that the diff shows.
 * @param {DiffFile[]} diff
 * @param {LooseSpan | null | undefined} span
 * @returns {Span | null}
 */
export function shownPart(diff, span) {
  if (!span?.file_path || !span.start_line) return null;
  const [first, last] = [span.start_line, span.end_line ?? span.start_line];
  const numbers = (rowsOf(diff, span.file_path) ?? []).flatMap((row) => row.new ?? []);
  const shown = numbers.filter((number) => first <= number && number <= last);
  const [start_line] = shown;
  if (!start_line) return null;
  const run = shown.filter((number, index) => number === start_line + index);
  return { file_path: span.file_path, start_line, end_line: start_line + run.length - 1 };
}

/**
 * The span's lines, if the diff shows them all.
 * @param {DiffFile[]} diff
 * @param {Span} span
 */
export function linesIn(diff, { file_path, start_line, end_line }) {
  const rows = rowsOf(diff, file_path) ?? [];
  const lines = rows.filter((row) => row.new && start_line <= row.new && row.new <= end_line);
  return lines.length === end_line - start_line + 1 ? lines.map((row) => row.text) : null;
}

/**
 * A file's lines as rows, which still tell what the diff adds and what it does not show.
 * @param {string} path
 * @param {string[]} lines
 * @param {DiffFile[]} diff
 * @returns {DiffFile}
 */
export function wholeFile(path, lines, diff) {
  const shown = new Map(rowsOf(diff, path)?.map((row) => [row.new, row]));
  const row = (/** @type {string} */ text, /** @type {number} */ index) =>
    shown.get(index + 1) ?? { old: index + 1, new: index + 1, text, isOutside: true };
  return { path, rows: lines.map(row) };
}
