//! And-inverter graphs and their file formats.

mod aig;
pub mod read;
mod simulate;
mod write;

pub use aig::{Aig, Latch, Lit, Node, Output};
pub use read::{ARBITRARY, AigerFile, ReadError, read, read_bytes};
pub use simulate::Simulator;
pub use write::{Format, StateMachine, Transition, schematic, vcd, write};
