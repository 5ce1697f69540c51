//! The language server, driven over stdio as editors drive it.

#[path = "../support/mod.rs"]
mod support;

mod aiger;
#[cfg(unix)]
mod checker;
mod circuits;
mod client;
mod completion;
mod documents;
mod edits;
mod explaining;
mod explanations;
mod exports;
#[cfg(target_os = "linux")]
mod faults;
mod frames;
mod large;
mod navigation;
mod parameters;
#[cfg(target_os = "linux")]
mod processes;
mod protocol;
mod random_edits;
mod requests;
mod settings;
mod simulator;
mod specifications;
mod style;
mod tutorial;
mod verdicts;
