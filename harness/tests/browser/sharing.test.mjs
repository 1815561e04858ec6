// A report in other hands: several findings, odd keys, paper, and commands to paste.

import assert from "node:assert/strict";
import { renameSync, rmSync } from "node:fs";
import { test } from "node:test";
import {
  RECORDED_FAILURE,
  bloomcheck,
  findingOf,
  forgetfulAdapter,
  losing,
  openReport,
  overflowsSideways,
  path,
  print,
  replayAll,
  report,
  texts,
  unfoldAll,
  write,
} from "./support.mjs";

const DOUBLE = ["--impl", "double-counted-positions"];

function replayLoss(t, lost, removed, width) {
  const file = write("odd.json", losing(lost, removed));
  bloomcheck(1, "replay", file, "--html", "out", ...forgetfulAdapter());
  return openReport(t, width);
}

test("the arrow keys move the finding in focus, or else the one in view", async (t) => {
  for (const name of "abcde") write(`five/${name}.json`, RECORDED_FAILURE);
  const page = await report(t, 1, "five", ...DOUBLE);
  await unfoldAll(page);
  const exhibit = (index) => page.locator(".exhibit").nth(index);
  const centre = (index) => exhibit(index).evaluate((it) => it.scrollIntoView({ block: "center" }));
  const ops = [1, 1, 1, 1, 1];
  for (const [prepare, moved] of [
    [() => centre(2), 2],
    [() => exhibit(1).locator("summary").focus(), 1],
    // The focus stays behind, out of sight.
    [() => centre(3), 3],
    // The end of the one before it is in view too.
    [() => exhibit(2).evaluate((it) => scrollBy(0, it.getBoundingClientRect().top - 200)), 1],
    [() => exhibit(2).locator("button.small").first().focus(), 2],
  ]) {
    await prepare();
    await page.keyboard.press("ArrowRight");
    ops[moved]++;
    assert.deepEqual(
      await texts(page, ".position"),
      ops.map((op) => `op ${op} of 17`),
    );
  }
});

test("long keys show where they differ", async (t) => {
  const run = "x".repeat(200);
  for (const [lost, removed] of [
    [`${run}A`, `${run}B`],
    [`${run}A${run}`, `${run}B${run}`],
  ]) {
    const page = await replayLoss(t, lost, removed, 360);
    for (const where of [".headline", ".timeline", ".steps"]) {
      const names = await texts(page, `${where} .literal`);
      assert.deepEqual(
        names.slice(0, 2).map((name) => name.match(/[AB]/)?.[0]),
        ["A", "B"],
        where,
      );
    }
    const isCut = (it) => it.scrollWidth > it.clientWidth + 1;
    for (const shown of await page.$$(".step, .key"))
      assert.equal(await shown.evaluate(isCut), false);
    assert.equal(await overflowsSideways(page), false);
  }
});

test("scripts read as written, and what cannot be seen is spelt out", async (t) => {
  for (const [keys, shown = keys] of [
    [["हिन्दी", "น้ำที่"]],
    [["a`b", "it's"]],
    [
      ["a\u202eb", "a\u200bb\t"],
      ["a\\u{202e}b", "a\\u{200b}b\\t"],
    ],
    [
      ["\u00e9", "e\u0301"],
      ["\u00e9", "e\\u{301}"],
    ],
    [
      ["a\ufe0f", "a\u00a0\u2069"],
      ["a\\u{fe0f}", "a\\u{a0}\\u{2069}"],
    ],
  ]) {
    const page = await replayLoss(t, ...keys);
    const quoted = shown.map((key) => `"${key}"`);
    assert.deepEqual(await texts(page, ".headline .literal"), quoted);
    assert.deepEqual(await texts(page, ".lane .literal"), quoted);
    assert.doesNotMatch(await page.textContent("main"), /[\u202a-\u202e\u2066-\u2069]/);
    const copied = await page.locator(".copyable code").last().textContent();
    assert.deepEqual(JSON.parse(copied), losing(...keys));
  }
});

test("each space in a key is seen", async (t) => {
  const page = await replayLoss(t, "a   b", "a b");
  const [wide, narrow] = await page.$$eval(".lane .literal", (keys) =>
    keys.map((key) => key.offsetWidth),
  );
  assert.ok(wide > 1.3 * narrow);
  const dots = (spaces) => spaces.map((space) => getComputedStyle(space, "::before").content);
  assert.deepEqual(await page.$$eval(".lane .space", dots), Array(4).fill('"·"'));
});

test("right-to-left keys leave the line round them in order", async (t) => {
  const page = await report(
    t,
    0,
    write("rtl.json", { capacity: 8, ops: [["merge", ["אב", "גד", 7]]] }),
  );
  for (const where of [".op", ".copyable code"]) {
    const lefts = await page.$$eval(`${where} bdi`, (all) =>
      all.map((it) => it.getBoundingClientRect().left),
    );
    assert.ok(lefts.length >= 2);
    assert.deepEqual(
      lefts,
      lefts.toSorted((a, b) => a - b),
    );
  }
});

