/** Offers the scenario's own cards, traits and names, and the words of the language. */

import { type Completion, type CompletionSource, insertCompletionText } from "@codemirror/autocomplete";

import type { Language, Outline } from "../engine/protocol";
import { NAME } from "./highlighting";

const WORD = new RegExp(`${NAME.source}$`, "u");
/** After these a name is being made up, not looked for. */
const DECLARES = /^\s*(param|deal|known|let|def|ask|coin|roll|choose)\s+$/;

const options = (labels: string[], detail: string, boost = 0): Completion[] =>
  labels.map((label) => ({ label, detail, boost }));

/** Replaces the rest of the quoted text too, and steps past its closing quote. */
const applyQuoted: Completion["apply"] = (view, { label }, from, to) => {
  const rest = view.state.sliceDoc(to, view.state.doc.lineAt(to).to);
  const isClosed = rest.split('"').length % 2 === 0;
  view.dispatch(
    insertCompletionText(view.state, `${label}"`, from, isClosed ? to + rest.indexOf('"') + 1 : to),
  );
};

function words({ functions, keywords }: Language, { traits, names }: Outline): Completion[] {
  return [
    ...options(traits, "trait", 2),
    ...options(names, "name", 1),
    ...functions.map(({ name, usage }) => ({ label: name, detail: usage.replaceAll("`", "") })),
    ...options([...keywords, "card", "pos", "upright", "true", "false"], "", -1),
  ];
}

export function completion(language: Language, outline: () => Promise<Outline>): CompletionSource {
  return async (context) => {
    const line = context.state.doc.lineAt(context.pos);
    const before = line.text.slice(0, context.pos - line.from);
    const pieces = before.split('"');
    if (pieces.some((piece, index) => index % 2 === 0 && piece.includes("#"))) return null;

    if (pieces.length % 2 === 0) {
      if (/^\s*(title|deck)\b/.test(before)) return null;
      const [{ cards, labels }, typed] = [await outline(), pieces.at(-1) ?? ""];
      // A card that is being declared is in the outline already.
      const others = before.trimStart().startsWith("card") ? cards.filter((card) => card !== typed) : cards;
      const quoted = [...options(others, "card", 1), ...options(labels, "label")];
      return {
        from: context.pos - typed.length,
        options: quoted.map((own) => ({ ...own, apply: applyQuoted })),
      };
    }

    const word = WORD.exec(before)?.[0] ?? "";
    const [from, earlier] = [context.pos - word.length, before.slice(0, before.length - word.length)];
    if ((word === "" && !context.explicit) || DECLARES.test(earlier)) return null;
    const offered =
      earlier === "" ? options(language.statements, "statement") : words(language, await outline());
    // Once a word is whole, Enter must start a new line.
    return offered.some(({ label }) => label === word) && !context.explicit
      ? null
      : { from, options: offered };
  };
}
