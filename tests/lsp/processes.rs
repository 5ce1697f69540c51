//! What Linux says about the server and its worker.

use std::fs;

use crate::client::Client;

fn status(process: u32, field: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix(field))?.split_whitespace().next()?.into())
}

pub fn is_running(process: u32) -> bool {
    status(process, "State:").is_some_and(|state| state != "Z")
}

pub fn children(parent: u32) -> Vec<u32> {
    let all = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    all.filter(|&process| status(process, "PPid:") == Some(parent.to_string()) && is_running(process)).collect()
}

pub fn descendants(ancestor: u32) -> Vec<u32> {
    children(ancestor).into_iter().flat_map(|child| [vec![child], descendants(child)].concat()).collect()
}

/// A size such as `VmRSS:`, or 0 once the process has ended.
pub fn megabytes(process: u32, field: &str) -> f64 {
    status(process, field).map_or(0.0, |kilobytes| kilobytes.parse::<f64>().unwrap() / 1024.0)
}

pub fn resident_megabytes(process: u32) -> f64 {
    megabytes(process, "VmRSS:")
}

/// The number in `column` of the process's `stat`, counted from 1 as its manual does.
pub fn stat(process: u32, column: usize) -> Option<i64> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    stat.rsplit(')').next()?.split_whitespace().nth(column - 3)?.parse().ok()
}

pub fn niceness(process: u32) -> i64 {
    stat(process, 19).unwrap()
}

pub fn signal(process: u32, name: &str) {
    let script = format!("kill -{name} {process}");
    assert!(std::process::Command::new("/bin/sh").args(["-c", &script]).status().unwrap().success());
}

#[track_caller]
pub fn worker_of(client: &Client) -> u32 {
    let children = children(client.server.id());
    assert_eq!(children.len(), 1, "{children:?}");
    children[0]
}
