// Each kind of item shows what is needed to judge it.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";

import { Workspace } from "./harness.js";

const HOLDS = "stock/src/holds.rs";
const LATER = `--- a/${HOLDS}\n+++ b/${HOLDS}\n@@ -44 +44 @@\n-if now >= end {\n+if now > end {\n`;

/**
 * A defect that nobody planted, on one line of the first case.
 * @param {Workspace} space
 * @param {object} fields
 */
function realDefect(space, fields) {
  return {
    ...space.cases[0].issues[0],
    ...{ origin: "natural", operator: null, edit: null, fix: null, evidence: [] },
    ...{ start_line: 44, end_line: 44 },
    problematic_code_snippet: "            if now >= hold.expires_at {",
    ...fields,
  };
}

test("a finding shows its code or a notice, and only Match matches", async (t) => {
  const space = new Workspace(t);
  const flags = space.findings([
    { message: "Numbat", file: "billing/orders.py", start_line: 17 },
    { message: "Quokka", file: "no/such.py" },
    { message: "Wombat", file: null, start_line: null },
  ]);
  let ui = await space.annotate("first", ...flags);
  const notice = (/** @type {RegExp} */ text) =>
    ui.page.locator("#notice", { hasText: text }).waitFor();
  await ui.queue("Findings");
  await notice(/^No file is named/);
  await ui.press("j");
  await notice(/^billing\/orders.py:17 is outside the diff\.$/);
  assert.match(await ui.text(".row.marked"), /return self.unit_price/);
  await ui.press("j");
  await notice(/outside the diff.*the PR leaves no no\/such.py/);

  await ui.click(ui.page.locator(".match .card").nth(2));
  assert.match(await ui.text(".row.cursor"), /break;/);
  assert.deepEqual(space.log("first"), []);
  await ui.click(ui.button("Match").nth(2));
  await ui.press("k");
  assert.match(await ui.text("#decision"), /Describes: Loop in held/);

  rmSync(space.path("bench/repos/shop/source.git"), { recursive: true });
  ui = await space.annotate("first", ...flags);
  await ui.queue("Findings", "j");
  await notice(/orders.py:17 is outside the diff.*--source/);
});

test("an issue shows every edited file, unchanged evidence and its tests", async (t) => {
  const space = new Workspace(t);
  const [first] = space.cases;
  const [issue] = first.issues;
  const lib = "stock/src/lib.rs";
  issue.fix = `diff --git a/${lib} b/${lib}\n--- a/${lib}\n+++ b/${lib}\n@@ -5 +5 @@\n-pub mod holds;\n+mod holds;\n${issue.fix}`;
  issue.evidence = [
    { file_path: "billing/orders.py", start_line: 17, end_line: 17, note: "Caller" },
  ];
  issue.hidden_test = { tests: ["holds::places"], code: "fn places() {}", failure: "got Unknown" };
  const witness = { path: "tests/w.rs", content: "fn witness() {}", model: "m", shared: false };
  issue.attached_test = { ...witness, tests: ["witness"], failure: "it panicked" };
  issue.second_opinion = { model: "m", agrees: false, reason: "No caller does that." };
  space.writeCases([first]);

  const ui = await space.annotate("first");
  const captions = ui.page.locator("#compare .caption");
  assert.deepEqual(await captions.allInnerTexts(), [`${HOLDS} (1 of 2)`, `${lib} (2 of 2)`]);
  await ui.click(captions.last());
  assert.equal(await ui.text(".row.cursor"), "pub mod holds;");
  await ui.page.locator(".evidence", { hasText: /unchanged code\s*return self.unit/ }).waitFor();
  await ui.press("v");
  await ui.page.locator(".row.cited", { hasText: "return self.unit_price" }).waitFor();
  const panel = await ui.text("#panel");
  assert.match(panel, /hidden from reviewers\s+holds::places\s+got Unknown[^]*fn places/i);
  assert.match(panel, /attached test by m\s+witness\s+it panicked[^]*fn witness/i);
  assert.match(panel, /not a vote\s+m\s+Disagrees: No caller does that/i);
});

test("a suspected issue and a historical defect are told from planted ones", async (t) => {
  const space = new Workspace(t);
  const [first] = space.cases;
  const fields = { origin: "history", fix: first.issues[0].fix, fixed_by: { commit: "abc1234" } };
  const suspect = {
    ...{ model: "m", family: "logic", title: "Suspected", description: "It may be." },
    as_merged: { file_path: "stock/src/lib.rs", start_line: 5, end_line: 5 },
    snippet: "pub mod holds;",
  };
  const issues = [realDefect(space, fields)];
  space.writeCases([{ ...first, kind: "historical", issues, suspects: [suspect] }]);
  const ui = await space.annotate("first");
  assert.match(await ui.text("#compare"), /^As later fixed[^]*As reviewers see it/i);
  await ui.press("a");
  assert.match(await ui.text("#panel"), /Suspected by a model/);
  assert.equal(await ui.text(".row.marked"), "pub mod holds;");
  await ui.press("a");
  const grades = space.apply()[0].issues.map((/** @type {any} */ it) => it.grade);
  assert.deepEqual(grades, ["confirmed", "confirmed"]);
});

