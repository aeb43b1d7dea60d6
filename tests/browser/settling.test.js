// Disagreements, and decisions that bear on other items.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Workspace, titleOf } from "./harness.js";

test("a settlement keeps undisputed corrections, shows, and is not reopened by habit", async (t) => {
  const space = new Workspace(t);
  space.writeCases(space.cases.slice(0, 1));
  const correct = async (/** @type {string} */ name, /** @type {string} */ severity) => {
    const ui = await space.annotate(name);
    for (const title of ["One", "Two"]) {
      await ui.press("e");
      await ui.fill("Title", title);
      if (name === "second") await ui.fill("Description", "Clearer.");
      await ui.page.getByLabel("Severity").selectOption(severity);
      await ui.click(ui.button("Save"));
    }
    return ui;
  };
  await correct("first", "medium");
  const second = await correct("second", "critical");

  const lead = await space.annotate("lead");
  await lead.queue("Disagreements");
  assert.equal(await lead.text("h1"), "One");
  await lead.click(lead.page.getByText("first:"));
  assert.deepEqual(space.log("lead"), []);
  await lead.press("a");
  await lead.click(lead.button("Side with it").first());
  const wording = space
    .apply()[0]
    .issues.map((/** @type {any} */ it) => [it.title, it.description, it.severity]);
  assert.deepEqual(wording.slice(0, 2), [
    ["One", "Clearer.", space.cases[0].issues[0].severity],
    ["Two", "Clearer.", "medium"],
  ]);

  await second.queue("Issues");
  await second.press("k");
  assert.match(await second.text("#settlement"), /Settled by lead/);
  await second.press("a");
  assert.match(await second.text("#status"), /^Not saved: that is already your vote/);
  await second.press("r", "1", "Enter");
  assert.match(await second.text("#status"), /reopens a settled disagreement/);
});

test("findings stay in sight without --findings", async (t) => {
  const space = new Workspace(t);
  const flags = space.findings([{ message: "A wombat appears." }]);
  await (await space.annotate("first", ...flags)).queue("Findings", "a");
  await (await space.annotate("second", ...flags)).queue("Findings", "r", "1", "Enter");

  const lead = await space.annotate("lead");
  await lead.queue("Disagreements");
  assert.match(await lead.text(".finding"), /A wombat appears/);
  await lead.press("1");
  assert.equal(space.log("lead")[0].action, "settle");

  const second = await space.annotate("second");
  await second.press("u");
  assert.match(await second.text(".finding"), /A wombat appears/);
  assert.equal(await second.text("#status"), "Saved: undone (rejected: It is wrong)");
});

test("a finding that an older log does not quote is not judged or undone unseen", async (t) => {
  const space = new Workspace(t);
  const vote = { at: 1, action: "vote", subject: "finding:0123456789ab" };
  space.writeLog("first", [{ ...vote, id: "1", verdict: "reject", reason: "It is unclear" }]);
  space.writeLog("second", [{ ...vote, id: "2", verdict: "accept" }]);
  const ui = await space.annotate("first");
  await ui.queue("Disagreements", "a", "1", "u");
  assert.match(await ui.text("#panel"), /--findings FILE/);
  assert.match(await ui.text("dialog"), /cannot be shown[^]*rejected: It is unclear/);
  assert.equal(space.log("first").length, 1);
  await ui.press("Enter");
  assert.equal(space.log("first")[1].action, "undo");
});

test("a finding that was added can be reworded, by its author or another", async (t) => {
  const space = new Workspace(t);
  const flags = space.findings([{ message: "A wombat appears." }]);
  const ui = await space.annotate("first", ...flags);
  await ui.queue("Findings", "i");
  await ui.fill("Title", "Old");
  await ui.press("Enter", "k", "i");
  assert.equal(await ui.value("Title"), "Old");
  await ui.fill("Title", "New");
  await ui.press("Enter");

  const other = await space.annotate("second", ...flags);
  await other.queue("Findings", "i");
  await other.fill("Description", "It eats totals.");
  await other.press("ControlOrMeta+Enter");
  assert.match(await other.text("#status"), /first had added it/);
  const added = space.apply()[0].issues.slice(space.cases[0].issues.length);
  assert.deepEqual(
    added.map((/** @type {any} */ it) => [it.title, it.description]),
    [["New", "It eats totals."]],
  );
});

test("a rule tells its cost, and once rejected asks for no votes on its violations", async (t) => {
  const space = new Workspace(t);
  const ui = await space.annotate("first");
  await ui.queue("Rules");
  await ui.filter("tail-expression");
  assert.match(await ui.text("#panel"), /takes 2 issues out/);
  await ui.press("r", "1", "Enter", "Escape");
  await ui.queue("Issues", "a");
  assert.equal(await ui.text("nav button"), "Issues 3/21");
  assert.equal(await ui.text("h1"), titleOf(space.cases[0].issues[2]));
  await ui.press("k");
  assert.match(await ui.text("#moot"), /Its rule is rejected/);
});

test("a case to which an issue was added is not clean, in any count", async (t) => {
  const space = new Workspace(t);
  space.writeCases([{ ...space.cases[0], kind: "clean", issues: [] }]);
  space.findings([{ message: "A wombat appears." }]);
  const ui = await space.annotate("first");
  await ui.press("i");
  await ui.fill("Title", "Untrue");
  await ui.fill("Description", "The changelog says so.");
  await ui.press("ControlOrMeta+Enter", "a");
  assert.match(await ui.text("#status"), /^Not saved: "Untrue" was raised for it/);
  assert.equal(space.apply()[0].kind, "historical");
  assert.match(space.prsmith("show", "out"), /1 case \(0 clean\)/);
  assert.equal(JSON.parse(space.prsmith("score", "out", "found.jsonl", "--json")).clean_cases, 0);
});
