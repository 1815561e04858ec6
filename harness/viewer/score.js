// A case that is read and not stepped through, with its threads side by side.

/** @import {Line, Stretch} from "./types.js" */
import { classes, counted, el, thousands } from "./dom.js";

/** @param {Stretch[]} stretches */
export function drawScore(stretches) {
  const drawn = stretches.map(({ threads, columns }) => {
    const lists = columns.map((lines, index) =>
      el(
        "div",
        "",
        threads && el("h3", "", `Thread ${index + 1}`),
        el("ol", "", ...lines.map(drawLine)),
      ),
    );
    return el("div", classes({ stretch: true, threads }), ...lists);
  });
  const lines = stretches.flatMap((stretch) => stretch.columns.flat());
  const hints = [
    stretches.some((stretch) => stretch.threads) &&
      "Threads start together, and no op of one is known to come before an op of another.",
    lines.some((line) => "text" in line && line.on_the_lost_key) &&
      "◆ marks the ops on the key that goes missing.",
    lines.some((line) => "text" in line && line.missed === "perhaps") &&
      "One of its lookups answered false, and this older record does not say which.",
  ];
  return el("div", "score", ...drawn, el("p", "hint", hints.filter(Boolean).join(" ")));
}

/** @param {Line} line */
function drawLine(line) {
  if ("left_out" in line) return el("li", "hint", `⋮ ${counted(line.left_out, "more op")}`);
  const { text, times, refused, on_the_lost_key, missed } = line;
  return el(
    "li",
    classes({ missing: on_the_lost_key, missed }),
    el("code", "", text),
    times > 1 && el("span", "muted", ` ×${thousands(times)}`),
    refused && el("span", "unsure", " refused"),
    missed && el("span", "", missed === "surely" ? " ← answers false" : " ← may be the one"),
  );
}
