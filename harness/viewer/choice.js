// What the reader asks of a scoreboard. The choice is kept in the address, so that it can be shared.

/** @import {Board, Library} from "./types.js" */
import { el } from "./dom.js";

/** @typedef {[value: string, label: string]} Offer */

/** The first offer of a row of radio buttons has no value, so that a plain address stands for it. @param {Board} board */
export function drawChoices({ needs, groups, rows }) {
  const languages = [...new Set(rows.flatMap((row) => row.languages))];
  return el(
    "form",
    "choices",
    offer("Language", "language", "radio", [
      ["", "Any"],
      ...languages.map((name) => /** @type {Offer} */ ([name, name])),
    ]),
    offer(
      "Needs",
      "need",
      "checkbox",
      needs.map(({ name, meaning }) => [name, meaning]),
    ),
    offer("Verdict", "only", "checkbox", [["pass", "Passes only"]]),
    offer("Sort by", "sort", "radio", [
      ["", "Verdict"],
      ["bits", "Fewest bits"],
      ["lookup", "Fastest lookup"],
    ]),
    groups.length > 1 &&
      offer(
        "Show",
        "group",
        "radio",
        groups.map(({ name, meaning }, place) => [place > 0 ? name : "", meaning]),
      ),
  );
}

/** @param {string} heading @param {string} name @param {string} type @param {Offer[]} offers */
function offer(heading, name, type, offers) {
  const labels = offers.map(([value, label]) => {
    const input = Object.assign(el("input", ""), { type, name, value });
    input.defaultChecked = value === "";
    return el("label", "", input, label);
  });
  return el("fieldset", "", el("legend", "hint", heading), ...labels);
}

/** Sets the form as the address has it. What the form does not offer is passed over. @param {HTMLFormElement} form */
export function readAddress(form) {
  const asked = new URLSearchParams(location.hash.slice(1));
  form.reset();
  for (const input of form.querySelectorAll("input")) {
    input.checked ||= asked.getAll(input.name).includes(input.value);
  }
  return new Set(asked.getAll("open"));
}

/** @param {HTMLFormElement} form @param {Iterable<string>} open The rows whose detail is shown. */
export function addressOf(form, open) {
  const chosen = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  const pairs = [...chosen, ...[...open].map((name) => ["open", name])];
  return `#${new URLSearchParams(pairs.filter(([, value]) => value))}`;
}

/** The rows that suit the choice, whatever their verdicts, in its order. @param {Board} board @param {FormData} choice */
export function suitedRows({ verdicts, groups, rows }, choice) {
  const [language, sort] = [choice.get("language"), choice.get("sort")];
  const suited = rows.filter(
    (row) =>
      row.group === (choice.get("group") || groups[0]?.name) &&
      (!language || row.languages.includes(String(language))) &&
      choice.getAll("need").every((need) => row.needs.includes(String(need))),
  );
  const rank = (/** @type {Library} */ row) =>
    verdicts.findIndex(({ name }) => name === row.verdict);
  // Two figures that are both missing differ by NaN, which counts as no difference.
  const by = (/** @type {"bits" | "lookup"} */ figure, /** @type {Library[]} */ ...pair) =>
    (pair[0][figure]?.value ?? Infinity) - (pair[1][figure]?.value ?? Infinity);
  return suited.sort((a, b) => {
    const first = sort === "bits" || sort === "lookup" ? by(sort, a, b) : 0;
    return first || rank(a) - rank(b) || by("bits", a, b) || 0;
  });
}
