import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import {
  MARKUP,
  RECORDED_FAILURE,
  bloomcheck,
  counters,
  marked,
  openReport,
  overflowsSideways,
  path,
  report,
  write,
} from "./support.mjs";

const DOUBLE = ["--impl", "double-counted-positions"];

test("the recorded failure steps through to both of its recorded outputs", async (t) => {
  const page = await report(t, 1, write("case.json", RECORDED_FAILURE), ...DOUBLE);
  const at3And10 = (count) =>
    Array.from({ length: 14 }, (_, i) => (i === 3 || i === 10 ? count : 0));
  assert.equal(await page.textContent(".position"), "op 1 of 17");
  assert.deepEqual(await marked(page, "probed"), [3, 10]);
  assert.deepEqual(await page.locator(".probed .probes").allTextContents(), ["×2", "×2"]);

  await page.click("[name=first]");
  assert.deepEqual(await marked(page, "differs"), []);
  for (let op = 1; op <= 17; op++) {
    await page.keyboard.press("ArrowRight");
    assert.equal(await page.textContent(".position"), `op ${op} of 17`);
    assert.deepEqual(await counters(page, "oracle"), at3And10(op <= 8 ? op : Math.max(16 - op, 0)));
    assert.deepEqual(await counters(page, "subject"), at3And10(Math.min(2 * op, 15)));
    assert.deepEqual(await marked(page, "differs"), [3, 10]);
    const same = op <= 8 ? '"added"' : '"removed"';
    assert.deepEqual(
      await page.locator(".result").allTextContents(),
      op < 17 ? [same, same] : ["false", "true"],
    );
  }
  assert.equal(await page.locator(".cell.subject .saturated").count(), 2);
  assert.equal(await page.locator(".cell.oracle .empty").count(), 14);
  assert.equal(await page.textContent(".result.wrong"), "true");
});

test("the mouse and the keyboard scrub, jump and play", async (t) => {
  const page = await report(t, 1, write("case.json", RECORDED_FAILURE), ...DOUBLE);
  const moves = [
    [() => page.fill(".scrubber input", "12"), 12],
    [() => page.keyboard.press("ArrowLeft"), 11],
    [() => page.keyboard.press("d"), 1],
    [() => page.keyboard.press("End"), 17],
    [() => page.click("[name=next]"), 17],
    [() => page.click("[name=jump]"), 1],
    [() => page.click(".step >> text=remove 87"), 16],
    [() => page.click("[name=back]"), 15],
  ];
  for (const [move, op] of moves) {
    await move();
    assert.equal(await page.textContent(".position"), `op ${op} of 17`);
  }
  await page.press(".player", "Space");
  await page.waitForSelector("text=op 17 of 17");
  assert.equal(await page.getAttribute("[name=play]", "aria-pressed"), "false");
});

test("a black box's timeline shows the refused add that loses a key", async (t) => {
  const args = [
    "--impl",
    "cuckoo-dropped-victim",
    "--cases",
    "200",
    "--seed",
    "1",
    "--html",
    "out",
  ];
  const { findings } = JSON.parse(bloomcheck(1, "audit", ...args, "--json"));
  const [{ lost_at, length, file }] = findings;
  const page = await openReport(t);
  assert.equal(await page.textContent(".position"), `op ${lost_at} of ${length}`);
  assert.match(await page.textContent(".caption"), /refuses it.*is lost/);
  assert.match(await page.textContent(".lane .state"), /^lost/);
  await page.click("[name=back]");
  assert.match(await page.textContent(".lane .state"), /^held/);
  assert.equal(
    await page.textContent(".copyable code"),
    `bloomcheck replay ${file} --impl cuckoo-dropped-victim`,
  );
});

