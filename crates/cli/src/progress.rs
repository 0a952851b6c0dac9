//! Progress and notes, on stderr. indicatif hides the bar unless that is a terminal.

use std::io::IsTerminal;
use std::sync::mpsc;
use std::time::Duration;

use deckmath_engine::{Event, Options};
use deckmath_report::decimal;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::messages::{show, tell};

/// A job shorter than this would only make the bar flicker.
const PATIENCE: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// Runs `job` under a spinner, which becomes a bar of `items` once the job reports progress.
pub fn watched<T>(options: Options, items: &str, job: impl FnOnce(&Options) -> T) -> T {
    let style = |template: &str| ProgressStyle::with_template(template).expect("a valid template");
    let of_items =
        if items.is_empty() { String::new() } else { format!(" of {{human_len}} {items}, ETA {{eta}}") };
    let with_length = style(&format!("{{spinner}} {{elapsed}} {{wide_bar}} {{percent}}%{of_items}{{msg}}"));
    let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden())
        .with_style(style("{spinner} {elapsed}"));
    let shown = bar.clone();
    let options = options.observer(move |event| match event {
        Event::Progress { done, total } => {
            if shown.length().is_none() {
                shown.set_style(with_length.clone());
            }
            shown.update(|state| {
                state.set_len(total);
                state.set_pos(done);
            });
        }
        Event::Best(figure) => shown.set_message(format!(", best so far {}", decimal(figure))),
        Event::Note(note) => shown.suspend(|| tell(&format!("note: {note}"))),
        Event::Explanation(lines) => shown.suspend(|| show(&lines)),
        _ => {}
    });
    let result = std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        let bar = &bar;
        let ticker = move || {
            let is_running = |wait| ended.recv_timeout(wait) == Err(mpsc::RecvTimeoutError::Timeout);
            if is_running(PATIENCE) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while is_running(TICK) {
                    bar.tick();
                }
            }
        };
        // A thread takes as long to start as a small job does.
        if std::io::stderr().is_terminal() {
            scope.spawn(ticker);
        }
        job(&options)
    });
    bar.finish_and_clear();
    result
}

/// For work that cannot tell how far it has got.
pub fn busy<T>(work: impl FnOnce() -> T) -> T {
    watched(Options::default(), "", |_| work())
}
