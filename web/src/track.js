/** A ride's lines in Web Mercator, where the world runs from 0 to 1, east and south. */

/**
 * @typedef {[lon: number, lat: number]} LonLat
 * @typedef {{ left: number, top: number, right: number, bottom: number }} Extent
 * @typedef {Extent & { xy: Float64Array }} Piece A short stretch of line, as x, y, x, y…
 */

const EARTH_CIRCUMFERENCE_M = 40_030_000;
const MERCATOR_LIMIT = 85.051129;
const RADIANS = Math.PI / 180;
const LEGS_PER_PIECE = 32;

/** @param {number} lon */
export const xOf = (lon) => lon / 360 + 0.5;

/** @param {number} lat */
export function yOf(lat) {
  const shown = Math.max(-MERCATOR_LIMIT, Math.min(MERCATOR_LIMIT, lat));
  return 0.5 - Math.atanh(Math.sin(shown * RADIANS)) / (2 * Math.PI);
}

/** @type {(x: number, y: number) => LonLat} */
export const lonLatOf = (x, y) => [
  (x - 0.5) * 360,
  Math.atan(Math.sinh((0.5 - y) * 2 * Math.PI)) / RADIANS,
];

/** The width of the world, at the scale that it has at a latitude. @param {number} lat */
export const worldMetres = (lat) => EARTH_CIRCUMFERENCE_M * Math.cos(lat * RADIANS);

/** @type {(a: Extent, b: Extent) => boolean} */
export const overlap = (a, b) =>
  a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;

/** @param {string} text A polyline in Google's encoding, to five decimal places. */
function decode(text) {
  const xy = new Float64Array(text.length);
  let at = 0;
  let filled = 0;
  const step = () => {
    let bits = 0;
    for (let shift = 0, more = true; more; shift += 5) {
      const digit = text.charCodeAt(at++) - 63;
      bits |= (digit & 31) << shift;
      more = digit >= 32;
    }
    return bits & 1 ? ~(bits >> 1) : bits >> 1;
  };
  for (let lat = 0, lon = 0; at < text.length;) {
    lat += step();
    lon += step();
    xy[filled++] = xOf(lon / 1e5);
    xy[filled++] = yOf(lat / 1e5);
  }
  return xy.slice(0, filled);
}

/** @type {(xy: Float64Array) => LonLat[]} */
const lonLats = (xy) =>
  Array.from({ length: xy.length / 2 }, (_, i) => lonLatOf(xy[2 * i], xy[2 * i + 1]));

/** @param {string} text An encoded polyline. */
export const decodeLonLats = (text) => lonLats(decode(text));

/** @type {(xy: Float64Array) => Piece} */
function piece(xy) {
  let [left, top, right, bottom] = [1, 1, 0, 0];
  for (let i = 0; i < xy.length; i += 2) {
    left = Math.min(left, xy[i]);
    right = Math.max(right, xy[i]);
    top = Math.min(top, xy[i + 1]);
    bottom = Math.max(bottom, xy[i + 1]);
  }
  return { left, top, right, bottom, xy };
}

/**
 * The square of the distance from the origin to the leg that starts at x, y and runs dx, dy.
 * @type {(x: number, y: number, dx: number, dy: number) => number}
 */
export function squareToLeg(x, y, dx, dy) {
  const along = Math.max(0, Math.min(1, -(x * dx + y * dy) / (dx * dx + dy * dy || 1)));
  const offX = x + along * dx;
  const offY = y + along * dy;
  return offX * offX + offY * offY;
}

export class Track {
  /**
   * @param {string[]} lines Of two points or more, and none crossing the 180th meridian.
   * @param {string[]} waypoints
   */
  constructor(lines, waypoints = []) {
    this.lines = lines.map(decode);
    /** Drawing and searching skip every piece whose extent is elsewhere. @type {Piece[]} */
    this.pieces = [];
    for (const xy of [...this.lines, ...waypoints.map(decode)]) {
      for (let i = 0; i + 2 < xy.length; i += 2 * LEGS_PER_PIECE) {
        this.pieces.push(piece(xy.subarray(i, i + 2 * LEGS_PER_PIECE + 2)));
      }
    }
  }

  /** @type {(place: LonLat, radiusMetres: number) => boolean} */
  passes([lon, lat], radiusMetres) {
    const reach = radiusMetres / worldMetres(lat);
    const y = yOf(lat);
    return this.pieces.some((piece) => {
      const x = xOf(lon) - Math.round(xOf(lon) - piece.left);
      if (!overlap(piece, { left: x - reach, top: y - reach, right: x + reach, bottom: y + reach }))
        return false;
      const { xy } = piece;
      for (let i = 2; i < xy.length; i += 2) {
        const square = squareToLeg(
          xy[i] - x,
          xy[i + 1] - y,
          xy[i - 2] - xy[i],
          xy[i - 1] - xy[i + 1],
        );
        if (square <= reach * reach) return true;
      }
      return false;
    });
  }

  /** Waypoints, and points with a gap on both sides. @returns {LonLat[]} */
  lonePoints() {
    const lone = this.pieces.filter(
      ({ left, top, right, bottom }) => left === right && top === bottom,
    );
    return lone.map(({ left, top }) => lonLatOf(left, top));
  }

  /** The place that is a fraction of the way along the lines. @param {number} fraction */
  at(fraction) {
    const legs = this.lines.map(lonLats).flatMap((line) =>
      line.slice(1).map((to, i) => {
        const from = line[i];
        const east = (to[0] - from[0]) * Math.cos(from[1] * RADIANS);
        return { from, to, length: Math.hypot(east, to[1] - from[1]) };
      }),
    );
    let left = fraction * legs.reduce((sum, leg) => sum + leg.length, 0);
    for (const { from, to, length } of legs) {
      if (left < length)
        return /** @type {LonLat} */ (
          from.map((start, i) => start + ((to[i] - start) * left) / length)
        );
      left -= length;
    }
    return legs[legs.length - 1].to;
  }
}

/**
 * The narrower box round some tracks: the usual one, or the one across the 180th meridian.
 * @param {Track[]} tracks
 * @returns {[southWest: LonLat, northEast: LonLat] | null} Null if they have no positions.
 */
export function boundsOf(tracks) {
  const pieces = tracks.flatMap((track) => track.pieces);
  if (pieces.length === 0) return null;
  const [usual, across] = [0, 0.5].map((seam) => {
    const all = { left: 2, top: 1, right: 0, bottom: 0 };
    for (const { left, top, right, bottom } of pieces) {
      const turn = left < seam ? 1 : 0;
      all.left = Math.min(all.left, left + turn);
      all.right = Math.max(all.right, right + turn);
      all.top = Math.min(all.top, top);
      all.bottom = Math.max(all.bottom, bottom);
    }
    return all;
  });
  const best = across.right - across.left < usual.right - usual.left - 1e-9 ? across : usual;
  return [lonLatOf(best.left, best.bottom), lonLatOf(best.right, best.top)];
}
