/** The layers, on the three rides up one hill that `tests/cli/map/layers.rs` makes. */

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { DARK, drawn, hashOf, launch, newTab, pixelsOf } from "./browser.js";
import { json, makeMap } from "./library.js";

const browser = await launch();
const { page, errors, requests, open } = await newTab(browser, makeMap(), {
  colorScheme: "dark",
  viewport: { width: 1100, height: 620 },
});

/** How far a colour reaches across the map, in pixels. @param {number[]} colour */
async function widthOf(colour) {
  const across = (await pixelsOf(page, colour)).map(({ x }) => x);
  return Math.max(...across) - Math.min(...across);
}

afterEach(() => assert.deepEqual({ errors, requests }, { errors: [], requests: [] }));
after(() => browser.close());

test("a click on a climb lists its ascents, and each leads to its ride", async () => {
  await open("#layers=climbs");
  const [position] = await pixelsOf(page, DARK.climb);
  await page.click("#map canvas", { position });
  await page.waitForSelector("#climb");
  const [hill] = json("rides climbs --json");
  assert.equal((await hashOf(page)).climb, hill.id);
  assert.equal(await page.innerText("#climb-name"), hill.name);
  const names = await page.locator("#climb .name").allTextContents();
  assert.deepEqual(names, ["Quick", "Steady", "Further"]);

  await page.getByRole("button", { name: "Steady" }).click();
  // 2 km at 4 m/s is 8:20, give or take where the hill is judged to end.
  assert.match(await page.innerText("#ride-climbs"), /\b[78]:\d\d\s[^]*2nd of 3/);
  const { width } = (await page.locator("#profile").boundingBox()) ?? { width: 0 };
  await page.hover("#profile", { position: { x: width * 0.4, y: 30 } });
  const [height, ...others] = await page.locator("#profile .reading").allTextContents();
  assert.match(height, /^1(59|60|61) m at 4\.0 km$/);
  assert.deepEqual(others, ["14.4 km/h", "160 bpm"]);
});

test("new roads are those first ridden in the chosen dates", async () => {
  const view = "view=10.5/52.675/-1.33";
  await open(`#layers=new&${view}`);
  const ever = await widthOf(DARK.newRoad);
  await open(`#layers=new&from=2020-01-01&to=2020-12-31&${view}`);
  const share = (await widthOf(DARK.newRoad)) / ever;
  assert.ok(Math.abs(share - 4 / 14) < 0.02, `${share} of the road is new`);
  assert.match(await page.innerText("#key-new"), /^First ridden in 2020: (3\.9|4\.0) km$/);
});

test("tiles agree with `rides tiles`, and the largest square's figure goes to it", async () => {
  // These are the tiles' colours, thinly over the ground.
  const tints = { tiles: [18, 51, 51], missing: [48, 28, 35] };
  await open();
  for (const [layer, tint] of Object.entries(tints)) {
    assert.ok((await pixelsOf(page, tint, 3)).length < 1000);
    await page.click(`#layer-${layer}`);
    assert.ok((await pixelsOf(page, tint, 3)).length > 10_000, layer);
  }
  const { visited } = json("rides tiles --json");
  assert.equal(await page.innerText("#key-visited"), `Tiles, from all rides: ${visited}`);

  await page.click("#key-square");
  await drawn(page);
  const [zoom, lat, lon] = (await hashOf(page)).view.split("/").map(Number);
  // Of equal squares it is the westernmost, which holds the door. A tile is 0.022° wide.
  assert.ok(zoom > 13 && Math.abs(lat - 52.6748) < 0.015 && Math.abs(lon + 1.4356) < 0.022);
});
