// The panel beside the code: what is claimed, and what speaks for it.

import { el, prose } from "./dom.js";
import { where } from "./lines.js";
import { chips, counted, heading, paragraph, pickButton, table } from "./parts.js";
import { proof } from "./proof.js";
import { issueOn } from "./queues.js";
import { decided, votes } from "./votes.js";

const RAISERS = {
  annotator: "Raised by an annotator. It is not in the key yet.",
  reviewer: "Made from a reviewer's finding. It is not in the key yet.",
  model: "Suspected by a model. It joins the key only if people accept it.",
};
const CANDIDATE = "Not confirmed. It joins the key if it is a real defect of this pull request.";

/**
 * @param {Screenful} screen
 * @param {QueueName} queue
 * @param {string} position
 * @param {Handlers} handlers
 */
export function panel(screen, queue, position, handlers) {
  const { item, detail } = screen;
  const shown = issueOn(screen, queue);
  const number = detail.pr?.number ? ` #${detail.pr.number}` : "";
  return [
    el("div", "quiet", item.repo ? `${position} · ${item.repo}${number}` : position),
    ...decided(screen, queue),
    ...(queue === "dispute" ? votes(screen, handlers) : []),
    ...(shown ? issue(shown, screen, handlers) : []),
    ...(item.queue === "clean" ? clean(detail, handlers) : []),
    ...(item.queue === "rule" && detail.rule ? rule(detail.rule, detail.violations ?? 0) : []),
    ...(item.queue === "finding" ? finding(detail) : []),
    ...(["finding", "candidate"].includes(item.queue) ? matches(detail, queue, handlers) : []),
    ...pullRequest(detail),
  ];
}

/**
 * @param {Issue} issue
 * @param {Screenful} screen
 * @param {Handlers} handlers
 */
function issue(issue, screen, handlers) {
  const { raised_by, rule } = screen.detail;
  const isCandidate = screen.item.queue === "candidate";
  const standing = isCandidate ? CANDIDATE : raised_by && RAISERS[raised_by];
  return [
    el("h1", {}, ...prose(issue.title)),
    chips([
      issue.kind,
      issue.severity,
      issue.family,
      issue.operator ?? issue.rule_id ?? issue.origin,
      issue.grade,
      issue.model,
    ]),
    standing && el("p", "unsure", standing),
    paragraph(issue.description),
    el("p", { id: "place", className: "quiet" }, where(issue)),
    rule && heading("Rule"),
    rule && el("div", "card", el("strong", {}, ...prose(rule.title)), criteria(rule)),
    ...proof(issue, screen, handlers),
  ];
}

/** @param {Rule} rule */
function criteria({ success_criteria, failure_criteria, evidence }) {
  const { complying = 0, violating = 0 } = evidence?.measured ?? {};
  const count = complying
    ? `${complying} of ${complying + violating} places comply`
    : counted(violating, "violation");
  return table([
    ["Passes", success_criteria],
    ["Fails", failure_criteria],
    ["Measured", evidence?.measured ? count : "Not measured"],
    ["Enforced by", evidence?.enforced_by],
  ]);
}

/**
 * @param {Rule} rule
 * @param {number} violations How many of the key's issues break it.
 */
function rule(rule, violations) {
  const sources = (rule.evidence?.sources ?? []).map(({ basis, file_path, line, quote }) =>
    el("div", "card", el("small", {}, `${basis} · ${file_path}:${line}`), el("pre", {}, quote)),
  );
  const { paths = [], except = [] } = rule.scope ?? {};
  const cost = violations
    ? `and takes ${counted(violations, "issue")} out of the code and the key`
    : "and no issue goes with it";
  return [
    el("h1", {}, ...prose(rule.title)),
    chips([rule.language, ...paths.map((it) => `in ${it}`), ...except.map((it) => `not ${it}`)]),
    paragraph(rule.objective),
    criteria(rule),
    el("p", violations ? "unsure" : "quiet", `If rejected, it leaves AGENTS.md, ${cost}.`),
    sources.length > 0 && heading("Where it comes from"),
    ...sources,
  ];
}

/**
 * @param {Known} known
 * @param {Handlers} handlers
 */
function knownCard(known, { visit }) {
  const properties = { className: "card", title: known.description, onclick: () => visit(known) };
  return el("button", properties, ...prose(known.title), el("small", {}, where(known)));
}

/**
 * @param {Detail} detail
 * @param {Handlers} handlers
 */
function clean({ known }, handlers) {
  return [
    el("h1", {}, "Is this pull request clean?"),
    paragraph(
      "The key has no issue for it, so a reviewer's comment counts as a false alarm. " +
        "If you find a real issue, select its lines and add it.",
    ),
    known.length > 0 && heading("Raised so far"),
    ...known.map((it) => knownCard(it, handlers)),
  ];
}

/** @param {Detail} detail */
function finding({ finding }) {
  if (!finding) {
    const how = "Start again with `--findings FILE` to see it and settle it.";
    return [el("h1", {}, "The logs do not hold this finding's text"), paragraph(how)];
  }
  return [
    el("h1", {}, "Is this reviewer's finding real?"),
    el("div", "card finding", paragraph(finding.message), el("small", {}, where(finding))),
  ];
}

/**
 * @param {Detail} detail
 * @param {QueueName} queue
 * @param {Handlers} handlers
 */
function matches({ known }, queue, handlers) {
  const row = (/** @type {Known} */ it, /** @type {number} */ index) =>
    el(
      "div",
      "match",
      knownCard(it, handlers),
      queue !== "dispute" && pickButton("Match", index, handlers),
    );
  return [known.length > 0 && heading("Or does it describe one of these?"), ...known.map(row)];
}

/** @param {Detail} detail */
function pullRequest({ pr }) {
  if (!pr) return [];
  const body = el("details", {}, el("summary", {}, ...prose(pr.title)), el("p", "quiet", pr.body));
  return [heading("Pull request"), pr.body ? body : paragraph(pr.title)];
}
