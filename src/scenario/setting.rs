//! `NAME=VALUE` overrides for params.

use std::str::FromStr;

use crate::{Error, text};

/// A value for one of a scenario's params, as `--set` takes it: `n=22`, or `t=0,0,1` for a table.
#[derive(Clone, Debug)]
pub struct Setting {
    pub(crate) name: String,
    pub(crate) value: String,
}

impl Setting {
    pub(crate) fn integers(&self) -> Result<Vec<i64>, String> {
        let integer = |typed: &str| {
            let value = text::whole_number(typed).and_then(|value| i64::try_from(value).ok());
            value.ok_or_else(|| {
                format!("`{}` takes whole numbers, but --set gives `{}`", self.name, typed.trim())
            })
        };
        self.value.trim_matches(['[', ']']).split(',').map(integer).collect()
    }
}

impl FromStr for Setting {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let Some((name, value)) = typed.split_once(['=', '＝']) else {
            return Err(Error::Input(format!("`{typed}` is not NAME=VALUE, as in n=22 or t=0,0,1")));
        };
        Ok(Self { name: name.trim().into(), value: text::narrow(value.trim()) })
    }
}
