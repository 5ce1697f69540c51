//! ONNX Runtime, on the CPU or on a GPU. The memory and the cache never leave the device.

use std::sync::{Mutex, PoisonError};

use ort::environment::Environment;
use ort::ep::cuda::AttentionBackend;
use ort::ep::{CPU, CUDA, ExecutionProvider};
use ort::memory::{AllocationDevice, AllocatorType, MemoryInfo, MemoryType};
use ort::session::Session;
use ort::session::builder::GraphOptimizationLevel;
use ort::value::{DynValue, Tensor};

use super::files::{Files, WEIGHTS};
use super::{Graphs, Input, Steps};
use crate::Error;

/// What one search may take of a GPU's memory.
const GPU_MEMORY: usize = 2 << 30;
/// With a mask, CUDA's fused attention kernel takes only a multiple of this many fp32 queries.
const FUSED_ATTENTION_ROWS: usize = 16;

/// Searches on several threads take turns.
pub struct OnnxRuntime {
    encoder: Mutex<Session>,
    step: Mutex<Session>,
    on_gpu: bool,
}

impl OnnxRuntime {
    pub fn load(environment: &Environment, files: &Files, on_gpu: bool) -> Result<Self, Error> {
        let load = |graph| -> Result<_, Error> {
            let mut builder = Session::builder(environment)?
                .with_optimization_level(GraphOptimizationLevel::Level3)?
                // The other cores belong to the symbolic solvers and the checker.
                .with_intra_threads(1)?
                // Shapes hardly ever repeat, and a plan would be kept for each.
                .with_memory_pattern(false)?
                .with_external_initializer_file_in_memory(WEIGHTS, files.weights.into())?;
            match on_gpu {
                // By default, short fp32 sequences take the unfused attention, which launches seven kernels for one.
                true => CUDA::default()
                    .with_attention_backend(AttentionBackend::EFFICIENT_ATTENTION | AttentionBackend::MATH)
                    .register(&mut builder)?,
                false => CPU::default().with_arena_allocator(true).register(&mut builder)?,
            }
            Ok(Mutex::new(builder.commit_from_memory(graph)?))
        };
        Ok(Self { encoder: load(files.encoder)?, step: load(files.step)?, on_gpu })
    }

    /// The outputs, of which the first `read` come to the host.
    fn run<'a>(
        &self,
        session: &Mutex<Session>,
        fresh: Vec<Input>,
        kept: impl IntoIterator<Item = &'a DynValue>,
        read: usize,
    ) -> ort::Result<Vec<DynValue>> {
        let value = |input| match input {
            Input::Integers(shape, values) => {
                Ok(Tensor::from_array((shape, values.into_iter().map(i64::from).collect::<Vec<_>>()))?.into_dyn())
            }
            Input::Floats(shape, values) => Ok(Tensor::from_array((shape, values))?.into_dyn()),
        };
        let fresh = fresh.into_iter().map(value).collect::<ort::Result<Vec<_>>>()?;
        let place = |device| MemoryInfo::new(device, 0, AllocatorType::Device, MemoryType::Default);
        let host = place(AllocationDevice::CPU)?;
        let device = place(if self.on_gpu { AllocationDevice::CUDA } else { AllocationDevice::CPU })?;

        let mut session = session.lock().unwrap_or_else(PoisonError::into_inner);
        let mut binding = session.create_binding()?;
        let kept: Vec<_> = kept.into_iter().collect();
        for (input, value) in session.inputs().iter().zip(fresh.iter().chain(kept)) {
            binding.bind_input(input.name(), value)?;
        }
        for (index, output) in session.outputs().iter().enumerate() {
            binding.bind_output_to_device(output.name(), if index < read { &host } else { &device })?;
        }
        let outputs = session.run_binding(&binding)?;
        Ok(outputs.into_iter().map(|(_, value)| value).collect())
    }
}

impl Graphs for OnnxRuntime {
    fn encode(&self, inputs: Vec<Input>, _threads: usize) -> Result<Box<dyn Steps + '_>, Error> {
        Ok(Box::new(Search { graphs: self, memory: self.run(&self.encoder, inputs, [], 0)?, cache: None }))
    }
}

struct Search<'a> {
    graphs: &'a OnnxRuntime,
    memory: Vec<DynValue>,
    cache: Option<Vec<DynValue>>,
}

impl Steps for Search<'_> {
    fn step(&mut self, inputs: Vec<Input>) -> Result<Vec<f32>, Error> {
        let kept = self.memory.iter().chain(self.cache.as_ref().unwrap_or(&self.memory));
        let mut outputs = self.graphs.run(&self.graphs.step, inputs, kept, 1)?.into_iter();
        let predictions = outputs.next().ok_or_else(|| Error::Inference("the step has no output".into()))?;
        self.cache = Some(outputs.collect());
        Ok(predictions.try_extract_tensor()?.1.to_vec())
    }

    fn own_memory(&self) -> Option<usize> {
        self.graphs.on_gpu.then_some(GPU_MEMORY)
    }

    fn row_alignment(&self) -> usize {
        if self.graphs.on_gpu { FUSED_ATTENTION_ROWS } else { 1 }
    }

    fn floats_in_memory(&self) -> usize {
        self.memory.iter().filter_map(|value| value.dtype().tensor_shape()).map(|shape| shape.num_elements()).sum()
    }
}
