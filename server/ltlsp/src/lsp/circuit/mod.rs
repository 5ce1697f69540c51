//! ASCII AIGER files: the open ones, and what the circuit panel asks about any.

mod features;
mod load;
mod open;
pub mod panel;
mod provenance;

pub use features::{actions, definition, hover, lenses, references};
pub use load::{Loaded, load};
pub use open::OpenCircuit;
pub use provenance::{NeuralOrigin, Provenance};
