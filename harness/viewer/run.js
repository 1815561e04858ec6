// One subject's section: its verdict, its findings, and what stands behind them.

/** @import {Child} from "./dom.js" */
/** @import {Run} from "./types.js" */
import { drawOwnPlots } from "./costs.js";
import { bullets, counted, el, thousands } from "./dom.js";
import { drawExhibit, unfold } from "./exhibit.js";
import { drawLaws, drawLines } from "./laws.js";
import { drawProfile } from "./profile.js";
import { drawRates } from "./rates.js";
import { drawRows } from "./rows.js";
import { drawOrigin, drawScope, otherNotes } from "./scope.js";

/** @type {Record<string, string>} */
export const VERDICT_TONES = { pass: "good", fail: "bad", inconclusive: "unsure" };
// With more subjects than this, the findings start folded.
const FEW_SUBJECTS = 6;

/** @param {Run} run */
export function subjectOf({ subject, verdict }) {
  return subject ?? (verdict ? "Unnamed subject" : "Cases");
}

/** @param {Run} run */
export function verdictBadge({ verdict }) {
  const tone = verdict ? VERDICT_TONES[verdict] : "plain";
  return el("span", `badge verdict ${tone}`, verdict ?? "not run");
}

/** @param {Run} run */
export function findingsOf({ exhibits }) {
  return exhibits.filter((exhibit) => exhibit.finding);
}

/** @param {Run} run */
function runSummary(run) {
  const [found, { result, exhibits }] = [findingsOf(run), run];
  const known = found.filter((finding) => finding.known).length;
  const findings =
    (found.length > 0 ? counted(found.length, "finding") : "no findings") +
    (known > 0 ? ` (${known} known)` : "");
  const files = exhibits.length + run.unlisted;
  if (!result) return (run.verdict ? `${findings} in ` : "") + counted(files, "file");
  const { command, ops_checked, cases, skipped, states, seed } = result;
  const parts = [
    `${findings} in ${counted(ops_checked, "op")}${cases > 0 ? ` of ${counted(cases, "case")}` : ""}`,
    states && counted(states, "state"),
    skipped > 0 && `${thousands(skipped)} skipped`,
    !["", "replay", "prove"].includes(command) && `seed ${seed}`,
  ];
  return (command && `${command}: `) + parts.filter(Boolean).join(", ");
}

/** Why there is no pass. An older result has it only among its notes. @param {Run} run */
export function lackingOf({ verdict, result }) {
  if (verdict !== "inconclusive" || !result) return [];
  return result.lacking ?? otherNotes(result);
}

/**
 * What became of the keys that one filter saved and another loaded.
 * @param {Record<string, string>} shapes @param {Run} run
 */
function drawShapes(shapes, run) {
  const fates = [
    ["lost", "bad", "lost in silence"],
    ["differ", "bad", "treated differently"],
    ["refused", "unsure", "refused"],
    ["untested", "plain", "untested: the first side fails alone"],
    ["survive", "good", "survive"],
  ];
  const lines = fates.flatMap(([fate, tone, name]) => {
    const those = Object.keys(shapes).filter((shape) => shapes[shape] === fate);
    return those.length > 0
      ? [el("dt", `badge ${tone}`, name), el("dd", "", those.join(", "))]
      : [];
  });
  const isAllGreen = Object.values(shapes).every((fate) => fate === "survive");
  const caveat =
    "The fault below did not show in any of these shapes, which are all that the run reached.";
  return [
    el("dl", "shapes", ...lines),
    isAllGreen && run.verdict === "fail" && el("p", "lacking", caveat),
  ];
}

/** @param {Run} run @param {number} index @param {Run[]} runs */
export function drawRun(run, index, runs) {
  const title = [verdictBadge(run), el("h2", "", subjectOf(run))];
  const section = el("section", "card run", ...runParts(run, title, runs.length <= FEW_SUBJECTS));
  section.id = `subject-${index + 1}`;
  return section;
}

/** @param {Run} run @param {Child[]} title @param {boolean} opensAFinding @returns {Child[]} */
export function runParts(run, title, opensAFinding) {
  const { result } = run;
  const lacking = lackingOf(run);
  const notes = result ? otherNotes({ ...result, lacking }) : [];
  const amongFiles = !result || result.command === "replay";
  const exhibits = run.exhibits.map((exhibit) => drawExhibit(exhibit, subjectOf(run), amongFiles));
  const isWorthOpening = run.exhibits[0]?.finding || exhibits.length === 1;
  if (isWorthOpening && opensAFinding) unfold(exhibits[0]);
  const part = (/** @type {string} */ name, /** @type {Child[]} */ ...content) =>
    el("div", "part", el("h3", "", name), ...content);
  return [
    el(
      "header",
      "",
      ...title,
      run.part !== result?.command && run.part && el("span", "badge plain", run.part),
      el("span", "muted", runSummary(run)),
      ...lacking.map((reason) => el("p", "lacking", el("strong", "", "No pass: "), reason)),
      drawOrigin(run),
    ),
    result?.shapes && part("Keys, by shape", ...drawShapes(result.shapes, run)),
    result?.rows && drawOwnPlots(result.rows),
    result?.rows && drawRows(result.rows),
    exhibits.length > 0 && el("div", "exhibits", ...exhibits),
    run.unlisted > 0 && el("p", "muted", `${counted(run.unlisted, "more case")}, not listed.`),
    result?.laws && part("Laws", drawLaws(result.laws)),
    result?.lines && part("Lines of the library", drawLines(result.lines)),
    result?.profile && part("Profile", drawProfile(result.profile)),
    result?.rates && part("False-positive rate", drawRates(result.rates)),
    ...(result ? drawScope(result) : []),
    notes.length > 0 && part("Notes", bullets(notes)),
  ];
}
