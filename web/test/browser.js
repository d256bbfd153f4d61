/** Opens a map in headless Chromium with software rendering, and with no way to the network. */

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found =
    process.env.CHROMIUM ??
    names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error("Chromium is not on PATH: install it, or name it in CHROMIUM");
  return found;
}

/** @param {string[]} args */
export const launch = (...args) =>
  chromium.launch({
    executablePath: findChromium(),
    args: [
      "--disable-gpu",
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--host-resolver-rules=MAP * ~NOTFOUND",
      ...args,
    ],
  });

/**
 * A tab that notes every error, and notes and refuses every request that leaves the file.
 * @param {Browser} browser
 * @param {string} file
 * @param {BrowserContextOptions} options
 */
export async function newTab(browser, file, options = {}) {
  const address = pathToFileURL(file).href;
  const page = await browser.newPage({
    viewport: { width: 1280, height: 800 },
    reducedMotion: "reduce",
    ...options,
  });
  /** @type {string[]} */
  const errors = [];
  /** @type {string[]} */
  const requests = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.context().on("request", (request) => {
    if (!request.url().startsWith(address) && !/^(data|blob|about):/.test(request.url()))
      requests.push(request.url());
  });
  await page.context().route(/^https?:/, (route) => route.abort());
  /** Loads the page afresh, even if only the hash differs. */
  const open = async (hash = "") => {
    if (page.url() !== "about:blank") await page.goto("about:blank");
    await page.goto(address + hash);
  };
  return { page, errors, requests, open };
}

/** The choices in the page's address. @param {Page} page */
export async function hashOf(page) {
  const hash = await page.evaluate(() => location.hash);
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

/** Waits until the map has drawn all that it was asked to. @param {Page} page */
export async function drawn(page) {
  await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
  await page.waitForFunction(() => document.getElementById("map")?.ariaBusy === "false");
}

/**
 * The places on the map, as x and y, that are close to a colour.
 * @param {Page} page
 * @param {number[]} colour
 * @param {number} tolerance In each channel.
 */
export async function pixelsOf(page, colour, tolerance = 24) {
  await drawn(page);
  const png = await page.locator("#map").screenshot({ style: "main > :not(#map) { opacity: 0 }" });
  return page.evaluate(
    async ({ base64, colour, tolerance }) => {
      const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
      const image = await createImageBitmap(new Blob([bytes]));
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas?.drawImage(image, 0, 0);
      const data = canvas?.getImageData(0, 0, image.width, image.height).data ?? [];
      const found = [];
      for (let i = 0; i < data.length; i += 4) {
        if (colour.some((level, channel) => Math.abs(data[i + channel] - level) > tolerance))
          continue;
        found.push({ x: (i / 4) % image.width, y: Math.floor(i / 4 / image.width) });
        if (found.length === 20_000) break;
      }
      return found;
    },
    { base64: png.toString("base64"), colour, tolerance },
  );
}

/** Colours of the dark theme. The first two are a road ridden once, and the most ridden. */
export const DARK = {
  once: [116, 78, 204],
  most: [255, 252, 214],
  chosen: [79, 214, 255],
  water: [20, 33, 51],
  town: [195, 200, 214],
  climb: [255, 216, 74],
  newRoad: [125, 255, 107],
};
