//! Binary decision diagrams with complement edges, sifting and cancellation.
//!
//! A [`Manager`] starts in microseconds and belongs to one thread. Handles are counted, so garbage collection and
//! reordering may run inside any operation. An operation fails only when the manager's budget ends. Operations
//! recurse once for each variable and grow the call stack themselves.

mod apply;
mod arrange;
mod cache;
mod handle;
mod manager;
mod sift;
mod store;

pub use arrange::arrange;
pub use handle::Bdd;
pub use manager::{Manager, Substitution, Var, VarSet};

/// The result of an operation that spends budget.
pub type Result<T> = std::result::Result<T, ltlsp_budget::Exhausted>;
