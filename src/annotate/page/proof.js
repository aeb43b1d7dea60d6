// What speaks for an issue: code, tests, later history, reviewers and models.

import * as api from "./api.js";
import { dedented } from "./compare.js";
import { el, fill, prose } from "./dom.js";
import { highlight } from "./highlight.js";
import { linesIn, shownPart, where } from "./lines.js";
import { chips, heading, paragraph, table } from "./parts.js";

const MAX_QUOTED_LINES = 12;

/**
 * @param {Issue} issue
 * @param {Screenful} screen
 * @param {Handlers} handlers
 */
export function proof(issue, screen, handlers) {
  const others = issue.also_at.map((span) => ({ ...span, note: "A comment here also counts" }));
  const cited = [...issue.evidence, ...others];
  return [
    ...grounds(issue),
    cited.length > 0 && heading("Evidence"),
    ...cited.map((span) => evidence(span, screen, handlers)),
    ...tests(issue),
    ...opinion(issue),
    ...checks(issue),
  ];
}

/**
 * @param {string[]} lines
 * @param {string} path
 */
const coloured = (lines, path) =>
  dedented(lines).flatMap((line) => [...highlight(line, path), "\n"]);

/** @param {Issue} issue */
function grounds({ reasons = [], findings = [], description }) {
  const messages = new Set(findings.map((it) => it.message.trim()));
  messages.delete(description.trim());
  return [
    reasons.length > 0 && heading("For and against"),
    reasons.length > 0 && el("ul", {}, ...reasons.map((it) => el("li", {}, ...prose(it)))),
    messages.size > 0 && heading("In reviewers' words"),
    ...[...messages].map((message) => el("div", "card finding", paragraph(message))),
  ];
}

/**
 * @param {Span & { note: string }} span
 * @param {Screenful} screen
 * @param {Handlers} handlers
 */
function evidence(span, { item, diff }, { visit }) {
  const code = el("pre", {});
  const quote = (/** @type {string[]} */ lines) => {
    const more = lines.length > MAX_QUOTED_LINES && "…";
    fill(code, ...coloured(lines.slice(0, MAX_QUOTED_LINES), span.file_path), more);
  };
  const inDiff = linesIn(diff, span);
  if (inDiff) quote(inDiff);
  else {
    api.file(item, span.file_path).then(
      (lines) => quote(lines.slice(span.start_line - 1, span.end_line)),
      () => code.replaceWith(el("small", {}, "The file is not available.")),
    );
  }
  const place = `${where(span)}${shownPart(diff, span) ? "" : " · unchanged code"}`;
  const properties = { className: "card evidence", onclick: () => visit(span) };
  return el("button", properties, paragraph(span.note), el("small", {}, place), code);
}

/**
 * @param {string} title
 * @param {TestRun} run
 * @param {string} code
 * @param {string} path
 */
function test(title, { tests, failure }, code, path) {
  const lines = code.trimEnd().split(/\r?\n/);
  const source = el("pre", {}, ...coloured(lines, path));
  const open = lines.length <= MAX_QUOTED_LINES;
  return [
    heading(title),
    el(
      "div",
      "card test",
      ...tests.map((name) => el("small", {}, name)),
      failure && el("pre", "reject", failure),
      code && el("details", { open }, el("summary", {}, "Its code"), source),
    ),
  ];
}

/** @param {Issue} issue */
function tests({ hidden_test: hidden, attached_test: attached, behavioural_oracle, file_path }) {
  const author = attached?.model ? ` by ${attached.model}` : "";
  return [
    hidden && test("Fails a test that is hidden from reviewers", hidden, hidden.code, file_path),
    attached && test(`Fails an attached test${author}`, attached, attached.content, attached.path),
    !hidden &&
      behavioural_oracle?.tests.length &&
      test("Fails the repository's tests", behavioural_oracle, "", file_path),
  ].flatMap((parts) => parts || []);
}

/** @param {Issue} issue */
function opinion({ second_opinion }) {
  if (!second_opinion) return [];
  const { model, agrees, reason } = second_opinion;
  const words = paragraph(`${agrees ? "Agrees" : "Disagrees"}: ${reason}`);
  return [
    heading("A model's opinion, which is not a vote"),
    el("div", { id: "opinion", className: "card" }, el("small", {}, model), words),
  ];
}

/** @param {Issue} issue */
function checks({ checks, tier, check_notes }) {
  const check = (/** @type {[string, string]} */ [name, result]) =>
    el("span", result === "not_run" ? "quiet" : {}, `${name} ${result.replace("_", " ")}`);
  return [
    heading("Checks"),
    el("div", "chips", ...Object.entries(checks).map(check)),
    tier && chips([tier.replaceAll("-", " ")]),
    check_notes && table(Object.entries(check_notes)),
  ];
}
