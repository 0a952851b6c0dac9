//! How a command fails, and the exit status for each way.

use std::io::{self, Write};
use std::process::ExitCode;

use deckmath::{Error, ErrorKind};

use super::table::printable;

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    Library(Error),
    BadInput(String),
    Other(String),
    /// The reader of stdout has all it wants.
    ClosedPipe,
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            Self::ClosedPipe => return ExitCode::SUCCESS,
            Self::Library(Error::Scenario(diagnostic)) => (2, diagnostic.to_string()),
            Self::Library(error @ (Error::Input(_) | Error::Limit(_))) => (2, format!("error: {error}")),
            Self::Library(error) => (1, format!("error: {error}")),
            Self::BadInput(message) => (2, format!("error: {message}")),
            Self::Other(message) => (1, format!("error: {message}")),
        };
        tell(&message);
        ExitCode::from(status)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl From<deckmath::Diagnostic> for Failure {
    fn from(error: deckmath::Diagnostic) -> Self {
        Self::Library(
            match error.kind() {
                ErrorKind::NeedsForce => error.with_help("to run it anyway, add `--force`"),
                _ => error,
            }
            .into(),
        )
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Other(format!("cannot write the result: {error}")),
        }
    }
}

/// Prints to stderr. Unlike `eprintln!` it does not panic if stderr is closed.
pub fn tell(message: &str) {
    for line in message.lines() {
        _ = writeln!(io::stderr(), "{}", printable(line));
    }
}

/// The library catches wgpu's panics and reports them as errors, so they need no message here.
pub fn silence_driver_panics() {
    let default = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|location| location.file().contains("wgpu")) {
            default(panic);
        }
    }));
}
