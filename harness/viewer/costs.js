// The plots of `measure`: rate against promise by size, and bits per key against the bound.

/** @import {Point, Series} from "./plot.js" */
/** @import {Measured, Rate} from "./types.js" */
import { el, legend, percent, shortRate, thousands } from "./dom.js";
import { drawPlot, toned } from "./plot.js";
import { withCode } from "./text.js";

/** @typedef {Measured & {rate: Rate}} Rated */

const DODGE = 2;
// The line steps to its next height this far before the size that has it.
const NEAR = 1.5;
const SIZES = {
  name: "capacity, in keys",
  label: (/** @type {number} */ keys) => keys.toLocaleString("en", { notation: "compact" }),
};

/** One filter's rates, with a line for each promise. @param {Measured[]} rows */
export function drawOwnPlots(rows) {
  const groups = groupBy(rated(rows), askedFor);
  const series = groups.map((group, tone) => {
    return { name: askedFor(group[0]), tone, points: group.map((row) => ratePoint(row, 1)) };
  });
  const promises = groups.flatMap(([{ rate }], tone) => {
    const { promised } = rate;
    return promised ? { name: `${shortRate(promised)} promised`, tone, y: () => promised } : [];
  });
  const lines = groups.map((group, tone) => {
    const lastUpTo = (/** @type {number} */ keys) =>
      group.findLast((row) => row.capacity <= keys) ?? group[0];
    return {
      name: "",
      tone,
      line: true,
      y: (/** @type {number} */ x) => lastUpTo(x * NEAR).rate.line,
    };
  });
  const up = { name: "false positives", label: shortRate };
  return plots(
    drawPlot("Rate by size", SIZES, up, series, [...promises, ...lines]),
    bitsPlot([{ name: "measured", tone: 0, points: bitsPoints(rows) }]) ?? whyNoBits(rows),
    promises.length === 0 && series.length > 1 ? series : [],
  );
}

/** Several filters, each with a number. @param {{name: string, rows: Measured[]}[]} filters */
export function drawSharedPlots(filters) {
  const seriesOf = (/** @type {(rows: Measured[], place: number) => Point[]} */ pointsOf) =>
    filters.map(({ name, rows }, tone) => ({
      name,
      tone,
      sign: String(tone + 1),
      points: pointsOf(rows, tone),
    }));
  const worstBySize = seriesOf((rows, place) => {
    // Filters are measured at the same sizes, so each stands a little to one side.
    const aside = DODGE ** (place / (filters.length - 1) - 0.5);
    const promising = rated(rows).filter((row) => row.rate.promised);
    return groupBy(promising, (row) => row.capacity).map((group) => {
      const [worst] = group.sort((a, b) => worstFirst(a.rate, b.rate));
      return { ...ratePoint(worst, worst.rate.promised ?? 1), x: worst.capacity * aside };
    });
  });
  const up = {
    name: "measured over promised, the worst at each size",
    label: (/** @type {number} */ ratio) =>
      `${ratio.toLocaleString("en", { maximumSignificantDigits: 2 })}×`,
  };
  const guides = [{ name: "as promised", y: () => 1 }];
  return plots(
    drawPlot("Rate by size", SIZES, up, worstBySize, guides),
    bitsPlot(seriesOf(bitsPoints)) ?? whyNoBits(filters.flatMap(({ rows }) => rows)),
    worstBySize,
  );
}

/** By how surely each is over its promise, so that one unlucky lookup does not lead. @param {Rate} a @param {Rate} b */
export function worstFirst(a, b) {
  return b.low / (b.promised ?? 1) - a.low / (a.promised ?? 1);
}

/** For each promise, the largest size that has both figures. A small one is mostly overhead. @param {Measured[]} rows */
export function largestWithBits(rows) {
  const complete = rated(rows).filter((row) => row.bits && row.rate.positives > 0);
  return groupBy(complete, askedFor).map((group) => group[group.length - 1]);
}

/** @param {Measured} row */
export function askedFor({ setup: { rate, k } }) {
  return rate ? shortRate(rate) : k ? `k=${k}` : "";
}

/** @param {HTMLElement | null} rates @param {HTMLElement | null} bits @param {Series[]} named */
function plots(rates, bits, named) {
  const names = named.map(({ name, tone, sign }) =>
    toned(el("li", "", el("b", sign ? "point sign" : "point", sign), name), tone),
  );
  const marks = legend([
    ["point", "measured, with its 95% interval"],
    ["point below", "none seen: the top of the interval"],
    ["point broken", "too high"],
    ["point open", "not decided"],
    Boolean(rates?.querySelector(".guide.line")) && [
      "the-line",
      "the line: above it, a rate fails",
    ],
  ]);
  if (!rates) return null;
  return el(
    "div",
    "plots",
    rates,
    bits,
    names.length > 0 && el("ul", "legend names", ...names),
    marks,
  );
}

/** @param {Series[]} series */
function bitsPlot(series) {
  const across = { name: "measured rate, at the largest size", label: shortRate, falling: true };
  const bound = {
    name: "log₂(1/rate)",
    floor: true,
    y: (/** @type {number} */ rate) => -Math.log2(rate),
  };
  return drawPlot("Bits per key", across, { name: "against the bound", label: thousands }, series, [
    bound,
  ]);
}

/** It stands where the plot of bits would. @param {Measured[]} rows */
function whyNoBits(rows) {
  const reason = rows.some((row) => row.bits)
    ? "No size has both its bits and a false positive to place them by. Measure at a higher --rate, or with more --time."
    : "The subject does not say how large it is. Give it the `bytes` op, or `save` and `load`, and measure again.";
  return el(
    "div",
    "plot no-bits",
    el("h3", "", "Bits per key"),
    el("p", "muted", ...withCode(reason)),
  );
}

/** @param {Measured[]} rows @returns {Point[]} */
function bitsPoints(rows) {
  const points = largestWithBits(rows).map(({ rate, bits, capacity, standing }) => ({
    x: rate.measured,
    y: bits?.per_key ?? 0,
    broken: standing === "broken",
    title: `${bits?.per_key.toFixed(2)} bits at ${percent(rate.measured)}, with ${thousands(capacity)} keys`,
  }));
  return points.sort((a, b) => b.x - a.x);
}

/** @param {Rated} row @param {number} unit @returns {Point} */
function ratePoint(
  { capacity, standing, rate: { measured, low, high, positives, lookups } },
  unit,
) {
  const title = `${thousands(positives)} of ${thousands(lookups)}, with ${thousands(capacity)} keys`;
  const open = !["kept", "broken"].includes(standing);
  const point = { x: capacity, title, broken: standing === "broken", open };
  if (positives === 0) return { ...point, y: high / unit, below: true };
  return { ...point, y: measured / unit, low: low / unit, high: high / unit };
}

/** From the smallest. @param {Measured[]} rows */
function rated(rows) {
  const withRates = /** @type {Rated[]} */ (rows.filter((row) => row.rate));
  return withRates.sort((a, b) => a.capacity - b.capacity);
}

/** @template Item @param {Item[]} items @param {(item: Item) => unknown} keyOf */
function groupBy(items, keyOf) {
  return [...new Set(items.map(keyOf))].map((key) => items.filter((item) => keyOf(item) === key));
}
