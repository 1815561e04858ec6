// A page says exactly what was shown: what was run and when, and what its verdict covers.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  BINARY,
  RECORDED_FAILURE,
  REPOSITORY,
  bloomcheck,
  findingOf,
  forgetfulAdapter,
  losing,
  openReport,
  path,
  report,
  shell,
  texts,
  write,
} from "./support.mjs";

const PASSING = ["check", "--impl", "correct", "--cases", "20", "--html", "out"];

test("a page says what was run and when, and a run with no verdict replaces a pass", async (t) => {
  const start = Date.now() - 1000;
  for (const [status, args, verdict, reason] of [
    [0, PASSING, "pass"],
    [2, ["audit", "--html", "out", "--", "false"], "no verdict", /did not answer `hello`/],
    [0, PASSING, "pass"],
    [2, [...PASSING, "--m", "1"], "no verdict", /m is 1/],
    [2, ["report", "missing.json", "--out", "out"], "no verdict", /missing.json/],
  ]) {
    bloomcheck(status, ...args);
    const page = await openReport(t);
    assert.deepEqual(await texts(page, ".verdict"), [verdict]);
    const command = `bloomcheck ${args.join(" ")}`.replace("-- false", "-- COMMAND");
    assert.equal(await page.innerText("#command"), command);
    const written = Date.parse(await page.getAttribute("#written time", "datetime"));
    assert.ok(start <= written && written <= Date.now());
    assert.ok((await page.innerText("#written")).includes(new Date(written).getFullYear()));
    if (reason) assert.match(await page.innerText(".lacking"), reason);
  }
});

