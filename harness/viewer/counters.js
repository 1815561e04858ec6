// One frame of counters: the oracle's above, the subject's below.

/** @import {CounterFrame, CounterTrace, Row, Side} from "./types.js" */
import { classes, counted, el, legend, styled, thousands } from "./dom.js";

// In pixels. A column is as wide as its longest number needs.
const DIGIT_WIDTH = 6;
const COLUMN_PADDING = 4;
const ROW_LABEL_WIDTH = 20;
const PROBES_LISTED = 12;

/**
 * @param {CounterTrace} trace
 * @param {number} at
 * @param {Side[]} sides
 * @param {number} width
 */
export function drawCounters(trace, at, sides, width) {
  const frame = trace.frames[at];
  const indices = frame.columns ?? Array.from({ length: trace.m }, (_, index) => index);
  const highest = highestCounter(trace);
  // Against a top of 255 or more, a count of 1 would not show.
  const ceiling = Math.min(trace.top, Math.max(highest, 15));
  const paired = trace.frames[0].subject !== undefined;
  const columns = indices.map((index, place) => column(frame, index, place, paired, trace.top));

  const digits = String(Math.max(trace.m - 1, highest, 10)).length;
  const fit = Math.floor((width - ROW_LABEL_WIDTH) / (digits * DIGIT_WIDTH + COLUMN_PADDING));
  const bandCount = Math.ceil(columns.length / Math.max(fit, 1));
  const across = Math.ceil(columns.length / bandCount);
  const bands = Array.from({ length: bandCount }, (_, band) => {
    const labels = [el("span", "", "oracle"), paired && el("span", "", "subject")];
    const own = columns.slice(band * across, (band + 1) * across);
    return el("div", "band", el("div", "row-labels", ...labels), ...own);
  });

  const [wrapped, roomy] = [bandCount > 1, fit >= 2 * columns.length];
  const board = el("div", classes({ board: true, paired, wrapped, roomy }), ...bands);
  return [
    counterCaption(frame),
    sideLine("oracle", sides[0], frame.oracle, false),
    styled(board, { across, ceiling }),
    paired && sideLine("subject", sides[1], frame.subject, frame.wrong_result),
    legend([
      ["swatch empty", "empty"],
      ["swatch used", "in use"],
      ["swatch saturated", `saturated at ${thousands(trace.top)}`],
      ["sign probe", "probed by this op"],
      ["sign unequal", "differs"],
    ]),
    frame.columns && el("p", "hint", selection(indices.length, trace.m)),
  ];
}

/** @param {CounterTrace} trace */
function highestCounter({ frames }) {
  const rows = frames.flatMap((frame) => [frame.oracle.counters, frame.subject?.counters]);
  return Math.max(...rows.map((counters) => Math.max(0, ...(counters ?? []))));
}

/** @param {number} shown @param {number} m */
function selection(shown, m) {
  if (shown === 0) return `All ${thousands(m)} counters are empty. They appear as ops touch them.`;
  return `Showing ${shown} of ${thousands(m)} counters, from among those that differ and those of this op and the last ops.`;
}

/**
 * @param {CounterFrame} frame
 * @param {number} index The counter's number.
 * @param {number} place Where the frame has its values.
 * @param {boolean} paired
 * @param {number} top
 */
function column(frame, index, place, paired, top) {
  const [right, actual] = [frame.oracle, frame.subject].map((row) => row?.counters?.[place]);
  const times = frame.probes.filter((probe) => probe === index).length;
  const differs = actual !== undefined && actual !== right;
  const element = el(
    "div",
    classes({ column: true, probed: times, differs }),
    el("span", "probes", times > 1 && `×${times}`),
    bar("oracle", right, top),
    el("span", "index", String(index)),
    paired && bar("subject", actual, top),
  );
  element.dataset.index = String(index);
  element.title = `Counter ${index}: oracle ${right}${paired ? `, subject ${actual ?? "unknown"}` : ""}`;
  return element;
}

/** @param {string} side @param {number | undefined} count @param {number} top */
function bar(side, count, top) {
  if (count === undefined) return el("span", `cell ${side} unknown`, el("b", "", "?"));
  const state = count === 0 ? "empty" : count < top ? "used" : "saturated";
  const parts = [el("b", "", String(count)), el("i", state)];
  return styled(el("span", `cell ${side}`, ...parts), { count });
}

/** @param {CounterFrame} frame */
function counterCaption({ op, text, probes, differing, wrong_result }) {
  const listed = probes.slice(0, PROBES_LISTED).join(", ");
  const more = probes.length > PROBES_LISTED ? ` and ${probes.length - PROBES_LISTED} more` : "";
  const differences = [
    wrong_result && "the answer differs",
    differing > 0 && `${counted(differing, "counter")} ${differing === 1 ? "differs" : "differ"}`,
  ];
  return el(
    "p",
    "caption",
    op === 0 ? el("span", "muted", "Before the first op") : el("code", "op", text),
    op > 0 && el("span", "muted", `probes ${listed}${more}`),
    ...differences.map((difference) => difference && el("span", "badge bad", difference)),
  );
}

/** @param {string} role @param {Side} side @param {Row | undefined} row @param {boolean} wrong */
function sideLine(role, { name, rules }, row, wrong) {
  const silence = !row
    ? "the record ends before this op"
    : !row.counters && "its counters are hidden";
  const remark = row?.crash ? el("span", "crash", `crashed: ${row.crash}`) : silence || rules;
  const result = el("code", classes({ result: true, wrong }), row?.result);
  return el(
    "p",
    `side ${role}`,
    el("strong", "", name),
    el("span", "muted rules", remark),
    row?.result && el("span", "muted", "answers ", result),
  );
}
