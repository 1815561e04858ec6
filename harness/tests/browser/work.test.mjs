// The lab keeps the user's work, does what it shows, and says what it changes.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import {
  RECORDED_FAILURE,
  bloomcheck,
  filledIn,
  findingOf,
  marked,
  path,
  report,
  shell,
  startLab,
  texts,
  visitLab,
  write,
} from "./support.mjs";

const url = await startLab();
const openLab = (t) => visitLab(t, url);

test("an adapter's finding shows its recorded divergence, and its ops can be explored", async (t) => {
  const { file, evidence } = findingOf(
    "check",
    "--",
    "bloomcheck",
    "serve",
    "non-sticky-saturation",
  );
  const lab = await openLab(t);
  await lab.open(path(file));
  assert.match(await lab.page.innerText("#record"), /record of a finding[^]*lowered a saturated/);
  assert.equal(
    await lab.page.innerText(".position:visible"),
    `op ${evidence.op} of ${evidence.op}`,
  );
  assert.deepEqual(await marked(lab.page, "differs"), [evidence.counters[0].index]);
  copyFileSync(path(file), path(basename(file)));
  const adapters = { ADAPTER: "bloomcheck serve non-sticky-saturation" };
  shell(1, filledIn(await lab.page.innerText(".copyable code"), adapters));

  await lab.click("#explore");
  assert.match(await lab.message(), /is not here, so its fault is not either/);
  assert.deepEqual(await marked(lab.page, "differs"), []);
  await lab.choose("filter", "non-sticky-saturation");
  assert.deepEqual(await marked(lab.page, "differs"), [evidence.counters[0].index]);
});

test("an audit's finding steps through as in the report, over work that stays", async (t) => {
  const { file } = findingOf("audit", "--impl", "cuckoo-dropped-victim");
  const [lab, page] = [await openLab(t), await report(t, 0, file)];
  await lab.type("Insert", "apple");
  await lab.open(path(file));
  assert.match(await lab.page.innerText("#record .caption"), /is lost/);
  for (const key of ["ArrowLeft", "ArrowLeft", "d"]) {
    await Promise.all([lab.page, page].map((one) => one.keyboard.press(key)));
    const shown = ".exhibit :is(.position, .caption, .state)";
    assert.deepEqual(await texts(lab.page, shown), await texts(page, shown));
  }
  assert.match(await lab.page.innerText("#record .hint"), /cannot run its ops: .*own hashing/);
  await lab.click("#close");
  assert.deepEqual(await lab.words(), ["apple"]);
});

test("the work outlasts a reload, Back, and an Undo too many", async (t) => {
  const lab = await openLab(t);
  await lab.set("m", "32");
  for (const word of ["apple", "pear", "plum"]) await lab.type("Insert", word);
  await lab.click("#undo");
  const away = () => lab.page.goBack().then(() => lab.page.goForward());
  for (const leave of [() => lab.page.reload(), away]) {
    await lab.settled(leave());
    assert.deepEqual(await lab.words(), ["apple", "pear"]);
    assert.equal(await lab.page.inputValue("#m"), "32");
  }
  for (let times = 0; times < 3; times++) await lab.click("#undo");
  assert.deepEqual([await lab.words(), await lab.page.isDisabled("#undo")], [[], true]);
  for (let times = 0; times < 4; times++) await lab.click("#redo");
  assert.deepEqual(await lab.words(), ["apple", "pear", "plum"]);
  assert.equal(await lab.page.isDisabled("#redo"), true);
});

test("a browser that keeps nothing is said to", async (t) => {
  const lab = await openLab(t);
  assert.equal(await lab.page.isVisible("#unkept"), false);
  await lab.page.evaluate(() => (Storage.prototype.setItem = null));
  await lab.type("Insert", "apple");
  assert.match(await lab.page.innerText("#unkept:visible"), /does not keep the session/);
});

test("Enter does what the page shows, and a delete reads like a success", async (t) => {
  const lab = await openLab(t);
  const enter = (word) =>
    lab.settled(lab.page.fill("#word", word).then(() => lab.page.press("#word", "Enter")));
  const shown = async () => [
    await lab.page.innerText("#enter"),
    await lab.page.innerText("[type=submit]"),
  ];
  assert.deepEqual(await shown(), ["Enter: Insert", "Insert"]);
  for (const word of ["apple", "pear", "pear"]) await enter(word);
  await lab.type("Delete", "");
  assert.deepEqual(await shown(), ["Enter: Delete", "Delete"]);
  await enter("apple");
  assert.deepEqual(await lab.words(), ["pear"]);
  assert.equal(await lab.message(), 'Deleted "apple". Oracle: removed. Textbook: removed.');
  await lab.click(".item");
  assert.match(await lab.message(), /^Deleted one copy of "pear", which is still held/);
  await lab.type("Query", "plum");
  await enter("pear");
  assert.match(await lab.message(), /^"pear" is held/);
});

