/** Runs the engine. The first message is its compiled module, and each later one a request. */

import { initSync, serve } from "../../generated/engine";
import type { Message } from "./protocol";

const SWOLLEN_BYTES = 128 << 20;

const post = (message: Message): void => {
  postMessage(JSON.stringify(message));
};

let memory: WebAssembly.Memory;
let idle = Promise.resolve();

onmessage = ({ data }: MessageEvent<WebAssembly.Module | string>): void => {
  if (typeof data !== "string") {
    memory = initSync({ module: data }).memory;
    return;
  }
  idle = idle.then(async () => {
    await serve(data);
    if (memory.buffer.byteLength > SWOLLEN_BYTES) post({ kind: "swollen" });
  });
};

// A trap, such as for want of memory, leaves the promise of `serve` unsettled.
onunhandledrejection = ({ reason }): void => {
  post({ kind: "crashed", value: String(reason) });
};
