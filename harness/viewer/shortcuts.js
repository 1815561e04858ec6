// The keys that move a step-through.

import { find } from "./dom.js";

/** @type {Record<string, string>} */
const SHORTCUTS = {
  Home: "first",
  ArrowLeft: "back",
  " ": "play",
  ArrowRight: "next",
  End: "last",
  d: "jump",
};

/** The share of it that is in the window, or of the window if it is taller. @param {Element} player */
function shareInView(player) {
  const { top, bottom, height } = player.getBoundingClientRect();
  const shown = Math.min(bottom, window.innerHeight) - Math.max(top, 0);
  return player.checkVisibility() ? shown / Math.min(height, window.innerHeight) : 0;
}

/** The one with the focus, unless it is scrolled away. Else the one most in view. @param {Element} focus */
function playerFor(focus) {
  const own = focus.closest(".exhibit")?.querySelector(".player") ?? focus.closest(".player");
  if (own && shareInView(own) > 0) return own;
  const offCentre = (/** @type {Element} */ player) => {
    const { top, bottom } = player.getBoundingClientRect();
    return Math.abs(top + bottom - window.innerHeight);
  };
  const inView = [...document.querySelectorAll(".player")].filter((one) => shareInView(one) > 0);
  // Of two that are both in view, or nearly, the one in the middle.
  const tenths = (/** @type {Element} */ player) => Math.round(10 * shareInView(player));
  return inView.sort((a, b) => tenths(b) - tenths(a) || offCentre(a) - offCentre(b))[0] ?? own;
}

document.addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  const name = SHORTCUTS[event.key === "D" ? "d" : event.key];
  const typing = target.matches("select, input:not([type=range])");
  const pressing = name === "play" && target.matches("button");
  if (!name || typing || pressing || event.altKey || event.ctrlKey || event.metaKey) return;
  // Outside a player, the keys that scroll the page go on doing so.
  const scrolls = ["first", "play", "last"].includes(name);
  const player = scrolls ? target.closest(".player") : playerFor(target);
  if (!player) return;
  event.preventDefault();
  find(`[name=${name}]`, player).click();
});
