//! An LSP client that drives the real binary over stdio. The benchmark uses it too.

use std::collections::{HashMap, VecDeque};
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};
use tower_lsp_server::ls_types::Uri;

use crate::frames::{frame, read};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    pub server: Child,
    pub stdin: Option<ChildStdin>,
    /// The opened folder, and the server's working directory.
    pub folder: TempDir,
    /// The result of `initialize`.
    pub initialized: Value,
    /// The answer to `workspace/configuration`.
    pub configuration: Value,
    /// A request of the server that gets no answer.
    pub ignored: Option<&'static str>,
    /// What the server has sent and no test has taken yet.
    pub unread: VecDeque<Value>,
    incoming: Receiver<Value>,
    log: NamedTempFile,
    versions: HashMap<String, i64>,
    requests: i64,
}

/// The parameters of `initialize` from an editor that has every feature.
pub fn editor(settings: Value) -> Value {
    json!({
        "initializationOptions": settings,
        "capabilities": {
            "experimental": {"ltlspVerdict": true},
            "window": {"workDoneProgress": true, "showDocument": {"support": true}},
            "workspace": {"inlayHint": {"refreshSupport": true}, "codeLens": {"refreshSupport": true}},
            "textDocument": {
                "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
                "rename": {"prepareSupport": true},
            },
        },
    })
}

pub fn range((line, character): (usize, usize), end: (usize, usize)) -> Value {
    json!({"start": {"line": line, "character": character}, "end": {"line": end.0, "character": end.1}})
}

/// The line and UTF-16 column at which `needle` first stands in `text`.
#[track_caller]
pub fn place(text: &str, needle: &str) -> (usize, usize) {
    place_of(text, text.find(needle).expect("the text holds the needle"))
}

/// The line and UTF-16 column of a byte.
pub fn place_of(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..offset];
    (before.matches('\n').count(), before.rsplit('\n').next().unwrap().encode_utf16().count())
}

/// `text` after a list of LSP text edits with UTF-16 columns.
pub fn apply(text: &str, edits: &Value) -> String {
    let mut rope = ropey::Rope::from(text);
    let index = |position: &Value| {
        let [line, column] = ["line", "character"].map(|field| position[field].as_u64().unwrap() as usize);
        rope.line_to_char(line) + rope.line(line).utf16_cu_to_char(column)
    };
    let edits = edits.as_array().expect("a list of edits").iter();
    let mut edits: Vec<_> = edits.map(|it| (index(&it["range"]["start"])..index(&it["range"]["end"]), it)).collect();
    edits.sort_by_key(|(range, _)| range.start);
    for (range, edit) in edits.into_iter().rev() {
        rope.remove(range.clone());
        rope.insert(range.start, edit["newText"].as_str().unwrap());
    }
    rope.into()
}

pub fn path_of(uri: &Value) -> PathBuf {
    uri.as_str().expect("a URI").parse::<Uri>().unwrap().to_file_path().unwrap().into()
}

/// Polls until `condition` holds.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

impl Client {
    pub fn new() -> Self {
        Self::with(json!({}))
    }

    pub fn with(settings: Value) -> Self {
        Self::start(crate::support::ltlsp(), editor(settings))
    }

    /// A client that counts columns in `encoding`.
    pub fn counting(encoding: &str, settings: Value) -> Self {
        let mut initialize = editor(settings);
        initialize["capabilities"]["general"] = json!({"positionEncodings": [encoding]});
        let client = Self::start(crate::support::ltlsp(), initialize);
        assert_eq!(client.initialized["capabilities"]["positionEncoding"], encoding);
        client
    }

    pub fn start(mut command: Command, initialize: Value) -> Self {
        let folder = tempfile::Builder::new().prefix("spécifications [1] ").tempdir().unwrap();
        let log = NamedTempFile::new().unwrap();
        command.args(["lsp", "--stdio"]).current_dir(&folder).stderr(log.reopen().unwrap());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = channel();
        std::thread::spawn(move || std::iter::from_fn(|| read(&mut stdout)).try_for_each(|it| sender.send(it)));
        let mut client = Self {
            stdin: server.stdin.take(),
            server,
            folder,
            initialized: Value::Null,
            configuration: Value::Null,
            ignored: None,
            unread: VecDeque::new(),
            incoming,
            log,
            versions: HashMap::new(),
            requests: 0,
        };
        client.initialized = client.request("initialize", initialize);
        client.notify("initialized", json!({}));
        client
    }

