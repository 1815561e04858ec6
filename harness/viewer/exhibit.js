// One finding or case of a report, which unfolds into its step-through.

/** @import {Exhibit} from "./types.js" */
import { button, counted, el } from "./dom.js";
import { Player } from "./player.js";
import { drawRates } from "./rates.js";

/** @param {Exhibit} exhibit */
export function exhibitBadge({ finding, known, label }) {
  const tone = known ? "unsure" : finding ? "bad" : label === "passed" ? "good" : "plain";
  return el("span", `badge ${tone}`, label, known && " (known)");
}

/** @param {Exhibit} exhibit @param {string} subject */
export function drawExhibit(exhibit, subject) {
  const { setup, trace } = exhibit.case;
  const heading = el(
    "summary",
    "",
    exhibitBadge(exhibit),
    exhibit.finding
      ? el("span", "headline", ...withCode(exhibit.summary))
      : el("span", "headline", exhibit.file, el("span", "muted", `: ${exhibit.summary}`)),
    el("span", "muted", `${setup}, ${counted(trace.length, "op")}`),
  );
  const details = el("details", "exhibit", heading);
  // A report can hold hundreds, so each is drawn when it is first opened.
  const unfold = () => details.append(exhibitBody(exhibit, subject));
  details.addEventListener("toggle", unfold, { once: true });
  return details;
}

/** @param {Exhibit} exhibit @param {string} subject */
function exhibitBody({ advice, reproduced, rate, replay, case: { trace, json } }, subject) {
  return el(
    "div",
    "body",
    advice && el("p", "advice", ...withCode(advice)),
    reproduced &&
      el("p", "muted", `Reproduced in ${reproduced.times} of ${reproduced.of} replays.`),
    rate && drawRates([rate]),
    trace.length > 0
      ? new Player(trace, [{ name: "Oracle" }, { name: subject }]).element
      : el("p", "muted", "The case has no ops: it only builds the filter."),
    replay && copyable("Replay", replay),
    json && copyable("Case", json),
  );
}

/** Sets what stands between backticks as code. @param {string} text */
function withCode(text) {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? el("code", "", part) : part));
}

/** @param {string} label @param {string} text */
function copyable(label, text) {
  const code = el("code", "", text);
  const copy = async () => {
    // Where the browser keeps the clipboard from the page, the text is still selected.
    getSelection()?.selectAllChildren(code);
    await navigator.clipboard.writeText(text);
    copier.textContent = "Copied";
  };
  const copier = button("small", copy, "Copy");
  copier.onblur = () => (copier.textContent = "Copy");
  return el("div", "copyable", el("span", "muted", label), code, copier);
}
