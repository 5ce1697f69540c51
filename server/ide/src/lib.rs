//! Editor features over a snapshot of one document.
//!
//! Each feature takes byte offsets and returns plain structs, and never waits for the solver. What is known of the
//! verdict comes in as a [`Status`].

pub mod aiger;
mod code_actions;
mod code_lenses;
pub mod completion;
mod diagnostics;
mod edits;
#[cfg(feature = "explanations")]
pub mod explanation;
pub mod index;
mod inlay_hints;
pub mod lints;
pub mod navigation;
pub mod parameters;
#[cfg(feature = "explanations")]
pub mod simulator;
mod snapshot;
mod status;

pub use code_actions::{Action, Command, code_actions};
pub use code_lenses::{Lens, code_lenses};
pub use diagnostics::diagnostics;
pub use inlay_hints::{Hint, build_sweep_hints, inlay_hints};
pub use snapshot::{Analyser, Edit, Snapshot};
pub use status::Status;