test("paper has the charts, in the light theme", async (t) => {
  const page = await replayLoss(t, "kept", "other");
  await page.emulateMedia({ colorScheme: "dark" });
  const { inked } = await print(page);
  assert.ok(inked(0x2f, 0x68, 0xd0) > 1000, "the lanes of the held keys");
});

test("paper has every column and every folded finding", async (t) => {
  const finding = findingOf("check", ...DOUBLE);
  const rate = {
    setup: { capacity: 500, rate: 0.01 },
    keys: "random",
    churned: false,
    held: 500,
    lookups: 1000,
    positives: 12,
    measured: 0.012,
    low: 0.006,
    high: 0.021,
    promised: 0.01,
  };
  const profile = {
    bits: 4,
    overflow: "decrement",
    repeats: "each",
    removal: "partial",
    when_full: "degrades",
  };
  const tried = [{ scenario: "sliding-window", cases: 3, ops: 77 }];
  for (let number = 0; number < 7; number++) {
    const findings = [{ ...finding, advice: `Advice number ${number}.` }];
    const subject = `a-library-with-a-long-name-${number} CountingBloomFilter`;
    const result = {
      format: 1,
      subject,
      verdict: "fail",
      ops_checked: 1e9,
      findings,
      profile,
      tried,
    };
    write(`seven/${number}.json`, { ...result, subject_args: DOUBLE, rates: [rate] });
  }
  const page = await report(t, 0, "seven");
  assert.equal(await page.locator("details[open]").count(), 0);
  const { text } = await print(page);
  const count = (part) => text.split(part).length - 1;
  assert.equal(count("partial degrades 1.2% for 1%"), 7, "the table's last columns");
  for (const part of [
    "Advice number",
    "1 counter differs",
    "saturated at 15",
    "sliding-window 3 77",
  ]) {
    assert.equal(count(part), 7, part);
  }
  assert.equal(count("bloomcheck replay"), 7);
  assert.equal(await page.locator("details[open]").count(), 0, "the screen is as it was");
});

test("every replay command that a page offers shows its finding again", async (t) => {
  rmSync(path("bloomcheck-findings"), { recursive: true, force: true });
  const forgetful = `exports.Filter = class {
    constructor(capacity, errorRate) { this.held = new Set(); }
    add(key) { this.held.add(key); }
    remove(key) { this.held.clear(); }
    has(key) { return this.held.has(key); }
  };`;
  write("node_modules/forgetful/index.js", forgetful);
  const runs = [
    ["check", "--cases", "100", "--bits", "4", "--overflow", "wrap", "--impl", "aborted-add"],
    ["check", "--cases", "100", "--impl", "panicking-add"],
    ["check", "--cases", "50", "--", "bloomcheck", "serve", "non-atomic-remove"],
    ["prove", "--m", "3", "--k", "2", "--impl", "blind-remove"],
    ["audit", "--cases", "100", "--impl", "bloom-blind-remove"],
    ["audit", "--cases", "100", "--impl", "bloom-weak-hash"],
    ["audit", "--cases", "10", "--node", "forgetful:Filter", "--bind", "remove=remove"],
    ["audit", "--cases", "10", "--timeout", "0.2", "--impl", "cuckoo-full-hang"],
  ];
  const served = { ADAPTER: "bloomcheck serve non-atomic-remove" };
  for (const [number, [command, ...args]] of runs.entries()) {
    write(`results/${number}.json`, bloomcheck(1, command, "--json", "--html", "out", ...args));
    await replayAll(await openReport(t), 1, served);
  }
  await replayAll(await report(t, 0, "bloomcheck-findings"), runs.length, served);

  for (const name of ["-dash.json", "a b's $HOME.json", "new\nline\u202e.json"]) {
    write(`odd/${name}`, losing("a", "b"));
  }
  bloomcheck(1, "replay", "odd", "--html", "out", ...forgetfulAdapter());
  const [, node, script] = forgetfulAdapter();
  await replayAll(await openReport(t), 3, { ADAPTER: `"${node}" "${script}"` });
  await replayAll(await report(t, 1, write("case.json", RECORDED_FAILURE), ...DOUBLE), 1);

  // A result's files are looked for beside it too, and one that is gone gets no command.
  renameSync(path("bloomcheck-findings"), path("results/bloomcheck-findings"));
  await replayAll(await report(t, 0, "results/0.json"), 1);
  rmSync(path("results/bloomcheck-findings"), { recursive: true });
  assert.deepEqual(await texts(await report(t, 0, "results/0.json"), ".copyable > span"), ["Case"]);
});
