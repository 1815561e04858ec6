// The table of `measure`.

/** @import {Child} from "./dom.js" */
/** @import {Measured, Rate} from "./types.js" */
import { askedFor } from "./costs.js";
import { el, shortRate, table, thousands } from "./dom.js";

/** @type {Record<string, string>} */
const BITS_FROM = { bytes: "its own count", save: "its saved bytes", resident: "resident memory" };
const THE_LINE =
  "A rate fails only above the line, which leaves room for the luck of one filter and for the usual formulas. --tolerance moves it. Where no rate is promised, the line only rules out a filter that says yes far too often.";

/** A column in which nothing is known is left out. @param {Measured[]} rows */
export function drawRows(rows) {
  /** @typedef {[name: string, cell: (row: Measured) => Child]} RowColumn */
  const times = ["add", "hit", "miss", "remove"].map(
    (op) => /** @type {RowColumn} */ ([`${op}, ns`, (row) => row.nanoseconds[op]?.toFixed(0)]),
  );
  /** @type {RowColumn[]} */
  const columns = [
    ["Capacity", (row) => thousands(row.capacity)],
    [rows.some((row) => row.setup.k) ? "Shape" : "Promise", askedFor],
    ["Line", ({ rate }) => rate && inUnitOf(rate, rate.line)],
    ["Measured", ({ rate }) => rate && inUnitOf(rate, rate.measured)],
    [
      "95% interval",
      ({ rate }) => rate && `${inUnitOf(rate, rate.low)} to ${inUnitOf(rate, rate.high)}`,
    ],
    ["Ratio", ({ ratio }) => ratio?.toFixed(ratio >= 10 ? 0 : 2)],
    ["Rate is", drawStanding],
    ["Bits per key", ({ bits }) => bits?.per_key.toFixed(2)],
    ["Bound", ({ bits }) => bits?.bound?.toFixed(2)],
    ["Refuses at", ({ first_refusal }) => first_refusal?.toLocaleString("en")],
    ["Keys lost", ({ lost_keys }) => lost_keys > 0 && el("b", "bad", thousands(lost_keys))],
    ...times,
  ];
  const used = columns.filter(([, cell]) => rows.some(cell));
  const cells = rows.map((row) => used.map(([, cell]) => cell(row)));
  const sources = [...new Set(rows.flatMap((row) => row.bits?.from ?? []))].map((from) => {
    const least = thousands(rows.find((row) => row.bits?.from === from)?.capacity ?? 0);
    return `Bits are from ${BITS_FROM[from] ?? from}, at a capacity of ${least} and up.`;
  });
  const timed = used.includes(times[0]) ? ["Times are for one op, inside the subject."] : [];
  const drawn = table(
    used.map(([name]) => name),
    cells,
  );
  const hints = [...(rows.some((row) => row.rate) ? [THE_LINE] : []), ...sources, ...timed];
  const hint = el("p", "hint", hints.join(" "));
  return el("div", "", el("div", "rows", drawn), hint, drawLoads(rows));
}

/** What became of the filters that were saved and loaded. @param {Measured[]} rows */
function drawLoads(rows) {
  const loads = rows.flatMap((row) => (row.loaded ? [{ row, ...row.loaded }] : []));
  if (loads.length === 0) return false;
  const cells = loads.map(({ row, bytes, seconds, rate }) => [
    thousands(row.capacity),
    askedFor(row),
    thousands(bytes),
    (seconds * 1000).toFixed(1),
    rate && inUnitOf(rate, rate.measured),
  ]);
  const titles = ["Capacity", "Asked for", "Bytes saved", "Load, ms", "Rate after that"];
  const process = loads[0].in_new_process ? "a new" : "the same";
  const hint = `Each was saved when full, and loaded in ${process} process.`;
  return el("div", "", el("div", "loads", table(titles, cells)), el("p", "hint", hint));
}

/** A row's figures are all written as its promise is. @param {Rate} rate @param {number} figure */
function inUnitOf({ promised, high }, figure) {
  return shortRate(figure, promised ?? high);
}

/** Only a promise that was seen to be kept is green. @param {Measured} row */
function drawStanding({ standing, rate, lookups_to_decide, refused_lists, filters }) {
  const said = (/** @type {string} */ tone, /** @type {string} */ words, detail = "") =>
    el("span", tone, words, detail && el("small", "", ` ${detail}`));
  if (standing === "broken") return said("badge bad", "too high");
  if (standing === "unsupported") return said("muted", "not supported");
  if (standing === "unfinished") return said("badge unsure", "unfinished");
  if (standing === "not-reached") return said("badge unsure", "not reached");
  if (standing === "kept" && rate) {
    if (!rate.promised) return said("muted", "under the line", "no rate is promised");
    if (rate.low > rate.promised) return said("unsure", "over its promise", "and under the line");
    return said("good", "kept");
  }
  if (refused_lists) {
    return said("unsure", "not established", `it refused ${refused_lists} of ${filters} lists`);
  }
  const needed = lookups_to_decide && `about ${thousands(lookups_to_decide)} lookups would decide`;
  return said("unsure", "not established", needed || "");
}
