//! The settings under `ltlsp.*`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use ltlsp_budget::DEFAULT_MEMORY;
use ltlsp_neural::NO_LIBRARY;
use ltlsp_syntax::Code;
use ltlsp_synth::{Checker, Device, Engine, Options};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::worker::Environment;
use crate::worker::logging::LogLevel;

/// The section that holds the settings.
pub const SECTION: &str = "ltlsp";
const LEAST_MEGABYTES: usize = 64;
/// With a smaller `ltlsp.memoryMegabytes`, the network is loaded only by a job that needs it.
const MIN_PRELOAD_BYTES: usize = 256 << 20;
/// The variables that the two paths fall back on.
const FALLBACKS: [(&str, &str); 2] = [("checkerPath", "LTLSP_CHECKER_PATH"), ("onnxRuntimePath", "LTLSP_ONNXRUNTIME")];

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub engine: Engine,
    pub device: Device,
    pub checker: Checker,
    pub checker_path: Option<PathBuf>,
    pub runtime_path: Option<PathBuf>,
    pub verdict_time: Duration,
    pub circuit_time: Duration,
    /// `None` turns explanations off.
    pub explain_time: Option<Duration>,
    pub disabled_lints: Vec<Code>,
    /// In bytes.
    pub memory: usize,
    pub log_level: LogLevel,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            engine: Engine::default(),
            device: Device::default(),
            checker: Checker::default(),
            checker_path: None,
            runtime_path: None,
            verdict_time: Duration::from_secs(10),
            circuit_time: Duration::from_secs(120),
            explain_time: Some(Duration::from_secs(20)),
            disabled_lints: Vec::new(),
            memory: DEFAULT_MEMORY,
            log_level: LogLevel::default(),
        }
    }
}

impl Settings {
    /// Lays `sections` over the environment, in order. Each bad value is left out and yields a complaint.
    pub fn read(sections: &[&Value]) -> (Self, Vec<String>) {
        let (mut settings, mut complaints) = (Self::default(), Vec::new());
        let mut set = |origin: &str, key: &str, value: &Value| {
            complaints
                .extend(settings.set(key, value).err().map(|why| format!("{origin} = {value} is ignored: {why}")));
        };
        for (key, variable) in FALLBACKS {
            std::env::var(variable).into_iter().for_each(|value| set(variable, key, &value.into()));
        }
        for (key, value) in sections.iter().copied().filter_map(entries).flatten() {
            if !value.is_null() {
                set(&format!("{SECTION}.{key}"), key, value);
            }
        }
        complaints.sort();
        complaints.dedup();
        (settings, complaints)
    }

    fn set(&mut self, key: &str, value: &Value) -> Result<(), String> {
        match key {
            "engine" => self.engine = parse(value)?,
            "device" => self.device = parse(value)?,
            "checker" => self.checker = parse(value)?,
            "checkerPath" => self.checker_path = path(value)?.or(self.checker_path.take()),
            "onnxRuntimePath" if value == NO_LIBRARY => self.runtime_path = Some(NO_LIBRARY.into()),
            "onnxRuntimePath" => self.runtime_path = path(value)?.or(self.runtime_path.take()),
            "verdictSeconds" => self.verdict_time = seconds(value)?,
            "circuitSeconds" => self.circuit_time = seconds(value)?,
            "explainSeconds" if value.as_f64() == Some(0.0) => self.explain_time = None,
            "explainSeconds" => self.explain_time = Some(seconds(value)?),
            "disabledLints" => {
                let codes = value.as_array().ok_or("it must be a list of codes")?.iter();
                self.disabled_lints =
                    codes.map(|name| Code::optional(&parse::<String>(name)?)).collect::<Result<_, _>>()?;
            }
            "memoryMegabytes" => self.memory = megabytes(value)?,
            "logLevel" => self.log_level = parse(value)?,
            // Editors keep settings of their own in the same section.
            _ => tracing::debug!("{SECTION}.{key} is not a setting of the server"),
        }
        Ok(())
    }

    /// The options of a job. Those of a verdict leave out the checker, so that changing it costs no solving.
    pub fn options(&self, circuit: bool) -> Options {
        let (checker, checker_path) =
            if circuit { (self.checker, self.checker_path.clone()) } else { (Checker::Builtin, None) };
        let Self { engine, device, .. } = *self;
        let runtime_path = self.runtime_path.clone();
        Options { circuit, engine, device, runtime_path, checker, checker_path, ..Options::default() }
    }

    pub fn environment(&self) -> Environment {
        let Self { engine, device, memory, log_level, .. } = *self;
        let preload_device = (engine != Engine::Symbolic && memory >= MIN_PRELOAD_BYTES).then_some(device);
        Environment { runtime_path: self.runtime_path.clone(), memory, log_level, preload_device }
    }
}

/// The keys of the section, whether or not it comes wrapped in its name.
fn entries(section: &Value) -> Option<&Map<String, Value>> {
    section.get(SECTION).unwrap_or(section).as_object()
}

fn parse<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    let name = value.as_str().ok_or("it must be a string")?;
    serde_json::from_value(name.into()).map_err(|error| error.to_string().replace("variant", "value"))
}

fn seconds(value: &Value) -> Result<Duration, &'static str> {
    let seconds = value.as_f64().filter(|&seconds| seconds > 0.0).ok_or("it must be a number of seconds above 0")?;
    Ok(Duration::from_secs_f64(seconds.min(u32::MAX.into())))
}

fn megabytes(value: &Value) -> Result<usize, String> {
    let megabytes = value.as_f64().filter(|&megabytes| megabytes >= LEAST_MEGABYTES as f64);
    let megabytes = megabytes.ok_or_else(|| format!("it must be a number of megabytes, at least {LEAST_MEGABYTES}"))?;
    Ok((megabytes as usize).saturating_mul(1 << 20))
}

/// `None` for the empty string. A relative path would name a file in the opened folder, which anyone may have written.
fn path(value: &Value) -> Result<Option<PathBuf>, String> {
    let path: PathBuf = parse(value)?;
    match (path.strip_prefix("~"), std::env::home_dir()) {
        _ if path == Path::new("") => Ok(None),
        _ if path.is_absolute() => Ok(Some(path)),
        (Ok(rest), Some(home)) if home.is_absolute() => Ok(Some(home.join(rest))),
        _ => Err("the path must be absolute or start with ~/".into()),
    }
}
