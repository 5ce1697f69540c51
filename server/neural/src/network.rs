//! The model, loaded once per process and device.

use std::fmt;
use std::path::Path;
use std::sync::{OnceLock, RwLock};

use ort::ep::CUDA;
use ort::ep::ExecutionProvider;

use crate::backend::Graphs;
use crate::backend::embedded::Embedded;
use crate::backend::files::{self, Arithmetic, Files};
use crate::backend::onnx_runtime::OnnxRuntime;
use crate::decoder::{Decoder, Reader};
use crate::source::SourceToken;
use crate::token::{GUARANTEE, PAD, START};
use crate::{Device, Effort, Error, Library, Runtime, Search, Source};

/// Each load holds a read lock while it runs.
static LOADS: RwLock<()> = RwLock::new(());

/// What runs the model.
#[derive(Clone, Copy, Debug)]
pub enum Backend {
    /// RTen, on the CPU, in int8.
    Embedded,
    /// ONNX Runtime's CPU provider, in int8.
    OnnxRuntime(&'static Library),
    /// ONNX Runtime's CUDA provider, in fp32.
    Cuda(&'static Library),
}

impl Backend {
    /// The back end for the CPU, with `library` as in [`Network::get`].
    pub fn select_cpu(library: Option<&Path>) -> Result<Self, Error> {
        Ok(Runtime::get(library)?.library.as_ref().map_or(Self::Embedded, Self::OnnxRuntime))
    }

    /// The back end for CUDA, if ONNX Runtime has that provider. It starts neither CUDA nor the model.
    pub fn select_cuda(library: Option<&Path>) -> Result<Self, Error> {
        let library = Runtime::get(library)?.library.as_ref();
        let library = library.ok_or_else(|| Error::NoCuda("ONNX Runtime was not found".into()))?;
        match CUDA::is_available()? {
            true => Ok(Self::Cuda(library)),
            false => Err(Error::NoCuda(format!("{} was built without CUDA", library.path.display()))),
        }
    }
}

/// For the user, such as `CPU (ONNX Runtime 1.30.0)`.
impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Embedded => f.write_str("CPU (embedded back end)"),
            Self::OnnxRuntime(library) => write!(f, "CPU (ONNX Runtime {})", library.version),
            Self::Cuda(library) => write!(f, "CUDA (ONNX Runtime {})", library.version),
        }
    }
}

/// The loaded model. Threads may share it.
pub struct Network {
    pub(crate) graphs: Box<dyn Graphs>,
    backend: Backend,
}

impl Network {
    /// The process's network for `device`, loaded by the first call.
    ///
    /// `library` is ONNX Runtime's file or folder; without it `LTLSP_ONNXRUNTIME` and the system's folders are tried.
    /// `device` may differ from call to call. The library cannot: once one back end is in use, asking for another
    /// gives [`Error::LibraryChanged`], so a long-lived worker is replaced when that setting changes.
    pub fn get(device: Device, library: Option<&Path>) -> Result<&'static Self, Error> {
        static ON_CPU: OnceLock<Result<Network, Error>> = OnceLock::new();
        static ON_CUDA: OnceLock<Result<Network, Error>> = OnceLock::new();
        let load = |cell: &'static OnceLock<_>, backend| -> Result<&'static Self, Error> {
            Result::as_ref(cell.get_or_init(|| Self::load(backend))).map_err(Error::clone)
        };
        let cpu = || load(&ON_CPU, Backend::select_cpu(library)?);
        let cuda = || load(&ON_CUDA, Backend::select_cuda(library)?);
        match device {
            Device::Auto => cuda().or_else(|_| cpu()),
            Device::Cpu => cpu(),
            Device::Cuda => cuda(),
        }
    }

    /// Loads another copy of the model, which is not shared with [`Network::get`].
    pub fn load(backend: Backend) -> Result<Self, Error> {
        let _loading = LOADS.read();
        let load = |files: Files| {
            let graphs: Box<dyn Graphs> = match backend {
                Backend::Embedded => Box::new(Embedded::load(&files)?),
                Backend::OnnxRuntime(library) => Box::new(OnnxRuntime::load(&library.environment, &files, false)?),
                Backend::Cuda(library) => {
                    library.load_cuda();
                    Box::new(OnnxRuntime::load(&library.environment, &files, true)?)
                }
            };
            Ok(Self { graphs, backend })
        };
        match (backend, files::folder()) {
            (Backend::Cuda(_), _) => load(Files::read(Arithmetic::Fp32)?)
                .and_then(Self::run_first_step)
                .map_err(|error| Error::NoCuda(error.reason()))
                .inspect_err(|error| tracing::info!("{error}")),
            (_, None) => load(Files::read(Arithmetic::Int8)?),
            (_, Some(directory)) => load(Files::read(Arithmetic::Int8)?)
                .and_then(Self::run_first_step)
                .map_err(|error| files::unusable(&directory, error.reason())),
        }
    }

    /// Whether a thread is loading a model. Memory that the process gains meanwhile is the back end's.
    pub fn is_loading() -> bool {
        LOADS.try_write().is_err()
    }

    /// Where it runs.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// Whether many hypotheses cost about as much as a few.
    pub fn is_on_gpu(&self) -> bool {
        matches!(self.backend, Backend::Cuda(_))
    }

    /// Reads `source`, and starts a search for its circuits.
    pub fn search<'a>(&'a self, source: &'a Source, effort: &Effort) -> Result<Search<'a>, Error> {
        Search::new(&*self.graphs, source, effort)
    }

    /// A GPU that the library has no kernels for, or a model of another format, fails only once it runs.
    fn run_first_step(self) -> Result<Self, Error> {
        let mut reader = Reader::default();
        reader.unread.push((START, PAD));
        Decoder::new(&*self.graphs, &[vec![SourceToken { token: GUARANTEE, path: 0, property: 0 }]], 1)?
            .step(&mut [vec![&mut reader]], usize::MAX)?;
        Ok(self)
    }
}
