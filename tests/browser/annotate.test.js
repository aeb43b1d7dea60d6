// Drives the annotation page by keyboard, as an annotator would.

import assert from "node:assert/strict";
import { appendFileSync, rmSync } from "node:fs";
import { test } from "node:test";

import { Workspace, titleOf } from "./harness.js";

const MARKUP = `<img src=x onerror="alert(1)"><script>alert(2)</script>`;

test("two annotators validate a dataset", async (t) => {
  const space = new Workspace(t);
  const { cases } = space;
  const issues = cases.flatMap((it) => it.issues);
  const [accepted, rejected, edited, undone] = issues;

  let ui = await space.annotate("first");
  assert.equal(await ui.text("h1"), titleOf(accepted));
  assert.equal(await ui.text(".row.marked"), accepted.problematic_code_snippet.split("\n")[0]);
  await ui.press("a");
  assert.equal(await ui.text("#status"), "Saved: accepted");
  assert.equal(space.jsonLines("bench/annotations/first.jsonl")[0].verdict, "accept");

  await ui.press("r");
  await ui.type("No input reaches it");
  await ui.press("Enter");

  await ui.press("e", "ControlOrMeta+a");
  await ui.type("A clearer title");
  await ui.press("Tab", "Tab", "c", "Tab", "Tab", "ArrowUp", "Enter");

  await ui.press("a", "u");
  assert.equal(await ui.text("h1"), titleOf(undone));
  assert.equal(await ui.page.locator("#decision").count(), 0);

  const home = cases.find((it) => it.issues.includes(undone));
  await ui.press("ArrowUp", "ArrowUp", "ArrowUp", "Shift+ArrowDown", "Shift+ArrowDown", "i");
  const selected = await ui.page.locator(".row.selected").allTextContents();
  assert.equal(selected.length, 2);
  await ui.type("Already in the PR");
  await ui.press("Tab");
  await ui.type("It was merged like this.");
  await ui.press("ControlOrMeta+Enter");
  assert.equal(await ui.text("#status"), "Saved: added");

  // Nothing is said to be saved that was not, and a crash in mid-line loses only that line.
  await ui.kill();
  await ui.press("a");
  assert.match(await ui.text("#status"), /^Not saved/);
  appendFileSync(space.path("bench/annotations/first.jsonl"), '{"id":"cut sho');
  ui = await space.annotate("first");
  assert.equal(await ui.text("nav button"), `Issues 4/${issues.length + 1}`);
  assert.equal(await ui.text("h1"), titleOf(undone));
  assert.match(await ui.text("#warnings"), /line 7 is not a whole decision/);
  await ui.press("a");

  ui = await space.annotate("second");
  assert.doesNotMatch(await ui.text("#panel"), /Your decision|Accepted/);
  await ui.press("a", "a", "a", "/");
  await ui.type("already in the");
  await ui.press("Enter", "a", "Escape", "g");
  assert.match(await ui.text("dialog table"), /first and second\s+Issues\s+3\s+67%\s+0\.00/);
  await ui.press("Escape", "Shift+Q");
  assert.match(await ui.text("#panel"), /first: Rejected: No input reaches it[^]*second: Accepted/);
  await ui.press("1");
  assert.equal(await ui.text("h1"), "All disagreements are done");

  const report = space.prsmith("annotate", "bench", "--apply", "--accepts", "2", "-o", "out");
  assert.match(report, /first and second agree on 67% of 3 issue votes; kappa 0\.00/);
  const result = space.jsonLines("out/cases.jsonl");
  const kept = new Map(result.flatMap((it) => it.issues).map((it) => [it.id, it]));
  assert.deepEqual(kept.get(accepted.id).validation.accepted_by, ["first", "second"]);
  assert.equal(kept.get(accepted.id).validation.validated, true);
  assert.equal(kept.get(undone.id).validation.validated, false);
  assert.equal(kept.has(rejected.id), false);
  const { title, severity, start_line, end_line } = kept.get(edited.id);
  assert.deepEqual(
    [title, severity, end_line - start_line],
    ["A clearer title", "critical", edited.end_line - edited.start_line + 1],
  );
  const added = result.find((it) => it.id === home.id).issues.at(-1);
  assert.deepEqual(
    [added.title, added.origin, added.problematic_code_snippet],
    ["Already in the PR", "natural", selected.join("\n")],
  );

  // The remaining fixes alone give the merged PR, so the rejected issue has left the code.
  const revised = result.find((it) => rejected.id.startsWith(it.id));
  space.prsmith("checkout", "out", revised.id, "case");
  for (const { fix } of revised.issues) if (fix) space.run("git", ["-C", "case", "apply"], fix);
  const merged = `${revised.merged_sha}:${rejected.file_path}`;
  assert.equal(
    space.run("git", ["-C", "case", "hash-object", rejected.file_path]),
    space.run("git", ["-C", "out/repos/shop/source.git", "rev-parse", merged]),
  );
});

