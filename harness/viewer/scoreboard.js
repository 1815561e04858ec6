// A scoreboard to choose from: a row for each library, whose figures are plotted down its columns.

/** @import {Child} from "./dom.js" */
/** @import {Board, Library, Run} from "./types.js" */
import { addressOf, drawChoices, readAddress, suitedRows } from "./choice.js";
import { button, counted, el, fill, styled } from "./dom.js";
import { logScale } from "./plot.js";
import { runParts } from "./run.js";

const TICKS_IN_A_COLUMN = 3;
const FIGURES = /** @type {const} */ ([
  { name: "bits", heading: "Bits per key", best: "smallest", unit: "bits per key", digits: 3 },
  { name: "lookup", heading: "Lookup, ns", best: "fastest", unit: "ns for a lookup", digits: 2 },
]);

/** @param {Board} board @param {Run[]} runs */
export function drawScoreboard(board, runs) {
  const [form, answer, list] = [drawChoices(board), el("p", "answer"), el("table", "libraries")];
  answer.role = "status";
  let open = readAddress(form);

  const toggle = (/** @type {Library} */ row, /** @type {HTMLElement} */ body) => {
    if (!open.delete(row.name)) open.add(row.name);
    history.replaceState(null, "", addressOf(form, open));
    showDetail(body, open.has(row.name) && drawDetail(row, runs));
  };
  const draw = () => {
    const choice = new FormData(form);
    const suited = suitedRows(board, choice);
    const passing = suited.filter((row) => row.verdict === "pass");
    const shown = choice.has("only") ? passing : suited;
    const scales = FIGURES.map(({ name }) => logScale(shown.map((row) => row[name]?.value ?? 0)));
    const bodies = shown.map((row) => {
      const body = drawLibrary(row, scales, () => toggle(row, body));
      showDetail(body, open.has(row.name) && drawDetail(row, runs));
      return body;
    });
    fill(answer, ...answerOf(suited, passing));
    fill(list, shown.length > 0 && drawHead(scales), ...bodies);
  };
  form.onchange = () => {
    history.pushState(null, "", addressOf(form, open));
    draw();
  };
  window.addEventListener("popstate", () => {
    open = readAddress(form);
    draw();
  });
  draw();
  return el("section", "card scoreboard", form, answer, list, drawMeanings(board));
}

/** @param {string} verdict */
function toneOf(verdict) {
  return verdict === "pass" ? "good" : verdict === "fail" ? "bad" : "unsure";
}

/** @param {string} verdict */
function drawVerdict(verdict) {
  return el("span", `badge verdict ${toneOf(verdict)}`, verdict);
}

/** @param {number} value @param {number} digits */
function rounded(value, digits) {
  return value.toLocaleString("en", { maximumSignificantDigits: digits });
}

/** What the table amounts to. @param {Library[]} suited @param {Library[]} passing @returns {Child[]} */
function answerOf(suited, passing) {
  if (suited.length === 0) return ["No row was tested for all of that."];
  const share = `${passing.length} of ${counted(suited.length, "row")}`;
  if (passing.length === 1) return [`${share} passes: `, el("b", "", passing[0].name), "."];
  const bests = FIGURES.flatMap(({ name, best, unit, digits }) => {
    const valued = passing.flatMap((row) => (row[name] ? { ...row[name], name: row.name } : []));
    const [first] = valued.sort((a, b) => a.value - b.value);
    if (!first) return [];
    const equal = valued.filter(
      ({ value }) => rounded(value, digits) === rounded(first.value, digits),
    );
    const names = el("b", "", equal.map((row) => row.name).join(", "));
    return [` The ${best} that passes, at ${rounded(first.value, digits)} ${unit}: `, names, "."];
  });
  return [`${share} pass.`, ...bests];
}

/** @param {ReturnType<typeof logScale>[]} scales */
function drawHead(scales) {
  const axes = scales.map(({ ticks, share }, column) => {
    const every = Math.ceil(ticks.length / TICKS_IN_A_COLUMN);
    const labels = ticks
      .filter((_, place) => place % every === 0)
      .map((at) =>
        styled(el("span", "", at.toLocaleString("en", { notation: "compact" })), { x: share(at) }),
      );
    return el("th", "", FIGURES[column].heading, el("div", "figure", el("div", "dots", ...labels)));
  });
  const headings = ["Library", "Verdict", "Why", "Rate over promise"];
  return el("thead", "", el("tr", "", ...headings.map((name) => el("th", "", name)), ...axes));
}

/**
 * @param {Library} row @param {ReturnType<typeof logScale>[]} scales @param {() => void} toggle
 */
function drawLibrary(row, scales, toggle) {
  const cell = (/** @type {string} */ heading, /** @type {Child[]} */ ...content) => {
    const drawn = el("td", "measure", ...content);
    drawn.dataset.heading = heading;
    return drawn;
  };
  const figures = FIGURES.map(({ name, heading, digits }, column) => {
    const figure = row[name];
    if (!figure) return cell(heading, el("p", "hint", "not measured"));
    const dot = styled(el("i", toneOf(row.verdict)), {
      x: scales[column].share(figure.value),
    });
    const value = el("b", name, rounded(figure.value, digits));
    return cell(
      heading,
      el("div", "figure", value, el("div", "dots", dot)),
      el("p", "hint", figure.remark),
    );
  });
  const [rate, ...remarks] = row.rate?.split("; ") ?? [null, "not measured"];
  const cells = [
    el("th", "", button("opener", toggle, row.name), el("div", "hint", row.about)),
    el("td", "", drawVerdict(row.verdict)),
    el("td", "why", ...row.reasons.map((reason) => el("p", "", reason))),
    cell("Rate over promise", el("b", "", rate), el("p", "hint", remarks.join("; "))),
  ];
  return el("tbody", "", el("tr", "library", ...cells, ...figures));
}

/** The row has the one verdict, so its runs show none of their own. @param {Library} row @param {Run[]} runs */
function drawDetail(row, runs) {
  const facts = row.facts.flatMap(([heading, fact]) => [
    el("dt", "muted", heading),
    el("dd", "", fact),
  ]);
  const own = row.runs.map((number) => el("div", "run", ...runParts(runs[number], [], false)));
  const cell = el("td", "", el("dl", "facts", ...facts), ...own);
  cell.colSpan = 4 + FIGURES.length;
  return el("tr", "detail", cell);
}

/** @param {HTMLElement} body @param {HTMLElement | false} detail */
function showDetail(body, detail) {
  body.querySelector(".opener")?.setAttribute("aria-expanded", String(Boolean(detail)));
  body.querySelector(".detail")?.remove();
  if (detail) body.append(detail);
}

/** @param {Board} board */
function drawMeanings(board) {
  const terms = board.verdicts.flatMap(({ name, meaning }) => [
    el("dt", "", drawVerdict(name)),
    el("dd", "", meaning),
  ]);
  return el("div", "part", el("dl", "facts", ...terms), el("p", "hint", board.about));
}