    fn write(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        message.as_object_mut().unwrap().retain(|key, value| key != "params" || !value.is_null());
        self.write_bytes(&frame(message.to_string()));
    }

    pub fn write_bytes(&mut self, bytes: &[u8]) {
        self.stdin.as_ref().unwrap().write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(json!({"method": method, "params": params}));
    }

    /// Sends a request and returns its id.
    pub fn ask(&mut self, method: &str, params: Value) -> i64 {
        self.requests += 1;
        self.write(json!({"id": self.requests, "method": method, "params": params}));
        self.requests
    }

    #[track_caller]
    pub fn response(&mut self, id: i64) -> Value {
        self.take(|message| message["method"].is_null() && message["id"] == id)
    }

    /// The result of a request that must succeed.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let mut response = self.response(id);
        assert!(response["error"].is_null(), "{method}: {response}");
        response["result"].take()
    }

    /// Takes the first message that is `wanted`, and answers the server's requests while waiting for it.
    #[track_caller]
    pub fn take(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        let mut found = self.unread.iter().position(&wanted);
        while found.is_none() {
            let Ok(message) = self.incoming.recv_timeout(PATIENCE) else {
                panic!("the message never came.\nUnread: {}\nLog: {}", json!(self.unread), self.log());
            };
            if let (Some(id), Some(method)) = (message.get("id"), message["method"].as_str())
                && self.ignored != Some(method)
            {
                let result = match method {
                    "workspace/configuration" => json!([self.configuration]),
                    "window/showDocument" => json!({"success": true}),
                    "workspace/applyEdit" => json!({"applied": true}),
                    _ => Value::Null,
                };
                self.write(json!({"id": id, "result": result}));
            }
            found = wanted(&message).then_some(self.unread.len());
            self.unread.push_back(message);
        }
        self.unread.remove(found.unwrap()).unwrap()
    }

    /// The parameters of the first `method` message for which `wanted` holds.
    #[track_caller]
    pub fn expect(&mut self, method: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        self.take(|message| message["method"] == method && wanted(&message["params"]))["params"].take()
    }

    /// The parameters of the unread `method` messages.
    pub fn seen(&self, method: &str) -> Vec<&Value> {
        self.unread.iter().filter(|message| message["method"] == method).map(|message| &message["params"]).collect()
    }

    /// The text of the first message to the user with the given LSP type: 1 error, 2 warning, 3 information.
    #[track_caller]
    pub fn shown(&mut self, kind: u8) -> String {
        self.expect("window/showMessage", |params| params["type"] == kind)["message"].as_str().unwrap().into()
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    #[track_caller]
    pub fn wait_for_log(&self, words: &str) {
        eventually(&format!("the log says {words:?}"), || self.log().contains(words));
    }

    /// Waits until a run has been cancelled and is over. On a busy machine, it takes the worker with it.
    #[track_caller]
    pub fn wait_for_cancellation(&self, run: u32) {
        self.wait_for_log(&format!("cancelling a run id={run}"));
        let ends = [format!("a run ended id={run}"), "killing the worker".into()];
        eventually("the run is over", || ends.iter().any(|words| self.log().contains(words)));
    }

    /// Waits until the worker is running a command's job.
    #[track_caller]
    pub fn wait_for_stage(&mut self) {
        self.expect("$/progress", |params| params["value"]["kind"] == "report");
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The names of the files in the folder, sorted.
    pub fn files(&self) -> Vec<String> {
        crate::support::files(self.folder.path())
    }

    pub fn uri(&self, name: impl AsRef<Path>) -> String {
        Uri::from_file_path(self.folder.path().join(name)).unwrap().as_str().to_owned()
    }

    /// Writes the file `name` of the folder, without opening it, and returns its URI.
    pub fn save(&self, name: &str, text: &str) -> String {
        std::fs::write(self.path(name), text).unwrap();
        self.uri(name)
    }

    /// Opens `text` as the file `name` of the folder, without saving it, and returns its URI.
    pub fn open(&mut self, name: impl AsRef<Path>, text: &str) -> String {
        let uri = self.uri(&name);
        self.open_as(&uri, name.as_ref().extension().unwrap().to_str().unwrap(), text);
        uri
    }

    pub fn open_as(&mut self, uri: &str, language: &str, text: &str) {
        self.versions.insert(uri.into(), 1);
        let document = json!({"uri": uri, "languageId": language, "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, uri: &str, changes: Value) {
        *self.versions.get_mut(uri).unwrap() += 1;
        let document = json!({"uri": uri, "version": self.versions[uri]});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
    }

    pub fn edit(&mut self, uri: &str, start: (usize, usize), end: (usize, usize), text: &str) {
        self.change(uri, json!([{"range": range(start, end), "text": text}]));
    }

    pub fn replace(&mut self, uri: &str, text: &str) {
        self.change(uri, json!([{"text": text}]));
    }

    pub fn close(&mut self, uri: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    }

    pub fn configure(&mut self, settings: Value) {
        self.notify("workspace/didChangeConfiguration", json!({"settings": {"ltlsp": settings}}));
    }

    /// The next `method` notification about the current version of `uri`.
    #[track_caller]
    pub fn about(&mut self, method: &str, uri: &str) -> Value {
        let version = self.versions[uri];
        self.expect(method, |params| params["uri"] == uri && params["version"] == version)
    }

    #[track_caller]
    pub fn diagnostics(&mut self, uri: &str) -> Vec<Value> {
        self.about("textDocument/publishDiagnostics", uri)["diagnostics"].as_array().unwrap().clone()
    }

    #[track_caller]
    pub fn settled(&mut self, uri: &str) -> Value {
        self.about("ltlsp/verdict", uri)
    }

    #[track_caller]
    pub fn verdict(&mut self, uri: &str) -> String {
        self.settled(uri)["verdict"].as_str().unwrap().into()
    }

    /// The list that `textDocument/FEATURE` gives for the whole document.
    #[track_caller]
    pub fn feature(&mut self, feature: &str, uri: &str) -> Vec<Value> {
        self.feature_in(feature, uri, range((0, 0), (100_000, 0)))
    }

    #[track_caller]
    pub fn feature_in(&mut self, feature: &str, uri: &str, range: Value) -> Vec<Value> {
        let params = json!({"textDocument": {"uri": uri}, "range": range, "context": {"diagnostics": []}});
        self.request(&format!("textDocument/{feature}"), params).as_array().cloned().unwrap_or_default()
    }

    /// The result of `textDocument/FEATURE` at a line and column. The fields of `more` join its parameters.
    #[track_caller]
    pub fn at(&mut self, feature: &str, uri: &str, (line, character): (usize, usize), more: Value) -> Value {
        let mut params = json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}});
        params.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        self.request(&format!("textDocument/{feature}"), params)
    }

    /// The first diagnostics of the current version of which one has `code`.
    #[track_caller]
    pub fn diagnostics_with(&mut self, uri: &str, code: &str) -> Vec<Value> {
        loop {
            let diagnostics = self.diagnostics(uri);
            if diagnostics.iter().any(|diagnostic| diagnostic["code"] == code) {
                return diagnostics;
            }
        }
    }

    /// Starts the command and returns the request's id.
    pub fn begin_synthesis(&mut self, uri: &str) -> i64 {
        self.ask("workspace/executeCommand", json!({"command": "ltlsp.synthesize", "arguments": [{"uri": uri}]}))
    }

    /// The result of the command `ltlsp.NAME`.
    #[track_caller]
    pub fn command(&mut self, name: &str, argument: Value) -> Value {
        self.request("workspace/executeCommand", json!({"command": format!("ltlsp.{name}"), "arguments": [argument]}))
    }

    /// Runs the command of the first code action or lens whose title ends with `title`.
    #[track_caller]
    pub fn click(&mut self, feature: &str, uri: &str, title: &str) -> Value {
        let offers = self.feature(feature, uri);
        let has_title = |offer: &&Value| offer["command"]["title"].as_str().is_some_and(|it| it.ends_with(title));
        let offer = offers.iter().find(has_title).unwrap_or_else(|| panic!("no {title:?} in {}", json!(offers)));
        self.request("workspace/executeCommand", offer["command"].clone())
    }

    /// The text of the hint that gives the verdict.
    #[track_caller]
    pub fn hint(&mut self, uri: &str) -> String {
        let hint = self.feature("inlayHint", uri).into_iter().find(|hint| {
            ["realizable", "solving", "unknown"].iter().any(|word| hint["label"].to_string().contains(word))
        });
        match &hint.expect("a verdict")["label"] {
            Value::Array(parts) => parts.iter().map(|part| part["value"].as_str().unwrap()).collect(),
            label => label.as_str().unwrap().into(),
        }
    }

    #[track_caller]
    pub fn synthesize(&mut self, uri: &str) -> Value {
        self.command("synthesize", json!({"uri": uri}))
    }

    #[track_caller]
    pub fn wait_for_exit(&mut self) -> ExitStatus {
        eventually("the server has exited", || self.server.try_wait().unwrap().is_some());
        self.server.wait().unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
