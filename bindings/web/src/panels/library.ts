/** The examples, and the visitor's own scenarios. */

import { button, element, find } from "../dom";
import type { Example } from "../engine/protocol";
import type { Shelved } from "../work/shelf";
import { titleOf } from "../work/work";

export interface LibraryActions {
  open(id: string): void;
  remove(id: string): void;
}

export class LibraryPanel {
  readonly #actions: LibraryActions;

  constructor(examples: Example[], actions: LibraryActions) {
    this.#actions = actions;
    const groups = [
      ["Games", examples.filter(({ is_game }) => is_game)],
      ["Rules for casting the I Ching with tarot cards", examples.filter(({ is_game }) => !is_game)],
    ] as const;
    for (const [heading, members] of groups) {
      const entries = members.map(({ name, text }) => element("li", {}, this.#entry(name, text)));
      find("div", "examples").append(element("h2", {}, heading), element("ul", {}, ...entries));
    }
  }

  show(own: Shelved[], openId: string): void {
    const row = ({ id, work }: Shelved): HTMLElement => {
      const title = titleOf(work.text);
      const remove = (): void => {
        if (confirm(`Delete “${title}” for good?`)) this.#actions.remove(id);
      };
      return element("li", {}, this.#entry(id, work.text), button("×", remove, `Delete ${title}`));
    };
    const focused = document.activeElement?.closest<HTMLElement>("#own-list .entry")?.dataset.id;
    find("ul", "own-list").replaceChildren(...own.map(row));
    find("span", "own-count").textContent = own.length > 0 ? ` (${own.length})` : "";
    for (const entry of find("aside", "library").querySelectorAll<HTMLElement>(".entry")) {
      entry.ariaCurrent = String(entry.dataset.id === openId);
      if (entry.dataset.id === focused) entry.focus();
    }
  }

  /** What comes before a title's colon, such as the game, stands out. */
  #entry(id: string, text: string): HTMLButtonElement {
    const [, topic = "", rest = ""] = /^([^:]{1,24}:)?(.*)/.exec(titleOf(text)) ?? [];
    const entry = button("", () => this.#actions.open(id));
    entry.append(element("b", {}, topic), rest);
    entry.className = "entry";
    entry.dataset.id = id;
    return entry;
  }
}