test("a wide fix opens on the issue's code, and a missing change on the diff", async (t) => {
  const space = new Workspace(t);
  const [first] = space.cases;
  const other = `@@ -40 +40,31 @@\n-use a;\n${"+use b;\n".repeat(31)}`;
  const own = "@@ -90 +120 @@\n-if now >= hold.expires_at {\n+if now > hold.expires_at {\n";
  const diff = `--- a/${HOLDS}\n+++ b/${HOLDS}\n${other}${own}`;
  const later_change = { commit: "abc1234", title: "Much", days_later: 2, diff };
  const lines = { start_line: null, end_line: null, problematic_code_snippet: null };
  first.issues = [
    realDefect(space, { later_change }),
    realDefect(space, { id: `${first.id}-2`, file_path: "billing/orders.py", ...lines }),
  ];
  space.writeCases([first]);

  const ui = await space.annotate("first");
  assert.match(await ui.text("#compare"), /now > hold[^]*now >= hold[^]*use b;[^]*use a;/);
  await ui.press("Shift+J");
  assert.ok(await ui.page.locator("#compare").evaluate((it) => it.scrollTop > 0));
  await ui.press("j");
  assert.equal(
    await ui.text("#notice"),
    "billing/orders.py is outside the diff. Below is the diff.",
  );
});

test("candidates come best first, a card for each group, and join the key if real", async (t) => {
  const space = new Workspace(t);
  const [first] = space.cases;
  /** @type {(title: string, priority: number, fields: object) => object} */
  const candidate = (title, priority, fields) =>
    realDefect(space, {
      id: `${first.id}-c${priority}`,
      title,
      priority,
      grade: "candidate",
      ...fields,
    });
  first.candidates = [
    candidate("From history", 1, { origin: "history" }),
    candidate("No lines", 2, { start_line: null, end_line: null, problematic_code_snippet: null }),
    candidate("Pooled", 3, {
      found_by: ["secret-bot", "other-bot"],
      findings: ["A hold ends early.", "Off by one."].map((message) => ({ key: message, message })),
      reasons: ["2 reviewers found it."],
      later_change: { commit: "abc1234", title: "Keep holds", days_later: 40, diff: LATER },
    }),
  ];
  space.writeCases([first]);

  const ui = await space.annotate("first");
  await ui.queue("Candidates");
  assert.match(
    await ui.text("#panel"),
    /^1 of 3[^]*Pooled[^]*2 reviewers found it[^]*A hold ends early.\s+Off by one/i,
  );
  assert.match(
    await ui.text("#compare"),
    /^40 days later, abc1234: Keep holds[^]*now > end[^]*now >= end/,
  );
  assert.doesNotMatch(await ui.page.content(), /secret-bot/);
  await ui.press("a", "a");
  assert.match(await ui.text("#status"), /^Select the issue's lines first/);
  await ui.click(ui.row("use std::collections"));
  await ui.press("a", "Enter", "r", "3", "Enter");

  const [{ issues, candidates }] = space.apply();
  assert.equal(candidates, undefined);
  assert.deepEqual(
    issues.slice(4).map((/** @type {any} */ it) => [it.id, it.title, it.grade, it.start_line]),
    [
      [`${first.id}-5`, "No lines", "confirmed", 3],
      [`${first.id}-6`, "Pooled", "confirmed", 44],
    ],
  );
});

test("quoted code is told from prose, and code is legible in both themes", async (t) => {
  const space = new Workspace(t);
  const [first] = space.cases;
  const quoted = ["new Error(`bad ${x}`)", "(", "sql`a` + 1", "a", "b", "`${c}`.length"];
  const description = `${quoted.map((it) => `\`${it}\``).join(", then ")}, \`\`a \` b\`\` and \`id\`s`;
  const fix = first.issues[0].fix.replace("-        if !order", "-        while !order");
  Object.assign(first.issues[0], { description, fix });
  space.writeCases([first]);
  const ui = await space.annotate("first");
  const shown = await ui.page.locator("#panel > p code").allTextContents();
  assert.deepEqual(shown, [...quoted, "a ` b", "id"]);

  assert.notEqual(await ui.page.locator("mark.keyword").count(), 0);
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    await ui.page.emulateMedia({ colorScheme });
    const worst = await ui.page.locator("#code :is(mark, span)").evaluateAll(leastContrast);
    assert.ok(worst >= 4.5, `${colorScheme}: ${worst}`);
  }
});

/**
 * As WCAG defines it. This runs in the page.
 * @param {Element[]} elements
 */
function leastContrast(elements) {
  const luminance = (/** @type {string} */ colour) => {
    const [red = 0, green = 0, blue = 0] = (colour.match(/\d+/g) ?? [])
      .map((it) => Number(it) / 255)
      .map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  /** @type {(element: Element) => string} */
  const background = (element) => {
    const own = getComputedStyle(element).backgroundColor;
    return own.startsWith("rgba") && element.parentElement
      ? background(element.parentElement)
      : own;
  };
  const contrasts = elements.map((element) => {
    const ratio = luminance(getComputedStyle(element).color) / luminance(background(element));
    return Math.max(ratio, 1 / ratio);
  });
  return Math.min(...contrasts);
}
