// Steps, plays and scrubs through the frames of a trace.

/** @import {Side, Trace} from "./types.js" */
import { drawCounters } from "./counters.js";
import { button, classes, el, fill, find, styled, thousands } from "./dom.js";
import { drawKeys } from "./keys.js";

// In milliseconds. A long case plays faster, so that it ends in about this time.
const PLAY_TIME = 12_000;
const SLOWEST_FRAME = 600;
// In pixels. A page is laid out for paper only after its scripts have had their say.
const PAPER_WIDTH = 640;

export class Player {
  /** @type {WeakMap<Element, Player>} */
  static #all = new WeakMap();
  static #onPaper = false;

  element = document.importNode(find(".player", playerTemplate()), true);
  #slider = /** @type {HTMLInputElement} */ (find("input", this.element));
  #picture = find(".picture", this.element);
  #at = 0;
  #width = 0;
  #timer = 0;
  #trace;
  #sides;

  /** It opens where things go wrong, or else at the end. @param {Trace} trace @param {Side[]} sides */
  constructor(trace, sides) {
    this.#trace = trace;
    this.#sides = sides;
    this.#control("first").onclick = () => this.seek(0);
    this.#control("back").onclick = () => this.seek(this.#at - 1);
    this.#control("play").onclick = () => (this.#timer ? this.#pause() : this.#play());
    this.#control("next").onclick = () => this.seek(this.#at + 1);
    this.#control("last").onclick = () => this.seek(Infinity);
    this.#control("jump").onclick = () => this.jump();
    this.#slider.oninput = () => this.seek(this.#slider.valueAsNumber);
    new ResizeObserver(() => this.#refit()).observe(find(".transport", this.element));
    this.load(trace, sides, trace.moment ?? trace.length);
    Player.#all.set(this.element, this);
  }

  /** Draws every player in the page now, for paper or for the screen. @param {boolean} onPaper */
  static fitAll(onPaper) {
    Player.#onPaper = onPaper;
    for (const element of document.querySelectorAll(".player")) {
      const player = Player.#all.get(element);
      if (player) player.#refit();
    }
  }

  /** To where things go wrong, or else to the end. */
  jump() {
    this.seek(this.#frameOf(this.#trace.moment ?? this.#trace.length));
  }

  /** @param {Trace} trace @param {Side[]} sides @param {number} op */
  load(trace, sides, op) {
    this.#trace = trace;
    this.#sides = sides;
    const last = trace.frames.length - 1;
    this.#slider.max = String(last);
    const jump = this.#control("jump");
    jump.textContent = trace.picture === "counters" ? "Jump to divergence" : "Jump to the fault";
    jump.toggleAttribute("disabled", trace.moment === null);
    const moment = find(".moment", this.element);
    styled(moment, { share: this.#frameOf(trace.moment) / last }).hidden = trace.moment === null;
    fill(find(".steps", this.element), ...this.#stepButtons());
    this.seek(this.#frameOf(op));
  }

  /** @param {number} at */
  seek(at) {
    this.#pause();
    this.#show(at);
  }

  /** @param {string} name */
  #control(name) {
    return find(`[name=${name}]`, this.element);
  }

  /** @param {number | null} op */
  #frameOf(op) {
    return this.#trace.frames.findIndex((frame) => frame.op === op);
  }

  #stepButtons() {
    return this.#trace.steps.flatMap(({ text, first, last }, index, steps) => {
      const skipped = first - 1 - (steps[index - 1]?.last ?? 0);
      const times = last > first && el("span", "muted", ` ×${thousands(last - first + 1)}`);
      const { moment } = this.#trace;
      const fault = moment !== null && first <= moment && moment <= last;
      const seek = () => this.seek(this.#frameOf(last));
      return [
        skipped > 0 && el("span", "muted", `${thousands(skipped)} more`),
        button(classes({ step: true, fault }), seek, text, times),
      ];
    });
  }

  #play() {
    const last = this.#trace.frames.length - 1;
    this.#show(this.#at === last ? 0 : this.#at);
    this.#control("play").ariaPressed = "true";
    const advance = () => (this.#at + 1 < last ? this.#show(this.#at + 1) : this.seek(last));
    this.#timer = window.setInterval(advance, Math.min(SLOWEST_FRAME, PLAY_TIME / last));
  }

  #pause() {
    window.clearInterval(this.#timer);
    this.#timer = 0;
    this.#control("play").ariaPressed = "false";
  }

  #refit() {
    this.#width = Player.#onPaper ? PAPER_WIDTH : this.#picture.clientWidth;
    this.#show(this.#at);
  }

  /** @param {number} wanted */
  #show(wanted) {
    const [trace, width] = [this.#trace, this.#width];
    const at = (this.#at = Math.max(0, Math.min(wanted, trace.frames.length - 1)));
    const { op, text } = trace.frames[at];
    const position = `op ${thousands(op)} of ${thousands(trace.length)}`;
    this.#slider.value = String(at);
    this.#slider.ariaValueText = `${position} ${text}`;
    // It has room for the last op, so that the scrubber keeps its length under the pointer.
    const letters = "op  of ".length + 2 * thousands(trace.length).length;
    styled(find(".position", this.element), { letters }).textContent = position;
    this.element.querySelectorAll(".step").forEach((step, index) => {
      const { first, last } = trace.steps[index];
      step.ariaCurrent = first <= op && op <= last ? "step" : null;
    });
    if (width === 0) return;
    const framed = trace.frames.length - 1;
    fill(
      this.#picture,
      ...(trace.picture === "counters"
        ? drawCounters(trace, at, this.#sides, width)
        : drawKeys(trace, at, width, (place) => this.seek(place))),
      framed < trace.length &&
        el(
          "p",
          "hint",
          `Stepping through ${framed} of ${thousands(trace.length)} ops: those near the ends and any fault, and an even spread.`,
        ),
    );
  }
}

function playerTemplate() {
  return /** @type {HTMLTemplateElement} */ (find("#player")).content;
}
