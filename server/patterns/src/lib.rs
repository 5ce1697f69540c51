//! The shapes of properties that SYNTCOMP uses.
//!
//! A [`Shape`] is a property with placeholders for its signals. [`statements`] finds those of a problem, a [`Table`]
//! counts them over a corpus, [`recognise`] says what one means, and [`suggest`] ranks the ways to go on typing.

mod english;
mod exclusion;
mod fit;
mod rank;
mod shape;
mod statements;
mod table;
mod text;
mod typed;

pub use english::{Description, recognise};
pub use rank::{Context, NEIGHBOURS, Ranking, Suggestion, suggest};
pub use shape::{Shape, Slot};
pub use statements::{Statement, statements, verbatim};
pub use table::{Count, Family, Pattern, Table, Usage};
pub use text::{Piece, Token};
pub use typed::{Typed, is_letter};
