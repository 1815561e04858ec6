// The main paths in Firefox, which `.ci/browser` names. Playwright drives only its own build of it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import {
  RECORDED_FAILURE,
  REPORT,
  bloomcheck,
  findingOf,
  path,
  startLab,
  write,
} from "./programs.mjs";

const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX });
after(() => browser.close());
const url = await startLab();

async function visit(t, address, drawn = ".picture > *") {
  const page = await browser.newPage();
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  t.after(() => page.close().then(() => assert.deepEqual(problems, [])));
  await page.setViewport({ width: 1240, height: 900 });
  await page.goto(address);
  await page.waitForSelector(drawn);
  const texts = (selector) => page.$$eval(selector, (all) => all.map((it) => it.textContent));
  return { page, texts };
}

test("in Firefox, a report steps through a divergence", async (t) => {
  const file = write("case.json", RECORDED_FAILURE);
  bloomcheck(1, "report", file, "--impl", "double-counted-positions", "--out", "out");
  const { page, texts } = await visit(t, REPORT);
  assert.deepEqual(await texts(".verdict, .position, .differs .index"), [
    "fail",
    "op 1 of 17",
    "3",
    "10",
  ]);
  await page.click("[name=last]");
  assert.deepEqual(await texts(".result"), ["false", "true"]);
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await texts(".position"), ["op 16 of 17"]);
});

test("in Firefox, an audit shows the op that loses a key", async (t) => {
  const { lost_at, length } = findingOf(
    "audit",
    "--impl",
    "cuckoo-dropped-victim",
    "--html",
    "out",
  );
  const { page, texts } = await visit(t, REPORT);
  assert.deepEqual(await texts(".position"), [`op ${lost_at} of ${length}`]);
  assert.match((await texts(".lane .state"))[0], /^lost/);
  assert.ok(await page.$eval(".area.lost", (area) => area.offsetWidth > 500));
});

test("in Firefox, the lab loses a flood, keeps its work and opens a finding", async (t) => {
  const { page, texts } = await visit(t, url);
  const settled = (action) => action.then(() => page.waitForSelector("main[aria-busy=false]"));
  await settled(page.click("#flood"));
  await settled(page.click(".item", { count: 2 }));
  await page.click("[value=remove]");
  await page.type("#word", JSON.parse((await texts(".word"))[0]));
  await settled(page.keyboard.press("Enter"));
  await settled(page.click(".item"));
  const figures = () => texts("#figure-held, [id$=false-negatives]");
  assert.deepEqual(await figures(), ["5", "0", "5"]);
  await settled(page.click("#undo"));
  await settled(page.reload());
  assert.deepEqual(await figures(), ["6", "0", "0"]);
  await settled(page.click("#redo"));
  assert.deepEqual(await figures(), ["5", "0", "5"]);

  const { file } = findingOf("audit", "--impl", "cuckoo-dropped-twin");
  await (await page.$("#file")).uploadFile(path(file));
  await page.waitForSelector("#record .lane.gone");
});

test("in Firefox, measure is plotted", async (t) => {
  bloomcheck(
    0,
    "measure",
    "--impl",
    "plain-bloom",
    "--capacity",
    "100,1000",
    "--rate",
    "0.1,0.01",
    "--html",
    "out",
  );
  const { page, texts } = await visit(t, REPORT, ".plot");
  assert.deepEqual(await texts(".guide-name"), ["10% promised", "1% promised", "log₂(1/rate)"]);
  const width = (line) => line.getBoundingClientRect().width;
  assert.ok((await page.$eval(".series polyline", width)) > 200);
});
