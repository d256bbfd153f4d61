/** A ride's elevation, speed and heart rate against distance, with one cursor through them all. */

import { byId, element, shape } from "#dom";
import * as format from "#format";

/** @import { Ride, Series } from "#data" */

/**
 * @typedef {object} Plot
 * @property {string} name
 * @property {(ride: Ride) => Series} series
 * @property {number} leastRange So that a flat or steady ride looks it.
 * @property {(ride: Ride) => string} caption
 * @property {(value: number) => string} reading
 */

/** @type {Plot[]} */
const PLOTS = [
  {
    name: "elevation",
    series: (ride) => ride.series.heights_dm,
    leastRange: 600,
    caption: ({ lowest_m, highest_m }) =>
      lowest_m === null || highest_m === null
        ? "Elevation"
        : `Elevation, ${format.height(lowest_m)} to ${format.height(highest_m)}`,
    reading: (decimetres) => format.height(decimetres / 10),
  },
  {
    name: "speed",
    series: (ride) => ride.series.speeds_dm_per_s,
    leastRange: 30,
    caption({ series }) {
      const known = series.speeds_dm_per_s.filter((speed) => speed !== null);
      const [low, high] = [Math.min(...known), Math.max(...known)];
      return `Speed, ${format.speed(low / 10).split(" ")[0]} to ${format.speed(high / 10)}`;
    },
    reading: (decimetres) => format.speed(decimetres / 10),
  },
  {
    name: "heart-rate",
    series: (ride) => ride.series.heart_rates_bpm,
    leastRange: 30,
    caption: ({ heart_rate_bpm }) =>
      heart_rate_bpm ? `Heart rate, ${format.whole(heart_rate_bpm)} bpm on average` : "Heart rate",
    reading: (bpm) => `${bpm} bpm`,
  },
];

/**
 * An outline, and the area under it, broken wherever a value is missing. Both fill a unit square.
 * @type {(series: Series, leastRange: number) => SVGElement[]}
 */
function outline(series, leastRange) {
  const known = series.filter((value) => value !== null);
  const low = Math.min(...known);
  const range = Math.max(leastRange, Math.max(...known) - low);
  let line = "";
  let area = "";
  series.forEach((value, i) => {
    if (value === null) return;
    const [x, y] = [i / (series.length - 1), 0.9 - (0.86 * (value - low)) / range];
    const starts = (series[i - 1] ?? null) === null;
    const ends = (series[i + 1] ?? null) === null;
    line += `${starts ? "M" : "L"}${x} ${y}`;
    area += `${starts ? `M${x} 1` : ""}L${x} ${y}${ends ? "V1" : ""}`;
  });
  return [shape("path", { class: "area", d: area }), shape("path", { class: "line", d: line })];
}

/**
 * How far into the ride a point of the plot is. The plot leaves out the gaps in a recording.
 * @type {(ride: Ride, fraction: number) => number}
 */
function metresAt({ spans_m, distance_m }, fraction) {
  let left = fraction * spans_m.reduce((sum, [from, to]) => sum + to - from, 0);
  for (const [from, to] of spans_m) {
    if (left <= to - from) return from + left;
    left -= to - from;
  }
  return spans_m.at(-1)?.[1] ?? fraction * distance_m;
}

export class Profile {
  #box = byId("profile");
  /** @type {Ride | null} */
  #ride = null;
  /** @type {{ plot: Plot, reading: HTMLElement, cursor: SVGElement }[]} */
  #shown = [];

  /** @param {(fraction: number | null) => void} onPoint Told how far along the pointer is. */
  constructor(onPoint) {
    /** @param {number | null} fraction */
    const pointAt = (fraction) => {
      this.#read(fraction);
      onPoint(fraction);
    };
    /** @param {PointerEvent} event */
    const follow = ({ clientX }) => {
      const { left, width } = this.#box.getBoundingClientRect();
      pointAt(Math.max(0, Math.min(1, (clientX - left) / width)));
    };
    this.#box.addEventListener("pointerdown", follow);
    this.#box.addEventListener("pointermove", follow);
    this.#box.addEventListener("pointercancel", () => pointAt(null));
    // A finger leaves as soon as it is lifted, which is when the reading can be seen.
    this.#box.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType !== "touch") pointAt(null);
    });
  }

  /** @param {number | null} fraction */
  #read(fraction) {
    const ride = this.#ride;
    this.#shown.forEach(({ plot, reading, cursor }, i) => {
      cursor.setAttribute("d", fraction === null ? "" : `M${fraction} 0v1`);
      if (!ride || fraction === null) return reading.replaceChildren();
      const series = plot.series(ride);
      const value = series[Math.round(fraction * (series.length - 1))];
      const where = i === 0 ? ` at ${format.distance(metresAt(ride, fraction))}` : "";
      reading.textContent = (value === null ? "Unknown" : plot.reading(value)) + where;
    });
  }

  /** @type {(ride: Ride, climbs: [foot: number, top: number][]) => void} */
  show(ride, climbs) {
    this.#ride = ride;
    this.#shown = [];
    this.#box.replaceChildren();
    for (const plot of PLOTS.filter(({ series }) => series(ride).length > 0)) {
      const reading = element("span", "reading");
      const cursor = shape("path", { class: "cursor" });
      const picture = shape("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" });
      picture.ariaHidden = "true";
      const bands = climbs.map(([x, top]) => shape("rect", { x, width: top - x, height: 1 }));
      picture.append(...bands, ...outline(plot.series(ride), plot.leastRange), cursor);
      const caption = element("figcaption", "", element("span", "", plot.caption(ride)), reading);
      this.#box.append(element("figure", plot.name, caption, picture));
      this.#shown.push({ plot, reading, cursor });
    }
    this.#box.hidden = this.#shown.length === 0;
  }
}
