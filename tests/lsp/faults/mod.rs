//! The server survives each fault, and says what happened. `panics.rs` runs among the server's unit tests.

mod checkers;
mod disks;
mod documents;
mod footprint;
mod libraries;
mod lifetime;
mod messages;
mod preload;
mod refutations;
mod resources;
mod sync;
mod worker;

use crate::client::Client;
use crate::specifications::UNREALIZABLE;

/// Shows that the server still works, with a file that it has not seen.
#[track_caller]
fn assert_it_goes_on(client: &mut Client) {
    let uri = client.open("afterwards.ltl", UNREALIZABLE);
    assert_eq!(client.verdict(&uri), "unrealizable");
    client.close(&uri);
}
