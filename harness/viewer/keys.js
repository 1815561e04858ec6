// A black box's timeline: which keys it holds after each op, and when it loses one.

/** @import {KeyFrame, KeyTrace} from "./types.js" */
import { classes, el, legend, styled, thousands } from "./dom.js";

// In pixels. Where ops stand closer, only the current one and the moment get a sign.
const SIGN_WIDTH = 28;

/**
 * @param {KeyTrace} trace
 * @param {number} at
 * @param {number} width
 * @param {(at: number) => void} seek
 */
export function drawKeys({ frames, lanes, keys, moment, refusals_known }, at, width, seek) {
  const now = frames[at];
  const roomy = frames.length * SIGN_WIDTH <= width;
  const signed = (/** @type {KeyFrame} */ frame) => roomy || frame === now || frame.op === moment;

  /** @param {(HTMLElement | false)[]} layers */
  const track = (...layers) => {
    const seams = frames.map(
      (frame, place) => frame.seam && signed(frame) && styled(el("i", "seam"), { place }),
    );
    const element = el("div", "track", el("i", "cursor"), ...layers, ...seams);
    element.onclick = (event) => {
      const box = element.getBoundingClientRect();
      seek(Math.floor(((event.clientX - box.left) / box.width) * frames.length));
    };
    return element;
  };

  const mostCopies = Math.max(2, ...frames.flatMap((frame) => frame.copies));
  const held = frames.map((frame) => frame.held);
  const rows = lanes.map((key, lane) => {
    const counts = frames.map((frame) => frame.copies[lane]);
    const isLost = (/** @type {KeyFrame} */ frame) => lane === 0 && frame.lost;
    const signs = frames.map(
      (frame, place) =>
        frame.touched.includes(lane) &&
        signed(frame) &&
        opSign(frame, place, stair(counts[place], mostCopies)),
    );
    const copies = now.copies[lane];
    const state = isLost(now) ? "lost" : copies === 0 ? "not held" : "held";
    return el(
      "div",
      classes({ lane: true, gone: isLost(now), idle: copies === 0 }),
      el("code", "key", `key ${key}`),
      track(
        area("used", counts, mostCopies, (place) => !isLost(frames[place])),
        area("lost", counts, mostCopies, (place) => isLost(frames[place])),
        ...signs,
      ),
      el("span", "state", state, copies > 1 && ` ×${thousands(copies)}`),
    );
  });
  /** @param {KeyFrame} frame @param {number} place */
  const seamName = ({ seam, op }, place) =>
    seam !== undefined &&
    (roomy || op === moment) &&
    styled(el("b", "mark seam-name", seam), { place, height: 100 });
  const total = el(
    "div",
    "lane total",
    el("span", "key", "keys held", now.filter !== undefined && ` in filter ${now.filter}`),
    track(
      area("all", held, Math.max(2, ...held), () => true),
      ...frames.map(seamName),
    ),
    el("span", "state", thousands(now.held)),
  );

  const failing = moment !== null && now.op >= moment;
  return [
    el(
      "p",
      "caption",
      now.op === 0 ? el("span", "muted", "Before the first op") : el("code", "op", now.text),
      now.remark &&
        el("span", `badge ${failing ? "bad" : now.seam ? "plain" : "unsure"}`, now.remark),
    ),
    styled(el("div", "timeline", ...rows, total), { frames: frames.length, at }),
    legend([
      ["swatch used", "held; taller is more copies"],
      frames.some((frame) => frame.lost) && ["swatch lost", "held, yet reported absent"],
      ["sign add", "add"],
      ["sign remove", "remove"],
      ["sign has", "has"],
      ["sign refused", "refused"],
    ]),
    frames.at(-1)?.filter !== undefined &&
      el("p", "hint", "The lanes show the filter that is in use at each op."),
    keys > lanes.length && el("p", "hint", `Showing ${lanes.length} of ${thousands(keys)} keys.`),
    !refusals_known &&
      el("p", "hint", "Refusals are not on record, so every add is drawn as taken."),
  ];
}

/** It stands on its stair. @param {KeyFrame} frame @param {number} place @param {number} height */
function opSign({ sign, refused }, place, height) {
  return styled(el("b", classes({ mark: true, refused }), sign), { place, height });
}

/** A height in percent. One copy among thousands must still show. @param {number} count @param {number} most */
function stair(count, most) {
  return count > 0 ? 25 + (75 * count) / most : 0;
}

/**
 * A staircase with a step for each frame that `includes` takes.
 * @param {string} kind
 * @param {number[]} counts
 * @param {number} most The count that takes the full height.
 * @param {(place: number) => boolean} includes
 */
function area(kind, counts, most, includes) {
  const corners = counts.flatMap((count, place) => {
    const height = includes(place) ? stair(count, most) : 0;
    return [place, place + 1].map((edge) => `${(100 * edge) / counts.length}% ${100 - height}%`);
  });
  const element = el("i", `area ${kind}`);
  element.style.clipPath = `polygon(0 100%, ${corners.join(", ")}, 100% 100%)`;
  return element;
}
