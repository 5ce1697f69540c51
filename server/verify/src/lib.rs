//! The model checker and the nuXmv bridge.

mod adapt;
mod evaluate;
mod lasso;
mod monitor;
mod normal;
pub mod outside;
mod plan;
mod ports;
mod replay;
mod search;
pub mod smv;
mod symbolic;
mod verifier;

pub use adapt::adapt_ports;
pub use lasso::Lasso;
pub use outside::{Checker, ConfirmError, Confirmation, confirm};
pub use ports::{Mismatch, direct_path, match_ports};
pub use verifier::{Conclusion, Verifier, Violation, check};
