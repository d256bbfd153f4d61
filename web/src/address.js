/** All that has been chosen on the page, kept in its address so that a reload or a link keeps it. */

/** Every value is text, as the address spells it, and is empty until something is chosen. */
export const BLANK = {
  ride: "",
  climb: "",
  q: "",
  from: "",
  to: "",
  min: "",
  max: "",
  sport: "",
  order: "",
  spot: "",
  layers: "",
  view: "",
};

/** @typedef {typeof BLANK} Choices */

/** @returns {Choices} */
export function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const known = [...given].filter(([name]) => Object.hasOwn(BLANK, name));
  return { ...BLANK, ...Object.fromEntries(known) };
}

/** @param {Choices} choices */
function spell(choices) {
  const given = new URLSearchParams(Object.entries(choices).filter(([, value]) => value));
  const hash = String(given).replace(/%2C|%2F|%3A|%40/g, decodeURIComponent);
  return location.href.split("#")[0] + (hash && `#${hash}`);
}

/** @param {Choices} choices */
const hasCard = ({ ride, climb }) => Boolean(ride || climb);

/**
 * Opening a card adds one step to the browser's history, so that Back closes it. Closing it in any
 * other way takes that step away again. No other change adds a step.
 */
export class Address {
  /** What to write once the browser has gone back a step for us. @type {Choices | null} */
  #waiting = null;

  /** @param {(choices: Choices) => void} onNavigate Told of Back, Forward and an edited address. */
  constructor(onNavigate) {
    addEventListener("popstate", () => {
      const waiting = this.#waiting;
      this.#waiting = null;
      if (waiting) this.write(waiting);
      else onNavigate(readAddress());
    });
  }

  /** @param {Choices} choices */
  write(choices) {
    if (this.#waiting) {
      this.#waiting = choices;
    } else if (hasCard(choices) && !hasCard(readAddress())) {
      history.pushState({ openedCard: true }, "", spell(choices));
    } else if (!hasCard(choices) && history.state?.openedCard) {
      this.#waiting = choices;
      history.back();
    } else if (spell(choices) !== location.href) {
      history.replaceState(history.state, "", spell(choices));
    }
  }
}
