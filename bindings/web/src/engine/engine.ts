/** The page's end of a worker. */

import wasmUrl from "../../generated/engine_bg.wasm?url";
import type { Job, Message, News, Reply, Request } from "./protocol";

/** Compiled once, so that a new worker is ready in a few milliseconds. */
const compiled = WebAssembly.compileStreaming(fetch(wasmUrl));

/** The job was given up, for the visitor or for a newer one. */
export class Stopped extends Error {}

interface Asked {
  json: string;
  hear: (news: News) => void;
  resolve: (reply: unknown) => void;
  reject: (error: Error) => void;
}

/** Does jobs in the order asked. */
export class Engine {
  #worker: Worker | undefined;
  /** The first is under way. */
  #queue: Asked[] = [];

  async ask<J extends Job>(job: J, request: Request<J>, hear?: (news: News) => void): Promise<Reply<J>> {
    // Rust has no string for half of a surrogate pair.
    const whole = (_: string, value: unknown): unknown =>
      typeof value === "string" ? value.toWellFormed() : value;
    const json = JSON.stringify({ job, ...request }, whole);
    const reply = await new Promise((resolve, reject) => {
      this.#queue.push({ json, hear: hear ?? (() => undefined), resolve, reject });
      this.#send(json);
    });
    return reply as Reply<J>;
  }

  /** Busy WebAssembly hears no message, so its worker is ended. */
  stop(): void {
    const asked = this.#queue.splice(0);
    if (asked.length > 0) this.#replaceWorker();
    for (const { reject } of asked) reject(new Stopped());
  }

  #send(json: string): void {
    const isNew = !this.#worker;
    const worker = (this.#worker ??= this.#newWorker());
    compiled.then(
      (module) => {
        if (isNew) worker.postMessage(module);
        worker.postMessage(json);
      },
      (error: unknown) =>
        this.#queue.shift()?.reject(new Error(`the engine cannot be loaded: ${String(error)}`)),
    );
  }

  #newWorker(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const receive = (message: Message): void => {
      if (worker === this.#worker) this.#receive(message);
    };
    worker.onmessage = ({ data }: MessageEvent<string>): void => {
      receive(JSON.parse(data) as Message);
    };
    worker.onerror = (event: Event): void => {
      event.preventDefault();
      receive({
        kind: "crashed",
        value: event instanceof ErrorEvent ? event.message : "it could not be fetched",
      });
    };
    return worker;
  }

  #replaceWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { json } of this.#queue) this.#send(json);
  }

  #receive(message: Message): void {
    switch (message.kind) {
      case "progress":
      case "note":
        this.#queue[0]?.hear(message);
        break;
      case "done":
        this.#queue.shift()?.resolve(message.value);
        break;
      case "failed":
        this.#queue.shift()?.reject(new Error(message.value.printed));
        break;
      case "crashed":
        this.#queue
          .shift()
          ?.reject(new Error(`the engine gave up, perhaps for want of memory: ${message.value}`));
        this.#replaceWorker();
        break;
      case "swollen":
        this.#replaceWorker();
    }
  }
}
