//! LSP lets a client announce enumeration values that the server does not know, but the library's types reject them.

use serde::Deserialize;
use serde_json::Value;
use tower_lsp_server::jsonrpc::Request;
use tower_lsp_server::ls_types::{
    FailureHandlingKind, FoldingRangeKind, MarkupKind, ResourceOperationKind, TraceValue,
};

/// The `initialize` request without those values.
pub fn remove_unknown_values(initialize: Request) -> Request {
    let (method, id, params) = initialize.into_parts();
    let mut params = params.unwrap_or_default();
    retain_known::<TraceValue>(params.get_mut("trace"));
    params.get_mut("capabilities").into_iter().for_each(prune_capabilities);
    let request = Request::build(method).params(params);
    if let Some(id) = id { request.id(id) } else { request }.finish()
}

fn prune_capabilities(capabilities: &mut Value) {
    for (key, value) in capabilities.as_object_mut().into_iter().flatten() {
        match key.as_str() {
            "contentFormat" | "documentationFormat" => retain_known::<MarkupKind>(Some(value)),
            "resourceOperations" => retain_known::<ResourceOperationKind>(Some(value)),
            "failureHandling" => retain_known::<FailureHandlingKind>(Some(value)),
            "foldingRangeKind" => retain_known::<FoldingRangeKind>(value.get_mut("valueSet")),
            _ => prune_capabilities(value),
        }
    }
}

/// Removes the elements of a list that are no `T`. A single value that is no `T` becomes `null`.
fn retain_known<T: for<'de> Deserialize<'de>>(value: Option<&mut Value>) {
    match value {
        Some(Value::Array(elements)) => elements.retain(|element| T::deserialize(element).is_ok()),
        Some(value) if T::deserialize(&*value).is_err() => *value = Value::Null,
        _ => {}
    }
}
