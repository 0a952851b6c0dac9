/** The scenario's deck lists, and each way to bring one in: a file, a drop, a paste or the dialog. */

import { button, element, find, printed } from "../dom";
import type { Language } from "../engine/protocol";
import { type List, listsReadBy, type Work } from "../work/work";

export interface ListActions {
  use(list: List): void;
  read(files: File[]): void;
  /** Changes the lists of the scenario that is open. */
  replace(lists: List[]): void;
}

export class ListsPanel {
  readonly #actions: ListActions;
  /** Matches a line that starts with a word of the language, compares something, or is a row of a table. */
  readonly #scenarioLine: RegExp;
  #lists: List[] = [];
  /** What was left in the dialog for a new list. */
  #draft = "";

  constructor({ statements, keywords }: Language, actions: ListActions) {
    this.#actions = actions;
    const words = [...statements, ...keywords].join("|");
    this.#scenarioLine = new RegExp(`^\\s*(${words}) |[=<>]=|^[\\s[]*-?\\d+,[-\\d\\s,.\\]]*$`);
    const picker = find("input", "file-picker");
    find("button", "open-file").onclick = (): void => picker.click();
    picker.onchange = (): void => {
      actions.read([...(picker.files ?? [])]);
      picker.value = "";
    };
    find("button", "paste-list").onclick = (): void => void this.#askForNew();
    // Captured, or the editor would take the same text for part of the scenario.
    addEventListener("paste", (event) => this.#onPaste(event), true);
    for (const type of ["dragover", "drop"] as const)
      addEventListener(type, (event) => this.#onDrag(event), true);
  }

  show({ text, lists }: Work): void {
    this.#lists = lists;
    const missing = listsReadBy(text).filter((name) => !lists.some((list) => list.name === name));
    const wanted = missing.map((name) =>
      element("li", { className: "note" }, `Paste, drop or open ${name} to go on.`),
    );
    find("ul", "lists").replaceChildren(...lists.map((list) => this.#row(list)), ...wanted);
  }

  /** Lets the visitor mend a list that cannot be read. */
  async repair({ name, text }: List, error: string): Promise<void> {
    const mended = await ask(text, error);
    if (mended.isAccepted) this.#actions.use({ name, text: mended.text });
    else this.#draft = mended.text;
  }

  async #askForNew(): Promise<void> {
    const { text, isAccepted } = await ask(this.#draft);
    this.#draft = isAccepted ? "" : text;
    if (isAccepted) this.#usePasted(text);
  }

  #row(list: List): HTMLElement {
    const edit = async (): Promise<void> => {
      const { text, isAccepted } = await ask(list.text);
      if (isAccepted)
        this.#actions.replace(this.#lists.map((own) => (own === list ? { ...list, text } : own)));
    };
    const remove = (): void => {
      if (confirm(`Remove ${list.name} from this scenario?`))
        this.#actions.replace(this.#lists.filter((own) => own !== list));
    };
    return element(
      "li",
      { className: "row" },
      element("code", {}, list.name),
      button("Edit", () => void edit(), `Edit ${list.name}`),
      button("Remove", remove, `Remove ${list.name}`),
    );
  }

  /** Under a new name, so that it never takes the place of a list. */
  #usePasted(text: string): void {
    let name = "list.txt";
    for (let copy = 2; this.#lists.some((list) => list.name === name); copy++) name = `list-${copy}.txt`;
    this.#actions.use({ name, text });
  }

  /** Several lines are a list, unless one of them could be in a scenario. */
  #onPaste(event: ClipboardEvent): void {
    if (event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement) return;
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const lines = text.split("\n").filter((line) => /^\s*[^\s#]/.test(line));
    if (lines.length < 2 || lines.some((line) => this.#scenarioLine.test(line))) return;
    event.preventDefault();
    event.stopPropagation();
    this.#usePasted(text);
  }

  #onDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") this.#actions.read([...event.dataTransfer.files]);
  }
}

/** Shows `text` in the dialog, and gives what the visitor made of it. */
async function ask(text: string, error?: string): Promise<{ text: string; isAccepted: boolean }> {
  const [dialog, field] = [find("dialog", "list-dialog"), find("textarea", "list-text")];
  find("div", "list-error").replaceChildren(error === undefined ? "" : printed("error", error));
  field.value = text;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  return { text: field.value, isAccepted: dialog.returnValue === "use" };
}
