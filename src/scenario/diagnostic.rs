//! Messages that point at a place in a scenario file.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::Source;

/// A stretch of the source text, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// The line that it starts on, counted from 1.
    pub fn line_in(self, text: &str) -> usize {
        text[..self.start].split('\n').count()
    }

    pub fn flaw(self, message: impl Into<String>) -> Flaw {
        Flaw { span: self, message: message.into(), help: None }
    }
}

/// Something wrong with the text, before it is rendered against its source.
#[derive(Debug)]
pub struct Flaw {
    span: Span,
    message: String,
    help: Option<String>,
}

impl Flaw {
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn into_error(self, source: &Source) -> Diagnostic {
        self.render(source, Level::ERROR)
    }

    pub fn into_warning(self, source: &Source) -> Diagnostic {
        self.render(source, Level::WARNING)
    }

    fn render(self, source: &Source, level: Level<'_>) -> Diagnostic {
        let Span { start, end } = self.span;
        let snippet = Snippet::source(source.text())
            .path(source.name())
            .annotation(AnnotationKind::Primary.span(start..end));
        let report = level
            .primary_title(&self.message)
            .element(snippet)
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        let rendered = Renderer::plain().render(&[report]);
        let line = self.span.line_in(source.text());
        Diagnostic { line, message: self.message, rendered }
    }
}

/// An error or a warning about a scenario. It displays as the offending line with the place
/// marked and, where there is one, the fix.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    line: usize,
    message: String,
    rendered: String,
}

impl Diagnostic {
    /// The line it is about, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// What is wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}
