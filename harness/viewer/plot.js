// A plot with two logarithmic axes. All of it is placed in shares, so it fits any width.

import { classes, el, styled } from "./dom.js";

/**
 * @typedef {{x: number, y: number, low?: number, high?: number, title: string, broken?: boolean,
 *   open?: boolean, below?: boolean}} Point `below` marks a value that is only known to be under `y`.
 * @typedef {{name: string, tone: number, sign?: string, points: Point[]}} Series
 * @typedef {{name: string, tone?: number, y: (x: number) => number, floor?: boolean, line?: boolean}} Guide
 *   Nothing lies under a floor, so its name stands there. A line is where a rate fails.
 * @typedef {{name: string, label: (value: number) => string, falling?: boolean}} Axis
 */

const TONES = 8;
const GUIDE_STEPS = 96;

/** @param {string} title @param {Axis} across @param {Axis} up @param {Series[]} all @param {Guide[]} guides */
export function drawPlot(title, across, up, all, guides) {
  const series = all.filter(({ points }) => points.length > 0);
  const points = series.flatMap((one) => one.points);
  if (points.length === 0) return null;
  const x = logScale(
    points.map((point) => point.x),
    across.falling,
  );
  const along = Array.from({ length: GUIDE_STEPS + 1 }, (_, step) => x.value(step / GUIDE_STEPS));
  const y = logScale([
    ...points.flatMap((point) => [point.y, point.high ?? point.y]),
    ...guides.flatMap((guide) => points.map((point) => guide.y(point.x))),
  ]);
  const place = (/** @type {{x: number, y: number}} */ at) => ({
    x: x.share(at.x),
    y: y.share(at.y),
  });

  const rules = guides.map((guide) => {
    const corners = along.map((at) => place({ x: at, y: guide.y(at) }));
    const label = el("span", classes({ "guide-name": true, floor: guide.floor }), guide.name);
    styled(label, corners[guide.floor ? GUIDE_STEPS / 2 : 0]);
    const parts = [polyline(corners), guide.name !== "" && label];
    return toned(el("div", classes({ guide: true, line: guide.line }), ...parts), guide.tone);
  });
  const layers = series.map(({ name, tone, sign, points }) => {
    const marks = points.flatMap((point) => {
      const { low, high, broken, open, below } = point;
      const mark = styled(
        el("b", classes({ point: true, broken, open, below, sign }), sign),
        place(point),
      );
      mark.title = `${name}: ${point.title}`;
      if (low === undefined || high === undefined) return [mark];
      return [
        styled(el("i", "whisker"), { ...place({ ...point, y: low }), to: y.share(high) }),
        mark,
      ];
    });
    return toned(el("div", "series", polyline(points.map(place)), ...marks), tone);
  });
  const ticks = [
    ...x.ticks.map((at) => styled(el("span", "tick across", across.label(at)), { x: x.share(at) })),
    ...y.ticks.map((at) => styled(el("span", "tick up", up.label(at)), { y: y.share(at) })),
  ];
  return el(
    "figure",
    "plot",
    el("figcaption", "", el("h3", "", title), el("span", "hint", up.name)),
    el("div", "field", ...ticks, ...rules, ...layers),
    el("p", "hint axis-name", across.name),
  );
}

/** @template {HTMLElement} Toned @param {Toned} element @param {number} [tone] */
export function toned(element, tone) {
  if (tone !== undefined) element.classList.add(`tone-${tone % TONES}`);
  return element;
}

/** It has a margin round the values. What is off the scale stands at its edge. @param {number[]} values */
export function logScale(values, falling = false) {
  const logs = values.filter((value) => value > 0).map(Math.log10);
  const margin = Math.max(0.15, (Math.max(...logs) - Math.min(...logs)) / 14);
  const [least, most] = [Math.min(...logs) - margin, Math.max(...logs) + margin];
  const turned = (/** @type {number} */ share) => (falling ? 1 - share : share);
  const span = most - least;
  const factors = span < 0.8 ? [1, 1.5, 2, 3, 5, 7] : span < 2.5 ? [1, 2, 5] : [1];
  const decades = Array.from(
    { length: Math.ceil(span) + 1 },
    (_, step) => Math.floor(least) + step,
  );
  return {
    share: (/** @type {number} */ value) =>
      turned(Math.min(1, Math.max(0, (Math.log10(value) - least) / span)) || 0),
    value: (/** @type {number} */ share) => 10 ** (least + turned(share) * span),
    ticks: decades
      .filter((decade) => decade % Math.ceil(span / 7) === 0)
      .flatMap((decade) => factors.map((factor) => Number(`${factor}e${decade}`)))
      .filter((tick) => least <= Math.log10(tick) && Math.log10(tick) <= most),
  };
}

/** @param {{x: number, y: number}[]} corners */
function polyline(corners) {
  const [svg, line] = ["svg", "polyline"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 1 1");
  svg.setAttribute("preserveAspectRatio", "none");
  line.setAttribute("points", corners.map(({ x, y }) => `${x},${1 - y}`).join(" "));
  svg.append(line);
  return svg;
}
