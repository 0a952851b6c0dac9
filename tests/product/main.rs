//! deckmath as its users meet it: through the program and the public API. One binary, to link once.

mod blackjack;
mod blackjack_heuristic;
mod blackjack_oracle;
mod blackjack_reference;
mod command_line;
mod diagnostics;
mod enumerate;
mod language;
mod limits;
mod support;
