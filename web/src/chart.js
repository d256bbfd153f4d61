/** Distance by month. Dragging over it, or pressing a year, chooses the dates. */

import { isWithin, years } from "#data";
import { button, byId, columnAt, shape, typed } from "#dom";
import * as format from "#format";
import { sum } from "#totals";

/** @import { Ride } from "#data" */
/** @typedef {{ from: string, to: string }} Period */

const MOST_LABELS = 7;
/** A finger must move this far sideways before it is dragging and not scrolling. */
const DRAG_PIXELS = 12;

/** Every month of every year with a ride, so that one wrong clock does not flatten the rest. */
const MONTHS = years.flatMap((year) =>
  Array.from({ length: 12 }, (_, month) => `${year}-${String(month + 1).padStart(2, "0")}`),
);

/** From the start of one month to the end of another. @type {(first: string, last: string) => Period} */
function periodOf(first, last) {
  const end = new Date(`${last}-01`);
  end.setUTCMonth(end.getUTCMonth() + 1, 0);
  return { from: `${first}-01`, to: end.toISOString().slice(0, 10) };
}

/** @param {string} year */
export const wholeYear = (year) => periodOf(`${year}-01`, `${year}-12`);

/** @type {(a: Period, b: Period) => boolean} */
export const samePeriod = (a, b) => a.from === b.from && a.to === b.to;

/**
 * The dated rides, by the first characters of their day: 7 for a month, and 10 for the day.
 * @type {(rides: Ride[], length: number) => Map<string, Ride[]>}
 */
export function byDay(rides, length) {
  const groups = new Map();
  for (const ride of rides) {
    const key = ride.day?.slice(0, length);
    if (groups.has(key)) groups.get(key).push(ride);
    else if (key) groups.set(key, [ride]);
  }
  return groups;
}

/** Of equals, the first. @type {(groups: Map<string, Ride[]>) => { key: string, metres: number }} */
export function farthest(groups) {
  let most = { key: "", metres: 0 };
  for (const [key, rides] of groups) {
    const metres = sum(rides, "distance_m");
    if (metres > most.metres) most = { key, metres };
  }
  return most;
}

export class Chart {
  #bars = typed("chart-bars", SVGSVGElement);
  #reading = byId("chart-reading");
  /** @type {Map<string, Ride[]>} */
  #months = new Map();
  #period = { from: "", to: "" };
  #most = "";
  #yearButtons;

  /** @param {(period: Period) => void} onChoose */
  constructor(onChoose) {
    byId("chart").hidden = years.length === 0;
    this.#bars.setAttribute("viewBox", `0 0 ${MONTHS.length} 1`);
    this.#followPointer(onChoose);

    const every = Math.ceil(years.length / (2 * MOST_LABELS));
    this.#yearButtons = years.map((year, i) => {
      const label = years.length > MOST_LABELS ? `’${year.slice(2)}` : year;
      const toggle = () =>
        onChoose(
          samePeriod(this.#period, wholeYear(year)) ? { from: "", to: "" } : wholeYear(year),
        );
      const made = button("quiet", toggle, i % every ? "·" : label);
      made.title = made.ariaLabel = `Only ${year}`;
      return made;
    });
    byId("chart-axis").replaceChildren(...this.#yearButtons);
  }

  /** @param {(period: Period) => void} onChoose */
  #followPointer(onChoose) {
    /** @param {PointerEvent} event */
    const monthAt = (event) => MONTHS[columnAt(event, this.#bars, MONTHS.length)];
    /** @type {{ start: PointerEvent, before: Period, dragging: boolean } | null} */
    let press = null;
    /** @type {(start: PointerEvent, end: PointerEvent) => void} */
    const choose = (start, end) => {
      const [first, last] = [monthAt(start), monthAt(end)].sort();
      onChoose(periodOf(first, last));
    };
    this.#bars.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      press = { start: event, before: this.#period, dragging: event.pointerType === "mouse" };
      this.#bars.setPointerCapture(event.pointerId);
      if (press.dragging) choose(event, event);
    });
    this.#bars.addEventListener("pointermove", (event) => {
      if (press) {
        const across = Math.abs(event.clientX - press.start.clientX);
        const down = Math.abs(event.clientY - press.start.clientY);
        if (across > Math.max(DRAG_PIXELS, down)) press.dragging = true;
        if (press.dragging) choose(press.start, event);
      }
      this.#reading.textContent = this.#describe(monthAt(event));
    });
    this.#bars.addEventListener("pointerup", (event) => {
      const isTap = press && Math.abs(event.clientY - press.start.clientY) < DRAG_PIXELS;
      if (press && (press.dragging || isTap)) choose(press.start, event);
      press = null;
    });
    // The browser cancels the pointer when it takes the gesture for a scroll.
    this.#bars.addEventListener("pointercancel", () => {
      if (press) onChoose(press.before);
      press = null;
    });
    this.#bars.addEventListener("pointerleave", () => (this.#reading.textContent = this.#most));
  }

  /** @param {string} month */
  #describe(month) {
    const rides = this.#months.get(month) ?? [];
    return `${format.month(month)}: ${format.distance(sum(rides, "distance_m"))}, ${format.count(rides)}`;
  }

  /** @type {(ofAnyDate: Ride[], inPeriod: Ride[], period: Period) => void} */
  show(ofAnyDate, inPeriod, { from, to }) {
    this.#period = { from, to };
    this.#months = byDay(ofAnyDate, 7);
    // As with the biggest month of `rides stats`, a doubtful distance sets no record.
    const most = farthest(
      byDay(
        inPeriod.filter((ride) => ride.sets_records),
        7,
      ),
    );
    this.#most = most.key && `Most: ${format.distance(most.metres)}, ${format.month(most.key)}`;
    this.#reading.textContent = this.#most;
    this.#yearButtons.forEach((made, i) => {
      made.ariaPressed = String(samePeriod(this.#period, wholeYear(years[i])));
    });

    const tallest = farthest(this.#months).metres || 1;
    const bars = MONTHS.flatMap((month, column) => {
      const rides = this.#months.get(month);
      if (!rides) return [];
      const height = Math.max(0.03, sum(rides, "distance_m") / tallest);
      const chosen = isWithin(month, from.slice(0, 7), to.slice(0, 7));
      const place = { x: column + 0.12, y: 1 - height, width: 0.76, height };
      return shape("rect", { ...place, class: chosen ? "chosen" : "" });
    });
    this.#bars.replaceChildren(...bars);
  }
}
