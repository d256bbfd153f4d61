/** The page's figures are those that the prompt gives, in the library's units. */

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { launch, newTab } from "./browser.js";
import { addSetting, json, makeMap, shell } from "./library.js";

// Nothing here looks at the map, which is slow to draw.
const browser = await launch("--disable-webgl");
const { page, errors, open } = await newTab(browser, makeMap());

/** @param {string} text */
const numbersIn = (text) => (text.replaceAll(",", "").match(/-?[\d.]+/g) ?? []).map(Number);
/** @type {(shown: number, exact: number, step: number) => void} */
const assertRounds = (shown, exact, step) =>
  assert.ok(Math.abs(shown - exact) <= step * 0.501, `${shown} is shown for ${exact}`);

afterEach(() =>
  assert.ok(
    errors.every((error) => /webgl/i.test(error)),
    String(errors),
  ),
);
after(() => browser.close());

for (const [hash, flags] of [
  ["", ""],
  ["#from=2019-01-01&to=2019-12-31", "--date 2019"],
  ["#from=2019-06-10&to=2019-08-31", "--date 2019-06-10..2019-08-31"],
  ["#q=loop&max=30", "--name loop --distance ..30"],
  ["#sport=run", "--sport run"],
  ["#sport=ride", "--sport ride"],
  ["#sport=cycling&min=100", "--sport cycling --distance 100.."],
  ["#sport=virtual-ride", "--sport virtual-ride"],
]) {
  test(`the totals and the biggest month are those of \`rides stats ${flags}\``, async () => {
    await open(hash);
    const { total, records, apart } = json(`rides stats --json ${flags}`);
    const texts = await page.locator("#totals dd").allTextContents();
    const [[count], [km], [climb], time] = texts.map(numbersIn);
    assert.equal(count, total.count);
    assertRounds(km, total.distance_m / 1000, km < 1000 ? 0.1 : 1);
    assertRounds(climb, total.climb_m, 1);
    const inWholeHours = texts[3].endsWith("h");
    const minutes = inWholeHours ? time[0] * 60 : time.reduce((hours, rest) => hours * 60 + rest);
    const step = inWholeHours ? 60 : 1;
    assert.equal(minutes, Math.floor(total.moving_s / 60 / step) * step);
    assert.equal(await page.locator("#apart button").count(), apart.length);

    const most = await page.innerText("#chart-reading");
    const month = new Date(records.month.first_day).toUTCString().slice(8, 16);
    assert.ok(most.endsWith(month), `${most} is not of ${month}`);
    assertRounds(numbersIn(most)[0], records.month.distance_m / 1000, 0.1);
  });
}

test("a card's elevation range is that of `rides show`", async () => {
  for (const day of ["2019-06-15", "2018-05-13", "2020-03-26"]) {
    const { id, lowest_m, highest_m } = json(`rides show ${day} --json`);
    await open(`#ride=${id}`);
    const [low, high] = numbersIn(await page.innerText("#profile .elevation figcaption"));
    assertRounds(low, lowest_m, 1);
    assertRounds(high, highest_m, 1);
  }
});

test("rides with no positions are listed and marked, and a run is not called a ride", async () => {
  await open();
  const marked = await page.locator("#list li:has(.tag) .name").allTextContents();
  assert.deepEqual(marked, ["Watopia hills", "Hire bike on holiday", "Turbo in the garage"]);
  await page.getByRole("option", { name: "Hire bike" }).click();
  assert.match(await page.innerText("#ride"), /35\.5 km[^]*has no positions/);
  await page.getByRole("button", { name: "run (1)" }).click();
  assert.match(await page.innerText("#totals"), /^Activities\s+1\s+Distance\s+4\.9 km/);
});

test("a year looks pressed, has a calendar of its days, and is cleared by a second press", async () => {
  await open();
  assert.ok(await page.isHidden("#calendar"));
  const year = page.getByRole("button", { name: "Only 2020" });
  await year.click();
  assert.equal(await year.getAttribute("aria-pressed"), "true");
  // Twelve rides outdoors, two of them on 11 February.
  assert.equal(await page.innerText("#calendar-title"), "11 days ridden in 2020");
  assert.equal(await page.locator("#calendar rect").count(), 366);
  await page.click('#calendar [data-day="2020-02-11"]');
  const names = await page.locator("#list .name").allTextContents();
  assert.deepEqual(names, ["Home from work", "To work"]);
  await page.click('#calendar [data-day="2020-02-11"]');
  await year.click();
  assert.equal(await year.getAttribute("aria-pressed"), "false");
  assert.equal(await page.inputValue("#from"), "");
});

test("dates or distances that are upside down say so", async () => {
  await open();
  await page.fill("#from", "2020-01-01");
  await page.fill("#to", "2019-01-01");
  assert.equal(await page.innerText("#mistake"), "From is after To, so no ride can match.");
  await page.click("#clear");
  await page.fill("#at-least", "100");
  await page.fill("#under", "50");
  assert.equal(await page.innerText("#mistake"), "No ride is at least 100 km and under 50 km.");
});

test("search ignores accents, curly quotes and case, as the filters do", async () => {
  shell(`rides edit 2018-04-08 --set-name "Łódź to King’s Lynn" --add-tag Málaga`);
  const tab = await newTab(browser, makeMap());
  await tab.open();
  for (const [search, flags] of [
    ["cafe", "--name cafe"],
    ["lodz KING'S", `--name lodz --name "KING'S"`],
    ["“pork pie”", `--name "pork pie"`],
    ["Tag:malaga", "--tag malaga"],
    ["GEAR:stéel", "--gear stéel"],
  ]) {
    await tab.page.fill("#search", search);
    const names = await tab.page.locator("#list .name").allTextContents();
    assert.deepEqual(names, shell(`rides list --fields name ${flags}`).reverse());
    assert.notEqual(names.length, 0, search);
  }
});

test("the command for a spot keeps to each branch of the map's own --or", async () => {
  const tab = await newTab(browser, makeMap("--name pork --or --name work"));
  await tab.open("#spot=52.6748,-1.4356@200m&from=2020-01-01");
  const command = await tab.page.innerText("#spot-command");
  const expected = ["To work", "Home from work", "Pork pie run"];
  assert.deepEqual(shell(`${command.replace("find", "list")} --fields name`), expected);
});

test("a shared page shows no command, and a library in miles speaks in miles", async () => {
  addSetting('units = "imperial"');
  const tab = await newTab(browser, makeMap("--hide 52.6748,-1.4356"));
  await tab.open("#spot=52.7871,-0.1514@1mi&min=100");
  await tab.page.click("#list li");
  const text = await tab.page.innerText("body");
  assert.match(text, /2 rides pass within 1 mi of this spot/);
  assert.match(text, /At least\s+mi[^]* ft[^]* mph/);
  assert.doesNotMatch(text, /rides find|\bkm\b|\d m\b/);
});
