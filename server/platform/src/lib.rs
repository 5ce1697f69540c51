//! All that ltlsp does differently from one operating system to the next.
//!
//! No other crate of the product has code for a particular system.
#![allow(unsafe_code, reason = "the standard library has no process groups and no view of the allocator")]

mod files;
mod libraries;
mod memory;
mod process;
mod warden;

pub use files::{data_folder, is_stream, quoted, take_place_of};
pub use libraries::{WHEEL_LIBRARIES, library_folders};
pub use memory::{release_freed_memory, resident_bytes};
pub use process::{exit, give_way, has_crashed, is_alive, kill_group, lead_group};
pub use warden::Warden;

/// Whether NVIDIA makes CUDA for this system.
pub const HAS_CUDA: bool = cfg!(any(target_os = "linux", windows));
