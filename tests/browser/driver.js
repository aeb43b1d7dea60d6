// Works the page as a person would. Its clock stands still, so a slow machine changes nothing.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

/** @typedef {import("playwright-core").Locator} Locator */

const PATIENCE_MS = 120_000;

export class Driver {
  /** @type {string[]} */
  #faults = [];

  /**
   * @param {import("playwright-core").Page} page
   * @param {() => Promise<void>} kill Ends the server.
   */
  constructor(page, kill) {
    this.page = page;
    this.kill = kill;
  }

  /** @param {string} url */
  async open(url) {
    const { page } = this;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.#faults.push(error.message));
    page.on(
      "request",
      (it) => it.url().startsWith(url) || this.#faults.push(`fetched ${it.url()}`),
    );
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(10 * PATIENCE_MS);
    await page.goto(url);
    await this.rest();
  }

  /** Waits until the page has done its work and takes decisions again. */
  async rest() {
    const deadline = Date.now() + PATIENCE_MS;
    while (await this.page.evaluate(() => document.body.ariaBusy !== "false")) {
      assert.deepEqual(this.#faults, []);
      assert.ok(Date.now() < deadline, "the page stays busy");
      await setTimeout(40);
      await this.page.clock.runFor(1000);
    }
    assert.deepEqual(this.#faults, []);
  }

  /** @param {string} selector */
  text(selector) {
    return this.page.locator(selector).first().innerText();
  }

  /** @param {string} label A field's. */
  value(label) {
    return this.page.getByLabel(label).inputValue();
  }

  /** @param {string} label Without its key. */
  button(label) {
    return this.page.getByRole("button", { name: new RegExp(`${label}$`) });
  }

  /** @param {string} code */
  row(code) {
    return this.page.locator(".row > span", { hasText: code }).first();
  }

  /**
   * @param {Locator} target
   * @returns {Promise<[number, number]>}
   */
  async centre(target) {
    const box = await target.boundingBox();
    assert.ok(box);
    return [box.x + box.width / 2, box.y + box.height / 2];
  }

  /** @param {...string} keys */
  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.rest();
    }
  }

  /** @param {string} text */
  type(text) {
    return this.page.keyboard.type(text);
  }

  /**
   * @param {string} label
   * @param {string} text
   */
  fill(label, text) {
    return this.page.getByLabel(label).fill(text);
  }

  /** @param {Locator} target */
  async click(target) {
    await target.click();
    await this.rest();
  }

  /**
   * @param {Locator} from
   * @param {Locator} to
   */
  async drag(from, to) {
    const { mouse } = this.page;
    await mouse.move(...(await this.centre(from)));
    await mouse.down();
    await mouse.move(...(await this.centre(to)), { steps: 3 });
    await mouse.up();
  }

  /**
   * Opens a queue, and presses the keys there.
   * @param {string} name
   * @param {...string} keys
   */
  async queue(name, ...keys) {
    await this.click(this.page.locator("nav button", { hasText: name }));
    await this.press(...keys);
  }

  /** @param {string} words */
  async filter(words) {
    await this.fill("Filter", words);
    await this.press("Enter");
  }
}
