//! Where a scenario's text comes from: the binary, a file or a stream.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use crate::base::{Diagnostic, Error, text};

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../scenarios/", $name, ".deck")))),*]
    };
}

const BUILT_INS: &[(&str, &str)] = embed![
    "plain",
    "always",
    "majority",
    "tie-always",
    "tie-lines",
    "open",
    "spin-override",
    "fixed",
    "spins-only",
    "fair",
];

/// The text of a scenario, with the name that messages call it by.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: Arc<str>,
}

impl Source {
    /// A scenario held in a string.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into().into() }
    }

    /// Reads UTF-8, UTF-16 or Shift_JIS text of at most 1 MiB.
    pub fn read(name: &str, reader: impl Read) -> Result<Self, Error> {
        Ok(Self::new(name, text::read(name, reader)?))
    }

    /// The scenarios that ship with deckmath.
    pub fn built_ins() -> impl Iterator<Item = Self> {
        BUILT_INS.iter().map(|&(name, text)| Self::new(name, text))
    }

    /// The built-in of that name, or else the file at that path.
    pub fn find(name_or_path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = name_or_path.as_ref();
        let name = path.to_string_lossy();
        if let Some(built_in) = Self::built_ins().find(|source| source.name == name) {
            return Ok(built_in);
        }
        let file = File::open(path).map_err(|error| {
            Error::Input(match error.kind() {
                ErrorKind::NotFound => not_found(&name),
                _ => format!("cannot read {name}: {error}"),
            })
        })?;
        Self::read(&name, file)
    }

    /// The built-in's name or the file's path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The scenario as written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Says that the span of `diagnostic` is in this text.
    pub(super) fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.in_text(&self.name, &self.text)
    }
}

fn not_found(name: &str) -> String {
    let hint = match text::closest(name, BUILT_INS.iter().map(|&(name, _)| name)) {
        Some(built_in) => format!("did you mean `{built_in}`?"),
        None => "`deckmath scenarios` lists the built-ins".into(),
    };
    format!("there is no file or built-in scenario `{name}`; {hint}")
}
