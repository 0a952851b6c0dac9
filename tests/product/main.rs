//! deckmath as its users meet it: through the program and the public API. One binary, to link once.

mod blackjack;
mod blackjack_heuristic;
mod blackjack_oracle;
mod blackjack_reference;
mod cast;
mod command_line;
mod diagnostics;
#[cfg(unix)]
mod docs;
mod enumerate;
mod examples;
mod faro;
mod language;
mod limits;
mod long_runs;
mod methods;
mod search;
mod support;
