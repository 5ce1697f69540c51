//! What the server adds to standard LSP. `docs/server.md` describes each field.

use ltlsp_ide::parameters::Overrides;
use ltlsp_ide::simulator::{Kind, Move, Wave};
use ltlsp_synth::{Engine, Method, Verdict};
use serde::{Deserialize, Serialize};
use tower_lsp_server::ls_types::notification::Notification;
use tower_lsp_server::ls_types::{CodeActionKind, Location, Range, Uri, WorkspaceEdit};

/// The experimental capability that asks for [`VerdictNotification`].
pub const VERDICT_CAPABILITY: &str = "ltlspVerdict";

pub const SYNTHESIZE: &str = "ltlsp.synthesize";
pub const KEEP_SOLVING: &str = "ltlsp.keepSolving";
pub const STOP_SOLVING: &str = "ltlsp.stopSolving";
pub const SET_PARAMETERS: &str = "ltlsp.setParameters";
pub const SWEEP: &str = "ltlsp.sweep";
pub const VERIFY: &str = "ltlsp.verify";
pub const EXPORT: &str = "ltlsp.export";
pub const APPLY_FIX: &str = "ltlsp.applyFix";
pub const COMMANDS: [&str; 8] =
    [SYNTHESIZE, KEEP_SOLVING, STOP_SOLVING, SET_PARAMETERS, SWEEP, VERIFY, EXPORT, APPLY_FIX];

pub const PARAMETERS: &str = "ltlsp/parameters";
pub const CIRCUIT: &str = "ltlsp/circuit";
pub const SIMULATE: &str = "ltlsp/simulate";

// Kinds of their own, since editors run `source` actions on save and leave them out of the menu.
pub const CIRCUIT_ACTION: CodeActionKind = CodeActionKind::new("ltlsp.circuit");
pub const SOLVE_ACTION: CodeActionKind = CodeActionKind::new("ltlsp.solve");
pub const PARAMETER_ACTION: CodeActionKind = CodeActionKind::new("ltlsp.parameters");

pub enum VerdictNotification {}

impl Notification for VerdictNotification {
    type Params = VerdictParams;
    const METHOD: &'static str = "ltlsp/verdict";
}

#[derive(Serialize, Deserialize)]
pub struct VerdictParams {
    pub uri: Uri,
    pub version: i32,
    pub verdict: String,
    pub engine: Option<Method>,
    pub millis: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Overrides::is_empty")]
    pub parameters: Overrides,
}

/// The one argument of [`SYNTHESIZE`].
#[derive(Serialize, Deserialize)]
pub struct SynthesizeArgument {
    pub uri: Uri,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<Engine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub show: Option<bool>,
}

#[derive(Serialize)]
pub struct SynthesizeResult {
    pub uri: Uri,
    pub verdict: Verdict,
    pub engine: Method,
    pub device: String,
    pub checkers: Vec<String>,
    pub latches: usize,
    pub gates: usize,
    pub message: String,
    pub warnings: Vec<String>,
}

/// The argument of [`KEEP_SOLVING`] and [`STOP_SOLVING`], and the parameters of [`PARAMETERS`] and [`CIRCUIT`].
#[derive(Deserialize)]
pub struct DocumentArgument {
    pub uri: Uri,
}

/// The argument of [`APPLY_FIX`].
#[derive(Serialize, Deserialize)]
pub struct FixArgument {
    pub uri: Uri,
    pub version: i32,
    pub edit: WorkspaceEdit,
}

/// The argument of [`SET_PARAMETERS`].
#[derive(Deserialize)]
pub struct ParametersArgument {
    pub uri: Uri,
    pub values: Overrides,
}

#[derive(Serialize)]
pub struct ParameterInfo {
    pub name: String,
    pub value: Option<i64>,
    pub overridden: bool,
    pub range: Range,
}

#[derive(Deserialize)]
pub struct SweepArgument {
    pub uri: Uri,
    pub parameter: String,
    pub from: Option<i64>,
    pub to: Option<i64>,
}

#[derive(Serialize)]
pub struct SweepResult {
    pub parameter: String,
    pub summary: String,
    pub results: Vec<SweptValue>,
}

#[derive(Serialize)]
pub struct SweptValue {
    pub value: i64,
    pub verdict: &'static str,
    pub millis: u64,
}

#[derive(Deserialize)]
pub struct VerifyArgument {
    pub uri: Uri,
    pub specification: Option<Uri>,
}

#[derive(Serialize)]
pub struct VerifyResult {
    pub outcome: &'static str,
    pub role: &'static str,
    pub specification: Uri,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actions: Option<Vec<Move>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#loop: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Export {
    Aig,
    Verilog,
    Smv,
    Dot,
    Svg,
    Vcd,
}

#[derive(Deserialize)]
pub struct ExportArgument {
    pub uri: Uri,
    pub format: Export,
    #[serde(default)]
    pub actions: Vec<Move>,
    pub show: Option<bool>,
}

#[derive(Serialize)]
pub struct ExportResult {
    pub uri: Uri,
    pub message: String,
}

/// What the results of [`CIRCUIT`] and [`SIMULATE`] have in common.
#[derive(Serialize)]
pub struct About {
    pub name: String,
    pub role: &'static str,
    pub specification: Option<Uri>,
    pub stale: bool,
    pub revision: u32,
}

#[derive(Serialize)]
pub struct CircuitResult {
    #[serde(flatten)]
    pub about: About,
    pub statistics: Statistics,
    pub schematic: Option<String>,
    pub machine: Option<String>,
}

#[derive(Serialize)]
pub struct Statistics {
    pub inputs: usize,
    pub outputs: usize,
    pub latches: usize,
    pub gates: usize,
    pub states: Option<usize>,
}

#[derive(Deserialize)]
pub struct SimulateParams {
    pub uri: Uri,
    #[serde(default)]
    pub actions: Vec<Move>,
    pub width: Option<usize>,
}

#[derive(Serialize)]
pub struct SimulateResult {
    #[serde(flatten)]
    pub about: About,
    pub steps: usize,
    pub signals: Vec<Wave>,
    pub states: Vec<Option<usize>>,
    pub state: Option<usize>,
    pub high: Vec<usize>,
    pub r#loop: Option<usize>,
    pub failures: Vec<FailedProperty>,
    pub unchecked: Option<String>,
    pub note: Option<&'static str>,
    pub text: Vec<TextLine>,
}

#[derive(Serialize)]
pub struct FailedProperty {
    pub message: String,
    pub text: String,
    pub assumption: bool,
    pub step: Option<usize>,
    pub location: Option<Location>,
}

#[derive(Serialize)]
pub struct TextLine {
    pub text: String,
    pub kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}
