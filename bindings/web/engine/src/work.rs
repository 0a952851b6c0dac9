//! A scenario with its deck lists, as the page keeps them.

use deckmath::{Scenario, Source, text};
use serde::Deserialize;

use crate::Result;

pub const SCENARIO_NAME: &str = "scenario";

#[derive(Deserialize)]
pub struct Work {
    pub text: String,
    lists: Vec<List>,
}

#[derive(Deserialize)]
struct List {
    name: String,
    text: String,
}

impl Work {
    pub fn source(&self) -> Result<Source> {
        let read =
            |List { name, text }: &List| Ok((name.clone(), text::read(name, text.as_bytes(), None)?.0));
        let lists = self.lists.iter().map(read).collect::<Result<Vec<_>>>()?;
        Ok(Source::new(SCENARIO_NAME, &self.text).with_lists(lists))
    }

    pub fn scenario(&self) -> Result<Scenario> {
        Ok(Scenario::new(self.source()?, &[])?)
    }
}
