//! Writes a scenario's params back into its text.

use super::Scenario;
use super::scenario::Param;
use crate::base::{Error, Span};

impl Scenario {
    /// The same scenario with each param that a setting overrides written into the text. All else
    /// stays as the user had it.
    pub(crate) fn written_out(&self) -> Result<Self, Error> {
        let mut text = self.source.text().to_owned();
        let overridden = |param: &&Param| self.settings.iter().any(|setting| setting.name == param.name);
        for param in self.params.iter().rev().filter(overridden) {
            write_param(&mut text, param);
        }
        let chances = self
            .settings
            .iter()
            .filter(|setting| self.chances.iter().any(|chance| chance.name == setting.name));
        Self::new(self.source.with_text(text), &Vec::from_iter(chances.cloned()))
    }
}

/// Puts the values of `param` where it is declared. The text before them must be as it was checked.
pub(super) fn write_param(text: &mut String, param: &Param) {
    for (span, new) in edits(param, text).iter().rev() {
        text.replace_range(span.start..span.end, new);
    }
}

/// Entry by entry where that can be done, so that each keeps its line and its comment.
fn edits(param: &Param, text: &str) -> Vec<(Span, String)> {
    let old = |span: Span| &text[span.start..span.end];
    let items = &param.item_spans;
    let one_each = items.len() == param.values.len() && !items.iter().any(|&item| old(item).contains('\n'));
    if param.is_table && one_each {
        items.iter().copied().zip(param.values.iter().map(i64::to_string)).collect()
    } else {
        vec![(param.values_span, spelled(param, old(param.values_span)))]
    }
}

/// The param's values, followed by any comments that stood among the `old` ones.
fn spelled(param: &Param, old: &str) -> String {
    let values = Vec::from_iter(param.values.iter().map(i64::to_string)).join(", ");
    let comments = old.lines().filter_map(|line| Some(format!("  {}\n", &line[line.find(['#', '＃'])?..])));
    match (param.is_table, comments.collect::<String>()) {
        (true, comments) => format!("[{values}{comments}]"),
        (false, comments) if comments.is_empty() => values,
        (false, comments) => format!("({values}{comments})"),
    }
}
