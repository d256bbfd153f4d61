/** A circle on the map, spelled as `--near` takes it: 52.67,-1.43@200m. */

import { page } from "#data";

/** @import { LonLat } from "#track" */

/** @typedef {{ text: string, place: LonLat, radius: string, radiusMetres: number }} Spot */

/** @type {Record<string, number>} */
const UNIT_METRES = { m: 1, km: 1000, ft: 0.3048, mi: 1609.344 };

const RADII = page.miles
  ? "100ft 200ft 300ft 500ft 0.25mi 0.5mi 1mi 3mi 5mi 10mi 30mi".split(" ")
  : "25m 50m 100m 200m 500m 1km 2km 5km 10km 20km 50km".split(" ");

/** @param {string} radius */
const metresOf = (radius) => parseFloat(radius) * UNIT_METRES[radius.replace(/^[\d.]+/, "")];

/** The spot with the least round radius that is wide enough. @type {(place: LonLat, leastMetres: number) => string} */
export function spellSpot([lon, lat], leastMetres) {
  const radius = RADII.find((radius) => metresOf(radius) >= leastMetres) ?? RADII.at(-1);
  return `${Number(lat.toFixed(5))},${Number(lon.toFixed(5))}@${radius}`;
}

/** @type {(text: string) => Spot | null} */
export function parseSpot(text) {
  const match = /^(-?[\d.]+),(-?[\d.]+)@([\d.]+)(m|km|ft|mi)$/.exec(text);
  if (!match) return null;
  const [lat, lon, size] = match.slice(1).map(Number);
  if (!(Math.abs(lat) < 90 && Math.abs(lon) <= 180 && size > 0)) return null;
  const unit = match[4];
  return {
    text,
    place: [lon, lat],
    radius: `${size} ${unit}`,
    radiusMetres: size * UNIT_METRES[unit],
  };
}
