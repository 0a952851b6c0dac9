/** The scenario's deck lists, and each way to bring one in: a file, a drop, a paste or the dialog. */

import { button, element, find } from "../dom";
import { type List, listsReadBy, type Work } from "../work/work";

export interface ListActions {
  use(list: List): void;
  read(files: File[]): void;
  /** Changes the lists of the scenario that is open. */
  replace(lists: List[]): void;
}

const PASTED_NAME = "list.txt";
/** A count and a name, or cells from a sheet. No line of a scenario starts like either. */
const LISTED = /^\s*\d+x?\s+(?!times\b)\p{L}|^[^\t#]+\t[^\t#]/u;

export class ListsPanel {
  readonly #actions: ListActions;
  #lists: List[] = [];

  constructor(actions: ListActions) {
    this.#actions = actions;
    const picker = find("input", "file-picker");
    find("button", "open-file").onclick = (): void => picker.click();
    picker.onchange = (): void => {
      actions.read([...(picker.files ?? [])]);
      picker.value = "";
    };
    find("button", "paste-list").onclick = (): void => {
      this.#edit("", (text) => this.#usePasted(text));
    };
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

  #row(list: List): HTMLElement {
    const put = (text: string): void => {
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
      button("Edit", () => this.#edit(list.text, put), `Edit ${list.name}`),
      button("Remove", remove, `Remove ${list.name}`),
    );
  }

  #edit(text: string, onDone: (text: string) => void): void {
    const [dialog, field] = [find("dialog", "list-dialog"), find("textarea", "list-text")];
    field.value = text;
    dialog.returnValue = "";
    dialog.onclose = (): void => {
      if (dialog.returnValue === "use") onDone(field.value);
    };
    dialog.showModal();
  }

  /** Under a new name, so that it never takes the place of a list unasked. */
  #usePasted(text: string): void {
    let name = PASTED_NAME;
    for (let copy = 2; this.#lists.some((list) => list.name === name); copy++) name = `list-${copy}.txt`;
    this.#actions.use({ name, text });
  }

  #onPaste(event: ClipboardEvent): void {
    if (event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement) return;
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const lines = text.split("\n").filter((line) => line.trim());
    const listed = lines.filter((line) => LISTED.test(line)).length;
    if (listed < 2 || 2 * listed < lines.length || /^(outcome|ask|deal|draw)\s/m.test(text)) return;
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
