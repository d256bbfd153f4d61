/** Light or dark: the system's choice, until the button makes another, which is remembered. */

import { page } from "#data";
import { byId } from "#dom";

/** @import { Theme } from "#data" */

const STORED_AS = "rides-theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/** A browser may refuse a file any storage. The choice then lasts until the page is closed. */
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

let chosen = storage()?.getItem(STORED_AS);

/** @returns {Theme} */
export function theme() {
  if (chosen === "light" || chosen === "dark") return chosen;
  return prefersDark.matches ? "dark" : "light";
}

function paint() {
  document.documentElement.dataset.theme = theme();
  byId("theme").ariaPressed = String(theme() === "dark");
  const stops = page.ramps[theme()].map((colour) => `rgb(${colour})`);
  byId("ramp").style.background = `linear-gradient(to right, ${stops})`;
}

/** Paints the page now, and again at each change. @param {() => void} onChange */
export function followTheme(onChange) {
  const repaint = () => {
    paint();
    onChange();
  };
  paint();
  prefersDark.addEventListener("change", repaint);
  byId("theme").addEventListener("click", () => {
    chosen = theme() === "dark" ? "light" : "dark";
    repaint();
    storage()?.setItem(STORED_AS, chosen);
  });
}
