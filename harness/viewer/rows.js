// The table of `measure`.

/** @import {Child} from "./dom.js" */
/** @import {Measured, Rate} from "./types.js" */
import { askedFor } from "./costs.js";
import { el, shortRate, table, thousands } from "./dom.js";

/** @type {Record<string, string>} */
const BITS_FROM = { bytes: "its own count", save: "its saved bytes", resident: "resident memory" };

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
  return el("div", "", el("div", "rows", drawn), el("p", "hint", [...sources, ...timed].join(" ")));
}

/** A row's figures are all written as its promise is. @param {Rate} rate @param {number} figure */
function inUnitOf({ promised, high }, figure) {
  return shortRate(figure, promised ?? high);
}

/** @param {Measured} row */
function drawStanding({ standing, lookups_to_decide }) {
  if (standing === "kept") return el("span", "good", "kept");
  if (standing === "broken") return el("span", "badge bad", "too high");
  if (standing === "unsupported") return el("span", "muted", "not supported");
  const needed = lookups_to_decide
    ? `about ${thousands(lookups_to_decide)} lookups would decide`
    : "";
  return el("span", "unsure", "not established", needed && el("small", "", ` ${needed}`));
}
