// Measured against promised false-positive rates, on one logarithmic axis.

/** @import {Rate} from "./types.js" */
import { el, legend, percent, styled, thousands } from "./dom.js";

/** Measurements under the same conditions share a row. @param {Rate[]} rates */
export function drawRates(rates) {
  const shares = rates.flatMap((rate) => [rate.measured || rate.high, rate.promised ?? 1]);
  const smallest = Math.min(0.1, ...shares.filter((share) => share > 0));
  const decades = Math.ceil(-Math.log10(smallest / 2));
  // Zero, and whatever else is off the scale, stands at its edge.
  const along = (/** @type {number} */ share) => Math.max(0, 1 + Math.log10(share) / decades) || 0;

  const sorted = rates.toSorted((a, b) => (b.promised ?? 0) - (a.promised ?? 0) || a.held - b.held);
  const rows = [...new Set(sorted.map(conditions))].map((label) =>
    rateRow(
      sorted.filter((rate) => conditions(rate) === label),
      along,
    ),
  );
  const every = Math.ceil(decades / 5);
  const ticks = Array.from({ length: Math.floor(decades / every) + 1 }, (_, tick) => {
    const share = 10 ** (-tick * every);
    return styled(el("span", "", percent(share)), { at: along(share) });
  });
  const axis = el("div", "rate", el("div", "axis", ...ticks));
  const key = legend([
    ["sign promised", "promised"],
    ["sign measured", "measured, with its 95% interval"],
    ["swatch excess", "over the line, where a promise counts as broken"],
  ]);
  return styled(el("figure", "rates", ...rows, axis, key), { decades });
}

/** @param {Rate} rate */
function conditions({ setup, held, keys, churned, removed, after = [], promised }) {
  const grown = held > (setup.capacity ?? Infinity);
  const history = [grown && "growth", churned && !removed && "churn", ...after]
    .filter(Boolean)
    .join(", ");
  const label = [
    [thousands(held), keys, held === 1 ? "key" : "keys"].filter(Boolean).join(" "),
    history && `after ${history}`,
    removed && "on removed keys",
  ];
  return [label.filter(Boolean).join(", "), promised].join("\n");
}

/** @param {Rate[]} rates @param {(share: number) => number} along */
function rateRow(rates, along) {
  const { promised, line } = rates[0];
  const marks = rates.flatMap(({ low, high, measured, positives, lookups }) => {
    const dot = styled(el("i", "dot"), { at: along(measured) });
    dot.title = `${thousands(positives)} of ${thousands(lookups)}: ${percent(low)} to ${percent(high)}`;
    return [styled(el("i", "interval"), { at: along(low), to: along(high) }), dot];
  });
  const promise = promised
    ? [
        styled(el("i", "excess"), { at: along(line) }),
        styled(el("i", "promise"), { at: along(promised) }),
      ]
    : [];
  const measured = rates.map((rate) => rate.measured);
  const lowest = Math.min(...rates.map((rate) => rate.low));
  const highest = Math.max(...rates.map((rate) => rate.high));
  const range = new Set([Math.min(...measured), Math.max(...measured)].map(percent));
  return el(
    "div",
    "rate",
    el("span", "conditions", conditions(rates[0]).split("\n")[0]),
    el("div", "scale", ...promise, ...marks),
    el(
      "span",
      "reading",
      el("strong", "", [...range].join("–")),
      promised ? el("span", "muted", ` for ${percent(promised)}`) : null,
    ),
    el("span", "hint bounds", `${percent(lowest)} to ${percent(highest)}`),
  );
}
