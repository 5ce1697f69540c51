//! The state of the worker's background load of the network, as the scheduler tracks it.

use std::time::Duration;

use ltlsp_synth::Device;
use tokio::time::Instant;

/// A load that takes longer counts as hung. CUDA's first load reads gigabytes of libraries from disk.
const LOAD_TIMEOUT: Duration = Duration::from_secs(60);

/// Decides when to load. Each worker loads at most once for each device.
#[derive(Default)]
pub struct Preload {
    /// Whether the current worker has ended a job.
    has_ended_job: bool,
    /// The devices that the current worker was asked to load.
    requested_devices: Vec<Device>,
    /// When the load in progress times out.
    deadline: Option<Instant>,
    /// The devices whose load has cost a worker. They are not loaded in the background again.
    failed_devices: Vec<Device>,
}

impl Preload {
    pub fn record_job_end(&mut self) {
        self.has_ended_job = true;
    }

    /// Whether a load on `device` is due. If so, it counts as started.
    pub fn try_start(&mut self, device: Device) -> bool {
        let is_known = self.requested_devices.contains(&device) || self.failed_devices.contains(&device);
        let is_due = self.has_ended_job && self.deadline.is_none() && !is_known;
        if is_due {
            self.requested_devices.push(device);
            self.deadline = Some(Instant::now() + LOAD_TIMEOUT);
        }
        is_due
    }

    pub fn record_load_end(&mut self) {
        self.deadline = None;
    }

    /// When the load in progress times out, if there is one.
    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    /// Blames a worker's death or stall on the load in progress. False if there is none.
    pub fn take_blame(&mut self) -> bool {
        let is_loading = self.deadline.take().is_some();
        self.failed_devices.extend(self.requested_devices.last().filter(|_| is_loading));
        is_loading
    }

    pub fn forget_worker(&mut self) {
        *self = Self { failed_devices: std::mem::take(&mut self.failed_devices), ..Self::default() };
    }
}
