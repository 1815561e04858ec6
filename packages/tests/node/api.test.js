import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { audit, replay } from "bloomcheck";

const [SOUND, BROKEN] = ["./filters.js:Sound", "./filters.js:Broken"];

test("a sound class passes", async () => {
  assert.match(await audit(SOUND, { capacity: 20, cases: 60 }), /^PASS/);
});

test("a broken class fails, and its finding replays", async () => {
  const out = new URL("found", import.meta.url);
  await assert.rejects(audit(BROKEN, { capacity: 20, failFast: true, out }), /FAIL[^]*lost-key/);
  await assert.rejects(replay(out, BROKEN), /lost-key/);
});

test("a sound class passes a case", async () => {
  const file = new URL("case.json", import.meta.url);
  writeFileSync(file, '{"capacity": 20, "seed": 0, "ops": [["add", ""], ["has", ""]]}');
  assert.match(await replay([file], SOUND, { bind: ["add=add"], json: false }), /^PASS/);
});

test("no verdict is no pass", async () => {
  await assert.rejects(audit(SOUND, { noSuchFlag: true }), /--no-such-flag/);
  await assert.rejects(audit(SOUND, { cases: 1 }), /INCONCLUSIVE/);
  await assert.rejects(audit(class {}), TypeError);
});
