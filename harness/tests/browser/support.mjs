// Chromium, which `.ci/browser` names, and ways to read a page in it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { REPORT, bloomcheck, path, shell } from "./programs.mjs";

export * from "./programs.mjs";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

// A new page takes longer than most tests, so all reports share one. A lab starts with nothing stored.
const reportPage = await browser.newPage();

/** The test fails if the page throws, breaks its content policy, or loads from anywhere else. */
async function visit(t, page, url, width = 1240) {
  const problems = [];
  const listeners = Object.entries({
    pageerror: (error) => problems.push(error.message),
    console: (message) => /Content.Security/i.test(message.text()) && problems.push(message.text()),
    request: (request) => request.url().startsWith(url) || problems.push(request.url()),
  });
  for (const [event, listener] of listeners) page.on(event, listener);
  t.after(() => {
    for (const [event, listener] of listeners) page.off(event, listener);
    assert.deepEqual(problems, []);
  });
  await page.setViewportSize({ width, height: 900 });
  await page.emulateMedia({ colorScheme: "light" });
  await page.goto(url);
  await page.waitForSelector("main:not([aria-busy=true]) > *");
  await painted(page);
  return page;
}

/** A step-through is drawn once it knows its width. */
export function painted(page) {
  const frame = () => page.evaluate(() => new Promise(requestAnimationFrame));
  return frame().then(frame);
}

export function openReport(t, width) {
  return visit(t, reportPage, REPORT, width);
}

/** Runs a command that writes the page, and returns its result. */
export function run(status, command, ...args) {
  return JSON.parse(bloomcheck(status, command, "--json", "--html", "out", ...args));
}

/** Runs `bloomcheck report`, and opens its page. */
export function report(t, status, ...args) {
  bloomcheck(status, "report", "--out", "out", ...args);
  return openReport(t);
}

export function texts(page, selector) {
  return page.locator(selector).allTextContents();
}

/** The page, with ways to act on it that wait for the lab's answer. Tabs that share a `profile` share what is stored. */
export async function visitLab(t, url, width, profile) {
  profile ??= await browser.newContext();
  const page = await visit(t, await profile.newPage(), url, width);
  t.after(() => profile.close());
  const settled = async (action) => {
    await action;
    await page.waitForSelector("main[aria-busy=false]");
    await painted(page);
  };
  const click = (selector) => settled(page.click(selector));
  return {
    page,
    settled,
    click,
    choose: (id, value) => settled(page.selectOption(`#${id}`, value)),
    set: (id, value) => settled(page.fill(`#${id}`, value).then(() => page.press(`#${id}`, "Tab"))),
    type: (verb, word) => page.fill("#word", word).then(() => click(`button >> text="${verb}"`)),
    open: (file) => settled(page.setInputFiles("#file", file)),
    message: () => page.textContent("#message"),
    figures: (...ids) => Promise.all(ids.map((id) => page.textContent(`#figure-${id}`))),
    words: (selector = ".item") =>
      texts(page, `${selector} .word`).then((all) => all.map(JSON.parse)),
    save: async () => {
      const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
      await download.saveAs(path("saved.json"));
      return path("saved.json");
    },
  };
}

/** The counters that are drawn for `oracle` or `subject`. */
export async function counters(page, side) {
  return (await page.locator(`.cell.${side} b`).allTextContents()).map(Number);
}

/** The numbers of the counters that are marked `probed` or `differs`. */
export async function marked(page, mark) {
  return (await page.locator(`.column.${mark} .index`).allTextContents()).map(Number);
}

export function overflowsSideways(page) {
  return page.evaluate(() => document.documentElement.scrollWidth > window.innerWidth);
}

export async function unfoldAll(page) {
  await page.$$eval("details", (all) => all.forEach((details) => (details.open = true)));
  await painted(page);
}

/** Prints it as a browser does by default, without backgrounds. Returns its text, and counts its colours. */
export async function print(page) {
  await page.pdf({ path: path("paper.pdf"), format: "A4" });
  const text = execFileSync("pdftotext", ["-raw", path("paper.pdf"), "-"], { encoding: "utf8" });
  execFileSync("pdftoppm", ["-r", "60", "-singlefile", path("paper.pdf"), path("paper")]);
  const pixels = readFileSync(path("paper.ppm"));
  const inked = (red, green, blue) => {
    const is = (at, value) => Math.abs(pixels[at] - value) < 6;
    return pixels.filter((_, at) => is(at, red) && is(at + 1, green) && is(at + 2, blue)).length;
  };
  return { text: text.replace(/\s+/g, " "), inked };
}

/** A page has a word such as ADAPTER in place of an adapter's command, which its reader fills in. */
export function filledIn(command, adapters) {
  return command.replace(/\w*ADAPTER/g, (word) => adapters[word]);
}

/** Each command that the page offers must fail with its finding's label. */
export async function replayAll(page, least = 1, adapters = {}) {
  await unfoldAll(page);
  const offered = await page.$$eval(".exhibit", (exhibits) =>
    exhibits.map((it) =>
      [".badge", ".copyable code"].map((part) => it.querySelector(part).textContent),
    ),
  );
  assert.ok(offered.length >= least);
  for (const [label, command] of offered) {
    const said = shell(1, filledIn(command, adapters));
    assert.ok(said.includes(`\n${label}: `), `${label} from ${command}`);
  }
}
