//! How much a specification may ask for. Past a limit it gets a located error.

/// Calls that may be open at once.
pub const CALL_DEPTH: usize = 10_000;
/// Signals after buses are flattened, and so the width of one bus.
pub const SIGNALS: usize = 100_000;
/// The largest bound of `X[n]`, `F[a:b]` and their like.
pub const BOUND: i64 = 100_000;
/// Distinct subformulas of the expansion, beyond one for each expression of the text.
pub const SUBFORMULAS: usize = 1_000_000;
/// Steps of the expansion: one for each expression evaluated and each member of a set built.
pub const STEPS: usize = 10_000_000;
/// The further steps for each expression of the text, so that what is written out never passes [`STEPS`].
pub const STEPS_PER_EXPRESSION: usize = 25;
/// Diagnostics of one file.
pub const DIAGNOSTICS: usize = 1_000;
/// Bytes of formulas that a conversion prints. Text cannot share subformulas, so it may far outgrow its source.
pub const PRINTED_BYTES: usize = 256 << 20;