test("rules, findings and clean cases have their queues", async (t) => {
  const space = new Workspace(t);
  const [first, second] = space.cases;
  space.writeCases([first, { ...second, kind: "clean", issues: [] }]);
  const findings = ["Tabs are nicer.", "A wombat appears. It eats totals.", "Quite so."];
  const flags = space.findings(findings.map((message) => ({ message })));

  const ui = await space.annotate("first", ...flags);
  await ui.press("q");
  assert.equal(await ui.text("h1"), "Is this pull request clean?");
  await ui.press("a", "q");
  assert.match(await ui.text("#panel"), /Passes[^]*Fails[^]*Measured/);
  await ui.press("s", "q");
  assert.doesNotMatch(await ui.page.content(), /secret-bot|unmatched/);
  for (let left = findings.length; left > 0; left--) {
    const shown = await ui.text("#panel .card");
    const keys = /Tabs/.test(shown)
      ? ["r", "2", "Enter"]
      : /wombat/.test(shown)
        ? ["i", "Enter"]
        : ["1"];
    await ui.press(...keys);
  }
  assert.equal(await ui.text("h1"), "All findings are done");

  const [joined, clean] = space.apply();
  assert.equal(joined.issues.at(-1).title, "A wombat appears.");
  assert.equal(clean.validation.validated, true);
});

test("without the repository, the diff is shown and its text stays text", async (t) => {
  const space = new Workspace(t);
  const [first] = space.cases;
  const second_opinion = { model: "m", agrees: false, reason: MARKUP };
  Object.assign(first.issues[0], { title: MARKUP, description: `\`${MARKUP}\``, second_opinion });
  first.pr.title = MARKUP;
  space.writeCases([first]);

  let ui = await space.annotate("first");
  await ui.press("w");
  await ui.page.locator("#mode", { hasText: "Whole file" }).waitFor();

  rmSync(space.path("bench/repos/shop/source.git"), { recursive: true });
  ui = await space.annotate("first");
  assert.equal(await ui.text("h1"), MARKUP);
  assert.equal(await ui.text("#opinion p"), `Disagrees: ${MARKUP}`);
  assert.equal(await ui.page.locator("body img, body script").count(), 0);
  await ui.press("w");
  await ui.page.getByText(/whole file is not available.*--source/).waitFor();
  assert.notEqual(await ui.page.locator(".row.marked").count(), 0);
  await ui.press("a");
  assert.equal(await ui.text("#status"), "Saved: accepted");
});

test("a 15,000-line diff is drawn a screen at a time", async (t) => {
  const space = new Workspace(t);
  const [first] = space.cases;
  const lines = Array.from({ length: 15_000 }, (_, n) => `+row_${n + 1} = "${MARKUP}"\n`);
  const head = "diff --git a/z.py b/z.py\n--- /dev/null\n+++ b/z.py\n@@ -0,0 +1,15000 @@\n";
  appendFileSync(space.path(`bench/${first.diff}`), head + lines.join(""));
  const last = { file_path: "z.py", start_line: 15_000, end_line: 15_000 };
  space.writeCases([{ ...first, issues: [{ ...first.issues[0], ...last }] }]);

  const ui = await space.annotate("first");
  assert.equal(await ui.text(".row.marked"), `row_15000 = "${MARKUP}"`);
  assert.ok((await ui.page.locator(".row").count()) < 100);
  await ui.press("[", "ArrowDown", "ArrowDown");
  assert.match(await ui.text(".row.cursor"), /^row_1 =/);
});
