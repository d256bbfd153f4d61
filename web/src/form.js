/** The search box, the fields under it, and the list's order. */

import { rides } from "#data";
import { byId, typed } from "#dom";
import * as format from "#format";

/** @import { Choices } from "#address" */

/** @param {string} id */
const input = (id) => typed(id, HTMLInputElement);

/** Each field, under the name that the address gives it. */
const FIELDS = {
  q: input("search"),
  from: input("from"),
  to: input("to"),
  min: input("at-least"),
  max: input("under"),
  sport: typed("sport", HTMLSelectElement),
  order: typed("order", HTMLSelectElement),
};

/**
 * Why no ride can match, and the fields at fault.
 * @type {(choices: Choices) => { message: string, fields: HTMLElement[] } | null}
 */
function mistakeIn({ from, to, min, max }) {
  if (from && to && from > to) {
    return { message: "From is after To, so no ride can match.", fields: [FIELDS.from, FIELDS.to] };
  }
  if (max && Number(min) >= Number(max)) {
    const [low, high] = [min, max].map((end) => `${Number(end)} ${format.distanceUnit.name}`);
    const message = `No ride is at least ${low} and under ${high}.`;
    return { message, fields: [FIELDS.min, FIELDS.max] };
  }
  return null;
}

export class Form {
  /** @param {(changes: Partial<Choices>) => void} onChange */
  constructor(onChange) {
    const sports = [...new Set(rides.flatMap((ride) => ride.sports))].sort();
    for (const sport of sports) {
      FIELDS.sport.add(new Option(format.sport(sport), sport));
    }
    for (const unit of document.querySelectorAll(".distance-unit")) {
      unit.textContent = format.distanceUnit.name;
    }
    for (const [name, field] of Object.entries(FIELDS)) {
      field.addEventListener("input", () => onChange({ [name]: field.value }));
    }
    const more = byId("more");
    more.addEventListener("click", () => {
      more.ariaExpanded = String(more.ariaExpanded !== "true");
    });
    byId("filters").addEventListener("submit", (event) => event.preventDefault());
  }

  /**
   * Fills in the fields, and gives back the choices less any value that its field refuses.
   * @type {(wanted: Choices) => Choices}
   */
  show(wanted) {
    const choices = { ...wanted };
    for (const [name, field] of Object.entries(FIELDS)) {
      // Setting a half-typed date, whose value is still empty, would wipe it.
      const value = Reflect.get(wanted, name);
      if (field.value !== value) field.value = value;
      if (field.value !== value) field.value = "";
      Reflect.set(choices, name, field.value);
      field.classList.toggle("empty", !field.value);
    }
    const mistake = mistakeIn(choices);
    byId("mistake").textContent = mistake?.message ?? "";
    for (const field of Object.values(FIELDS)) {
      field.ariaInvalid = String(mistake?.fields.includes(field) ?? false);
    }
    return choices;
  }
}
