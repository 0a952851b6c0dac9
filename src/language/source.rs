//! Where a scenario's text comes from: the binary, a file or a stream.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use crate::base::text::{Encoding, TextForm};
use crate::base::{Diagnostic, Error, ErrorKind, Result, text, typed};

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
    form: TextForm,
}

impl Source {
    /// A scenario held in a string.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into().into(), form: TextForm::PLAIN }
    }

    /// Reads at most 1 MiB. The encoding of text that is not UTF-8 and has no byte order mark is guessed.
    pub fn read(name: &str, reader: impl Read) -> Result<Self, Error> {
        Ok(Self::read_as(name, reader, None)?)
    }

    #[doc(hidden)]
    pub fn read_as(name: &str, reader: impl Read, encoding: Option<Encoding>) -> Result<Self> {
        let (text, form) = text::read(name, reader, encoding)?;
        Ok(Self { form, ..Self::new(name, text) })
    }

    /// How its file was saved.
    #[doc(hidden)]
    pub fn form(&self) -> TextForm {
        self.form
    }

    pub(super) fn with_text(&self, text: String) -> Self {
        Self { text: text.into(), ..self.clone() }
    }

    /// The scenarios that ship with deckmath.
    pub fn built_ins() -> impl Iterator<Item = Self> {
        BUILT_INS.iter().map(|&(name, text)| Self::new(name, text))
    }

    /// The built-in of that name, or else the file at that path.
    pub fn find(name_or_path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::find_as(name_or_path.as_ref(), None)?)
    }

    #[doc(hidden)]
    pub fn find_as(path: &Path, encoding: Option<Encoding>) -> Result<Self> {
        let name = path.to_string_lossy();
        if let Some(built_in) = Self::built_ins().find(|source| source.name == name) {
            return Ok(built_in);
        }
        if path.try_exists().is_ok_and(|exists| !exists) {
            return Err(not_found(&name));
        }
        Self::read_as(&name, text::open(path)?, encoding)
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

fn not_found(name: &str) -> Diagnostic {
    let names = || BUILT_INS.iter().map(|&(name, _)| name);
    let help = match typed::closest(name, names()) {
        Some(built_in) => format!("did you mean `{built_in}`?"),
        None => format!("the built-ins are: {}", Vec::from_iter(names()).join(", ")),
    };
    ErrorKind::Input.says(format!("there is no file or built-in scenario `{name}`")).with_help(help)
}
