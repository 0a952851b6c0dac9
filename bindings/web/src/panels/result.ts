/** Runs one job at a time, and shows its progress and its report. */

import { button, download, element, messageOf, printed } from "../dom";
import { Engine, Stopped } from "../engine/engine";
import type { Job, Reply, Request, Shown } from "../engine/protocol";

type Showing = { [J in Job]: Reply<J> extends { shown: Shown } ? J : never }[Job];

/** For its input to settle; on a job; with its report; or with none that is up to date. */
type State = "waiting" | "working" | "done" | "stale";

const FILES = [
  ["csv", "text/csv"],
  ["json", "application/json"],
  ["svg", "image/svg+xml"],
] as const;

export class ResultPanel {
  readonly #engine = new Engine();
  readonly #status = element("div", { className: "status" });
  readonly #messages = element("div", { className: "messages", role: "status" });
  readonly #report = element("div", { className: "report" });
  readonly #root: HTMLElement;
  #pictureUrl = "";

  constructor(root: HTMLElement) {
    this.#root = root;
    root.append(this.#status, this.#messages, this.#report);
  }

  /** Takes the place of any job under way. Gives nothing if the job fails or is stopped. */
  async run<J extends Showing>(job: J, request: Request<J>): Promise<Reply<J> | undefined> {
    this.#reset("working");
    const [bar, notes] = [element("progress", { ariaLabel: "Progress" }), new Array<string>()];
    const again = button("Run again", () => void this.run(job, request));
    const stop = button("Stop", () => {
      this.fail("");
      this.#status.replaceChildren("Stopped.", again);
      again.focus();
    });
    this.#status.replaceChildren(bar, stop);
    try {
      const reply = await this.#engine.ask(job, request, (news) => {
        if (news.kind === "note") notes.push(news.value);
        else bar.value = news.value.done / Math.max(news.value.total, 1);
      });
      this.show(reply.shown, notes);
      return reply;
    } catch (error) {
      if (!(error instanceof Stopped)) this.fail(messageOf(error));
      return undefined;
    }
  }

  /** The last report stays, marked as out of date, so that the page does not jump at each keystroke. */
  fail(message: string): void {
    this.#reset("stale");
    if (message) this.#messages.append(printed("error", message));
  }

  show(shown: Shown, notes: string[] = []): void {
    this.#reset("done");
    const headlines = shown.headlines.map(({ label, figure }) =>
      element("p", {}, element("strong", {}, figure), " ", label),
    );
    this.#messages.append(...notes.map((note) => element("p", { className: "note" }, `Note: ${note}.`)));
    const downloads = FILES.flatMap(([format, type]) => {
      const [text, name] = [shown[format], format.toUpperCase()];
      return text === null
        ? []
        : button(name, () => download(`deckmath.${format}`, type, text), `Download ${name}`);
    });
    this.#report.replaceChildren(
      element("div", { className: "headlines" }, ...headlines),
      this.#picture(shown),
      printed("table", shown.table),
      element("div", { className: "row" }, element("span", { className: "note" }, "Download"), ...downloads),
    );
    this.#messages.append(
      element("p", { className: "spoken" }, headlines.map((own) => own.textContent).join(", ")),
    );
  }

  /** Gives up any job, as its input has changed. */
  outdate(): void {
    this.#engine.stop();
    this.#status.replaceChildren();
    this.#mark("waiting");
  }

  /** Adds a step that follows from the report. */
  offer(action: HTMLButtonElement): void {
    action.classList.add("primary");
    this.#report.prepend(action);
  }

  clear(): void {
    this.#reset("stale");
    this.#report.replaceChildren();
  }

  #reset(state: State): void {
    this.#engine.stop();
    this.#mark(state);
    this.#status.replaceChildren();
    this.#messages.replaceChildren();
  }

  #mark(state: State): void {
    this.#root.dataset.state = state;
    this.#report.inert = state !== "done";
  }

  /** As an image, in which no script could run. */
  #picture({ svg, why_no_picture }: Shown): HTMLElement {
    URL.revokeObjectURL(this.#pictureUrl);
    if (svg === null)
      return element("p", { className: "note" }, why_no_picture ? `No picture: ${why_no_picture}.` : "");
    const src = (this.#pictureUrl = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" })));
    const [width, height] = /width="([\d.]+)" height="([\d.]+)"/.exec(svg)?.slice(1).map(Number) ?? [];
    const image = element("img", {
      src,
      width: width ?? 0,
      height: height ?? 0,
      alt: "A picture of the result",
    });
    const frame = element(
      "button",
      { className: "picture", title: "Full size", ariaPressed: "false" },
      image,
    );
    frame.onclick = (): void => {
      frame.ariaPressed = String(frame.ariaPressed === "false");
    };
    return frame;
  }
}