test("a run that is killed leaves no pass behind", async (t) => {
  bloomcheck(0, ...PASSING);
  const args = ["check", "--impl", "correct", "--time", "600", "-j1", "--html", path("out")];
  const run = spawn(BINARY, args);
  t.after(() => run.kill("SIGKILL"));
  while (!readFileSync(path("out/index.html"), "utf8").includes("--time 600")) {
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  run.kill("SIGKILL");
  await once(run, "exit");
  assert.match(
    await (await openReport(t)).innerText(".run"),
    /no verdict\s+The run has not ended/i,
  );
});

test("a stored result says what it is of, and the date of its file", async (t) => {
  const file = write("old.json", bloomcheck(0, ...PASSING, "--json"));
  utimesSync(file, 0, new Date("2021-06-15T12:00Z"));
  const page = await report(t, 0, "old.json");
  const said = /^A result of bloomcheck check --impl correct, from old.json, a file of 1. Jun 2021/;
  assert.match(await page.innerText(".origin"), said);
});

test("a password in the command is not put in the page", async (t) => {
  bloomcheck(2, "audit", "--html", "out", "--redis", "nothing://me:hunter2@localhost");
  assert.match(await (await openReport(t)).innerText("#command"), /nothing:\/\/…@localhost/);
  // None of these is a URL that bloomcheck would connect to.
  for (const mistyped of ["me:hunter2@", "redis//me:hunter2@", "nothing://?password=hunter2"]) {
    assert.ok(!readFileSync(path("out/index.html"), "utf8").includes("hunter2"));
    bloomcheck(2, "audit", "--html", "out", "--redis", mistyped);
  }
  assert.ok(!readFileSync(path("out/index.html"), "utf8").includes("hunter2"));
});

test("report --impl gives the verdict and the status of replay", async (t) => {
  const expected = { results: [true], counters: [] };
  write("mixed/wrong.json", { m: 8, k: 1, ops: [["has", 1]], expected });
  write("mixed/right.json", RECORDED_FAILURE);
  write("other.json", { capacity: 8, ops: [["add", "a"]] });
  for (const [file, name, status, verdict] of [
    ["mixed/right.json", "correct", 0, "pass"],
    ["mixed/right.json", "double-counted-positions", 1, "fail"],
    ["mixed/wrong.json", "correct", 2, "inconclusive"],
    ["mixed", "correct", 2, "inconclusive"],
    ["other.json", "correct", 2, "inconclusive"],
  ]) {
    const replayed = JSON.parse(bloomcheck(status, "replay", file, "--impl", name, "--json"));
    const page = await report(t, status, file, "--impl", name);
    assert.deepEqual([replayed.verdict, ...(await texts(page, ".verdict"))], [verdict, verdict]);
    const reasons = (replayed.lacking ?? []).map((reason) => `No pass: ${reason}`);
    assert.deepEqual(await texts(page, ".lacking"), reasons);
  }
  shell(0, "bloomcheck report - --impl correct --out out < mixed/right.json");
});

test("a pass says what was tried, and what was out of reach", async (t) => {
  const flags = ["--bits", "8", "--max-m", "50", "--max-ops", "100", "--shard", "2/3"];
  bloomcheck(0, "check", "--impl", "sparse", "--cases", "30", "--html", "out", ...flags);
  let page = await openReport(t);
  const [tried, unreached] = await page.locator(".scope > *").allInnerTexts();
  assert.match(
    tried,
    /^Tried\s+m from 2 to 50, .*up to 100 ops\n.*bits=8 overflow=sticky.*\nshard 2\/3$/,
  );
  assert.match(unreached, /^Out of reach\s+other sizes.*\nother policies\n.*other shards$/);
  assert.match(await page.innerText(".run"), /No counter could overflow/);

  const args = ["--impl", "bloom-strict", "--capacity", "500", "--html", "out", "--json"];
  const { rates } = JSON.parse(bloomcheck(0, "audit", ...args, "--cases", "60"));
  page = await openReport(t);
  assert.match(await page.innerText(".scope"), /capacity=500[^]*Out of reach\s+[^]*duplicates/);
  const conditions = (await texts(page, ".conditions")).join("\n");
  assert.match(conditions, /on removed keys/);
  for (const { after = [] } of rates) assert.ok(conditions.includes(after.join(", ")));
});

test("the reason for no pass stands beside the verdict, once", async (t) => {
  const args = ["audit", "--impl", "cuckoo", "--cases", "1", "--html", "out", "--json"];
  const { lacking } = JSON.parse(bloomcheck(2, ...args));
  const page = await openReport(t);
  assert.match(await page.innerText(".run > header"), /inconclusive/i);
  const reasons = lacking.map((reason) => `No pass: ${reason}`);
  assert.deepEqual(await texts(page, ".run > header .lacking"), reasons);
  assert.equal((await page.innerText("main")).split(lacking[0]).length, 2);
});

test("failures that are not findings are counted, and an early refusal is drawn", async (t) => {
  const seen = { kind: "early-refusal", summary: "it refuses a new key", refused: [2], length: 2 };
  const findings = [
    {
      ...seen,
      case: {
        capacity: 500,
        ops: [
          ["add", 1],
          ["add", 2],
        ],
      },
    },
  ];
  const failures = { same: 1200, not_reproduced: 3, not_examined: 4 };
  const result = { format: 1, subject: "s", verdict: "fail", ops_checked: 9, findings, failures };
  const page = await report(t, 0, write("result.json", result));
  assert.match(await page.innerText(".scope"), /1,200 .*same fault.*\n3 .*\n4 not examined/);
  assert.match(
    await page.innerText(".caption"),
    /add 2\s+The filter refuses it. That is under half/,
  );
});

test("findings alone are compared without a rate, under their whole names", async (t) => {
  const name = `${"a-library-with-a-long-name ".repeat(4)}1.0`;
  cpSync(join(REPOSITORY, "harness/tests/released/format-1/findings"), path("kept"), {
    recursive: true,
  });
  const [first] = readdirSync(path("kept"));
  write(`kept/${first}`, { ...JSON.parse(readFileSync(path(`kept/${first}`))), subject: name });
  const page = await report(t, 0, "kept");
  assert.ok((await texts(page, ".comparison .badge")).includes("false-positives"));
  const head = await texts(page, ".comparison thead th");
  assert.deepEqual(head, ["Subject", "Verdict", "Findings", "Shortest"]);
  assert.equal(await page.innerText(".comparison a"), name);
  const isCut = (link) =>
    link.scrollWidth > link.clientWidth || link.scrollHeight > link.clientHeight;
  assert.equal(await page.$eval(".comparison a", isCut), false);
  assert.match(await page.innerText(".origin"), /on record. Nothing was run/);
});

test("a corpus says what each case is for, and whether it was run", async (t) => {
  const folder = join(REPOSITORY, "corpus/8-bit");
  const abouts = readdirSync(folder).map(
    (name) => JSON.parse(readFileSync(join(folder, name))).about,
  );
  for (const [status, subject, verdict, fate] of [
    [0, [], "not run", "not run"],
    [0, ["--impl", "sparse"], "pass", "passed"],
    [2, ["--impl", "correct"], "inconclusive", "skipped"],
  ]) {
    const page = await report(t, status, folder, ...subject);
    assert.deepEqual(await texts(page, ".verdict"), [verdict]);
    assert.deepEqual(await texts(page, ".headline"), abouts);
    assert.deepEqual(
      await texts(page, "summary .badge"),
      abouts.map(() => fate),
    );
  }
});

test("replay names the op that loses a key", async (t) => {
  const json = losing("kept", "other");
  json.ops.splice(3, 0, ["add", "later"]);
  bloomcheck(1, "replay", write("lost.json", json), "--html", "out", ...forgetfulAdapter());
  const page = await openReport(t);
  assert.match(await page.innerText(".headline"), /"kept" is reported absent after remove "other"/);
  assert.equal(await page.innerText(".position"), "op 3 of 5");
  assert.match(
    await page.innerText(".caption"),
    /^remove "other"\s+After this op, key "kept" is lost/,
  );
});

test("results that a script has gathered and abridged are restored from their files", async (t) => {
  const whole = findingOf("audit", "--impl", "cuckoo-dropped-twin");
  const findings = [{ ...whole, case: undefined }];
  const result = {
    format: 1,
    command: "audit",
    subject: "s",
    verdict: "fail",
    ops_checked: 9,
    findings,
  };
  write("gathered/s.json", {
    default: result,
    large: { ...result, verdict: "pass", findings: [] },
  });
  let page = await report(t, 0, "gathered");
  assert.deepEqual(await texts(page, ".comparison td:nth-child(-n + 3)"), [
    "default",
    "fail",
    "large",
    "pass",
  ]);
  assert.equal(await page.innerText(".position"), `op ${whole.lost_at} of ${whole.length}`);
  shell(1, await page.innerText(".copyable code"));

  rmSync(path(whole.file));
  page = await report(t, 0, "gathered");
  assert.match(await page.innerText(".body"), /Op \d+ loses the key. .* is gone/);
});

test("a page of very many cases states its limit, and has its findings first", async (t) => {
  for (let number = 0; number < 520; number++) write(`many/${number}.json`, RECORDED_FAILURE);
  write("many/z.json", { ...losing("a", "b"), seen: { kind: "lost-key" } });
  const limit = "A page steps through 500 of these 521 cases, findings first.";
  assert.ok(bloomcheck(0, "report", "many", "--out", "out").includes(limit));
  const page = await openReport(t);
  assert.ok((await page.innerText(".limit")).startsWith(limit));
  const labels = await texts(page, "summary .badge");
  assert.deepEqual([labels.length, labels[0]], [500, "lost-key"]);
  assert.match(await page.innerText(".run"), /21 more cases, not listed/);
});
