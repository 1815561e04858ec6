// The table that compares several runs.

/** @import {Child} from "./dom.js" */
/** @import {Run} from "./types.js" */
import { largestWithBits, worstFirst } from "./costs.js";
import { counted, el, shortRate, table, thousands } from "./dom.js";
import { exhibitBadge } from "./exhibit.js";
import { findingsOf, subjectOf, verdictBadge } from "./run.js";

/** @typedef {[name: string, cell: (run: Run, index: number) => Child]} Column */

/** Each column that some run has a value for. @param {Run[]} runs */
export function drawComparison(runs) {
  const kinds = new Set(runs.map(kindOfRun));
  /** @type {Column[]} */
  const columns = [
    ["Subject", (run, index) => link(subjectOf(run), index)],
    ["Run", (run) => kinds.size > 1 && kindOfRun(run)],
    ["Verdict", verdictBadge],
    ["Findings", findingKinds],
    ["Shortest", shortest],
    ["Ops checked", ({ result }) => result && thousands(result.ops_checked)],
    ["Counters", counterRules],
    ["Removal", (run) => run.result?.profile?.removal?.toString()],
    ["When full", (run) => run.result?.profile?.when_full?.toString()],
    ["Short file", (run) => run.result?.profile?.truncated?.toString()],
    ["Bits per key", bitsPerKey],
    ["Worst rate measured", worstRate],
  ];
  const used = columns.filter(([, cell]) => runs.some(cell));
  const rows = runs.map((run, index) =>
    used.map(([, cell]) => cell(run, index) || el("span", "muted", "–")),
  );
  const head = used.map(([name]) => name);
  const drawn = table(head, rows);
  [...drawn.tBodies[0].rows].forEach((row, index) => {
    row.classList.toggle("again", runs[index].subject === runs[index - 1]?.subject);
  });
  return el("section", "card comparison", drawn);
}

/** @param {string} text @param {number} index */
function link(text, index) {
  return Object.assign(el("a", "", text), { href: `#subject-${index + 1}` });
}

/** @param {Run} run */
function kindOfRun({ part, result }) {
  return part ?? result?.command ?? "files";
}

/** @param {Run} run */
function findingKinds(run) {
  const kinds = new Map(findingsOf(run).map((found) => [found.label + found.known, found]));
  return kinds.size > 0 && el("span", "kinds", ...[...kinds.values()].map(exhibitBadge));
}

/** @param {Run} run */
function shortest(run) {
  const lengths = findingsOf(run).map((found) => found.case.length);
  return lengths.length > 0 && counted(Math.min(...lengths), "op");
}

/** @param {Run} run */
function counterRules({ result }) {
  const { bits, overflow, repeats } = result?.profile ?? {};
  const rules = [bits && `${bits}\u00a0bits`, overflow, repeats].filter(Boolean);
  return rules.length > 0 && el("span", "wraps", rules.join(", "));
}

/** At the rate that is nearest to the one most often asked for. @param {Run} run */
function bitsPerKey({ result }) {
  const distance = (/** @type {number} */ rate) => Math.abs(Math.log(rate / 0.01));
  const rows = largestWithBits(result?.rows ?? []);
  const [row] = rows.sort((a, b) => distance(a.rate.measured) - distance(b.rate.measured));
  return row && beside(row.bits?.per_key.toFixed(1), `at ${shortRate(row.rate.measured)}`);
}

/** A finding alone says nothing of the rates that were kept. @param {Run} run */
function worstRate({ result, exhibits }) {
  const rates = [
    ...(result?.rates ?? []),
    ...(result?.rows ?? []).flatMap((row) => row.rate ?? []),
  ];
  if (rates.length === 0) return null;
  const [worst] = [...rates, ...exhibits.flatMap((shown) => shown.rate ?? [])].sort(worstFirst);
  const { positives, lookups, measured, promised } = worst;
  const figure =
    positives > 0 ? shortRate(measured, promised ?? measured) : `none in ${thousands(lookups)}`;
  return beside(figure, promised ? `for ${shortRate(promised)}` : "");
}

/** @param {Child} figure @param {string} condition */
function beside(figure, condition) {
  return el("span", "wraps", figure, condition && " ", el("span", "muted", condition));
}
