// The pages of `measure`, `diff`, the other families of filter, saved files and threads.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  bloomcheck,
  openReport,
  overflowsSideways,
  print,
  replayAll,
  report,
  texts,
  write,
} from "./support.mjs";

const GRID = ["--capacity", "100,10000", "--rate", "0.1,0.01"];

function run(status, command, ...args) {
  return JSON.parse(bloomcheck(status, command, "--json", "--html", "out", ...args));
}

/** The value that each mark stands at, read off the plot's own axis as a person would. */
function readOff(plot, marks, axis) {
  return plot.evaluate(
    (figure, [marks, axis]) => {
      const centre = (element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return axis === "up" ? y + height / 2 : x + width / 2;
      };
      const log = ({ textContent: label }) =>
        Math.log10(parseFloat(label) * ({ "%": 0.01, K: 1000 }[label.at(-1)] ?? 1));
      const ticks = [...figure.querySelectorAll(`.tick.${axis}`)];
      const [first, last] = [ticks[0], ticks.at(-1)];
      const slope = (log(last) - log(first)) / (centre(last) - centre(first));
      const value = (mark) => 10 ** (log(first) + slope * (centre(mark) - centre(first)));
      return [...figure.querySelectorAll(marks)].map(value);
    },
    [marks, axis],
  );
}

function assertNear(shown, expected) {
  const [ours, theirs] = [shown, expected].map((all) => all.toSorted((a, b) => a - b));
  assert.equal(ours.length, theirs.length);
  ours.forEach((value, at) =>
    assert.ok(Math.abs(value / theirs[at] - 1) < 0.04, `${ours} for ${theirs}`),
  );
}

test("measure has its table, and its plots put each figure where the axes say", async (t) => {
  const { rows } = run(0, "measure", "--impl", "plain-bloom", ...GRID);
  const page = await openReport(t);
  const head = await texts(page, ".rows thead th");
  const column = (name) => texts(page, `.rows tbody tr > :nth-child(${head.indexOf(name) + 1})`);
  assert.deepEqual(await column("Capacity"), ["100", "100", "10,000", "10,000"]);
  assert.deepEqual(
    await column("Bits per key"),
    rows.map((row) => row.bits.per_key.toFixed(2)),
  );
  assert.deepEqual(
    await column("Bound"),
    rows.map((row) => (-Math.log2(row.rate.measured)).toFixed(2)),
  );
  assert.deepEqual(await column("Rate is"), Array(4).fill("kept"));

  const [rates, bits] = await page.locator(".plot").all();
  assertNear(
    await readOff(rates, ".point", "up"),
    rows.map((row) => row.rate.measured),
  );
  assertNear(await readOff(rates, ".point", "across"), [100, 100, 10_000, 10_000]);
  assertNear(await readOff(rates, ".guide polyline", "up"), [0.1, 0.01]);
  assertNear(
    await readOff(bits, ".point", "up"),
    rows.slice(2).map((row) => row.bits.per_key),
  );
  assertNear(
    await readOff(bits, ".point", "across"),
    rows.slice(2).map((row) => row.rate.measured),
  );

  const { text, inked } = await print(page);
  assert.ok(text.includes("miss, ns") && text.includes("log₂(1/rate)"));
  assert.ok(inked(0x2f, 0x68, 0xd0) > 20);
  assert.equal(await overflowsSideways(await openReport(t, 360)), false);
});

test("several filters share the plots, and a broken promise is marked and replays", async (t) => {
  const kept = run(0, "measure", "--impl", "plain-bloom", ...GRID);
  const broken = run(
    1,
    "measure",
    "--impl",
    "bloom-weak-hash",
    "--capacity",
    "1000",
    "--rate",
    "0.01",
  );
  let page = await openReport(t);
  assert.deepEqual(await texts(page, ".rows .badge"), ["too high"]);
  assert.match(await page.innerText(".score"), /^add .*1,000 keys.*\nhas .*keys/);
  await replayAll(page);

  page = await report(t, 0, write("kept.json", kept), write("broken.json", broken));
  assert.deepEqual(await texts(page, ".together .names li"), ["1plain-bloom", "2bloom-weak-hash"]);
  const [ratios, bits] = await page.locator(".together .plot").all();
  assertNear(await readOff(ratios, ".point.broken", "up"), [broken.rows[0].ratio]);
  const { bits: cost } = kept.rows.at(-1);
  assertNear((await readOff(bits, ".tone-0 .point", "up")).slice(-1), [cost.per_key]);
  assert.ok((await page.innerText(".comparison")).includes(`${cost.per_key.toFixed(1)} at 0.`));
});

test("a rate that is not established says what would decide it", async (t) => {
  const row = { setup: { capacity: 10, rate: 1e-9 }, filters: 1, standing: "not-established" };
  const rows = [
    { ...row, lookups_to_decide: 1_600_000_000 },
    { ...row, standing: "unsupported" },
  ];
  const result = {
    format: 1,
    subject: "s",
    verdict: "inconclusive",
    ops_checked: 0,
    findings: [],
    rows,
  };
  const page = await report(t, 0, write("open.json", result));
  assert.deepEqual(await texts(page, ".rows tbody tr > *"), [
    ...["10", "1e-9", "not established about 1,600,000,000 lookups would decide"],
    ...["10", "1e-9", "not supported"],
  ]);
});

