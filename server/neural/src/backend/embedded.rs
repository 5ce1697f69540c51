//! The back end that is part of the binary: RTen, on the CPU.

use std::sync::Arc;

use rten::{Model, ModelOptions, RunOptions, ThreadPool, Value, ValueOrView};
use rten_tensor::Layout;

use super::files::{Files, WEIGHTS};
use super::{Graphs, Input, Steps};
use crate::Error;

pub struct Embedded {
    encoder: Model,
    step: Model,
}

impl Embedded {
    pub fn load(files: &Files) -> Result<Self, Error> {
        let load = |graph, reuses_weights| {
            let mut options = ModelOptions::with_all_ops();
            options.external_data_static(WEIGHTS, files.weights).prepack_weights(reuses_weights);
            options.load_static_slice(graph).map_err(failed)
        };
        // Packing a matrix ahead pays only if a search reads it more than once.
        Ok(Self { encoder: load(files.encoder, false)?, step: load(files.step, true)? })
    }
}

impl Graphs for Embedded {
    fn encode(&self, inputs: Vec<Input>, threads: usize) -> Result<Box<dyn Steps + '_>, Error> {
        let pool = Arc::new(ThreadPool::with_num_threads(threads));
        let memory = run(&self.encoder, &pool, inputs, [])?;
        Ok(Box::new(Search { step: &self.step, pool, memory, cache: None }))
    }
}

struct Search<'a> {
    step: &'a Model,
    pool: Arc<ThreadPool>,
    memory: Vec<Value>,
    cache: Option<Vec<Value>>,
}

impl Steps for Search<'_> {
    fn step(&mut self, inputs: Vec<Input>) -> Result<Vec<f32>, Error> {
        let memory = || self.memory.iter().map(ValueOrView::from);
        // An owned cache is reshaped in place, and its room serves the new one.
        let cache: Vec<_> =
            self.cache.take().map_or_else(|| memory().collect(), |cache| cache.into_iter().map(Into::into).collect());
        let mut outputs = run(self.step, &self.pool, inputs, memory().chain(cache))?.into_iter();
        let predictions = outputs.next().ok_or_else(|| failed("the step has no output"))?;
        self.cache = Some(outputs.collect());
        Ok(predictions.into_shape_vec::<f32, 3>().map_err(failed)?.1)
    }

    fn floats_in_memory(&self) -> usize {
        self.memory.iter().map(Layout::len).sum()
    }
}

fn run<'a>(
    graph: &Model,
    pool: &Arc<ThreadPool>,
    fresh: Vec<Input>,
    kept: impl IntoIterator<Item = ValueOrView<'a>>,
) -> Result<Vec<Value>, Error> {
    let value = |input| match input {
        Input::Integers(shape, values) => Value::from_shape(shape, values).map(ValueOrView::from).map_err(failed),
        Input::Floats(shape, values) => Value::from_shape(shape, values).map(ValueOrView::from).map_err(failed),
    };
    let fresh = fresh.into_iter().map(value).collect::<Result<Vec<_>, _>>()?;
    let inputs = graph.input_ids().iter().copied().zip(fresh.into_iter().chain(kept)).collect();
    let options = RunOptions::default().with_thread_pool(Some(pool.clone()));
    graph.run(inputs, graph.output_ids(), Some(options)).map_err(failed)
}

fn failed(reason: impl ToString) -> Error {
    Error::Inference(reason.to_string())
}
