/** Figures as people read them, in the library's units. */

import { page } from "#data";

/** @import { Ride } from "#data" */

export const distanceUnit = page.miles
  ? { name: "mi", metres: 1609.344 }
  : { name: "km", metres: 1000 };
const heightUnit = page.feet ? { name: "ft", metres: 0.3048 } : { name: "m", metres: 1 };

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const WEEKDAYS = "Sun Mon Tue Wed Thu Fri Sat".split(" ");

export const whole = new Intl.NumberFormat("en", {
  maximumFractionDigits: 0,
  signDisplay: "negative",
}).format;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 })
  .format;

/** An exact tie goes to the even digit, as at the prompt. @param {number} value */
export const tenths = (value) => (value % 1 === 0.25 ? value - 0.01 : value).toFixed(1);

/** @param {number} metres */
export function distance(metres) {
  const value = metres / distanceUnit.metres;
  return `${value < 1000 ? tenths(value) : whole(value)} ${distanceUnit.name}`;
}

/** @param {number} metres */
export function height(metres) {
  const value = metres / heightUnit.metres;
  return `${value < 1e6 ? whole(value) : compact(value)} ${heightUnit.name}`;
}

/**
 * Cut to the minute, as at the prompt.
 * @param {number} seconds
 */
export function duration(seconds) {
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  if (minutes >= 6000) return `${whole(Math.floor(minutes / 60))} h`;
  return `${Math.floor(minutes / 60)} h ${String(minutes % 60).padStart(2, "0")}`;
}

/** @param {number} metresPerSecond */
export const speed = (metresPerSecond) =>
  `${tenths((metresPerSecond * 3600) / distanceUnit.metres)} ${page.miles ? "mph" : "km/h"}`;

/** 4:07, or 1:04:07. @param {number} seconds */
export function stopwatch(seconds) {
  const total = Math.round(seconds);
  const parts = [Math.floor(total / 3600), Math.floor(total / 60) % 60, total % 60];
  if (parts[0] === 0) parts.shift();
  return parts.map((part, i) => String(part).padStart(i ? 2 : 1, "0")).join(":");
}

/** @type {Record<string, string>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };
const ordinals = new Intl.PluralRules("en", { type: "ordinal" });

/** @param {number} rank */
export const ordinal = (rank) => `${rank}${SUFFIXES[ordinals.select(rank)]}`;

/** False if there is a walk or a run among them. @param {Ride[]} activities */
export const areRides = (activities) =>
  activities.every((one) => one.outdoor_cycling || one.counted_sport.endsWith("-ride"));

/** @param {Ride[]} activities */
export function count(activities) {
  const [one, many] = areRides(activities) ? ["ride", "rides"] : ["activity", "activities"];
  return `${whole(activities.length)} ${activities.length === 1 ? one : many}`;
}

/** @param {string} iso A month or a day: 2019-06, 2019-06-15. */
export const month = (iso) => `${MONTHS[Number(iso.slice(5, 7)) - 1]} ${iso.slice(0, 4)}`;

/** @param {string | null} iso */
export const day = (iso) =>
  iso === null
    ? "Undated"
    : `${WEEKDAYS[new Date(iso).getUTCDay()]} ${Number(iso.slice(8))} ${month(iso)}`;

/** Empty if both ends are open. @param {{ from: string, to: string }} period */
export function dates({ from, to }) {
  const [first, last] = [from, to].map((iso) => iso && day(iso).slice(4));
  const year = from.slice(0, 4);
  if (from === `${year}-01-01` && to === `${year}-12-31`) return `in ${year}`;
  if (from && from === to) return `on ${first}`;
  return [from && `from ${first}`, to && `to ${last}`].filter(Boolean).join(" ");
}

/** @param {Ride} ride */
export const title = (ride) => ride.title ?? sport(ride.counted_sport);

/** @param {string} name As the command line has it: virtual-ride. */
export const sport = (name) =>
  name.charAt(0).toUpperCase() + name.slice(1).replace(/(?<!^)-/g, " ");
