//! Random inputs and brute-force answers for tests.
//!
//! Everything here enumerates states and letters, and shares no logic with the checker or the solvers.

mod game;
mod machine;
pub mod random;
mod tableau;

pub use game::{Oracle, wins};
