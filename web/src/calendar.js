/** The days ridden in one year, a column to a week. Pressing a day chooses it. */

import { byDay, farthest, samePeriod, wholeYear } from "#chart";
import { isWithin, years } from "#data";
import { byId, shape, typed } from "#dom";
import * as format from "#format";
import { sum } from "#totals";

/** @import { Period } from "#chart" */
/** @import { Ride } from "#data" */

const DAY_MS = 86_400_000;
/** The units of the picture that a day takes up. */
const CELL = 10;

/** The year that the dates lie in, or the only year that there is. @param {Period} period */
function yearOf({ from, to }) {
  const inPeriod = years.filter((year) => year >= from.slice(0, 4) && (!to || year <= to));
  return inPeriod.length === 1 ? inPeriod[0] : null;
}

/** Each day, with its place. Weeks start on Monday, as they do in `rides stats`. @param {string} year */
function daysOf(year) {
  const first = new Date(`${year}-01-01`);
  const before = (first.getUTCDay() + 6) % 7;
  const days = Array.from({ length: 366 }, (_, i) => ({
    day: new Date(first.getTime() + i * DAY_MS).toISOString().slice(0, 10),
    x: Math.floor((before + i) / 7) * CELL,
    y: ((before + i) % 7) * CELL,
  }));
  return days.filter(({ day }) => day.startsWith(year));
}

export class Calendar {
  #grid = typed("calendar-days", SVGSVGElement);
  #reading = byId("calendar-reading");
  /** @type {Map<string, Ride[]>} */
  #days = new Map();
  #period = { from: "", to: "" };

  /** @param {(period: Period) => void} onChoose */
  constructor(onChoose) {
    /** @param {Event} event */
    const dayAt = ({ target }) => (target instanceof SVGElement && target.dataset.day) || "";
    this.#grid.addEventListener("click", (event) => {
      const day = dayAt(event);
      const alone = { from: day, to: day };
      // One day's totals take less room than a year's, which would move the days under the pointer.
      const summary = byId("summary");
      summary.style.minHeight = `${summary.getBoundingClientRect().height}px`;
      if (samePeriod(alone, this.#period) && day) onChoose(wholeYear(day.slice(0, 4)));
      else if (this.#days.has(day)) onChoose(alone);
    });
    this.#grid.addEventListener("pointermove", (event) => this.#describe(dayAt(event)));
    this.#grid.addEventListener("pointerleave", () => this.#describe(""));
  }

  /** @param {string} day */
  #describe(day) {
    const rides = this.#days.get(day);
    const ridden = rides ? `: ${format.distance(sum(rides, "distance_m"))}` : "";
    this.#reading.textContent = day && format.day(day) + ridden;
  }

  /** @type {(ofAnyDate: Ride[], period: Period) => void} */
  show(ofAnyDate, { from, to }) {
    this.#period = { from, to };
    const year = yearOf(this.#period);
    byId("calendar").hidden = !year;
    if (!year) return void byId("summary").style.removeProperty("min-height");
    const inYear = ofAnyDate.filter(({ day }) => day?.startsWith(year));
    this.#days = byDay(inYear, 10);
    const days = `${this.#days.size} ${this.#days.size === 1 ? "day" : "days"}`;
    byId("calendar-title").textContent =
      `${days} ${format.areRides(inYear) ? "ridden" : "active"} in ${year}`;

    const longest = farthest(this.#days).metres || 1;
    const cells = daysOf(year).flatMap(({ day, x, y }) => {
      const cell = shape("rect", { x, y, width: CELL, height: CELL, rx: 2.5, "data-day": day });
      const rides = this.#days.get(day);
      if (rides) {
        cell.classList.add("ridden");
        cell.classList.toggle("chosen", isWithin(day, from, to));
        cell.style.fillOpacity = String(0.3 + 0.7 * Math.sqrt(sum(rides, "distance_m") / longest));
      }
      if (!day.endsWith("-01")) return [cell];
      const label = shape("text", { x: x + CELL / 2, y: 8.6 * CELL });
      label.textContent = format.month(day).slice(0, 3);
      return [cell, label];
    });
    this.#grid.replaceChildren(...cells);
  }
}