test("several subjects are compared, with their profiles and rates", async (t) => {
  const rate = {
    setup: { capacity: 100, rate: 0.01 },
    keys: "random",
    churned: false,
    held: 100,
    lookups: 1000,
    promised: 0.01,
  };
  const result = (subject, verdict, bits, positives) => {
    const measured = positives / 1000;
    const rates = [{ ...rate, positives, measured, low: measured / 2, high: measured * 2 }];
    return write(`${subject}.json`, {
      format: 1,
      subject,
      verdict,
      ops_checked: 5120,
      findings: [],
      profile: { bits },
      rates,
    });
  };
  bloomcheck(
    0,
    "report",
    "--out",
    "out",
    result("kept", "pass", 4, 10),
    result("loose", "inconclusive", 8, 100),
  );
  const page = await openReport(t, 360);
  assert.deepEqual(await page.locator(".comparison :is(th, td)").allTextContents(), [
    ...["Subject", "Verdict", "Ops checked", "Counters", "Worst rate measured"],
    ...["kept", "pass", "5,120", "4\u00a0bits", "1% for 1%"],
    ...["loose", "inconclusive", "5,120", "8\u00a0bits", "10% for 1%"],
  ]);
  assert.deepEqual(await page.locator(".reading").allTextContents(), ["1% for 1%", "10% for 1%"]);
  const middle = async (selector) => {
    const { x, width } = await page.locator(selector).boundingBox();
    return x + width / 2;
  };
  const lineUp = async (one, other) => Math.abs((await middle(one)) - (await middle(other))) < 2;
  assert.ok(await lineUp("#subject-1 .dot", "#subject-1 .promise"));
  assert.ok(await lineUp("#subject-2 .dot", '#subject-2 .axis >> text="10%"'));
  assert.equal(await overflowsSideways(page), false);
});

test("markup in a name, a key or an error message appears as text", async (t) => {
  const adapter = `
    const answers = { hello: { protocol: 1, name: "name ${MARKUP}", sizing: "capacity" }, new: "ok", has: false };
    require("readline").createInterface(process.stdin).on("line", (line) => {
      console.log(JSON.stringify(JSON.parse(line).map(([op]) => answers[op] ?? { error: "error ${MARKUP}<!--" })));
    });`;
  const file = write("markup.json", { capacity: 8, ops: [["add", MARKUP]] });
  bloomcheck(
    1,
    "replay",
    file,
    "--html",
    "out",
    "--",
    process.execPath,
    write("adapter.cjs", adapter),
  );
  const page = await openReport(t);
  assert.equal(await page.textContent("h2"), `name ${MARKUP}`);
  assert.ok((await page.textContent(".headline")).includes(`error ${MARKUP}<!--`));
  assert.equal(await page.textContent(".op"), `add "${MARKUP}"`);
  assert.equal(await page.textContent(".lane .key"), `key "${MARKUP}"`);
  assert.equal(await page.locator("b:not(.mark)").count(), 0);
});

const distinctAdds = (key) => Array.from({ length: 65_536 }, (_, i) => ["add", key(i)]);
const LARGE_CASES = {
  "65,536 adds of one item": [{ m: 128, k: 16, ops: [["add", 1000, 65_536]] }, "--impl", "correct"],
  "65,536 adds to a black box": [
    { capacity: 65_536, rate: 0.01, ops: distinctAdds((i) => `key-${i}`) },
  ],
  "65,536 adds at m = 2^20": [
    { m: 2 ** 20, k: 32, ops: distinctAdds((i) => i * 1_000_003_019) },
    "--impl",
    "correct",
  ],
};
for (const [name, [json, ...subject]] of Object.entries(LARGE_CASES)) {
  test(`the report of ${name} is small, in bytes and in elements`, async (t) => {
    const page = await report(t, 0, write("large.json", json), ...subject);
    const [bytes, elements] = [
      statSync(path("out/index.html")).size,
      await page.locator("*").count(),
    ];
    t.diagnostic(`${bytes} bytes, ${elements} elements`);
    assert.ok(bytes < 2_000_000 && elements < 2000);
    await page.click("[name=back]");
    assert.equal(await page.textContent(".position"), "op 65,535 of 65,536");
  });
}

test("at a large m, the counters that differ are the ones shown", async (t) => {
  const file = write("wide.json", { m: 2 ** 20, k: 1, ops: [["add", 65_536 + 5]] });
  const page = await report(t, 1, file, "--impl", "narrow-index");
  assert.deepEqual(await marked(page, "differs"), [5, 65_541]);
  assert.deepEqual(
    [await counters(page, "oracle"), await counters(page, "subject")],
    [
      [0, 1],
      [1, 0],
    ],
  );
});
