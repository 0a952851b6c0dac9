/** Visits every state on the visitor's GPU and on their CPU at once, and compares the counts. */

import { button, element, find, messageOf } from "../dom";
import { Engine, Stopped } from "../engine/engine";
import type { Enumerated, Lane, Shown } from "../engine/protocol";
import type { Work } from "../work/work";

const AMOUNT = new Intl.NumberFormat("en", {
  notation: "compact",
  compactDisplay: "long",
  maximumSignificantDigits: 3,
});
const FIGURE = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
/** Below this a time is mostly the wait for a first answer. */
const TELLING_SECONDS = 0.2;

interface Card {
  name: string;
  isSoftware: boolean;
}

async function findCard(): Promise<Card | undefined> {
  if (!("gpu" in navigator)) return undefined;
  const info = (await navigator.gpu.requestAdapter({ powerPreference: "high-performance" }))?.info;
  return (
    info && {
      name: info.description || `${info.vendor} ${info.architecture}`.trim(),
      isSoftware: info.isFallbackAdapter,
    }
  );
}

const total = (run: Enumerated, part: "items" | "seconds" | "setup_seconds"): number =>
  run.shares.reduce((sum, share) => sum + share[part], 0);

export class RacePanel {
  readonly #root = find("section", "race");
  readonly #engines = { gpu: new Engine(), cpu: new Engine() };
  readonly #onResult: (shown: Shown) => void;
  /** Goes up with each start and each close, so that an earlier race can tell that it is over. */
  #turn = 0;

  constructor(onResult: (shown: Shown) => void) {
    this.#onResult = onResult;
  }

  close(): void {
    this.#turn++;
    this.#stop();
    this.#root.replaceChildren();
  }

  async start(work: Work): Promise<void> {
    this.close();
    const turn = this.#turn;
    const card = await findCard();
    if (turn !== this.#turn) return;
    const [verdict, stop] = [
      element("p", { role: "status" }),
      button("Stop", () => this.#stop(), "Stop the race"),
    ];
    if (!card) verdict.append("This browser offers no GPU through WebGPU, so the CPU runs alone.");
    const gpuName = card?.isSoftware
      ? `Software standing in for a GPU (${card.name})`
      : `GPU (${card?.name ?? ""})`;
    const lanes = Promise.all([
      card && this.#run("gpu", gpuName, work),
      this.#run("cpu", "CPU (one thread)", work),
    ]);
    this.#root.append(verdict, stop);
    const [gpu, cpu] = await lanes;
    stop.remove();
    if (!card || !gpu || !cpu) return;
    verdict.append(compare(card, gpu, cpu));
    if (gpu.shown.csv !== cpu.shown.csv) this.#onResult(cpu.shown);
  }

  #stop(): void {
    for (const engine of Object.values(this.#engines)) engine.stop();
  }

  async #run(lane: Lane, name: string, work: Work): Promise<Enumerated | undefined> {
    const [bar, state] = [
      element("progress", { ariaLabel: name }),
      element("span", { className: "note" }, "Starting…"),
    ];
    const row = element("div", { className: "lane" }, element("b", {}, name), bar, state);
    this.#root.append(row);
    let first: { time: number; done: number } | undefined;
    try {
      const run = await this.#engines[lane].ask("enumerate", { work, lane }, (news) => {
        if (news.kind === "note") {
          row.append(element("span", { className: "note" }, `Note: ${news.value}.`));
          return;
        }
        const [{ done, total }, time] = [news.value, performance.now() / 1000];
        first ??= { time, done };
        const rate = (done - first.done) / (time - first.time);
        bar.value = done / total;
        if (rate > 0)
          state.textContent = `${AMOUNT.format(rate)} a second; done ${when((total - done) / rate)}`;
      });
      bar.value = 1;
      state.textContent = summary(run);
      this.#onResult(run.shown);
      return run;
    } catch (error) {
      bar.value = Math.max(bar.position, 0);
      state.textContent = error instanceof Stopped ? "Stopped." : messageOf(error);
      return undefined;
    }
  }
}

/** Such as `in 5 minutes`. */
function when(seconds: number): string {
  const [size, unit] =
    seconds > 7200
      ? ([3600, "hour"] as const)
      : seconds > 120
        ? ([60, "minute"] as const)
        : ([1, "second"] as const);
  return new Intl.RelativeTimeFormat("en").format(Math.ceil(seconds / size), unit);
}

function summary(run: Enumerated): string {
  const [items, seconds] = [total(run, "items"), total(run, "seconds")];
  const rate = seconds >= TELLING_SECONDS ? `, ${AMOUNT.format(items / seconds)} a second` : "";
  const visited = `${items.toLocaleString("en")} ${run.visits_hands ? "hands" : "states"}`;
  return `${visited} in ${FIGURE.format(seconds)} s${rate}, after ${FIGURE.format(total(run, "setup_seconds"))} s to set up`;
}

function compare(card: Card, gpu: Enumerated, cpu: Enumerated): string {
  if (gpu.shown.csv !== cpu.shown.csv)
    return "The counts differ. Do not trust this GPU: the answer below is the CPU's.";
  const [onGpu, onCpu] = [total(gpu, "seconds"), total(cpu, "seconds")];
  const same = "Both gave the same counts.";
  if (!gpu.shares.every((share) => share.on_gpu))
    return `${same} The GPU failed on the way, and the CPU did the rest for it.`;
  if (card.isSoftware)
    return `${same} The software runs on the CPU too, so its time says nothing about a real card.`;
  if (Math.max(onGpu, onCpu) < TELLING_SECONDS)
    return `${same} This job is too small for a race: deal more cards.`;
  const [winner, ratio] =
    onGpu < onCpu ? ["The GPU", onCpu / onGpu] : ["One thread of the CPU", onGpu / onCpu];
  return `${same} ${winner} was ${FIGURE.format(ratio)} times as fast.`;
}
