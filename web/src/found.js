/** The climbs that the search finds, as rows above the rides. */

import { page } from "#data";
import { button, byId, element } from "#dom";
import { fold } from "#filter";
import * as format from "#format";

const MOST = 5;

/** @type {(search: string, onChoose: (id: string) => void) => void} */
export function showFoundClimbs(search, onChoose) {
  const words = fold(search).match(/[^\s"]+/g) ?? [];
  const found = page.climbs.filter(
    ({ name }) => search.trim().length > 2 && words.every((word) => fold(name).includes(word)),
  );
  const rows = found.slice(0, MOST).map((climb) => {
    const name = element("bdi", "name", climb.name);
    const size = element("span", "minor figure", `Climb · ↑ ${format.height(climb.gain_m)}`);
    return element(
      "li",
      "",
      button("row", () => onChoose(climb.id), name, size),
    );
  });
  byId("found").replaceChildren(...rows);
  byId("found").hidden = rows.length === 0;
}
