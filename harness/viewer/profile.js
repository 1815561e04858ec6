// What an audit found a filter to do.

/** @import {Profile} from "./types.js" */
import { el } from "./dom.js";

/** @type {Record<string, string>} */
const PROFILE_FIELDS = {
  bits: "Counter bits",
  overflow: "Overflow",
  repeats: "Repeats",
  removal: "Removal",
  when_full: "When full",
  truncated: "A short file",
  empty: "An empty file",
};
/** @type {Record<string, string>} */
const PROFILE_MEANINGS = {
  sticky: "a full counter stays full",
  decrement: "a remove lowers a full counter",
  wrap: "a full counter wraps to zero",
  once: "a repeated probe counts once",
  each: "a repeated probe counts each time",
  atomic: "an absent remove changes nothing",
  partial: "an absent remove lowers some counters",
  blind: "it removes without looking",
  refuses: "it turns keys away",
  degrades: "false positives climb",
  grows: "false positives stay low",
};
/** @type {Record<string, string>} */
const DAMAGE_MEANINGS = {
  "keeps-keys": "it loads, and no key is missing",
  refuses: "it says that the file is bad",
  crashes: "it crashes, hangs or runs out of memory",
  "loses-keys": "it loads without complaint, and keys are missing",
};

/** @param {Profile} profile */
export function drawProfile({ confirmed, ...facts }) {
  const tiles = Object.keys({ ...PROFILE_FIELDS, ...facts }).flatMap((field) => {
    if (!(field in facts)) return [];
    const [name, value] = [PROFILE_FIELDS[field] ?? field, String(facts[field])];
    const meanings = ["truncated", "empty"].includes(field) ? DAMAGE_MEANINGS : PROFILE_MEANINGS;
    const meaning = el("small", "", meanings[value]);
    return el("div", "", el("dt", "", name), el("dd", "", value, meaning));
  });
  const standing =
    confirmed === true && "Under this policy, its counters matched the oracle’s op by op.";
  return el(
    "div",
    "",
    el("dl", "tiles", ...tiles),
    el("p", "hint", tiles.length > 0 ? standing : "Not established."),
  );
}
