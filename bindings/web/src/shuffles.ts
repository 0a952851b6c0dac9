/** The shuffles tab: one deck's order and scarf, and the picture of a range of sizes. */

import { debounced, find } from "./dom";
import { ResultPanel } from "./panels/result";

const TYPING_PAUSE = 300;

export function startShuffles(): void {
  const [deck, sweep] = [
    new ResultPanel(find("div", "deck-result")),
    new ResultPanel(find("div", "sweep-result")),
  ];
  const typed = (id: string): string => find("input", id).value;
  const follow = (ids: string[], panel: ResultPanel, run: () => Promise<unknown>): void => {
    const runAfter = debounced(() => void run());
    const onInput = (): void => {
      panel.outdate();
      runAfter(TYPING_PAUSE);
    };
    for (const id of ids) find("input", id).addEventListener("input", onInput);
    runAfter(0);
  };
  follow(["recipe", "cards"], deck, () =>
    deck.run("shuffle", { recipe: typed("recipe"), cards: typed("cards") }),
  );
  follow(["recipe", "from", "to"], sweep, () =>
    sweep.run("sweep", { recipe: typed("recipe"), from: typed("from"), to: typed("to") }),
  );
}
