//! A progress bar and notes, on stderr.

use std::time::Duration;

use deckmath::{Event, Options};
use indicatif::{ProgressBar, ProgressStyle};

use super::failure::tell;

/// A job shorter than this would only make the bar flicker.
const PATIENCE: Duration = Duration::from_millis(250);

/// Runs `job` under a bar that counts `items`. indicatif hides it unless stderr is a terminal.
pub fn watched<T>(options: Options, items: &str, job: impl FnOnce(&Options) -> T) -> T {
    let template = format!("{{wide_bar}} {{percent}}% of {{human_len}} {items}, ETA {{eta}}");
    let bar = ProgressBar::no_length()
        .with_style(ProgressStyle::with_template(&template).expect("a valid template"));
    let shown = bar.clone();
    let result = job(&options.observer(move |event| match event {
        Event::Progress { done, total } if shown.elapsed() > PATIENCE => {
            shown.set_length(total);
            shown.set_position(done);
        }
        Event::Note(note) => shown.suspend(|| tell(&format!("note: {note}"))),
        _ => {}
    }));
    bar.finish_and_clear();
    result
}
