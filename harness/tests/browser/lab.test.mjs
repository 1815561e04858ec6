import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  MARKUP,
  RECORDED_FAILURE,
  bloomcheck,
  counters,
  marked,
  overflowsSideways,
  startLab,
  visitLab,
  write,
} from "./support.mjs";

const url = await startLab();
const openLab = (t, width) => visitLab(t, url, width);

// Three deletes drain a 2-bit textbook counter, while five of its words are still held.
const FALSE_NEGATIVES = { textbook: [0, 0, 5, 4, 3, 2, 1, 0], contract: [0, 0, 0, 0, 0, 0, 0, 0] };
for (const [filter, expected] of Object.entries(FALSE_NEGATIVES)) {
  test(`deleting a flood from 2-bit ${filter} counters shows ${expected} false negatives`, async (t) => {
    const lab = await openLab(t);
    await lab.choose("bits", "2");
    await lab.choose("filter", filter);
    await lab.click("#flood");
    assert.equal(new Set(await lab.words()).size, 8);
    assert.deepEqual((await counters(lab.page, "subject")).filter(Boolean), [3, 3, 3]);
    // 8 * 3 / 64, and (1 - e^-0.375)^3.
    assert.deepEqual(await lab.figures("held", "load", "theory"), ["8", "0.375", "3.06%"]);
    assert.deepEqual(await lab.figures("oracle-overflows", "subject-overflows"), ["5", "5"]);
    for (const [deleted, lost] of expected.entries()) {
      await lab.click(".item");
      const shown = await lab.figures("held", "oracle-false-negatives", "subject-false-negatives");
      assert.deepEqual(shown.map(Number), [7 - deleted, 0, lost]);
      assert.equal((await lab.words(".gone")).length, lost);
    }
  });
}

test("the figures agree with eval on the saved case", async (t) => {
  const lab = await openLab(t);
  for (const selector of ["#flood", "#fill", "#fill", ".item", ".item", ".item"])
    await lab.click(selector);
  const file = await lab.save();
  const saved = JSON.parse(readFileSync(file, "utf8"));
  bloomcheck(0, "replay", file, "--impl", "sparse");

  const itemsOf = (verb) => saved.ops.filter((op) => op[0] === verb).map((op) => op[1]);
  const held = itemsOf("add").filter((item) => !itemsOf("remove").includes(item));
  assert.deepEqual(await lab.figures("held", "load"), [
    String(held.length),
    ((held.length * 3) / 64).toFixed(3),
  ]);
  // These have every pair of first probe and stride once, so they give the exact rate.
  const everyWalk = Array.from({ length: 64 * 63 }, (_, item) => item);
  for (const [side, policy] of Object.entries({ oracle: { bits: 2 }, subject: saved.policy })) {
    const ask = (items) => {
      const ops = [...saved.ops, ...items.map((item) => ["has", item])];
      const [results, cells] = JSON.parse(
        bloomcheck(0, "eval", write("asked.json", { ...saved, policy, ops })),
      );
      return { present: results.slice(saved.ops.length).filter(Boolean).length, cells };
    };
    const [lost, measured] = await lab.figures(`${side}-false-negatives`, `${side}-measured`);
    assert.deepEqual(await counters(lab.page, side), ask([]).cells);
    assert.equal(Number(lost), held.length - ask(held).present);
    assert.equal(Number(lost) > 0, side === "subject");
    const exact = ask(everyWalk).present / everyWalk.length;
    assert.ok(
      Math.abs(parseFloat(measured) / 100 - exact) < 3 * Math.sqrt((exact * (1 - exact)) / 20_000),
    );
  }
});

test("at m = 4096 the measured rate agrees with the formula", async (t) => {
  const [m, k, lookups] = [4096, 3, 20_000];
  const lab = await openLab(t);
  await lab.set("m", String(m));
  for (const n of [341, 682, 1023, 1364]) {
    await lab.click("#fill");
    const shown = await lab.figures("theory", "oracle-measured", "subject-measured");
    const [theory, ...measured] = shown.map((text) => parseFloat(text) / 100);
    const empty = Math.exp((-k * n) / m);
    const rate = (1 - empty) ** k;
    assert.equal(theory.toPrecision(3), rate.toPrecision(3));
    // Chance enters twice: in the lookups, and in how many counters these words leave empty.
    const emptyVariance = (empty * (1 - (1 + (k * n) / m) * empty)) / m;
    const error = Math.sqrt(
      (rate * (1 - rate)) / lookups + (k * (1 - empty) ** (k - 1)) ** 2 * emptyVariance,
    );
    t.diagnostic(
      `n = ${n}: ${shown[1]} measured, ${shown[0]} in theory, standard error ${(100 * error).toFixed(2)}%`,
    );
    for (const share of measured) assert.ok(Math.abs(share - rate) < 3 * error);
  }
});

test("a word is inserted, queried and deleted as text, and undo takes back even a reset", async (t) => {
  const lab = await openLab(t, 360);
  await lab.type("Insert", MARKUP);
  await lab.type("Query", MARKUP);
  assert.equal(await lab.message(), `"${MARKUP}" is held. Oracle: present. Textbook: present.`);
  assert.equal(await lab.page.textContent(".op"), `has "${MARKUP}"`);
  assert.equal(await overflowsSideways(lab.page), false);
  for (const takeAway of [() => lab.type("Delete", MARKUP), () => lab.click("#reset")]) {
    await takeAway();
    assert.deepEqual(await lab.words(), []);
    await lab.click("#undo");
    assert.deepEqual(await lab.words(), [MARKUP]);
  }
  await lab.type("Delete", "stranger");
  assert.match(await lab.page.textContent("#misuse"), /^1 delete of an item that was not held/);
});

test("a case that is opened runs beside a built-in, and is saved for replay", async (t) => {
  const lab = await openLab(t);
  await lab.open(write("case.json", RECORDED_FAILURE));
  await lab.choose("filter", "double-counted-positions");
  assert.deepEqual(await Promise.all(["#m", "#k", "#bits"].map((id) => lab.page.inputValue(id))), [
    "14",
    "4",
    "4",
  ]);
  assert.deepEqual(await lab.page.locator(".result").allTextContents(), ["false", "true"]);
  assert.deepEqual(await marked(lab.page, "differs"), [3, 10]);
  bloomcheck(1, "replay", await lab.save(), "--impl", "double-counted-positions");
});

test("a bad file or size is refused, and the session stays", async (t) => {
  const lab = await openLab(t);
  await lab.type("Insert", "apple");
  await lab.open(write("bad.json", { m: 14, k: 4, ops: [[MARKUP, 1]] }));
  assert.match(await lab.message(), /^bad.json: ops\[0\].*<\/script><b>/);
  await lab.set("m", "1");
  assert.match(await lab.message(), /^m: /);
  assert.equal(await lab.page.inputValue("#m"), "64");
  assert.deepEqual(await lab.words(), ["apple"]);
});

test("a built-in that panics is shown as crashed, and the lab goes on", async (t) => {
  const lab = await openLab(t);
  await lab.choose("filter", "panicking-add");
  await lab.open(
    write("panic.json", {
      m: 8,
      k: 1,
      ops: [["add", 1, 16]],
      subject_args: ["--impl", "panicking-add"],
    }),
  );
  assert.match(await lab.page.textContent(".side.subject"), /crashed: /);
  await lab.click("#reset");
  assert.deepEqual(await lab.figures("subject-false-negatives"), ["0"]);
});
