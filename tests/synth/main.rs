//! `ltlsp synth`, as scripts call it.

#[path = "../support/mod.rs"]
mod support;

mod interface;
mod judged;
mod limits;
#[cfg(unix)]
mod overwrite;
#[cfg(unix)]
mod repairs;
mod streams;
mod traps;
mod warnings;
