// The owner opens a sign-in link and confirms a machine's code. HttpsIT runs it as:
//   node confirm-join.js CODE NAME
import { fleetbridge, gateway, openBrowser } from "./oauth-owner.js";

const [code, name] = process.argv.slice(2);
const { browser, page } = await openBrowser();

await page.goto(fleetbridge("dashboard"));
await page.waitForURL(`${gateway}/dashboard`);
await page.goto(`${gateway}/dashboard#/join`);
await page.getByLabel("Code").fill(code);
await page.getByRole("button", { name: "Continue" }).click();
await page.getByLabel("Name", { exact: true }).fill(name);
await page.getByRole("button", { name: "Confirm" }).click();
await page.getByRole("row").filter({ hasText: name }).waitFor();

const [cookie] = await page.context().cookies();
await browser.close();
console.log(cookie.secure ? "secure cookie" : "plain cookie");
