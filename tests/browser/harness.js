// Runs the binary and a headless Chromium for the tests.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

import { Driver } from "./driver.js";

/** It never changes, so the tests do not depend on what the operators plant today. */
const DATASET = fileURLToPath(new URL("../fixtures/format-1", import.meta.url));
const BINARY =
  process.env.PRSMITH ?? fileURLToPath(new URL("../../target/debug/prsmith", import.meta.url));

function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  assert.ok(executablePath, "install Chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"], timeout: 0 });
}

const browser = await launch();
after(() => browser.close());

/** A title as the page sets it. */
export const titleOf = (/** @type {{ title: string }} */ issue) => issue.title.replaceAll("`", "");

/** A scratch folder with a dataset in `bench`, on which nobody has voted. */
export class Workspace {
  root = mkdtempSync(join(tmpdir(), "prsmith-browser-"));
  #options = { cwd: this.root, env: { PATH: process.env.PATH, HOME: this.root } };
  /** @type {(() => Promise<void>)[]} */
  #stops = [];

  /** @param {import("node:test").TestContext} test */
  constructor(test) {
    test.after(async () => {
      await Promise.all(this.#stops.map((stop) => stop()));
      rmSync(this.root, { recursive: true });
    });
    cpSync(DATASET, this.path("bench"), {
      recursive: true,
      filter: (it) => !it.endsWith("fixture.jsonl"),
    });
    this.cases = this.jsonLines("bench/cases.jsonl");
  }

  /** @param {string} name */
  path(name) {
    return join(this.root, name);
  }

  /**
   * @param {string} program
   * @param {string[]} args
   * @param {string} [input]
   */
  run(program, args, input) {
    return execFileSync(program, args, { ...this.#options, input, stdio: "pipe" }).toString();
  }

  /** @param {...string} args */
  prsmith(...args) {
    return this.run(BINARY, args);
  }

  /**
   * @param {string} name
   * @returns {any[]}
   */
  jsonLines(name) {
    const lines = readFileSync(this.path(name), "utf8").trim().split("\n");
    return lines.map((line) => JSON.parse(line));
  }

  /**
   * @param {string} name
   * @param {object[]} rows
   */
  #writeLines(name, rows) {
    writeFileSync(this.path(name), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  }

  /** @param {object[]} cases */
  writeCases(cases) {
    this.#writeLines("bench/cases.jsonl", cases);
  }

  /** @param {string} annotator */
  log(annotator) {
    const name = `bench/annotations/${annotator}.jsonl`;
    return existsSync(this.path(name)) ? this.jsonLines(name) : [];
  }

  /**
   * @param {string} annotator
   * @param {object[]} entries
   */
  writeLog(annotator, entries) {
    const signed = entries.map((entry) => ({ ...entry, annotator }));
    this.#writeLines(`bench/annotations/${annotator}.jsonl`, signed);
  }

  /**
   * Writes findings on the first case to `found.jsonl`, and returns the flags that queue them.
   * @param {object[]} findings
   */
  findings(findings) {
    const [{ id, issues }] = this.cases;
    const usual = { case: id, reviewer: "secret-bot", file: issues[0].file_path, start_line: 1 };
    this.#writeLines(
      "found.jsonl",
      findings.map((finding) => ({ ...usual, ...finding })),
    );
    return ["--findings", "found.jsonl"];
  }

  /** Applies the decisions into `out`, and returns its cases. */
  apply() {
    this.prsmith("annotate", "bench", "--apply", "-o", "out");
    return this.jsonLines("out/cases.jsonl");
  }

  /**
   * Serves `bench` and opens its page.
   * @param {string} annotator
   * @param {...string} flags
   */
  async annotate(annotator, ...flags) {
    const args = ["annotate", "bench", "--no-open", "--annotator", annotator, ...flags];
    const server = spawn(BINARY, args, this.#options);
    const exit = once(server, "exit");
    const kill = async () => void (server.kill("SIGKILL"), await exit);
    this.#stops.push(kill);
    const [url] = await Promise.race([once(createInterface(server.stdout), "line"), exit]);
    assert.equal(typeof url, "string", String(server.stderr.read()));

    const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
    this.#stops.push(() => page.close());
    const driver = new Driver(page, kill);
    await driver.open(url);
    return driver;
  }
}
