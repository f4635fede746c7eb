// The owner's side of signing a client in: the command line, and a browser.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export const gateway = process.env.GATEWAY;

export const fleetbridge = (...words) =>
  execFileSync(process.env.LAUNCHER, words, { encoding: "utf8", stdio: "pipe" }).trim();

export async function openBrowser() {
  const args = process.env.TRUSTED_KEY ? [`--ignore-certificate-errors-spki-list=${process.env.TRUSTED_KEY}`] : [];
  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", args });
  return { browser, page: await browser.newPage() };
}

/** A browser that is not signed in is asked to, on its way to the consent page. */
export async function signIn(page) {
  await page.getByLabel("paste the link").fill(fleetbridge("dashboard"));
  await page.getByRole("button", { name: "Use the link" }).click();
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
