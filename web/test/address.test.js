/** The address holds what has been chosen, through reloads, links, Back and Forward. */

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { drawn, hashOf, launch, newTab } from "./browser.js";
import { makeMap, shell } from "./library.js";

const browser = await launch();
const size = { viewport: { width: 1100, height: 620 } };
const { page, errors, open } = await newTab(browser, makeMap(), size);
const names = () => page.locator("#list .name").allTextContents();
const [podeHole] = shell("rides list --date 2019-06-15 --fields id");

afterEach(() => assert.deepEqual(errors, []));
after(() => browser.close());

test("a reload keeps every choice, and the theme", async () => {
  await open();
  await page.fill("#search", "gear:summer o");
  await page.getByRole("button", { name: "Only 2019" }).click();
  await page.fill("#at-least", "20");
  await page.fill("#under", "300");
  await page.selectOption("#sport", "ride");
  await page.selectOption("#order", "longest");
  await page.click("#layer-tiles");
  await page.click("#theme");
  await page.getByRole("option", { name: "Pode Hole and back" }).click();
  await drawn(page);
  const { view, ...others } = await hashOf(page);
  assert.match(view, /^[\d.]+\/52\.\d+\/-?\d\.\d+$/);
  assert.deepEqual(others, {
    ...{ ride: podeHole, q: "gear:summer o", from: "2019-01-01", to: "2019-12-31" },
    ...{ min: "20", max: "300", sport: "ride", order: "longest", layers: "tiles" },
  });

  const seen = async () => ({
    address: page.url(),
    panel: await page.innerText("#panel"),
    map: await page.innerText("main"),
    order: await page.inputValue("#order"),
    search: await page.inputValue("#search"),
    theme: await page.getAttribute("html", "data-theme"),
  });
  const before = await seen();
  await page.reload();
  await drawn(page);
  assert.deepEqual(await seen(), before);
  assert.equal(before.theme, "dark");
});

test("Back closes the ride and stays on the page, however many were opened", async () => {
  await open("#order=longest");
  const steps = await page.evaluate(() => history.length);
  await page.click("#list li");
  await page.click("#ride-close");
  await page.waitForURL((url) => !url.hash.includes("ride="));
  await page.click("#list li >> nth=0");
  await page.click("#list li >> nth=1");
  assert.equal(await page.evaluate(() => history.length), steps + 1);

  await page.goBack();
  assert.ok(await page.isHidden("#ride"));
  await page.goForward();
  assert.equal(await page.innerText("#ride-name"), "Pode Hole and back");
});

test("the list and its order agree after leaving the page and coming back", async () => {
  await open();
  await page.selectOption("#order", "longest");
  await page.goto("about:blank");
  await page.goBack();
  assert.equal(await page.inputValue("#order"), "longest");
  assert.equal((await names())[0], "Longest day: Crowland / Spalding");
});

test("a link names a spot and a view, and nonsense in one is ignored", async () => {
  await open("#spot=52.7871,-0.1514@2km&view=12/52.7871/-0.1514");
  await drawn(page);
  assert.deepEqual(await names(), ["Longest day: Crowland / Spalding", "Pode Hole and back"]);
  assert.match(await page.innerText(".maplibregl-ctrl-scale"), /^1\skm$/);

  await open("#ride=x&climb=x&from=2019-02-30&min=x&sport=x&order=x&spot=99,0@1m&view=1/99/x&%=1");
  await drawn(page);
  assert.equal((await names()).length, 41);
  assert.ok((await page.isHidden("#clear")) && (await page.isHidden("#ride")));
  assert.equal((await hashOf(page)).ride, undefined);
});

test("`rides map RIDE` opens on that ride, among the others", async () => {
  await page.close();
  const tab = await newTab(browser, makeMap("2019-06-15"), size);
  await tab.open();
  assert.equal(await tab.page.innerText("#ride-name"), "Pode Hole and back");
  assert.equal((await hashOf(tab.page)).ride, podeHole);
  assert.equal(await tab.page.locator("#list li").count(), 41);
  await tab.page.click("#ride-close");
  await tab.page.waitForURL((url) => !url.hash.includes("ride="));
  await tab.page.reload();
  assert.ok(await tab.page.isHidden("#ride"));
  assert.deepEqual(tab.errors, []);
});
