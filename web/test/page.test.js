/** Uses the page as a rider would. Expected figures are from `fixtures/strava-export.tsv`. */

import assert from "node:assert/strict";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { DARK, drawn, hashOf, launch, newTab, pixelsOf } from "./browser.js";
import { makeMap, shell } from "./library.js";

const HOSTILE = `</script><img src=x onerror=alert(1)> it's $(false) <!--`;

const browser = await launch();
const { page, errors, requests, open } = await newTab(browser, makeMap(), { colorScheme: "dark" });
page.on("dialog", (dialog) => errors.push(`a script ran: ${dialog.message()}`));

const names = () => page.locator("#list .name").allTextContents();
const totals = () => page.locator("#totals dd").allTextContents();

/** The rides that the command on the page finds, newest first. */
async function namesFromCommand() {
  const command = await page.innerText("#spot-command");
  assert.match(command, /^rides find --near /);
  return shell(`${command.replace("find", "list")} --fields name`).reverse();
}

/** Chooses the first ride in the list and clicks on the east end of its line. */
async function clickEastEnd() {
  await page.click("#list li");
  const [position] = (await pixelsOf(page, DARK.chosen)).sort((a, b) => b.x - a.x);
  await page.click("#map canvas", { position });
  await page.waitForSelector("#spot");
}

before(async () => {
  await open();
  await drawn(page);
});
beforeEach(async () => {
  await page.keyboard.press("Escape");
  if (await page.isVisible("#clear")) await page.click("#clear");
});
afterEach(async () => {
  await drawn(page);
  assert.deepEqual({ errors, requests }, { errors: [], requests: [] });
});
after(() => browser.close());

test("it opens on the home roads, brighter where ridden more, despite a holiday", async () => {
  assert.equal((await names()).length, 41);
  const once = await pixelsOf(page, DARK.once);
  const most = await pixelsOf(page, DARK.most);
  assert.ok(Math.max(...once.map(({ x }) => x)) > 800, "Spalding is near the right edge");
  assert.ok(most.length > 0 && most.every(({ x }) => x < 400), "home is on the left");
  assert.match(await page.innerText(".maplibregl-ctrl-scale"), /^10\skm$/);
});

test("the list, totals, chart and heatmap follow the filters", async () => {
  await page.fill("#search", "LOOP bosworth");
  assert.equal((await names()).length, 6);
  // All six go the same way, so hardly any road is left that was ridden once.
  assert.ok((await pixelsOf(page, DARK.once)).length < 200);
  await page.getByRole("button", { name: "Only 2019" }).click();
  assert.deepEqual((await totals()).slice(0, 2), ["3", "77.2 km"]);
  assert.equal(await page.locator("#chart rect").count(), 6);
  assert.equal(await page.locator("#chart rect.chosen").count(), 3);
  await page.fill("#to", "2019-06-05");
  assert.deepEqual(await names(), ["Bosworth loop", "Bosworth loop"]);

  await page.click("#clear");
  await page.fill("#at-least", "100");
  await page.fill("#under", "150");
  assert.equal((await names()).length, 6);
  await page.fill("#search", "gear:steel");
  assert.deepEqual(await names(), ["Rutland Water", "Pork pie run"]);
  await page.selectOption("#sport", "run");
  assert.ok(await page.isVisible("#no-rides"));
  await page.click("#clear");
  await page.selectOption("#sport", "run");
  assert.deepEqual(await names(), ["Run to Heather"]);
});

test("a chosen ride is highlighted, with its figures, profile and file", async () => {
  await page.getByRole("option", { name: "Pode Hole and back" }).click();
  assert.match(await page.innerText("#ride-about"), /^Sat 15 Jun 2019, 08:32 · Ride · Summer bike/);
  assert.equal(await page.innerText("#ride-figures dd"), "227.6 km");
  assert.deepEqual(shell(`test -f '${await page.innerText("#ride-file")}' && echo found`), [
    "found",
  ]);
  assert.ok((await pixelsOf(page, DARK.chosen)).length > 2000);
  await page.hover("#profile .elevation svg");
  assert.match(await page.innerText("#profile .elevation .reading"), /^-?\d+ m at 11\d\.\d km$/);
  await page.click("#ride-close");
  assert.deepEqual(await pixelsOf(page, DARK.chosen), []);
});

test("a click lists the rides that pass, as does the command shown", async () => {
  await page.fill("#search", "to work");
  await clickEastEnd();
  await page.fill("#search", "");
  // The commute ends in Leicester.
  assert.match(
    await page.innerText("#spot-command"),
    /^rides find --near 52\.6[34]\d*,-1\.13\d*@\d+m /,
  );
  assert.equal((await names()).filter((name) => name.endsWith(" work")).length, 6);
  assert.deepEqual(await names(), await namesFromCommand());

  await page.fill("#search", "home");
  await page.fill("#from", "2019-01-01");
  await page.fill("#under", "30");
  assert.equal(
    await page.innerText("#spot-title").then((title) => title.slice(0, 12)),
    "2 rides pass",
  );
  assert.deepEqual(await names(), await namesFromCommand());
});

test("a name made of markup and shell syntax stays text", async () => {
  await page.fill("#search", "it's $(false) <img");
  assert.deepEqual(await names(), [HOSTILE]);
  await clickEastEnd();
  assert.equal(await page.textContent("#ride-name"), HOSTILE);
  assert.equal(await page.locator("img").count(), 0);
  assert.deepEqual(await namesFromCommand(), [HOSTILE]);
});

test("it works by keyboard", async () => {
  await page.focus("#list");
  await page.keyboard.type("/pork");
  await page.keyboard.press("ArrowDown");
  assert.match(await page.innerText("#ride-about"), /13 Sep 2020/);
  await page.keyboard.press("ArrowDown");
  assert.match(await page.innerText("#ride-about"), /15 Jul 2018/);
  await page.keyboard.press("Escape");
  assert.ok(await page.isHidden("#ride"));
  await page.keyboard.press("Enter");
  await page.focus("#ride-copy");
  await page.keyboard.press("Escape");
  assert.ok(await page.locator("#list:focus").isVisible(), "the list has the focus again");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.ok(await page.isVisible("#spot"));
  await page.keyboard.press("Escape");
  assert.ok(await page.isHidden("#spot"));
});

test("a filter brings its results into view, and home is named from any distance", async () => {
  /** @type {(holds: (zoom: number, lat: number) => boolean) => Promise<void>} */
  const viewBecomes = (holds) =>
    page.waitForURL(({ hash }) => {
      const [zoom, lat] = (new URLSearchParams(hash.slice(1)).get("view") ?? "").split("/");
      return holds(Number(zoom), Number(lat));
    });
  await page.fill("#search", "<img");
  await viewBecomes((zoom, lat) => zoom > 10 && Math.abs(lat - 39.77) < 0.1);
  await page.click("#clear");
  await viewBecomes((zoom, lat) => zoom > 8 && Math.abs(lat - 52.7) < 0.2);

  await page.click("#fit");
  assert.ok((await pixelsOf(page, DARK.water, 4)).length > 10_000, "there is sea");
  assert.ok((await pixelsOf(page, DARK.town)).length > 200, "there are names");
  assert.ok(Number((await hashOf(page)).view.split("/")[0]) < 5);
  await open("#view=16/52.66/-1.47");
  await page.getByText(/^[\d.]+ km [a-z-]+ of [A-Z]/).waitFor();
});

test("it turns light", async () => {
  await page.click("#theme");
  assert.equal((await pixelsOf(page, [243, 241, 236])).length, 20_000);
});
