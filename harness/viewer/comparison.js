// The table that compares several runs.

/** @import {Child} from "./dom.js" */
/** @import {Run} from "./types.js" */
import { counted, el, percent, table, thousands } from "./dom.js";
import { exhibitBadge } from "./exhibit.js";
import { PROFILE_FIELDS } from "./profile.js";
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
    ...Object.entries(PROFILE_FIELDS).map(
      ([field, name]) =>
        /** @type {Column} */ ([name, (run) => run.result?.profile?.[field]?.toString()]),
    ),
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

/**
 * The one that is most surely over its promise, so that one unlucky lookup does not lead. A
 * finding alone says nothing of the rates that were kept.
 * @param {Run} run
 */
function worstRate({ result, exhibits }) {
  if (!result?.rates) return null;
  const rates = [...result.rates, ...exhibits.flatMap((shown) => shown.rate ?? [])];
  const [worst] = rates.sort((a, b) => b.low / (b.promised ?? 1) - a.low / (a.promised ?? 1));
  if (!worst) return null;
  const promise = worst.promised ? el("span", "muted", ` for ${percent(worst.promised)}`) : null;
  const none = `none in ${thousands(worst.lookups)}`;
  return el("span", "", worst.positives > 0 ? percent(worst.measured) : none, promise);
}
