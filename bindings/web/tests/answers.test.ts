/** The page against the command line. */

import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { expect, onTestFinished, test } from "vitest";

import { answer, click, deckmath, downloaded, error, opened, ROOT, scenario, write } from "./support";

const json = (words: string[]) => JSON.parse(deckmath([...words, "--format", "json"]));
const csv = (words: string[]) => deckmath([...words, "--format", "csv"]);

function folder() {
  const path = mkdtempSync(join(tmpdir(), "deckmath-"));
  onTestFinished(() => rmSync(path, { recursive: true }));
  return path;
}

function picture(words: string[]) {
  const path = join(folder(), "picture.svg");
  deckmath([...words, "--plot", path]);
  return readFileSync(path, "utf8");
}

test("every example in the gallery has the command line's answer", async () => {
  const [page, { scenarios }] = [await opened(), json(["scenarios"])];
  expect(await page.locator("#examples .entry").count()).toBe(scenarios.length);
  for (const { name, title } of scenarios) {
    await page.locator("#examples").getByRole("button", { name: title, exact: true }).click();
    expect(await answer(page)).toContain(title);
    expect(await downloaded(page, "CSV"), name).toBe(csv(["run", name]));
    expect(await downloaded(page, "SVG"), name).toBe(picture(["run", name]));
  }
});

test("so have the other scenarios that ship", async () => {
  const [page, builtIn] = [await opened(), json(["scenarios"]).scenarios.map(({ name }) => `${name}.deck`)];
  const files = readdirSync(join(ROOT, "scenarios")).filter(
    (file) => /\.deck$/.test(file) && !builtIn.includes(file),
  );
  expect(files.length).toBeGreaterThan(10);
  for (const path of files.map((file) => join(ROOT, "scenarios", file))) {
    await write(page, readFileSync(path, "utf8"));
    expect(await downloaded(page, "CSV"), path).toBe(csv(["run", path]));
  }
});

test("the JSON is the command line's too", async () => {
  const [found, expected] = [
    JSON.parse(await downloaded(await opened(), "JSON")),
    json(["run", "magic-lands"]),
  ];
  expect(found).toEqual({ ...expected, scenario: "scenario", seconds: found.seconds });
});

test("one click varies a param, or two", async () => {
  const page = await opened();
  await click(page, "Vary lands");
  expect(await downloaded(page, "CSV")).toBe(csv(["run", "magic-lands", "--vary", "lands=16..32"]));
  await page.click("[data-id=gloomhaven]");
  await answer(page);
  await click(page, "Vary both");
  expect(await downloaded(page, "CSV")).toBe(
    csv(["run", "gloomhaven", "--vary", "attack=0..7", "--vary", "curses=0..4"]),
  );
});

test("one click finds the best value, and another writes it in", async () => {
  const page = await opened();
  await click(page, "Maximise");
  expect(await downloaded(page, "CSV")).toBe(csv(["search", "magic-lands", "--maximize", "mean"]));
  await click(page, "Use these values");
  expect(await scenario(page)).toContain("param lands = 27 in 16..32");
  expect(await answer(page)).toContain("72.44%");
});

test("best play is shown as a table", async () => {
  const [page, path] = [await opened(), join(folder(), "play.csv")];
  await page.click("[data-id=blackjack-sixteen]");
  await answer(page);
  await click(page, "Show best play");
  deckmath(["run", "blackjack-sixteen", "--strategy", path]);
  expect(await downloaded(page, "CSV")).toBe(readFileSync(path, "utf8"));
});

test("a rule as deep as the language allows fits the browser's stack", async () => {
  const [page, path] = [await opened(), join(folder(), "deep.deck")];
  const nested = (depth: number) =>
    `deck 1..9\ndraw 2\noutcome ${"abs(".repeat(depth)}sum(card) - 9${")".repeat(depth)}`;
  writeFileSync(path, nested(190));
  await write(page, nested(190));
  expect(await downloaded(page, "CSV")).toBe(csv(["run", path]));
  await write(page, nested(5000));
  expect(await error(page)).toContain("200");
});

test("a deck's size gives its orders and scarf, and a range the sweep", async () => {
  const page = await opened();
  await page.getByRole("tab", { name: "Shuffles" }).click();
  expect(await answer(page, "#deck-result")).toContain("after 52 in-shuffles, or 8 out-shuffles");
  expect(await downloaded(page, "SVG", "#deck-result")).toBe(picture(["faro", "trace", "52"]));
  expect(await downloaded(page, "SVG", "#sweep-result")).toBe(picture(["faro", "sweep", "--to", "20000"]));

  // Past the 32 bits of WebAssembly's addresses.
  await page.getByLabel("Cards", { exact: true }).and(page.locator("input")).fill("18446744073709551614");
  expect(await answer(page, "#deck-result")).toBe(deckmath(["faro", "order", "18446744073709551614"]).trim());
  expect(await page.innerText("#deck-result")).toContain("No picture");
  for (const [recipe, from, to] of [
    ["in", "4294900000", "4295000000"],
    ["out", "1e12", "1000000100000"],
    ["monge", "2", "100000"],
    ["down-under", "2", "300"],
  ]) {
    for (const [id, value] of Object.entries({ to, from, recipe })) await page.fill(`#${id}`, value);
    const { order_sum } = JSON.parse(await downloaded(page, "JSON", "#sweep-result"));
    const command = ["in", "out"].includes(recipe) ? ["faro", "sweep", "--shuffle"] : ["shuffle", "sweep"];
    expect(order_sum).toBe(json([...command, recipe, "--from", from, "--to", to]).order_sum);
  }

  await page.fill("#cards", "20");
  expect(await downloaded(page, "CSV", "#deck-result")).toBe(
    csv(["shuffle", "apply", "down-under", "--cards", "20"]),
  );
  await page.fill("#cards", "many");
  expect(await error(page, "#deck-result")).toContain("`many` is not a number of cards");
});
