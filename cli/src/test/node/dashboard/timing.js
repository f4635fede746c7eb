// For the benchmark: how long a person waits in a fleet of device0 to device999.
import { closeAll, newPage } from "./scene.js";

const ROUNDS = 7;

const page = await newPage();

/** In the page: acts, and gives the time until the frame after the one that shows the result. */
async function timeOf([action, value, selector]) {
  const start = performance.now();
  if (action === "open") {
    location.hash = value;
  } else if (action === "type") {
    Object.assign(document.querySelector("input"), { value }).dispatchEvent(new Event("input"));
  } else {
    document.querySelector(value).click();
  }
  while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}

const STEPS = [
  ["opening the list", 1000, ["open", "#/devices", "tr[data-key=device49]"]],
  ["the next page", 100, ["click", ".pager button:last-child", "tr[data-key=device99]"]],
  ["a keystroke in its search", 100, ["type", "device9", "tr[data-key=device900]"]],
  ["opening the picture of all", 1000, ["open", "#/overview", ".squares a:nth-child(1000)"]],
];

await page.goto(process.env.FIRST_LINK);
await page.locator(".squares a:nth-child(1000)").waitFor();
const times = STEPS.map(() => []);
for (let round = 0; round < ROUNDS; round++) {
  for (const [place, [, , step]] of STEPS.entries()) times[place].push(await page.evaluate(timeOf, step));
}
STEPS.forEach(([name, limit], place) => console.log([name, times[place].sort((a, b) => a - b)[ROUNDS >> 1], limit].join("\t")));
await closeAll();
