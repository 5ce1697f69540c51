//! Solving in a long-lived child process, so that a blow-up costs one answer and never the server.
//!
//! The server holds a [`Solver`]. Its scheduler owns the child, `ltlsp worker`, which runs [`run`].

mod child;
pub mod logging;
mod preload;
mod process;
mod protocol;
mod queue;
mod refutations;
mod scheduler;
mod solver;
mod work;

pub use child::{Args, run};
pub use protocol::{Check, Circuit, Ending, Fault, News, Solution, Task, Work};
pub use queue::Rank;
pub use solver::{Environment, Job, Solver, Update};
