/** Serves the built page from a folder, as GitHub Pages would, and drives it in Chromium. */

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { preview, type PreviewServer } from "vite";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

export const ROOT = resolve(import.meta.dirname, "../../..");
const PROGRAM = process.env.DECKMATH ?? join(ROOT, "target/debug/deckmath");

let server: PreviewServer;
let browser: Browser;
export let address: string;

beforeAll(async () => {
  server = await preview({ base: "/deckmath/", preview: { host: "127.0.0.1", port: 0 }, logLevel: "error" });
  address = server.resolvedUrls!.local[0];
  const onPath = process.env.PATH!.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-webgpu", "--disable-quic"] });
});

afterAll(async () => {
  await browser.close();
  await server.close();
});

/** What the command line prints. */
export function deckmath(words: string[], cwd = ROOT) {
  return execFileSync(PROGRAM, words, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26 });
}

/** A visitor who has never been here. The test fails if the page throws, or asks any other site for anything. */
export async function visitor(options: BrowserContextOptions = {}) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  const faults: string[] = [];
  context.setDefaultTimeout(60_000);
  context.on("weberror", (error) => faults.push(String(error.error())));
  context.on("console", (message) => /Security Policy/.test(message.text()) && faults.push(message.text()));
  context.on("request", (request) => {
    if (!request.url().startsWith(address) && !/^(blob|data):/.test(request.url()))
      faults.push(request.url());
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return context.newPage();
}

export async function opened(options: BrowserContextOptions = {}) {
  const page = await visitor(options);
  await page.goto(address);
  await answer(page);
  return page;
}

/** The table of a panel, once it is up to date. */
export const answer = (page: Page, panel = "#result") => page.innerText(`${panel}[data-state=done] .table`);
export const error = (page: Page, panel = "#result") => page.innerText(`${panel}[data-state=stale] .error`);
export const click = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

export async function scenario(page: Page) {
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

export async function write(page: Page, text: string) {
  await page.getByRole("textbox", { name: "Scenario" }).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await paste(page, text);
}

export async function paste(page: Page, text: string) {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true });
    document.activeElement!.dispatchEvent(event);
  }, text);
}

export async function downloaded(page: Page, format: string, panel = "#result") {
  const button = page
    .locator(`${panel}[data-state=done]`)
    .getByRole("button", { name: `Download ${format}` });
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFileSync(await download.path(), "utf8");
}
