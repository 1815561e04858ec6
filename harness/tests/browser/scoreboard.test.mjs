// The recorded audits, as a page to choose a filter from.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  MARKUP,
  REPOSITORY,
  bloomcheck,
  openReport,
  overflowsSideways,
  painted,
  report,
  texts,
  write,
} from "./support.mjs";

const RESULTS = join(REPOSITORY, "audits/results");
const { scoreboard } = JSON.parse(readFileSync(join(RESULTS, "scoreboard.json")));
const current = scoreboard.rows.filter((row) => row.group === "current");
const names = (page) => texts(page, ".opener");
const choose = (page, label) => page.getByLabel(label, { exact: true }).click();

bloomcheck(0, "report", RESULTS, "--out", "out");

test("each row is there once, with the verdict that the manual gives it", async (t) => {
  const manual = readFileSync(join(REPOSITORY, "docs/scoreboard.md"), "utf8");
  const lines = manual.split("\n").filter((line) => line.startsWith("| ["));
  const page = await openReport(t);
  const shown = new Map();
  for (const { meaning } of scoreboard.groups) {
    await choose(page, meaning);
    const verdicts = await texts(page, ".library .verdict");
    (await names(page)).forEach((name, place) => shown.set(name, verdicts[place]));
  }
  assert.equal(shown.size, lines.length);
  for (const line of lines) {
    const cells = line.replaceAll("**", "").split(" | ");
    assert.ok(cells.slice(1, 3).includes(shown.get(line.match(/\[(.*?)\]/)[1])), line);
  }
  assert.equal(await page.locator(".run, .comparison").count(), 0);
});

test("Python, with removal, takes two clicks, and each row says why", async (t) => {
  const page = await openReport(t);
  await choose(page, "Python");
  await choose(page, "Remove keys");
  const suited = current.filter(
    (row) => row.languages.includes("Python") && row.needs.includes("remove"),
  );
  assert.deepEqual((await names(page)).sort(), suited.map((row) => row.name).sort());
  const passes = suited.filter((row) => row.verdict === "pass").length;
  assert.ok(
    (await page.innerText(".answer")).startsWith(`${passes} of ${suited.length} rows pass`),
  );
  const verdicts = await texts(page, ".library .verdict");
  assert.deepEqual(verdicts.slice(0, passes), Array(passes).fill("pass"));
  assert.ok((await texts(page, ".why")).every((reasons) => reasons.length > 10));
});

test("the smallest in Rust that passes takes three clicks, which the address keeps", async (t) => {
  const page = await openReport(t);
  for (const label of ["Rust", "Passes only", "Fewest bits"]) await choose(page, label);
  const passing = current.filter((row) => row.languages.includes("Rust") && row.verdict === "pass");
  const bits = passing.flatMap((row) => row.bits?.value ?? []).sort((a, b) => a - b);
  const [shown, figures] = [await names(page), await texts(page, ".bits")];
  assert.equal(shown.length, passing.length);
  assert.deepEqual(
    figures.map(Number),
    bits.map((value) => Number(value.toPrecision(3))),
  );
  const answer = await page.innerText(".answer");
  assert.ok(answer.includes(`smallest that passes, at ${figures[0]} bits per key: ${shown[0]}`));

  assert.equal(new URL(page.url()).hash, "#language=Rust&only=pass&sort=bits");
  await page.reload();
  assert.deepEqual(await names(page), shown);
  for (let times = 0; times < 3; times++) await page.goBack();
  assert.equal((await names(page)).length, current.length);
  await page.evaluate(() => (location.hash = "language=Cobol&need=remove&need=build&sort=x"));
  await painted(page);
  assert.equal(await page.innerText(".answer"), "No row was tested for all of that.");
});

test("the plots follow the choice, and no point covers another", async (t) => {
  const page = await openReport(t);
  await choose(page, "Fastest lookup");
  const dots = () =>
    page.$$eval(".library > :last-child i", (all) =>
      all.map((dot) => dot.getBoundingClientRect().toJSON()),
    );
  const ticks = () => texts(page, ".libraries > thead th:last-child span");
  const ticksOfAll = await ticks();
  for (const language of ["Any", "Python"]) {
    await choose(page, language);
    const drawn = await dots();
    assert.equal(drawn.length, (await texts(page, ".lookup")).length);
    drawn
      .slice(1)
      .forEach((dot, at) => assert.ok(dot.top > drawn[at].bottom && dot.x >= drawn[at].x));
    assert.ok(drawn.at(-1).x - drawn[0].x > 50);
  }
  assert.notDeepEqual(await ticks(), ticksOfAll);
});

test("detail opens on demand, under the row's one verdict", async (t) => {
  const page = await openReport(t);
  const { name } = current.find((row) => row.verdict === "documented limit");
  const opener = page.getByRole("button", { name, exact: true });
  await opener.click();
  await page.reload();
  assert.equal(await opener.getAttribute("aria-expanded"), "true");
  assert.match(await page.innerText(".detail .facts"), /Its docs on \S+\s+Documented/);
  assert.ok(
    (await texts(page, ".detail .origin")).every((origin) => origin.includes(`${name}.json`)),
  );
  assert.equal(await page.locator(".detail .verdict").count(), 0);
  await page.click(".detail .exhibit summary");
  await page.waitForSelector(".detail .copyable");
  await opener.click();
  assert.deepEqual([await page.locator(".detail").count(), new URL(page.url()).hash], [0, ""]);
});

test("the heading stays in view, and nothing is clipped at any width", async (t) => {
  for (const width of [360, 1280, 1920]) {
    const page = await openReport(t, width);
    await page.click(".opener");
    assert.equal(await overflowsSideways(page), false);
    const spills = (cells) => cells.filter((cell) => cell.scrollWidth > cell.clientWidth).length;
    assert.equal(await page.$$eval(".library > *, .detail > td", spills), 0);
    await page.locator(".library").last().scrollIntoViewIfNeeded();
    if (width > 1000) assert.equal((await page.locator(".libraries > thead").boundingBox()).y, 0);
  }
});

test("a scoreboard's words are text, and a result that it does not list stands apart", async (t) => {
  const rows = [{ ...current[0], name: MARKUP, results: "listed.json" }];
  const result = (subject) => ({
    format: 3,
    subject,
    verdict: "pass",
    ops_checked: 1,
    findings: [],
  });
  write("own/board.json", { scoreboard: { ...scoreboard, rows } });
  for (const name of ["listed", "apart"]) write(`own/${name}.json`, result(name));
  let page = await report(t, 0, "own");
  assert.deepEqual([await names(page), await texts(page, ".run h2")], [[MARKUP], ["apart"]]);

  write("own/second.json", { scoreboard });
  write("own/wrong.json", { scoreboard: { ...scoreboard, rows: [{}] } });
  page = await report(t, 2, "own");
  assert.match(await page.innerText(".unreadable"), /is a second[^]*rows\[0\]: missing field/);
});
