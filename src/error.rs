//! The library's one error type.

use crate::Diagnostic;

/// Why a call failed. Each variant displays as a message fit for a user.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scenario breaks a rule of the language.
    #[error("{0}")]
    Scenario(Box<Diagnostic>),
    /// A file cannot be read, or an argument makes no sense.
    #[error("{0}")]
    Input(String),
    /// The job is too large for this method. The message names the limit.
    #[error("{0}")]
    Limit(String),
    /// A GPU was asked for and there is none.
    #[error(
        "no GPU adapter was found. Install your card's Vulkan, Metal or DirectX 12 driver \
         (on Debian or Ubuntu: `apt install mesa-vulkan-drivers libvulkan1`), or use `--backend cpu`"
    )]
    NoAdapter,
    /// The GPU or its driver failed, or gave a result that did not pass its checks.
    #[error("the GPU failed: {0}")]
    Gpu(String),
    /// The caller asked for the job to stop, and it did.
    #[error("stopped before the end")]
    Stopped,
}
