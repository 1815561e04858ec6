// Builds elements and formats numbers. Strings only ever become text nodes, never markup.

import { withKeys } from "./text.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function el(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  return fill(element, ...children);
}

/**
 * Replaces the element's children, leaving out the empty ones.
 * @template {Element} Parent
 * @param {Parent} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const nodes = children.map((child) => (typeof child === "string" ? withKeys(child) : child));
  element.replaceChildren(...nodes.flat().flatMap((child) => child || []));
  return element;
}

/**
 * Sets the numbers that the element's style works from: `{at: 1}` is `--at: 1`.
 * @template {HTMLElement} Styled
 * @param {Styled} element
 * @param {Record<string, number>} values
 */
export function styled(element, values) {
  for (const [name, value] of Object.entries(values)) {
    element.style.setProperty(`--${name}`, String(value));
  }
  return element;
}

/** The names whose value is true. @param {Record<string, unknown>} names */
export function classes(names) {
  return Object.keys(names)
    .filter((name) => names[name])
    .join(" ");
}

/** An element that the page is known to have. @param {string} selector @param {ParentNode} within */
export function find(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** A control that the page is known to have. @param {string} id */
export function field(id) {
  return /** @type {HTMLInputElement} */ (find(`#${id}`));
}

/** @param {string} className @param {(event: MouseEvent) => void} onclick @param {Child[]} children */
export function button(className, onclick, ...children) {
  return Object.assign(el("button", className, ...children), { type: "button", onclick });
}

/** @param {Child[]} head @param {Child[][]} rows Each begins with its heading. */
export function table(head, rows) {
  const row = (/** @type {Child[]} */ [first, ...rest]) =>
    el("tr", "", el("th", "", first), ...rest.map((cell) => el("td", "", cell)));
  const headings = el("tr", "", ...head.map((heading) => el("th", "", heading)));
  return el("table", "", el("thead", "", headings), el("tbody", "", ...rows.map(row)));
}

/** @param {([swatch: string, meaning: string] | false)[]} entries */
export function legend(entries) {
  const items = entries.map((entry) => entry && el("li", "", el("i", entry[0]), entry[1]));
  return el("ul", "legend", ...items);
}

/** @param {string[]} lines */
export function bullets(lines) {
  return el("ul", "notes", ...lines.map((line) => el("li", "", line)));
}

/** In the reader's time zone. @param {number} seconds Since 1970. */
export function dated(seconds) {
  const date = new Date(1000 * seconds);
  const text = date.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "long" });
  return Object.assign(el("time", "", text), { dateTime: date.toISOString() });
}

export function pageData() {
  return JSON.parse(find("#data").textContent);
}

/** `1,234,567`. @param {number} number */
export function thousands(number) {
  return number.toLocaleString("en");
}

/** `1 op`, `1,000 ops`. @param {number} number @param {string} noun */
export function counted(number, noun) {
  return `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** `0.973%`, to three digits. @param {number} rate */
export function percent(rate) {
  const notation = rate > 0 && rate < 1e-8 ? "scientific" : "standard";
  return rate.toLocaleString("en", { style: "percent", maximumSignificantDigits: 3, notation });
}

/**
 * `0.973%`, or `1.2e-6` where there would be too many zeros to count.
 * @param {number} rate
 * @param {number} [like] The rate that decides which, so that two can be compared.
 */
export function shortRate(rate, like = rate) {
  if (like >= 1e-3 || like === 0) return percent(rate);
  return rate === 0 ? "0" : Number(rate.toPrecision(2)).toExponential();
}
