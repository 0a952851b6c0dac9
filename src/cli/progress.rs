//! A progress bar and notes, on stderr.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use deckmath::{Event, Options};
use indicatif::{ProgressBar, ProgressStyle};

use super::failure::{Failure, Result, tell};
use super::table::decimal;

/// A job shorter than this would only make the bar flicker.
const PATIENCE: Duration = Duration::from_millis(250);

/// Runs `job` under a bar that counts `items`. indicatif hides it unless stderr is a terminal.
pub fn watched<T>(options: Options, items: &str, job: impl FnOnce(&Options) -> T) -> T {
    let size = if items.is_empty() { String::new() } else { format!(" of {{human_len}} {items}") };
    let template = format!("{{wide_bar}} {{percent}}%{size}, ETA {{eta}}{{msg}}");
    let bar = ProgressBar::no_length()
        .with_style(ProgressStyle::with_template(&template).expect("a valid template"));
    let shown = bar.clone();
    let result = job(&options.observer(move |event| match event {
        Event::Progress { done, total } if shown.elapsed() > PATIENCE => {
            shown.set_length(total);
            shown.set_position(done);
        }
        Event::Best(figure) => shown.set_message(format!(", best so far {}", decimal(figure))),
        Event::Note(note) => shown.suspend(|| tell(&format!("note: {note}"))),
        _ => {}
    }));
    bar.finish_and_clear();
    result
}

/// A flag that Ctrl-C or SIGTERM sets, in place of ending the program. A second one does end it.
pub fn interrupted() -> Result<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    let raised = flag.clone();
    let handled = ctrlc::set_handler(move || {
        if raised.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
    });
    handled.map(|()| flag).map_err(|error| Failure::Other(format!("cannot watch for Ctrl-C: {error}")))
}