test("diff shows the fate of each shape of key, and the transfer that loses one", async (t) => {
  const pair = (from, to) => [
    "--from",
    `bloomcheck serve ${from}`,
    "--to",
    `bloomcheck serve ${to}`,
  ];
  const lossy = run(1, "diff", "--cases", "30", ...pair("plain-bloom", "plain-bloom-short-hash"));
  let page = await openReport(t);
  assert.deepEqual(await texts(page, ".shapes > *"), [
    "lost in silence",
    Object.keys(lossy.shapes).join(", "),
  ]);
  assert.match(await page.innerText(".caption"), /^transfer\s+The first filter saves it.* is lost/);
  assert.deepEqual(await texts(page, ".seam-name"), ["transfer"]);
  await replayAll(page);

  run(1, "diff", "--cases", "10", "--exact", ...pair("correct", "skipped-add"));
  page = await openReport(t);
  assert.match(await page.innerText(".caption"), /Its answer is not the other side’s/);
  await replayAll(page);

  const shapes = { a: "survive", b: "refused", c: "lost", d: "survive" };
  page = await report(t, 0, write("mixed.json", { ...lossy, shapes }));
  assert.deepEqual(await texts(page, ".shapes > *"), [
    "lost in silence",
    "c",
    "refused",
    "b",
    "survive",
    "a, d",
  ]);
});

for (const [subject, shown] of [
  [["--impl", "plain-bloom-stale-clear"], /lost-key\/clear[^]*keys held\s+clear/],
  [["--impl", "xor-one-try"], /lost-key\/build[^]*build \[.*\]\s+After this op, key .* is lost/],
  [["--impl", "growing-bloom-flat"], /false-positives[^]*keys, after growth/],
  [["--impl", "plain-bloom-empty-file"], /load-refused[^]*The filter refuses the saved bytes/],
  [
    ["--", "bloomcheck", "serve", "plain-bloom-salted"],
    /restart\s+It is saved, and loaded in a new process[^]*A short file\s+refuses/,
  ],
]) {
  test(`the audit of ${subject.at(-1)} shows its fault, and replays`, async (t) => {
    // Growth comes late in an audit.
    run(
      1,
      "audit",
      ...(subject.includes("growing-bloom-flat") ? [] : ["--cases", "100"]),
      ...subject,
    );
    const page = await openReport(t);
    assert.match(await page.innerText(".run"), shown);
    await replayAll(page);
  });
}

test("a snapshot shows the keys that it begins with", async (t) => {
  const ops = [
    ["load", "AAAA", ["a", "b"]],
    ["has", "a"],
  ];
  const page = await report(t, 0, write("snapshot.json", { capacity: 8, ops }));
  await page.click("[name=back]");
  assert.match(await page.innerText(".caption"), /^load \["a", "b"\]\s+It begins from bytes/);
  assert.deepEqual(await texts(page, ".state"), ["held", "held", "2"]);
});

test("a race shows its threads side by side, with the ops on the lost key", async (t) => {
  // Of two threads, the second always overwrites what the first has added.
  const adapter = `
    let held = [];
    const answer = ([op, key]) => ops[op](key);
    const ops = {
      hello: () => ({ protocol: 1, name: "racy", sizing: "capacity", ops: ["parallel"] }),
      new: () => ((held = []), "ok"),
      add: (key) => (held.push(key), "added"),
      has: (key) => held.includes(key),
      parallel: (threads, before = [...held]) => threads.map((own) => ((held = [...before]), own.map(answer))),
    };
    require("readline").createInterface(process.stdin).on("line", (line) => {
      console.log(JSON.stringify(JSON.parse(line).map(answer)));
    });`;
  const first = Array.from({ length: 41 }, (_, number) => ["add", `key${number}`]);
  const ops = [
    ["add", "old"],
    ["parallel", [first, [["add", "other"]]]],
    ["has", "key20"],
  ];
  const file = write("race.json", { capacity: 100, ops });
  const result = run(1, "replay", file, "--", process.execPath, write("racy.cjs", adapter));
  for (const width of [1240, 360]) {
    const page = await openReport(t, width);
    assert.deepEqual(await texts(page, "summary .badge"), ["lost-key/race"]);
    const [left, right] = await Promise.all(
      (await page.$$(".threads > *")).map((it) => it.boundingBox()),
    );
    assert.ok(left.y === right.y && left.x + left.width <= right.x);
    assert.match(
      await page.innerText(".threads"),
      /"key4"\s+⋮ 15 more ops\s+add "key20"\s+⋮ 15 more ops[^]*Thread 2\s+add "other"$/,
    );
    assert.deepEqual(await texts(page, ".missing"), ['add "key20"', 'has "key20"']);
    await replayAll(page);
  }
  const page = await report(
    t,
    0,
    write("overlap.json", { ...result, threads: { runs: 9, overlapped: 4 } }),
  );
  assert.match(await page.innerText(".scope"), /threads, seen to overlap in 4 of 9 runs/);
});
