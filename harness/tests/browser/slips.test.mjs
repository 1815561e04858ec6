// The lab loses nothing to a slip of the hand, a quick click or a second tab.

import assert from "node:assert/strict";
import { test } from "node:test";
import { RECORDED_FAILURE, counters, shell, startLab, visitLab, write } from "./support.mjs";

const url = await startLab();
const openLab = (t) => visitLab(t, url);

test("m shows the case's, after a digit was typed and deleted", async (t) => {
  const lab = await openLab(t);
  await lab.page.focus("#m");
  for (const key of ["End", "1", "Backspace"]) await lab.page.keyboard.press(key);
  await lab.open(write("case.json", RECORDED_FAILURE));
  assert.equal(await lab.page.inputValue("#m"), "14");
});

test("the work of a second tab can be had in the first, and so can its own", async (t) => {
  const lab = await openLab(t);
  await lab.type("Insert", "apple");
  const second = await visitLab(t, url, undefined, lab.page.context());
  await second.type("Insert", "pear");
  await second.page.close();
  await lab.settled(lab.page.reload());
  assert.deepEqual(await lab.words(), ["apple"]);
  await lab.click("#take-over");
  assert.deepEqual(await lab.words(), ["apple", "pear"]);
  assert.equal(await lab.page.isVisible("#other-tab"), false);
  await lab.click("#undo");
  assert.deepEqual(await lab.words(), ["apple"]);
});

test("words that were undone outlast a query", async (t) => {
  const lab = await openLab(t);
  for (const word of ["apple", "pear", "plum"]) await lab.type("Insert", word);
  for (let times = 0; times < 2; times++) await lab.click("#undo");
  await lab.type("Query", "apple");
  assert.match(await lab.message(), /\(2 steps\) is kept: press Undo twice/);
  for (let times = 0; times < 2; times++) await lab.click("#undo");
  assert.deepEqual(await lab.words(), ["apple", "pear", "plum"]);
});

test("a reload warns while ops are waiting, and only then", async (t) => {
  const lab = await openLab(t);
  const warnings = [];
  lab.page.on("dialog", (dialog) => (warnings.push(dialog.type()), dialog.dismiss()));
  await lab.type("Insert", "apple");
  await lab.settled(lab.page.reload());
  assert.deepEqual(warnings, []);

  const release = await holdAnswers(lab.page);
  await lab.page.fill("#word", "pear");
  await lab.page.press("#word", "Enter");
  await Promise.all([lab.page.waitForEvent("dialog"), lab.page.evaluate(() => location.reload())]);
  await lab.settled(release());
  assert.deepEqual([warnings, await lab.words()], [["beforeunload"], ["apple", "pear"]]);
});

test("three quick clicks delete three words, however slowly the lab answers", async (t) => {
  const lab = await openLab(t);
  await lab.click("#flood");
  const words = await lab.words();
  await lab.settled(lab.page.click(".item", { clickCount: 3 }));
  assert.deepEqual(await lab.words(), words.slice(3));

  const release = await holdAnswers(lab.page);
  await lab.page.click(".item", { clickCount: 3 });
  await lab.settled(release());
  assert.deepEqual(await lab.words(), words.slice(6));
  assert.equal(await lab.page.textContent("#misuse"), "");
});

test("a saved case comes with the command that replays it", async (t) => {
  const lab = await openLab(t);
  await lab.open(write("opened.json", RECORDED_FAILURE));
  for (const [filter, status] of [
    ["double-counted-positions", 1],
    ["correct", 0],
    ["textbook", 0],
  ]) {
    await lab.choose("filter", filter);
    await lab.save();
    const command = await lab.page.innerText("#message code");
    shell(status, `cp saved.json case.json && ${command}`);
  }
});

test("arrowing through the filters and back gives the same picture", async (t) => {
  const lab = await openLab(t);
  await lab.click("#flood");
  const picture = async () => [
    await lab.page.inputValue("#bits"),
    await counters(lab.page, "subject"),
  ];
  const before = await picture();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowUp", "ArrowUp"]) {
    await lab.settled(lab.page.press("#filter", key));
    if (key === "ArrowDown") assert.notDeepEqual(await picture(), before);
  }
  assert.deepEqual(await picture(), before);
});

/** The lab's answers wait until the function that this returns is called. */
async function holdAnswers(page) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**/run", (route) => released.then(() => route.continue()));
  return release;
}
