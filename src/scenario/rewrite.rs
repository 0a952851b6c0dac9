//! Writes a scenario's params back into its text.

use super::{Param, Scenario, Source};
use crate::Error;

impl Scenario {
    /// The same scenario with each param that a setting overrides written into the text. All else
    /// stays as the user had it.
    pub(crate) fn written_out(&self) -> Result<Self, Error> {
        let mut text = self.source.text().to_owned();
        let overridden = |param: &&Param| self.settings.iter().any(|setting| setting.name == param.name);
        for param in self.params.iter().rev().filter(overridden) {
            let place = param.values_span.start..param.values_span.end;
            text.replace_range(place.clone(), &spelled(param, &self.source.text()[place]));
        }
        let chances = self
            .settings
            .iter()
            .filter(|setting| self.chances.iter().any(|chance| chance.name == setting.name));
        Self::new(Source::new(self.source.name(), text), &Vec::from_iter(chances.cloned()))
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
