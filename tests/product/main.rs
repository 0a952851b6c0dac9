//! deckmath as its users meet it: through the program and the public API. One binary, to link once.

mod advice;
mod blackjack;
mod blackjack_heuristic;
mod blackjack_oracle;
mod blackjack_reference;
mod cast;
mod command_line;
mod diagnostics;
#[cfg(unix)]
mod docs;
mod encodings;
mod enumerate;
mod examples;
mod faro;
#[cfg(target_os = "linux")]
mod files;
mod hands;
#[cfg(target_os = "linux")]
mod hardware;
mod language;
mod layout;
mod limits;
mod long_runs;
mod methods;
mod search;
mod slips;
#[cfg(target_os = "linux")]
mod stopping;
mod support;
