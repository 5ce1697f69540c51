//! The manual is true: its commands run, print what it shows, and its links lead somewhere.
#![cfg(unix)]

mod commands;
mod doctor;
mod links;
mod moving;
mod pages;
mod settings;
#[path = "../support/mod.rs"]
mod support;
