// Chooses what the code pane shows, and says so whenever that is not the code being judged.

import * as api from "./api.js";
import { CodeView } from "./code.js";
import { messageOf, notify } from "./dom.js";
import { rowsOf, shownPart, where, wholeFile } from "./lines.js";

export class Pane {
  code = new CodeView();
  /** @type {Screenful | null} */
  #screen = null;
  /** @type {LooseSpan | undefined} The lines to be judged. */
  #focus;
  /** @type {LooseSpan[]} */
  #stops = [];
  #visits = 0;
  /** Counts what was asked for, so that a slow file never covers something newer. */
  #requests = 0;

  /**
   * @param {Screenful | null} screen
   * @param {LooseSpan | undefined} focus
   * @param {LooseSpan[]} cited
   */
  open(screen, focus, cited) {
    const marked = focus ? [focus] : [];
    [this.#screen, this.#focus] = [screen, focus];
    [this.#stops, this.#visits] = [[...cited, ...marked], 0];
    const known = screen?.detail.known.filter((it) => it.subject !== screen.item.subject) ?? [];
    this.code.mark({ marked, cited, known });
    this.#showDiff(focus);
    // Without lines it is about something that is missing, which only the diff can show.
    if (focus?.start_line) this.visit(focus);
  }

  /**
   * Shows the span in the diff if it is there, and otherwise in its file.
   * @param {LooseSpan} span
   */
  visit(span) {
    if (span.file_path && this.#absence(span)) void this.#showFile(span);
    else this.#showDiff(span);
  }

  visitNext() {
    const stop = this.#stops[this.#visits++ % this.#stops.length];
    if (stop) this.visit(stop);
  }

  /** Between the diff and the whole file, on the same line if both have that file. */
  switchFile() {
    const here = this.code.here();
    if (!this.code.isWholeFile) void this.#showFile(here);
    else this.#showDiff(rowsOf(this.#diff, here.file_path) ? here : this.#focus);
  }

  get #diff() {
    return this.#screen?.diff ?? [];
  }

  /**
   * Why the diff does not show the span; empty if it does.
   * @param {LooseSpan | undefined} span
   */
  #absence(span) {
    if (!span) return "";
    if (!span.file_path) return "No file is named.";
    const isShown = span.start_line
      ? shownPart(this.#diff, span)
      : rowsOf(this.#diff, span.file_path);
    return isShown ? "" : `${where(span)} is outside the diff.`;
  }

  /** @param {LooseSpan | undefined} span */
  #showDiff(span) {
    this.#requests++;
    const absence = this.#absence(this.#focus);
    notify("notice", absence && `${absence} Below is the diff.`);
    this.code.load(this.#diff, false);
    this.code.reveal(span);
  }

  /** @param {LooseSpan} span */
  async #showFile(span) {
    const [item, path, request] = [this.#screen?.item, span.file_path, ++this.#requests];
    if (!item || !path) return;
    const absence = this.#absence(span);
    const say = (/** @type {string} */ text) => notify("notice", `${absence} ${text}`.trim());
    say(`Reading ${path}…`);
    try {
      const lines = await api.file(item, path);
      if (request !== this.#requests) return;
      say((span.start_line ?? 0) > lines.length ? `The file ends at line ${lines.length}.` : "");
      this.code.load([wholeFile(path, lines, this.#diff)], true);
      this.code.reveal(span);
    } catch (error) {
      if (request === this.#requests) say(`The whole file is not available: ${messageOf(error)}`);
    }
  }
}
