// The report: a table that compares the subjects, then a section for each.

/** @import {Report, Result, Run} from "./types.js" */
import { counted, el, fill, find, pageData, table, thousands } from "./dom.js";
import { drawExhibit, exhibitBadge } from "./exhibit.js";
import { drawRates } from "./rates.js";

/** @type {Record<string, string>} */
const VERDICT_TONES = { pass: "good", fail: "bad", inconclusive: "unsure" };
const PROFILE_FIELDS = {
  bits: "Counter bits",
  overflow: "Overflow",
  repeats: "Repeats",
  removal: "Removal",
  when_full: "When full",
};
/** @type {Record<string, string>} */
const PROFILE_MEANINGS = {
  sticky: "a full counter stays full",
  decrement: "a remove lowers a full counter",
  wrap: "a full counter wraps to zero",
  once: "a repeated probe counts once",
  each: "a repeated probe counts each time",
  atomic: "an absent remove changes nothing",
  partial: "an absent remove lowers some counters",
  blind: "it removes without looking",
  refuses: "it turns keys away",
  degrades: "false positives climb",
  grows: "false positives stay low",
};
// With more subjects than this, the findings start folded.
const FEW_SUBJECTS = 6;

/** @param {Run} run */
function subjectOf({ subject, verdict }) {
  return subject ?? (verdict ? "Unnamed subject" : "Cases");
}

/** @param {Run} run */
function verdictBadge({ verdict }) {
  return verdict && el("span", `badge verdict ${VERDICT_TONES[verdict]}`, verdict);
}

/** @param {Run} run */
function findingsOf({ exhibits }) {
  return exhibits.filter((exhibit) => exhibit.finding);
}

/** Each column that some subject has a value for. @param {Run[]} runs */
function comparison(runs) {
  /** @type {[string, (run: Run, index: number) => Node | string | false | null | undefined][]} */
  const columns = [
    [
      "Subject",
      (run, index) => Object.assign(el("a", "", subjectOf(run)), { href: `#subject-${index + 1}` }),
    ],
    ["Verdict", verdictBadge],
    ["Findings", findingKinds],
    ["Shortest", shortest],
    ["Ops checked", ({ result }) => result && thousands(result.ops_checked)],
    ...Object.entries(PROFILE_FIELDS).map(
      ([field, name]) =>
        /** @type {[string, (run: Run) => string | undefined]} */ ([
          name,
          (run) => run.result?.profile?.[field]?.toString(),
        ]),
    ),
    ["Worst rate", worstRate],
  ];
  const used = columns.filter(([, cell]) => runs.some(cell));
  const rows = runs.map((run, index) =>
    used.map(([, cell]) => cell(run, index) || el("span", "muted", "–")),
  );
  return el(
    "section",
    "card comparison",
    table(
      used.map(([name]) => name),
      rows,
    ),
  );
}

/** @param {Run} run */
function findingKinds(run) {
  const kinds = new Map(findingsOf(run).map((found) => [found.label + found.known, found]));
  return kinds.size > 0 && el("span", "kinds", ...[...kinds.values()].map(exhibitBadge));
}

/** @param {Run} run */
function shortest(run) {
  const lengths = findingsOf(run).map((found) => found.case.trace.length);
  return lengths.length > 0 && counted(Math.min(...lengths), "op");
}

/** @param {Run} run */
function worstRate({ result, exhibits }) {
  const rates = [...(result?.rates ?? []), ...exhibits.flatMap((shown) => shown.rate ?? [])];
  const ratios = rates.flatMap(({ measured, promised }) => (promised ? measured / promised : []));
  return ratios.length > 0 && `${thousands(Number(Math.max(...ratios).toPrecision(2)))}× promised`;
}

/** @param {Run} run */
function runSummary(run) {
  const [found, { result, exhibits }] = [findingsOf(run).length, run];
  const findings = found > 0 ? counted(found, "finding") : "no findings";
  if (!result) return (run.verdict ? `${findings} in ` : "") + counted(exhibits.length, "file");
  const { command, ops_checked, cases, skipped, states, seed } = result;
  const parts = [
    `${findings} in ${counted(ops_checked, "op")}${cases > 0 ? ` of ${counted(cases, "case")}` : ""}`,
    states && counted(states, "state"),
    skipped > 0 && `${thousands(skipped)} skipped`,
    ["check", "audit"].includes(command) && `seed ${seed}`,
  ];
  return (command && `${command}: `) + parts.filter(Boolean).join(", ");
}

/** @param {NonNullable<Result["profile"]>} profile */
function drawProfile(profile) {
  const fields = Object.entries(PROFILE_FIELDS).filter(([field]) => field in profile);
  const tiles = fields.map(([field, name]) => {
    const value = String(profile[field]);
    return el(
      "div",
      "",
      el("dt", "", name),
      el("dd", "", value, el("small", "", PROFILE_MEANINGS[value])),
    );
  });
  const standing =
    profile.confirmed === true && "Under this policy, its counters matched the oracle’s op by op.";
  return el(
    "div",
    "",
    el("dl", "tiles", ...tiles),
    el("p", "hint", tiles.length > 0 ? standing : "Not established."),
  );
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

/** @param {Run} run @param {number} index @param {Run[]} runs */
function drawRun(run, index, runs) {
  const { profile, rates, notes = [], tried } = run.result ?? {};
  const exhibits = run.exhibits.map((exhibit) => drawExhibit(exhibit, subjectOf(run)));
  if (exhibits.length > 0 && runs.length <= FEW_SUBJECTS) exhibits[0].open = true;
  const part = (/** @type {string} */ name, /** @type {Node} */ content) =>
    el("div", "part", el("h3", "", name), content);
  const section = el(
    "section",
    "card run",
    el(
      "header",
      "",
      verdictBadge(run),
      el("h2", "", subjectOf(run)),
      el("span", "muted", runSummary(run)),
    ),
    exhibits.length > 0 && el("div", "exhibits", ...exhibits),
    profile && part("Profile", drawProfile(profile)),
    rates && part("False-positive rate", drawRates(rates)),
    notes.length > 0 &&
      part("Notes", el("ul", "notes", ...notes.map((note) => el("li", "", note)))),
    tried && drawTried(tried),
  );
  section.id = `subject-${index + 1}`;
  return section;
}

/** @param {string[]} errors */
function drawUnreadable(errors) {
  const list = el("ul", "notes", ...errors.map((error) => el("li", "", error)));
  return el(
    "section",
    "card unreadable",
    el("h2", "", `${counted(errors.length, "file")} could not be read`),
    list,
  );
}

/** @param {Report} report */
function drawReport({ version, runs, unreadable }) {
  const tally = Object.keys(VERDICT_TONES).flatMap((verdict) => {
    const count = runs.filter((run) => run.verdict === verdict).length;
    return count > 0 ? `${count} ${verdict}` : [];
  });
  const several = runs.length > 1;
  document.title += `: ${several ? counted(runs.length, "subject") : subjectOf(runs[0])}`;
  fill(find("#tally"), several && tally.join(", "));
  fill(find("#version"), version);
  fill(
    find("main"),
    unreadable.length > 0 && drawUnreadable(unreadable),
    several && comparison(runs),
    ...runs.map(drawRun),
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
