//! What a feature gets to answer one request.

use ltlsp_ide::Snapshot;
use tower_lsp_server::ls_types::ClientCapabilities;

use super::to_proto::Converter;

/// The current version of one specification, and the client that asks about it.
pub struct Context<'a> {
    pub snapshot: &'a Snapshot,
    pub convert: Converter<'a>,
    pub client: &'a ClientCapabilities,
}
