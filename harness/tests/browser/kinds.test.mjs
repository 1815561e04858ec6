// The pages of `diff`, the other families of filter, saved files, threads and the laws.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openReport, replayAll, report, run, texts, write } from "./support.mjs";

const pair = (from, to) => ["--from", `bloomcheck serve ${from}`, "--to", `bloomcheck serve ${to}`];
const sides = (from, to) => ({
  FIRST_ADAPTER: `'bloomcheck serve ${from}'`,
  SECOND_ADAPTER: `'bloomcheck serve ${to}'`,
});

test("diff shows the fate of each shape of key, and the transfer that loses one", async (t) => {
  const lossy = run(1, "diff", "--cases", "30", ...pair("plain-bloom", "plain-bloom-short-hash"));
  let page = await openReport(t);
  assert.deepEqual(await texts(page, ".shapes > *"), [
    "lost in silence",
    Object.keys(lossy.shapes).join(", "),
  ]);
  assert.match(await page.innerText(".caption"), /^transfer\s+The first filter saves it.* is lost/);
  assert.deepEqual(await texts(page, ".seam-name"), ["transfer"]);
  await replayAll(page, 1, sides("plain-bloom", "plain-bloom-short-hash"));

  run(1, "diff", "--cases", "10", "--exact", ...pair("correct", "skipped-add"));
  page = await openReport(t);
  assert.match(await page.innerText(".caption"), /Its answer is not the other side’s/);
  await replayAll(page, 1, sides("correct", "skipped-add"));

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

test("an exact diff names the shape of key on which the sides differ, and both answers", async (t) => {
  const both = pair("plain-bloom", "plain-bloom-utf-16");
  const result = run(1, "diff", "--exact", "--cases", "300", ...both);
  let page = await openReport(t);
  assert.deepEqual((await texts(page, ".shapes > *")).slice(0, 2), [
    "treated differently",
    "non-ASCII",
  ]);
  assert.match(
    await page.innerText(".headline"),
    /true on the first side, and false on the second/,
  );

  page = await report(t, 0, write("early.json", { ...result, shapes: { random: "survive" } }));
  assert.match(await page.innerText(".shapes + p"), /did not show in any of these shapes/);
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
    await replayAll(page, 1, { ADAPTER: subject.slice(1).join(" ") });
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
    assert.deepEqual(await texts(page, ".missing"), ['add "key20"', 'has "key20" ← answers false']);
    await replayAll(page, 1, { ADAPTER: `'${process.execPath}' racy.cjs` });
  }
  const page = await report(
    t,
    0,
    write("overlap.json", { ...result, threads: { runs: 9, overlapped: 4 } }),
  );
  assert.match(await page.innerText(".scope"), /threads, seen to overlap in 4 of 9 runs/);
});

test("of a race's lookups, the one that answered false is marked", async (t) => {
  const lookups = Array.from({ length: 8 }, () => ["has", "held"]);
  const ops = [
    ["add", "held"],
    ["parallel", [lookups, [["add", "other"]]]],
    ["has", "held"],
  ];
  const race = (seen) => {
    const all = { kind: "lost-key", cause: "race", momentary: true, ...seen };
    return report(t, 0, write("race.json", { capacity: 8, ops, seen: all }));
  };
  // The start of a thread counts as an op.
  let page = await race({ missed_at: 7 });
  const lines = await texts(page, ".threads > :first-child li");
  assert.equal(lines[4], 'has "held" ← answers false');
  assert.equal(await page.locator(".missed").count(), 1);

  page = await race({});
  assert.deepEqual(await texts(page, ".missed"), Array(8).fill('has "held" ← may be the one'));
});

for (const [fault, shown] of Object.entries({
  "skipped-counter": /divergence[^]*parts from the oracle[^]*Before[^]*Oracle[^]*Filter/,
  "dirty-clear": /residue[^]*a trace of a key that is gone. No key is lost/,
  "stale-len": /wrong-count[^]*len\s+This count is wrong, though no key is lost/,
  "low-count": /wrong-count[^]*count \S+\s+This count is wrong/,
  "late-answer": /wrong-answer[^]*This answer is wrong, though no key is lost/,
  "short-batch": /lost-key\/add-many[^]*add_many \[.*\]\s+After this op, key .* is lost/,
  "shallow-copy": /lost-key\/copy[^]*copy of filter \d[^]*keys held in filter \d/,
  "moving-union": /lost-key[^]*union with filter \d/,
  "bitwise-intersect": /lost-key\/intersect[^]*intersect with filter \d/,
  "lossy-key": /lost-key[^]*key b"\\x[89a-f][0-9a-f]" is lost/,
  "trusting-load": /crash\/damaged-file[^]*loaded from a damaged file[^]*The filter crashes/,
})) {
  test(`a counting filter's ${fault} is shown, with the laws that were judged`, async (t) => {
    const { laws } = run(1, "audit", "--fail-fast", "--impl", `counting-bloom-${fault}`);
    const page = await openReport(t);
    assert.match(await page.innerText(".exhibits"), shown);
    const isLesser = /^\/(wrong|residue)/.test(shown);
    assert.equal(await page.locator("summary .badge.lesser").count(), Number(isLesser));
    assert.deepEqual(
      await texts(page, ".laws td b"),
      laws.map(({ judged }) => (judged ? "judged" : "not judged")),
    );
    await replayAll(page);
  });
}

test("a result shows the lines that never ran, and a finding the build that it needs", async (t) => {
  const summary = "AddressSanitizer: heap-buffer-overflow";
  const findings = [{ kind: "crash", summary, length: 0, case: { capacity: 8, ops: [] } }];
  const lines = { all: 20, never_ran: { "a.py": [3, 4, 5, 9] } };
  const result = { format: 3, subject: "s", verdict: "fail", ops_checked: 1, findings, lines };
  const page = await report(t, 0, write("lines.json", result));
  assert.match(await page.innerText(".lines"), /16 of 20 lines ran[^]*a.py\s+3–5, 9/);
  assert.match(await page.innerText(".body"), /A build without the address sanitizer may pass/);
});
