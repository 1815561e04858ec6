// One finding or case, which unfolds into its step-through.

/** @import {Evidence, Exhibit} from "./types.js" */
import { button, counted, el, table, thousands } from "./dom.js";
import { Player } from "./player.js";
import { drawRates } from "./rates.js";
import { drawScore } from "./score.js";
import { withCode, withStrings } from "./text.js";

/** A report can hold hundreds, so each is drawn when it is first opened. @type {WeakMap<Element, () => Node>} */
const undrawn = new WeakMap();

/** @param {Exhibit} exhibit */
export function exhibitBadge({ finding, known, lesser, label }) {
  const harm = lesser ? "lesser" : "bad";
  const tone = known ? "unsure" : finding ? harm : label === "passed" ? "good" : "plain";
  return el("span", `badge ${tone}`, label, known && " (known)");
}

/** @param {Exhibit} exhibit @param {string} subject @param {boolean} amongFiles */
export function drawExhibit(exhibit, subject, amongFiles) {
  const { finding, summary, about, file } = exhibit;
  const lines = finding ? [summary, about, amongFiles && file] : [about, file, summary];
  const [headline = "", ...rest] = lines.flatMap((line) => line || []);
  const size = [exhibit.case.setup, counted(exhibit.case.length, "op")];
  const heading = el(
    "summary",
    "",
    exhibitBadge(exhibit),
    el("span", "headline", ...withCode(headline)),
    el("span", "muted", size.filter(Boolean).join(", ")),
    ...rest.map((line) => el("span", "hint subline", line)),
  );
  const details = el("details", "exhibit", heading);
  undrawn.set(details, () => exhibitBody(exhibit, subject));
  details.addEventListener("toggle", () => details.open && unfold(details));
  return details;
}

/** Opens it, with all that it holds drawn at once. @param {HTMLDetailsElement} details */
export function unfold(details) {
  details.append(undrawn.get(details)?.() ?? "");
  undrawn.delete(details);
  details.open = true;
  return details;
}

/** @param {Exhibit} exhibit @param {string} subject */
function exhibitBody(exhibit, subject) {
  const { advice, changed, reproduced, needs, rate, evidence, replay } = exhibit;
  const remarks = [
    changed && "Its file records another fault than this one.",
    reproduced && `Reproduced in ${reproduced.times} of ${reproduced.of} replays.`,
    needs && `A build without ${needs} may pass this, with the fault still there.`,
  ];
  return el(
    "div",
    "body",
    advice && el("p", "advice", ...withCode(advice)),
    ...remarks.map((remark) => remark && el("p", "muted", remark)),
    rate && drawRates([rate]),
    stepThrough(exhibit, subject),
    evidence && drawEvidence(evidence),
    replay && copyable(replay.startsWith("bloomcheck::") ? "In a test" : "Replay", replay),
    exhibit.case.json && copyable("Case", exhibit.case.json),
  );
}

/** @param {Exhibit} exhibit @param {string} subject */
function stepThrough({ lost_at, file, case: { trace, score, past_the_limit } }, subject) {
  if (past_the_limit) return el("p", "muted", "To step through it, report on its file alone.");
  if (score) return drawScore(score);
  if (trace?.length) return new Player(trace, [{ name: "Oracle" }, { name: subject }]).element;
  if (trace) return el("p", "muted", "The case has no ops: it only builds the filter.");
  return el(
    "p",
    "muted",
    lost_at ? `Op ${thousands(lost_at)} loses the key. ` : "",
    file ? `Its case was in ${file}, which is gone or has changed.` : "Its case was not kept.",
  );
}

/** The counters of the last op, in a filter with its own hashing. @param {Evidence} evidence */
function drawEvidence({ counters, expected, actual }) {
  const cell = (/** @type {unknown} */ value, /** @type {unknown} */ right) =>
    el(value === null || value === right ? "span" : "mark", "", String(value ?? "?"));
  const rows = [
    ["Before", ...counters.map((one) => String(one.before)), ""],
    ["Oracle", ...counters.map((one) => String(one.expected)), expected],
    ["Filter", ...counters.map((one) => cell(one.actual, one.expected)), cell(actual, expected)],
  ];
  const head = ["Counter", ...counters.map((one) => String(one.index)), "Result"];
  return el("div", "evidence", table(head, rows));
}

/** @param {string} label @param {string} text */
function copyable(label, text) {
  const code = el("code", "", ...withStrings(text));
  const copy = async () => {
    // Where the browser keeps the clipboard from the page, the text is still selected.
    getSelection()?.selectAllChildren(code);
    const copied = navigator.clipboard?.writeText(text).then(() => "Copied");
    copier.textContent = (await copied?.catch(() => null)) ?? "Selected";
  };
  const copier = button("small", copy, "Copy");
  copier.onblur = () => (copier.textContent = "Copy");
  return el("div", "copyable", el("span", "muted", label), code, copier);
}

// Paper cannot be unfolded.
window.addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll("details")].filter((details) => !details.open);
  folded.forEach(unfold);
  Player.fitAll(true);
  const restore = () => {
    folded.forEach((details) => (details.open = false));
    Player.fitAll(false);
  };
  window.addEventListener("afterprint", restore, { once: true });
});
