import { readFileSync } from "node:fs";

import { Marked, type Tokens } from "marked";
import { defineConfig } from "vitest/config";

/** The language's one reference page, as it stands in the docs. */
function reference(): string {
  const marked: Marked = new Marked({
    renderer: {
      heading({ text }: Tokens.Heading): string {
        return `<h2 id="doc-${text.toLowerCase().replaceAll(" ", "-")}">${text}</h2>`;
      },
      // The other pages are not published with it.
      link({ href, text }: Tokens.Link): string {
        return href.startsWith("#") ? `<a href="#doc-${href.slice(1)}">${text}</a>` : text;
      },
    },
  });
  return marked.parse(readFileSync(new URL("../../docs/language.md", import.meta.url), "utf8"), {
    async: false,
  });
}

export default defineConfig(({ mode }) => ({
  // So that it works under any path, as on GitHub Pages.
  base: "./",
  worker: { format: "es" },
  plugins: [
    { name: "reference", transformIndexHtml: (html) => html.replace("<!-- docs/language.md -->", reference) },
  ],
  test: {
    include: [mode === "record" ? "tests/record.ts" : "tests/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 60_000,
    fileParallelism: false,
    expect: { poll: { timeout: 30_000 } },
  },
}));
