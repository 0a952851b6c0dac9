import { announce, connectTabs, find, messageOf } from "./dom";
import { Engine } from "./engine/engine";
import { Playground } from "./playground";
import { startShuffles } from "./shuffles";

let shufflesStarted = false;
connectTabs(find("div", "library-tabs"));
connectTabs(find("div", "main-tabs"), (panel) => {
  if (panel === "shuffles" && !shufflesStarted) startShuffles();
  shufflesStarted ||= panel === "shuffles";
});

try {
  const checker = new Engine();
  await new Playground(checker, await checker.ask("language", {})).start();
} catch (error) {
  announce(messageOf(error));
} finally {
  find("p", "loading").remove();
}
