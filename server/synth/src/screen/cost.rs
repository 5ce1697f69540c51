//! How far a circuit is from passing the screen.

use super::Screen;
use super::goal::Lanes;
use crate::net::Net;

/// The cost of a lost run, and of each property that the circuit violates on it. Each step at which it violates one
/// costs 1, and so does each step from the first violation on.
const RUN_COST: u32 = 4;
const PROPERTY_COST: u32 = 4;

impl Screen {
    /// The cost of the runs that `net` loses. It is 0 exactly if `net` passes, and is cut short once it exceeds `limit`.
    /// Also returns the number of words that it computed, as a measure of its work.
    pub fn compute_cost(&mut self, net: &Net, limit: u32) -> (u32, usize) {
        let (mut cost, mut is_refuted, mut word_count) = (0, false, 0);
        for frame in (0..self.frames.len()).rev() {
            // A run that does not loop in time is no refutation, but ignoring it would reward long periods.
            let (lost, is_exact) = self.evaluate_frame(net, frame, None);
            let length = self.values.len() / net.node_count();
            word_count += self.goal.rows() * length + 2 * self.values.len();
            if lost != 0 {
                is_refuted |= lost & is_exact != 0;
                cost += self.sum_violations(lost, length, self.frames[frame].steps.len());
            }
            if is_refuted && cost > limit {
                break;
            }
        }
        (if is_refuted { cost } else { 0 }, word_count)
    }

    /// The cost of the `lost` lanes of the last run, which has `length` steps. Only the first `step_count` count singly.
    fn sum_violations(&self, lost: Lanes, length: usize, step_count: usize) -> u32 {
        let (mut cost, mut by_step) = (RUN_COST * lost.count_ones(), vec![0; step_count]);
        for &property in &self.own_properties {
            let violated = self.goal.list_violations(property, length).fold(0, |any, step| any | step) & lost;
            if violated != 0 {
                cost += PROPERTY_COST * violated.count_ones();
                for (any, step) in by_step.iter_mut().zip(self.goal.list_violations(property, length)) {
                    *any |= step & lost;
                    cost += (step & lost).count_ones();
                }
            }
        }
        let mut has_failed: Lanes = 0;
        for step in by_step {
            has_failed |= step;
            cost += has_failed.count_ones();
        }
        cost
    }

    /// The indices of its player's properties that `net` violates on a lost run, in ascending order.
    pub fn list_violated_properties(&mut self, net: &Net) -> Vec<usize> {
        let mut violated = Vec::new();
        for frame in 0..self.frames.len() {
            let (lost, length) = (self.losses(net, frame, None), self.values.len() / net.node_count());
            let is_violated = |&index: &usize| self.goal.list_violations(index, length).any(|step| step & lost != 0);
            violated.extend(self.own_properties.iter().copied().filter(is_violated));
        }
        violated.sort_unstable();
        violated.dedup();
        violated
    }

    /// The number of runs that it has learnt.
    pub fn learnt_count(&self) -> usize {
        self.learnt_count
    }

    /// Forgets the oldest counterexamples until at most `frame_count` frames are left. The first frame stays.
    pub fn limit_frames(&mut self, frame_count: usize) {
        if self.frames.len() > frame_count {
            self.frames.drain(1..=self.frames.len() - frame_count);
            self.sharpest = 0;
        }
    }
}
