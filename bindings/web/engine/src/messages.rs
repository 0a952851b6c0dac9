//! What the worker tells the page.

use std::sync::Mutex;
use std::time::Duration;

use deckmath::{Backend, Event, Options};
use serde::Serialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;

use crate::problem::Problem;

/// Half of what the command line allows itself, as a tab that takes more may be closed.
const MEMORY_BYTES: usize = 512 << 20;
const BETWEEN_REPORTS: Duration = Duration::from_millis(50);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post_message(json: &str);
}

#[derive(Serialize)]
#[serde(tag = "kind", content = "value", rename_all = "snake_case")]
pub enum Message {
    Progress { done: u64, total: u64 },
    Note(String),
    Done(Value),
    Failed(Problem),
    Crashed(String),
}

impl Message {
    pub fn post(&self) {
        post_message(&json!(self).to_string());
    }
}

/// For a job on the CPU that keeps the page informed. The page stops one by ending its worker.
pub fn options() -> Options {
    let due = Mutex::new(Instant::now());
    Options::default().backend(Backend::Cpu).memory_limit(MEMORY_BYTES).observer(move |event| match event {
        Event::Note(note) => Message::Note(note).post(),
        Event::Progress { done, total }
            if let Ok(mut due) = due.lock()
                && *due <= Instant::now() =>
        {
            *due = Instant::now() + BETWEEN_REPORTS;
            Message::Progress { done, total }.post();
        }
        _ => {}
    })
}
