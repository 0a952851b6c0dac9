/** Its size, and who can use it. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import axe from "axe-core";
import { expect, test } from "vitest";

import { answer, opened, ROOT } from "./support";

test("all of it is at most 2 MB, compressed", () => {
  const files = readdirSync(join(ROOT, "bindings/web/dist"), { recursive: true, withFileTypes: true });
  const sizes = files
    .filter((file) => file.isFile())
    .map((file) => gzipSync(readFileSync(join(file.parentPath, file.name))).length);
  expect(sizes.length).toBeGreaterThan(3);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(2_000_000);
});

test.each([
  ["light", 1280],
  ["dark", 360],
] as const)("every tab is accessible in %s, and fits %i pixels", async (colorScheme, width) => {
  const page = await opened({ colorScheme, viewport: { width, height: 740 } });
  await page.evaluate(axe.source);
  for (const name of ["Examples", "Yours", "Reference", "Shuffles"]) {
    await page.getByRole("tab", { name }).click();
    if (name === "Shuffles") await Promise.all([answer(page, "#deck-result"), answer(page, "#sweep-result")]);
    const { violations } = await page.evaluate(() => window["axe"].run());
    expect(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      name,
    ).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBeLessThanOrEqual(width);
  }
});

test("the keyboard passes through the editor to an example and to the reference", async () => {
  const page = await opened();
  const tabTo = async (selector: string) => {
    for (let presses = 0; (await page.locator(`${selector}:focus`).count()) === 0; presses++) {
      expect(presses).toBeLessThan(60);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo(".cm-content");
  await tabTo("[data-id=baccarat]");
  await page.keyboard.press("Enter");
  expect(await answer(page)).toContain("banker");
  await tabTo("#examples-tab");
  await page.keyboard.press("ArrowLeft");
  expect(await page.innerText("#reference")).toContain("deal NAME until COND");
});
