/** WebGPU, on Chromium's software adapter: sound, faulty and absent. */

import { expect, test } from "vitest";

import { address, answer, click, deckmath, downloaded, visitor, write } from "./support";

/** Races on an example, with `sabotage` run first in each worker. */
async function race(example: string, sabotage = () => {}) {
  const page = await visitor();
  await page.context().route("**/worker-*.js", async (route) => {
    await route.fulfill({
      body: `(${sabotage})();${await (await route.fetch()).text()}`,
      contentType: "text/javascript",
    });
  });
  await page.goto(address);
  await page.click(`[data-id=${example}]`);
  await answer(page);
  await click(page, "Race GPU against CPU");
  await page.waitForSelector(".lane");
  await page.getByRole("button", { name: "Stop the race" }).waitFor({ state: "detached" });
  expect(await answer(page)).toContain("back end");
  expect(await downloaded(page, "CSV")).toBe(deckmath(["exact", example, "--format", "csv"]));
  return page.innerText("#race");
}

test.each(["open", "gloomhaven", "yugioh-opening"])("the GPU and the CPU count %s alike", async (example) => {
  const said = await race(example);
  expect(said).toContain("Both gave the same counts.");
  expect(said).not.toContain("failed");
});

test("a GPU that miscounts is caught by the sample", async () => {
  const said = await race("open", () => {
    const compile = GPUDevice.prototype.createShaderModule;
    GPUDevice.prototype.createShaderModule = function ({ code }) {
      return compile.call(this, {
        code: code.replace("visit_row(row);", "visit_row(row - u32(thread == THREADS - 1u));"),
      });
    };
  });
  expect(said).toContain("disagrees with the CPU on a sample");
});

test("a GPU that skips its work is caught", async () => {
  const said = await race("open", () => {
    GPUComputePassEncoder.prototype.dispatchWorkgroups = () => undefined;
  });
  expect(said).toContain("the GPU failed");
});

test("the CPU finishes for a GPU that is lost after its first check", async () => {
  const said = await race("open", () => {
    // Progress is first reported after one batch, which is at most eight samples long however fast the adapter is.
    const [post, open] = [postMessage, GPUAdapter.prototype.requestDevice];
    let device: GPUDevice | undefined;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      return (device = await open.call(this, descriptor));
    };
    globalThis.postMessage = (message) => {
      if (message.includes('"progress"')) device?.destroy();
      post(message);
    };
  });
  expect(said).toContain("Both gave the same counts. The GPU failed on the way");
});

test("without WebGPU the page says so, and uses the CPU", async () => {
  const page = await visitor();
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
  await page.goto(address);
  await write(page, "deck 1..10\ndraw 2\noutcome card[1] > card[2]");
  await answer(page);
  await click(page, "Race GPU against CPU");
  await expect.poll(() => page.innerText("#race")).toMatch(/90 states[^]*no GPU through WebGPU/);
});

test("a long race can be stopped", async () => {
  const page = await visitor();
  await page.goto(address);
  await write(page, "deck 1..60\ndraw 7\noutcome card[1] > card[7] and sum(card * pos) > 900");
  await click(page, "Race GPU against CPU");
  await page.waitForSelector(".lane progress[value]");
  await click(page, "Stop the race");
  await expect.poll(() => page.locator(".lane span").allInnerTexts()).toEqual(["Stopped.", "Stopped."]);
});
