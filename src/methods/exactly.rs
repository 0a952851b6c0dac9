//! Exact counts by whichever method can give them.

use super::Run;
use crate::backend::Options;
use crate::base::{ErrorKind, Result};
use crate::language::Scenario;

impl Scenario {
    /// By [`Self::exact`], which leaves no work shares, or by [`Self::enumerate`] where that gives up.
    #[doc(hidden)]
    pub fn count_exactly(&self, options: &Options) -> Result<Run> {
        let options = &options.start();
        match self.exact(options) {
            Err(error) if error.kind() == ErrorKind::Limit => {
                options
                    .watch
                    .note(format!("{} is too large for `exact`; enumerating it", self.source().name()));
                self.enumerate(options)
            }
            counted => Ok(Run { distribution: counted?, stints: Vec::new() }),
        }
    }
}
