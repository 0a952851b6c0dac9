//! The `deckmath` program: a thin command line over the library's public API.

mod cli;

fn main() -> std::process::ExitCode {
    cli::main(std::env::args_os().collect()).into()
}
