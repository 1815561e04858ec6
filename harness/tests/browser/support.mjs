// A browser, and an empty folder to run the binary in. `.ci/browser` names both programs.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const MARKUP = "</script><b>";
export const RECORDED_FAILURE = {
  m: 14,
  k: 4,
  ops: [
    ["add", 87, 8],
    ["remove", 87, 8],
    ["has", 87],
  ],
};

const folder = mkdtempSync(join(tmpdir(), "bloomcheck-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export function path(name) {
  return join(folder, name);
}

export function write(name, json) {
  writeFileSync(path(name), typeof json === "string" ? json : JSON.stringify(json));
  return path(name);
}

/** Returns its standard output. */
export function bloomcheck(status, ...args) {
  const ran = spawnSync(process.env.BLOOMCHECK, args, { cwd: folder, encoding: "utf8" });
  assert.equal(ran.status, status, ran.stdout + ran.stderr);
  return ran.stdout;
}

/** The test fails if the page throws, breaks its content policy, or loads from anywhere else. */
export async function visit(t, url, width = 1240) {
  const page = await browser.newPage({ viewport: { width, height: 900 } });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on(
    "console",
    (message) => /Content.Security/i.test(message.text()) && problems.push(message.text()),
  );
  page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(url);
  await page.waitForSelector(".picture > *, .comparison");
  return page;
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
