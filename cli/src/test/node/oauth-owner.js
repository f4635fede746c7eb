// The owner's side of signing a client in: the command line, and a browser.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export const gateway = process.env.GATEWAY;

export const fleetbridge = (...words) =>
  execFileSync(process.env.LAUNCHER, words, { encoding: "utf8", stdio: "pipe" }).trim();

export async function openBrowser() {
  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
  const page = await (await browser.newContext()).newPage();
  await page.goto(fleetbridge("dashboard"));
  await page.waitForFunction(() => localStorage.getItem("fleetbridge-owner-key"));
  const tab = await page.context().newPage();
  await page.close();
  return { browser, page: tab };
}

/** Ticks these boxes on the consent page, allows, and returns what the client is sent. */
export async function allow(page, ...labels) {
  for (const label of labels) {
    await page.getByRole("checkbox", { name: label }).check();
  }
  await page.getByRole("button", { name: "Allow" }).click();
  await page.waitForURL((url) => url.pathname === "/callback");
  return new URL(page.url()).searchParams;
}
