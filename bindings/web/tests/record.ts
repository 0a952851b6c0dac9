/** No test: `npm run record` times the first answer, and takes the README's picture. */

import { join } from "node:path";

import { expect, test } from "vitest";

import { address, answer, click, opened, ROOT, visitor } from "./support";

const VISITS = 9;

test("from asking for the page to its first answer, with nothing cached", async () => {
  const times = [];
  for (let visit = 0; visit < VISITS; visit++) {
    const page = await visitor();
    await page.goto(address);
    const whenAnswered = () => document.querySelector("#result[data-state=done]") && performance.now();
    times.push(Math.round(Number(await (await page.waitForFunction(whenAnswered)).jsonValue())));
    expect(await answer(page)).toContain("%");
    await page.close();
  }
  console.log(`First answer, in ms: ${times.toSorted((a, b) => a - b).join(", ")}`);
});

test("the README's picture", async () => {
  const page = await opened();
  await click(page, "Vary lands");
  await expect.poll(() => answer(page)).toContain("lands");
  await page.locator("#result img").evaluate((image: HTMLImageElement) => image.decode());
  await page.screenshot({ path: join(ROOT, "docs/playground.png") });
});
