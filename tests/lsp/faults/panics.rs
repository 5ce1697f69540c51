//! A panic costs its own request. No feature is known to panic, so this test runs inside the server and adds some.

#[path = "../frames.rs"]
mod frames;

use std::io::{BufReader, Write, pipe};

use serde_json::{Value, json};
use tower_lsp_server::LspService;
use tower_lsp_server::jsonrpc::{Error, Result};

use self::frames::{frame, read};
use super::extensions::DocumentArgument;
use super::threads::own_task;
use super::{Handlers, Session, serve};

async fn in_a_feature(handlers: &Handlers, params: DocumentArgument) -> Result<Option<()>> {
    handlers.feature(params.uri, |_| panic!("no such node")).await
}

async fn in_a_command(_: &Handlers, _: DocumentArgument) -> Result<()> {
    own_task(async { panic!("no such job") }).await
}

async fn in_a_handler(_: &Handlers, params: DocumentArgument) -> Result<()> {
    panic!("no such file as {}", params.uri.as_str())
}

#[tokio::test]
async fn a_panic_is_an_error_reply_and_later_requests_are_served() {
    let ((input, mut requests), (replies, output)) = (pipe().unwrap(), pipe().unwrap());
    let editor = std::thread::spawn(move || {
        let (mut replies, uri, mut id) = (BufReader::new(replies), "untitled:a", 0);
        let mut send = |method: &str, params: Value, is_request: bool| {
            let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
            if is_request {
                id += 1;
                message["id"] = json!(id);
            }
            requests.write_all(&frame(message.to_string())).unwrap();
            let mut messages = std::iter::repeat_with(|| read(&mut replies).expect("the server is running"));
            is_request.then(|| messages.find(|reply| reply["id"] == id)).flatten().unwrap_or_default()
        };
        send("initialize", json!({"capabilities": {}}), true);
        // It has an error, so it needs no worker.
        let document = json!({"uri": uri, "languageId": "ltl", "version": 1, "text": ".inputs req\nG (req ->"});
        send("textDocument/didOpen", json!({"textDocument": document}), false);
        // More often than there are threads.
        for _ in 0..10 {
            for (method, words) in
                [("feature", "no such node"), ("command", "no such job"), ("handler", "no such file")]
            {
                let error = send(method, json!({"uri": uri}), true)["error"].take();
                assert_eq!(error["code"], Error::internal_error().code.code());
                assert!(error["message"].as_str().unwrap().starts_with(&format!("internal error: {words}")), "{error}");
            }
        }
        let place = json!({"textDocument": {"uri": uri}, "position": {"line": 1, "character": 4}});
        assert_eq!(send("textDocument/definition", place, true)["result"]["range"]["start"]["line"], 0);
    });
    let service = LspService::build(|client| Handlers(Session::new(client, "no worker".into())))
        .custom_method("feature", in_a_feature)
        .custom_method("command", in_a_command)
        .custom_method("handler", in_a_handler);
    serve(service.finish(), input, output).await;
    editor.join().unwrap();
}
