/** Elements are built from properties and text nodes, never from markup, so a visitor's text stays text. */

type Tags = HTMLElementTagNameMap;

export function element<Tag extends keyof Tags>(
  tag: Tag,
  properties: Partial<Omit<Tags[Tag], "innerHTML" | "outerHTML">> = {},
  ...children: (Node | string)[]
): Tags[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** `description` names it for a screen reader, where `text` alone would be the same as another's. */
export function button(
  text: string,
  onclick: () => void,
  description: string | null = null,
): HTMLButtonElement {
  return element(
    "button",
    { type: "button", onclick, ariaLabel: description, title: description ?? "" },
    text,
  );
}

/** What takes two cells in a terminal, though not in every font. */
const WIDE = /([\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\p{Emoji_Presentation}]+)/u;

/** Text in columns. It can take the focus, so that the keyboard can scroll it. */
export function printed(className: string, text: string): HTMLPreElement {
  const block = element("pre", { className, tabIndex: 0 });
  text
    .trimEnd()
    .split(WIDE)
    .forEach((run, index) => {
      const wide = index % 2 === 1 && element("span", { className: "wide" }, run);
      if (wide) wide.style.width = `${2 * Array.from(run).length}ch`;
      block.append(wide || run);
    });
  return block;
}

/** One of those in `index.html`. */
export function find<Tag extends keyof Tags>(tag: Tag, id: string): Tags[Tag] {
  const found = document.querySelector<Tags[Tag]>(`${tag}#${id}`);
  if (!found) throw new Error(`the page has no ${tag}#${id}`);
  return found;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Says something at the top of the page, until it is dismissed or replaced. */
export function announce(message: string): void {
  const notice = find("div", "notice");
  const dismiss = button("Dismiss", () => {
    notice.replaceChildren();
  });
  notice.replaceChildren(element("p", {}, message), dismiss);
}

export function download(name: string, type: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A function that calls `action` once it has not been called for `delay` milliseconds. */
export function debounced(action: () => void): (delay: number) => void {
  let timer: number | undefined;
  return (delay) => {
    clearTimeout(timer);
    timer = window.setTimeout(action, delay);
  };
}

/** Makes the buttons of a tab list show their panels, by click or by arrow key. */
export function connectTabs(list: HTMLElement, onShown?: (panel: string) => void): void {
  const tabs = [...list.querySelectorAll("button")];
  const select = (chosen: HTMLButtonElement): void => {
    for (const tab of tabs) {
      const panel = find("div", tab.getAttribute("aria-controls") ?? "");
      panel.hidden = tab !== chosen;
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      if (tab === chosen) onShown?.(panel.id);
    }
  };
  tabs.forEach((tab, index) => {
    tab.onclick = (): void => {
      select(tab);
    };
    tab.onkeydown = ({ key }): void => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      const next = step === undefined ? undefined : tabs.at((index + step) % tabs.length);
      next?.focus();
      next?.click();
    };
  });
}
