// The report: what wrote it, any scoreboard, a table that compares the other subjects, then a section for each.

/** @import {Report, Run} from "./types.js" */
import { drawScoreboard } from "./scoreboard.js";
import { drawComparison } from "./comparison.js";
import { drawSharedPlots } from "./costs.js";
import { bullets, counted, el, fill, find, dated, pageData } from "./dom.js";
import { VERDICT_TONES, drawRun, subjectOf } from "./run.js";
import { withStrings } from "./text.js";

/** @param {string[]} errors */
function drawUnreadable(errors) {
  const heading = el("h2", "", `${counted(errors.length, "file")} could not be read`);
  return el("section", "card unreadable", heading, bullets(errors));
}

/** @param {string} problem */
function drawProblem(problem) {
  const verdict = el("span", "badge verdict unsure", "no verdict");
  return el("section", "card run", el("header", "", verdict, el("p", "lacking", problem)));
}

/** @param {Run[]} runs */
function drawMeasuredTogether(runs) {
  const filters = runs.flatMap((run) => {
    return run.result?.rows ? { name: subjectOf(run), rows: run.result.rows } : [];
  });
  const drawn = filters.length > 1 && drawSharedPlots(filters);
  return drawn && el("section", "card together", drawn);
}

/** @param {Run[]} runs */
function tallyOf(runs) {
  const tally = Object.keys(VERDICT_TONES).flatMap((verdict) => {
    const count = runs.filter((run) => run.verdict === verdict).length;
    return count > 0 ? `${count} ${verdict}` : [];
  });
  return `${counted(runs.length, "run")}: ${tally.join(", ")}`;
}

/** @param {Report} report */
function drawReport({ version, command, written, problem, limit, scoreboard, runs, unreadable }) {
  const onTheBoard = new Set(scoreboard?.rows.flatMap((row) => row.runs));
  const others = runs.filter((_, number) => !onTheBoard.has(number));
  const subjects = [...new Set(runs.map(subjectOf))];
  const title = subjects.length > 1 ? counted(subjects.length, "subject") : subjects[0];
  document.title += `: ${scoreboard ? "scoreboard" : (title ?? "no verdict")}`;
  fill(find("#tally"), !scoreboard && runs.length > 1 && tallyOf(runs));
  fill(find("#command"), ...withStrings(command));
  fill(find("#written"), written !== null && dated(written));
  fill(find("#version"), version);
  fill(
    find("main"),
    problem && drawProblem(problem),
    limit && el("p", "card limit", limit),
    unreadable.length > 0 && drawUnreadable(unreadable),
    scoreboard && drawScoreboard(scoreboard, runs),
    others.length > 1 && drawComparison(others),
    drawMeasuredTogether(others),
    ...others.map(drawRun),
  );
}

function openLinkedSubject() {
  document
    .getElementById(location.hash.slice(1))
    ?.querySelector(".exhibit")
    ?.setAttribute("open", "");
}

drawReport(pageData());
openLinkedSubject();
window.addEventListener("hashchange", openLinkedSubject);
