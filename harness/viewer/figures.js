// The lab's live figures, and its list of held items.

/** @import {Answer, Figures, Held} from "./types.js" */
import { button, classes, el, percent, table, thousands } from "./dom.js";

const ITEMS_LISTED = 300;

/** @param {Answer} answer */
export function drawFigures({ held, load, theory, sides }) {
  /** @param {string} id @param {string} name @param {string} value @param {string} formula */
  const tile = (id, name, value, formula) =>
    el("div", "", el("dt", "", name), el("dd", "", figure(id, value), el("small", "", formula)));
  /** @param {string} name @param {(figures: Figures, role: string) => Node} cell */
  const row = (name, cell) => [
    name,
    ...sides.map(({ figures }, side) =>
      figures ? cell(figures, ["oracle", "subject"][side]) : el("span", "crash", "crashed"),
    ),
  ];
  const tiles = [
    tile("held", "Items held", thousands(held.length), "n, each counted once"),
    tile("load", "Load factor", load.toFixed(3), "nk / m"),
    tile("theory", "False positives in theory", percent(theory), "(1 − exp(−nk / m))ᵏ"),
  ];
  const rows = [
    row("False positives, measured", ({ positives, lookups }, role) => {
      const title = `${thousands(positives)} of ${thousands(lookups)} items that are not held`;
      return Object.assign(figure(`${role}-measured`, percent(positives / lookups)), { title });
    }),
    row("Overflow events", ({ overflows }, role) =>
      figure(`${role}-overflows`, thousands(overflows)),
    ),
    row("False negatives right now", ({ false_negatives }, role) => {
      const count = figure(`${role}-false-negatives`, thousands(false_negatives));
      return el("span", classes({ "badge bad": false_negatives }), count);
    }),
  ];
  return [el("dl", "tiles", ...tiles), table(["", ...sides.map((side) => side.name)], rows)];
}

/** @param {string} id @param {string} value */
function figure(id, value) {
  return Object.assign(el("span", "", value), { id: `figure-${id}` });
}

/** @param {Answer} answer @param {(word: string, place: number, clicks: number) => void} onclick */
export function drawHeld({ held, sides }, onclick) {
  if (held.length === 0) return [el("li", "muted", "Nothing is held.")];
  const isLost = (/** @type {Held} */ item) => item.lost.includes(true);
  // If not all fit, the lost ones come first, and then the newest.
  const lostFirst = held.toReversed().sort((a, b) => Number(isLost(b)) - Number(isLost(a)));
  const listed = held.length > ITEMS_LISTED ? lostFirst.slice(0, ITEMS_LISTED) : held;
  const items = listed.map((item, place) => {
    const { word, name, copies, lost } = item;
    const chip = button(
      classes({ item: true, gone: isLost(item) }),
      (event) => onclick(word, place, event.detail),
      el("span", "word", name),
      copies > 1 && el("span", "muted", `×${thousands(copies)}`),
      isLost(item) &&
        el("b", "", lost[0] ? (lost[1] ? "lost by both" : "lost by the oracle") : "lost"),
    );
    chip.value = word;
    const losers = sides.filter((_, side) => lost[side]).map((side) => side.name);
    chip.title = `${losers.length > 0 ? `Reported absent by: ${losers.join(", ")}. ` : ""}Click to delete it.`;
    return el("li", "", chip);
  });
  const rest = held.length - listed.length;
  return [...items, rest > 0 && el("li", "muted", `and ${thousands(rest)} more`)];
}
