/** Colours for the scenario language. The engine does the real reading. */

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

import type { Language } from "../engine/protocol";

export const NAME = /[\p{XID_Start}_]\p{XID_Continue}*/u;

const STYLE = HighlightStyle.define([
  { tag: tags.definitionKeyword, class: "statement" },
  { tag: tags.keyword, class: "keyword" },
  { tag: tags.standard(tags.variableName), class: "function" },
  { tag: tags.string, class: "text" },
  { tag: [tags.number, tags.bool], class: "number" },
  { tag: tags.comment, class: "comment" },
]);

export function highlighting({ statements, keywords }: Language): Extension {
  const language = StreamLanguage.define({
    token(stream) {
      if (stream.eatSpace()) return null;
      if (stream.match(/^[#＃].*/)) return "comment";
      if (stream.match(/^["“„＂][^"“”＂]*["“”＂]?/)) return "string";
      if (stream.match(/^[0-9０-９][0-9０-９_]*/)) return "number";
      if (!stream.match(NAME)) {
        stream.next();
        return null;
      }
      const word = stream.current();
      if (statements.includes(word) && stream.string.search(/\S/) === stream.start)
        return "definitionKeyword";
      if (keywords.includes(word)) return "keyword";
      if (word === "true" || word === "false") return "bool";
      return stream.peek() === "(" ? "variableName.standard" : null;
    },
    languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", '"'] } },
  });
  return [language, syntaxHighlighting(STYLE)];
}
