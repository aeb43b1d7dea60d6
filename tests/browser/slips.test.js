// Ordinary slips of the hand must record nothing that was not meant, and lose nothing that was.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Workspace, titleOf } from "./harness.js";

test("a double click or a doubled key is one vote", async (t) => {
  const space = new Workspace(t);
  const ui = await space.annotate("first");
  const accept = await ui.centre(ui.button("Accept"));
  const click = () => ui.page.mouse.click(...accept);
  const press = () => ui.page.keyboard.press("a");
  /** @type {[() => Promise<void>, number][]} */
  const slips = [
    [click, 80],
    [click, 250],
    [press, 250],
  ];
  for (const [index, [act, gap]] of slips.entries()) {
    await act();
    await ui.page.getByText(`${index + 2} of 21`).waitFor();
    await ui.page.clock.runFor(gap);
    await act();
    await ui.rest();
    assert.equal(space.log("first").length, index + 1);
    assert.match(await ui.text("#ignored"), /too soon/);
  }
  // The system's double click can be slower than the pause; and a clicked button keeps no focus.
  await ui.page.mouse.down({ clickCount: 2 });
  await ui.page.mouse.up({ clickCount: 2 });
  await ui.press("Space", "Enter");
  assert.equal(space.log("first").length, slips.length);
});

test("typing never saves half a text, and never votes", async (t) => {
  const space = new Workspace(t);
  const ui = await space.annotate("first");
  await ui.press("e", "Tab", "ControlOrMeta+a");
  await ui.type("One line\nand a second");
  assert.deepEqual(space.log("first"), []);
  await ui.press("ControlOrMeta+Enter", "r");
  await ui.type("2 callers already guard this");
  await ui.press("Enter", "r", "2", "Enter", "r", "9", "Enter");
  assert.match(await ui.text("[role=alert]"), /no reason 9/);
  await ui.press("Escape", "e");
  await ui.page.keyboard.press("Enter");
  await ui.page.getByText("5 of 21").waitFor();
  for (const letter of "a sad case, as is") {
    await ui.page.clock.runFor(300);
    await ui.type(letter);
  }
  await ui.rest();
  assert.deepEqual(
    space.log("first").map((it) => it.reason ?? it.changes?.description ?? it.verdict),
    ["One line\nand a second", "2 callers already guard this", "The code is not wrong", "accept"],
  );
});

test("buttons stay where they are and keep the focus, and overlays close", async (t) => {
  const space = new Workspace(t);
  const ui = await space.annotate("first");
  const back = await ui.centre(ui.button("Back"));
  await ui.click(ui.button("Accept"));
  await ui.page.mouse.click(...back);
  await ui.rest();
  assert.equal(await ui.text("#decision"), "Your decision\nAccepted");
  assert.equal(space.log("first").length, 1);

  await ui.button("Next").focus();
  await ui.press("Enter", "Enter");
  assert.match(await ui.text("#panel"), /^3 of 21/);
  await ui.page.getByRole("button", { name: /^Findings/ }).focus();
  await ui.press("Enter");
  assert.match(await ui.text(":focus"), /^Findings/);
  assert.deepEqual(await ui.centre(ui.button("Back")), back);

  for (const overlay of ["Help", "Agreement"]) {
    await ui.click(ui.button(overlay));
    await ui.click(ui.button("Close"));
    assert.equal(await ui.page.locator("dialog[open]").count(), 0);
  }
});

test("commands act on the code in sight", async (t) => {
  const space = new Workspace(t);
  const ui = await space.annotate("first");
  await ui.page.setViewportSize({ width: 1280, height: 420 });
  await ui.press("j", "j");
  const lines = async () => [await ui.value("First line"), await ui.value("Last line")];
  const scrollAway = async () => {
    await ui.click(ui.row("break;"));
    await ui.page.locator("#scroller").evaluate((it) => it.scrollTo(0, 0));
    await ui.page.locator("#path", { hasText: "CHANGELOG.md" }).waitFor();
  };
  await scrollAway();
  await ui.click(ui.button("Add issue"));
  assert.match(await ui.text("dialog"), /CHANGELOG\.md/);
  assert.deepEqual(await lines(), ["6", "6"]);
  assert.equal(await ui.text(".row.selected"), "- Refunds, recorded in a ledger.");

  await ui.press("Escape", "k", "j");
  await scrollAway();
  await ui.click(ui.button("Whole file"));
  await ui.page.locator("#mode", { hasText: "Whole file" }).waitFor();
  assert.equal(await ui.text("#path"), "CHANGELOG.md");
  assert.equal(await ui.page.locator(".row.outside").count(), 5);
  await ui.click(ui.row("# Changelog"));
  await ui.press("i");
  assert.match(await ui.text("#status"), /among those that the diff shows/);

  await ui.press("k", "j");
  await ui.drag(ui.row("total += hold.units"), ui.row("if now >= hold.expires_at"));
  assert.match(await ui.page.evaluate(() => `${getSelection()}`), /break;/);
  await ui.press("i");
  assert.deepEqual(await lines(), ["44", "47"]);
});

test("an edit moves the lines only to a selection that was drawn out", async (t) => {
  const space = new Workspace(t);
  const [first] = space.cases;
  Object.assign(first.issues[0], { start_line: 24, end_line: 29 });
  space.writeCases([first]);
  const ui = await space.annotate("first");
  await ui.click(ui.row("shelf.take"));
  await ui.press("e");
  await ui.fill("Title", "Retitled");
  await ui.press("Enter", "k", "Shift+ArrowDown", "Shift+ArrowDown", "e");
  assert.match(await ui.text("dialog .notice"), /replaces stock\/src\/holds.rs:24–29/);
  await ui.click(ui.button("Keep the old lines"));
  await ui.press("Enter", "k", "Shift+ArrowDown", "Shift+ArrowDown", "e", "Enter");
  const changes = space.log("first").map((it) => it.changes);
  assert.deepEqual(changes.slice(0, 2), [{ title: "Retitled" }, { title: "Retitled" }]);
  assert.deepEqual([changes[2].place.start_line, changes[2].place.end_line], [24, 25]);
});

test("a cancelled text, a correction and one's place are kept", async (t) => {
  const space = new Workspace(t);
  const ui = await space.annotate("first");
  await ui.press("j", "e");
  await ui.fill("Title", "A numbat");
  await ui.press("Escape", "e");
  assert.equal(await ui.value("Title"), "A numbat");
  await ui.click(ui.button("Discard it"));
  assert.equal(await ui.value("Title"), space.cases[0].issues[1].title);
  await ui.fill("Title", "A wombat");
  await ui.press("Enter", "k", "s", "k", "a");
  assert.deepEqual(space.log("first").at(-1).changes, { title: "A wombat" });

  await ui.page.reload();
  await ui.rest();
  assert.equal(await ui.text("h1"), titleOf(space.cases[0].issues[2]));
  await ui.filter("wombat");
  assert.equal(await ui.text("h1"), "A wombat");
  await ui.filter("#15");
  assert.match(await ui.text("#panel"), /^1 of 4 · shop #15/);
});
