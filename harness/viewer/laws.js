// What a pass is worth: the laws that were judged, and the lines that ran.

/** @import {Law, Lines} from "./types.js" */
import { counted, el, table, thousands } from "./dom.js";

/** @type {Record<string, string>} */
const LAW_MEANINGS = {
  oracle: "Its counters are the oracle’s",
  twin: "It answers as a new filter with the same keys does",
  residue: "A key that is gone leaves no trace",
  answers: "An op changes no answer that it should leave alone",
  len: "Its length agrees with the keys that it holds",
  count: "Its count of a key agrees with the copies that it holds",
};

/** @param {Law[]} laws */
export function drawLaws(laws) {
  const rows = laws.map(({ law, judged, detail }) => [
    el("span", "", el("b", "", law), el("small", "hint", LAW_MEANINGS[law])),
    el(
      "span",
      "",
      el("b", judged ? "" : "unsure", judged ? "judged" : "not judged"),
      `: ${detail}`,
    ),
  ]);
  return el("div", "laws", table(["Law", "In this run"], rows));
}

/** @param {Lines} lines */
export function drawLines({ all, never_ran }) {
  const files = Object.entries(never_ran);
  const missed = files.reduce((sum, [, numbers]) => sum + numbers.length, 0);
  const rows = files.map(([file, numbers]) => [el("code", "", file), stretchesOf(numbers)]);
  return el(
    "div",
    "lines",
    el("p", "", `${thousands(all - missed)} of ${counted(all, "line")} ran.`),
    missed > 0 && table(["File", "Lines that never ran"], rows),
  );
}

/** `3–5, 9`. @param {number[]} numbers In order. */
function stretchesOf(numbers) {
  const ends = numbers.filter((number, index) => numbers[index + 1] !== number + 1);
  const starts = numbers.filter((number, index) => numbers[index - 1] !== number - 1);
  return starts
    .map((start, at) => (start === ends[at] ? start : `${start}–${ends[at]}`))
    .join(", ");
}
