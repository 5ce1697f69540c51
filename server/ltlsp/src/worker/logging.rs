//! Logs on standard error, at a level that can change while the process runs.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Registry, fmt, reload};

/// The setting `ltlsp.logLevel`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    Off,
    Error,
    #[default]
    Warn,
    Info,
    Debug,
    Trace,
}

static FILTER: LazyLock<reload::Handle<LevelFilter, Registry>> = LazyLock::new(|| {
    let (filter, handle) = reload::Layer::new(LevelFilter::OFF);
    // Reporting a closed standard error on standard error would panic.
    let output = fmt::layer().with_ansi(false).log_internal_errors(false).with_writer(std::io::stderr);
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(filter).with(output));
    handle
});

/// Logs at `level` from now on.
pub fn set_level(level: LogLevel) {
    let _ = FILTER.reload(match level {
        LogLevel::Off => LevelFilter::OFF,
        LogLevel::Error => LevelFilter::ERROR,
        LogLevel::Warn => LevelFilter::WARN,
        LogLevel::Info => LevelFilter::INFO,
        LogLevel::Debug => LevelFilter::DEBUG,
        LogLevel::Trace => LevelFilter::TRACE,
    });
}