test("choosing a filter says what else changed, and why", async (t) => {
  const lab = await openLab(t);
  await lab.choose("filter", "correct");
  assert.equal(await lab.page.inputValue("#bits"), "4");
  assert.match(await lab.message(), /width went from 2 to 4 bits, since correct does not take 2/);
  await lab.choose("filter", "sparse");
  assert.equal(
    await lab.message(),
    "sparse is now beside the oracle. The counter width is 2 bits again.",
  );
  await lab.open(write("wrap.json", { ...RECORDED_FAILURE, policy: { overflow: "wrap" } }));
  await lab.choose("filter", "correct");
  assert.match(await lab.message(), /policy \(.*overflow=wrap.*\) no longer applies, since/);
});

test("a double-click deletes one word, however fast the lab answers", async (t) => {
  const lab = await openLab(t);
  await lab.click("#flood");
  const words = await lab.words();
  await lab.settled(lab.page.dblclick(".item"));
  assert.deepEqual(await lab.words(), words.slice(1));
  for (const clickCount of [1, 2]) {
    await lab.page.mouse.down({ clickCount });
    await lab.settled(lab.page.mouse.up({ clickCount }));
  }
  assert.deepEqual(await lab.words(), words.slice(2));
  assert.equal(await lab.page.textContent("#misuse"), "");
});

test("a flood overflows counters of any width, or the page says what it would take", async (t) => {
  const lab = await openLab(t);
  await lab.click("#flood");
  await lab.choose("bits", "4");
  assert.match(
    await lab.page.innerText("#shortfall"),
    /flood of 8 cannot overflow 4-bit .* takes 16/,
  );
  for (const [bits, top] of [
    ["4", 15],
    ["8", 255],
  ]) {
    await lab.click("#reset");
    await lab.choose("bits", bits);
    await lab.click("#flood");
    assert.equal(new Set(await lab.words()).size, top + 5);
    assert.equal(await lab.page.isVisible("#shortfall"), false);
    await lab.click("#drain");
    assert.match(await lab.message(), /Oracle: 0 held items lost. Textbook: 5 held items lost/);
    assert.equal((await lab.words(".gone")).length, 5);
  }
  await lab.open(write("wide.json", { m: 64, k: 3, policy: { bits: 16 }, ops: [] }));
  await lab.click("#flood");
  assert.match(await lab.page.innerText("#shortfall"), /takes 65,536 items/);
});

test("overflow events agree with the counters of every built-in", async (t) => {
  const lab = await openLab(t);
  const names = await texts(lab.page, "#filter optgroup option");
  assert.ok(names.length > 20);
  // The first has repeated probes. The others meet it only where a fault moves their probes.
  const [m, k, items] = [14, 4, [87, 169, 2 ** 32 + 1]];
  for (const name of names.filter((name) => name !== "panicking-add")) {
    const after = (ops) =>
      JSON.parse(bloomcheck(0, "eval", write("ask.json", { m, k, ops }), "--impl", name))[1];
    // Alone, an item shows how far its add means to raise each counter.
    const steps = items.map((item) => after([["add", item]]));
    const top = name === "early-saturation" ? 14 : 15;
    const ops = [
      ["add", items[0], 13],
      ["add", items[1], 1],
      ["add", items[2], 1],
      ["add", items[0], 2],
      ["add", items[1], 2],
    ];
    const adds = ops.flatMap(([verb, item, times]) => Array(times).fill([verb, item]));
    const overflows = adds.filter(([, item], done) => {
      const before = done < 7 ? [] : after(adds.slice(0, done));
      return before.some(
        (count, index) => count + steps[items.indexOf(item)][index] > Math.max(top, count),
      );
    });
    await lab.open(write("adds.json", { m, k, ops, subject_args: ["--impl", name] }));
    assert.deepEqual(await lab.figures("subject-overflows"), [String(overflows.length)], name);
  }
});

test("Jump lands on the first divergence, however many ops surround it", async (t) => {
  const lab = await openLab(t);
  const lookups = (count) => Array.from({ length: count }, (_, item) => ["has", item + 1000]);
  const drained = [["add", 7, 15], ...lookups(698), ["remove", 7]];
  for (const [size, ops, rest] of [
    // It goes wrong at a counter that the op does not probe.
    [
      64,
      [["add", 2], ["add", 3], ...lookups(711), ["remove", 3]],
      { subject_args: ["--impl", "stray-write"] },
    ],
    [
      8192,
      [["add", 2], ["add", 3], ...lookups(711), ["remove", 3]],
      { subject_args: ["--impl", "stray-write"] },
    ],
    [64, drained, { policy: { overflow: "decrement", repeats: "each", removal: "atomic" } }],
  ]) {
    await lab.open(write("long.json", { m: size, k: 1, ops: [...ops, ...lookups(1286)], ...rest }));
    await lab.page.click("[name=last]");
    await lab.page.click("[name=jump]");
    assert.equal(await lab.page.innerText(".position"), "op 714 of 2,000");
    assert.equal((await marked(lab.page, "differs")).length, 1);
    await lab.page.click("[name=back]");
    assert.equal(await lab.page.innerText(".position"), "op 713 of 2,000");
    assert.deepEqual(await marked(lab.page, "differs"), []);
  }
});
