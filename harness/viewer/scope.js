// What a verdict covers: what was run, what was tried, and what was out of reach.

/** @import {Result, Run} from "./types.js" */
import { bullets, counted, el, dated, table, thousands } from "./dom.js";
import { withCode, withStrings } from "./text.js";

// An audit's notes that are lists of these.
const REACHED = "Reached: ";
const UNREACHED = "Out of reach: ";
// The note that says in words what `lines` holds.
const ABOUT_LINES = /^In [^.]* lines? ran\./;

/** @param {Run} run */
export function drawOrigin({ result, source, verdict }) {
  if (!result) {
    const state = verdict
      ? "These findings are on record. Nothing was run for this page."
      : "Nothing was run. To run cases, give `--impl NAME`, or use `bloomcheck replay --html`.";
    return el("p", "hint origin", ...withCode(state));
  }
  if (!source) return null;
  const command = ["bloomcheck", result.command, result.subject_args].filter(Boolean).join(" ");
  const { file, changed } = source;
  return el(
    "p",
    "hint origin",
    "A result of ",
    el("code", "", ...withStrings(command)),
    file === "-" ? ", from standard input" : `, from ${file}`,
    ...(file !== "-" && changed ? [", a file of ", dated(changed)] : []),
  );
}

/** The notes that no other part of the page shows. @param {Result} result */
export function otherNotes({ notes, lines, lacking = [] }) {
  const isListed = (/** @type {string} */ note) =>
    note.startsWith(REACHED) || note.startsWith(UNREACHED) || (lines && ABOUT_LINES.test(note));
  return notes.filter((note) => !lacking.includes(note) && !isListed(note));
}

/** @param {Result} result */
export function drawScope(result) {
  const { command, sizes, policy, shard, skipped, failures, notes, tried, threads } = result;
  const listed = (/** @type {string} */ title) =>
    notes.flatMap((note) =>
      note.startsWith(title) ? note.slice(title.length, -1).split("; ") : [],
    );
  const rules = ["bits", "overflow", "repeats", "removal"].map(
    (rule) => `${rule}=${policy?.[rule]}`,
  );
  const { rows = [] } = result;
  const decided = rows.filter(({ standing }) => ["kept", "broken"].includes(standing)).length;
  const lists = {
    Tried: [
      rows.length > 0 ? `${thousands(decided)} of ${counted(rows.length, "row")} decided` : sizes,
      policy && `the policy ${rules.join(" ")}`,
      shard && `shard ${shard}`,
      ...listed(REACHED),
      threads &&
        `threads, seen to overlap in ${thousands(threads.overlapped)} of ${counted(threads.runs, "run")}`,
    ],
    "Out of reach": [
      sizes && (command === "check" ? "other sizes, and longer cases" : "other sizes"),
      policy && "other policies",
      shard && "the cases of the other shards",
      skipped > 0 && `${counted(skipped, "case")} that the subject could not take`,
      ...listed(UNREACHED),
    ],
    "Other failures": [
      failures?.same && `${thousands(failures.same)} shown to be the same fault as a finding`,
      failures?.not_reproduced && `${thousands(failures.not_reproduced)} that did not come again`,
      failures?.not_examined && `${thousands(failures.not_examined)} not examined`,
    ],
  };
  const parts = Object.entries(lists).flatMap(([name, entries]) => {
    const said = entries.flatMap((entry) => entry || []);
    return said.length > 0 ? el("div", "part", el("h3", "", name), bullets(said)) : [];
  });
  return [parts.length > 0 && el("div", "scope", ...parts), tried && drawTried(tried)];
}

/** @param {NonNullable<Result["tried"]>} tried */
function drawTried(tried) {
  const rows = tried.map(({ scenario, cases, ops }) => [
    scenario,
    thousands(cases),
    thousands(ops),
  ]);
  const heading = el("summary", "", `Ops by scenario (${tried.length})`);
  return el("details", "tried", heading, table(["Scenario", "Cases", "Ops"], rows));
}
