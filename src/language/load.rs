//! The ways to get a [`Scenario`] from its text.

use super::{Scenario, Setting, Source, check, parse, slips, token};
use crate::base::{Diagnostic, Error, Result, limits, typed};

impl Scenario {
    /// Parses and checks `source`, with `settings` in place of its params' defaults. A
    /// setting may also name a coin or a roll, which then always has that value.
    pub fn new(source: Source, settings: &[Setting]) -> Result<Self, Error> {
        if source.text().len() > 3 * limits::FILE_BYTES {
            return Err(Error::Input(format!("{} is larger than the limit of 1 MiB", source.name())));
        }
        let scenario = Self::checked(&source, settings).map_err(|error| source.locate(error))?;
        settings.iter().try_for_each(|setting| scenario.require_param(&setting.name))?;
        Ok(scenario)
    }

    /// The built-in of that name, or else the file at that path, with its default params.
    pub fn open(name_or_path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::new(Source::find(name_or_path)?, &[])
    }

    fn checked(source: &Source, settings: &[Setting]) -> Result<Self> {
        let text = source.text();
        let tokens = token::tokenize(text)?;
        let statements = parse::parse(text, &tokens)?;
        let slips = slips::in_lists(text, &tokens, &statements);
        // A slip is often the cause of an error further down, as when `deck 1-13` has too few cards.
        let with_slip = |error: Diagnostic, slip: &Diagnostic| {
            let line = source.locate(slip.clone()).line();
            error.with_help(format!("on line {line}, {}", slip.in_a_sentence()))
        };
        let checked = check::check(Self::empty(source.clone(), settings), text, &statements);
        let mut scenario = checked.map_err(|error| slips.iter().take(3).fold(error, with_slip))?;
        let mut warnings = [slips, scenario.warnings].concat();
        warnings.sort_by_key(|warning| warning.span().map(|span| span.start));
        scenario.warnings =
            warnings.into_iter().take(limits::WARNINGS).map(|warning| source.locate(warning)).collect();
        Ok(scenario)
    }

    fn require_param(&self, name: &str) -> Result<(), Error> {
        let params: Vec<&str> = self.settable().collect();
        let hint = match typed::closest(name, params.iter().copied()) {
            _ if params.contains(&name) => return Ok(()),
            Some(param) => format!("did you mean `{param}`?"),
            None if params.is_empty() => "it has none".into(),
            None => format!("these can be set: {}", params.join(", ")),
        };
        Err(Error::Input(format!("{} has no param `{name}` to set; {hint}", self.source.name())))
    }
}

impl std::str::FromStr for Scenario {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::new(Source::new("scenario", text), &[])
    }
}
