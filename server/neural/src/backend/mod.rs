//! What runs the model's graphs. `models/export.py` defines their inputs and outputs.

pub mod embedded;
pub mod files;
pub mod onnx_runtime;
pub mod runtime;

use crate::Error;

/// An input that is made afresh for a run.
pub enum Input {
    Integers(Vec<usize>, Vec<i32>),
    Floats(Vec<usize>, Vec<f32>),
}

/// The loaded encoder and step.
pub trait Graphs: Send + Sync {
    /// Runs the encoder, and starts a search that may use up to `threads` threads.
    fn encode(&self, inputs: Vec<Input>, threads: usize) -> Result<Box<dyn Steps + '_>, Error>;
}

/// The tensors of one search that stay with the back end: the encoder's memory, and the cache of target tokens.
///
/// Until the first step the memory stands in for the cache, since not every back end takes empty tensors.
pub trait Steps {
    /// Runs the step on `inputs`, the memory and the cache. It keeps the new cache and returns the predictions.
    fn step(&mut self, inputs: Vec<Input>) -> Result<Vec<f32>, Error>;

    /// The bytes that the tensors may take, if they are not in the process's memory.
    fn own_memory(&self) -> Option<usize> {
        None
    }

    /// The number that the rows of a step are padded to a multiple of.
    fn row_alignment(&self) -> usize {
        1
    }

    /// The size of the encoder's memory.
    fn floats_in_memory(&self) -> usize;
}
