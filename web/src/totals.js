/** The totals, which are those of `rides stats`, and a line about what they leave out. */

import { page } from "#data";
import { button, byId, showFigures } from "#dom";
import * as format from "#format";

/** @import { Ride } from "#data" */

const MOST_SPORTS_NAMED = 3;

/** @type {(rides: Ride[], figure: "distance_m" | "climb_m" | "moving_s" | "new_road_m") => number} */
export const sum = (rides, figure) => rides.reduce((total, ride) => total + (ride[figure] ?? 0), 0);

/** @type {(counted: Ride[], apart: Ride[], onSport: (sport: string) => void) => void} */
export function showTotals(counted, apart, onSport) {
  showFigures(byId("totals"), [
    [format.areRides(counted) ? "Rides" : "Activities", format.whole(counted.length)],
    ["Distance", format.distance(sum(counted, "distance_m"))],
    ["Climb", format.height(sum(counted, "climb_m"))],
    ["Moving", format.duration(sum(counted, "moving_s"))],
  ]);

  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { counted_sport } of apart) {
    counts.set(counted_sport, (counts.get(counted_sport) ?? 0) + 1);
  }
  const sports = [...counts].sort(([, a], [, b]) => b - a);
  const others = sports.splice(MOST_SPORTS_NAMED).reduce((total, [, count]) => total + count, 0);
  const named = sports.flatMap(([sport, count], i) => {
    const label = `${format.sport(sport).toLowerCase()} (${format.whole(count)})`;
    return [i === 0 ? "Not counted: " : ", ", button("quiet", () => onSport(sport), label)];
  });
  byId("apart").replaceChildren(...named, others ? `, other (${format.whole(others)})` : "");
  byId("apart").hidden = apart.length === 0;
  byId("partial").hidden = !page.shared;
}
