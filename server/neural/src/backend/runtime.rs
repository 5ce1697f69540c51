//! Finds and starts ONNX Runtime, if the machine has it.

use std::env::consts::{DLL_EXTENSION, DLL_PREFIX};
use std::error::Error as _;
use std::ffi::CStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ort::environment::Environment;
use ort::sys::{ORT_API_VERSION, OrtApiBase};

use crate::Error;

/// Names ONNX Runtime's file or folder when no setting does.
pub const LIBRARY_VARIABLE: &str = "LTLSP_ONNXRUNTIME";
/// In place of a path, asks for the embedded back end even if the system has ONNX Runtime.
pub const NO_LIBRARY: &str = "none";
/// How the names of the libraries that the CUDA provider needs begin.
const CUDA_LIBRARIES: [&str; 7] = ["cudart", "cublas", "cudnn", "cufft", "curand", "nvrtc", "nvJitLink"];

/// A loaded copy of ONNX Runtime.
#[derive(Debug)]
pub struct Library {
    /// Its file.
    pub path: PathBuf,
    /// Its version, such as `1.30.0`.
    pub version: String,
    pub(crate) environment: Environment,
}

impl Library {
    /// Loads the CUDA libraries that `pip` put beside this one, where the system's loader does not look.
    #[expect(unsafe_code, reason = "it loads C libraries")]
    pub(crate) fn load_cuda(&self) {
        let inside = |folder: PathBuf| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let packages = self.path.ancestors().nth(3).into_iter().flat_map(|site| inside(site.join("nvidia")));
        let folders = packages.flat_map(|package| ltlsp_platform::WHEEL_LIBRARIES.map(|inner| package.join(inner)));
        let is_needed = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let name = name.strip_prefix(DLL_PREFIX).unwrap_or(&name);
            name.split('.').any(|part| part == DLL_EXTENSION) && CUDA_LIBRARIES.iter().any(|it| name.starts_with(it))
        };
        let mut waiting: Vec<_> = folders.flat_map(inside).filter(is_needed).collect();
        // A library loads once those that it needs have. ONNX Runtime names any that is still missing.
        loop {
            let before = waiting.len();
            // SAFETY: they came with the library that the user installed.
            waiting.retain(|file| unsafe { libloading::Library::new(file) }.map(std::mem::forget).is_err());
            if waiting.len() == before {
                break;
            }
        }
    }
}

/// The back end that runs the network.
#[derive(Debug)]
pub struct Runtime {
    /// ONNX Runtime, or none for the embedded back end.
    pub library: Option<Library>,
    /// Why each copy of ONNX Runtime that was found in the system's folders was passed over.
    pub rejected: Vec<Error>,
    named: Option<PathBuf>,
}

impl Runtime {
    /// The back end for `library`, else for [`LIBRARY_VARIABLE`], else the system's, else the embedded one.
    ///
    /// The first call that succeeds decides for the whole process.
    pub fn get(library: Option<&Path>) -> Result<&'static Self, Error> {
        static RUNTIME: Mutex<Option<&'static Runtime>> = Mutex::new(None);
        let variable = std::env::var_os(LIBRARY_VARIABLE).map(PathBuf::from);
        let named = [library, variable.as_deref()].into_iter().flatten().find(|path| !path.as_os_str().is_empty());
        let mut runtime = RUNTIME.lock().unwrap_or_else(PoisonError::into_inner);
        match *runtime {
            Some(runtime) if runtime.named.as_deref() == named => Ok(runtime),
            Some(_) => Err(Error::LibraryChanged),
            None => Ok(*runtime.insert(Box::leak(Box::new(Self::start(named)?)))),
        }
    }

    pub(crate) fn start(named: Option<&Path>) -> Result<Self, Error> {
        let mut rejected = Vec::new();
        let found = match named {
            Some(path) if path == Path::new(NO_LIBRARY) => None,
            Some(path) => Some(open(&locate(path)?)?),
            None => (system_folders().iter().filter_map(|folder| locate(folder).ok()))
                .find_map(|file| open(&file).map_err(|error| rejected.push(error)).ok()),
        };
        Ok(Self { library: found, rejected, named: named.map(Path::to_path_buf) })
    }
}

/// The library that the user means by `path`.
fn locate(path: &Path) -> Result<PathBuf, Error> {
    let unusable = |reason: &str| Error::Library { path: path.into(), reason: reason.into() };
    if path.is_relative() {
        // An editor starts the server in the opened folder, whose files must never run.
        Err(unusable("the path must be absolute"))
    } else if path.metadata().map_err(|error| unusable(&error.to_string()))?.is_dir() {
        // Microsoft's archives have `lib`, and its Python packages `capi`.
        (["", "lib", "capi", "onnxruntime/capi"].iter().find_map(|inner| library_in(&path.join(inner))))
            .ok_or_else(|| unusable(&format!("the folder holds no {DLL_PREFIX}onnxruntime.{DLL_EXTENSION}")))
    } else {
        Ok(path.into())
    }
}

/// The system's loader is not asked to search, because it can end up in the working folder.
fn system_folders() -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = ltlsp_platform::data_folder().into_iter().collect();
    folders.extend(ltlsp_platform::library_folders());
    folders
}

/// `libonnxruntime.so`, `libonnxruntime.so.1.30.0` or the like. The shortest name is the installed version's link.
fn library_in(folder: &Path) -> Option<PathBuf> {
    let stem = format!("{DLL_PREFIX}onnxruntime.");
    let names = folder.read_dir().ok()?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let is_library = |name: &String| {
        let is_version = |part: &str| part.parse::<u32>().is_ok();
        name.strip_prefix(&stem)
            .is_some_and(|rest| rest.split('.').filter(|part| !is_version(part)).eq([DLL_EXTENSION]))
    };
    names.filter(is_library).min_by(|a, b| a.len().cmp(&b.len()).then(b.cmp(a))).map(|name| folder.join(name))
}

/// Loads the library for good. `ort::init_from` cannot be called again after it fails, and hides the loader's reason.
#[expect(unsafe_code, reason = "it loads a C library")]
fn open(path: &Path) -> Result<Library, Error> {
    let unusable = |reason: String| Error::Library { path: path.into(), reason };
    // SAFETY: the standard library locks the environment, and the only C code here that reads it is not loaded yet.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
    // SAFETY: the user or the system's administrator put the library there.
    let library = unsafe { libloading::Library::new(path) }
        .map_err(|error| unusable(error.source().map_or_else(|| error.to_string(), ToString::to_string)))?;
    let library = Box::leak(Box::new(library));
    // SAFETY: these are the signatures of ONNX Runtime's C API, whose tables and version string are static.
    let version = unsafe {
        let base = (library.get::<unsafe extern "system" fn() -> *const OrtApiBase>(b"OrtGetApiBase").ok())
            .and_then(|get| get().as_ref())
            .ok_or_else(|| unusable("it is some other library".into()))?;
        let version = CStr::from_ptr((base.GetVersionString)()).to_string_lossy().into_owned();
        let numbers: Vec<u32> = version.split('.').map_while(|number| number.parse().ok()).collect();
        // An old library complains on standard error if it is asked.
        let api = (numbers[..] >= [1, ORT_API_VERSION][..]).then(|| (base.GetApi)(ORT_API_VERSION).as_ref()).flatten();
        let api = api
            .ok_or_else(|| unusable(format!("it is version {version}, and 1.{ORT_API_VERSION} or later is needed")))?;
        ort::set_api(api.clone());
        version
    };
    // Its errors reach the user as ours. Left alone, it would also print them.
    let logger = Arc::new(|_, _: &str, _: &str, _: &str, message: &str| tracing::trace!("ONNX Runtime: {message}"));
    let environment = ort::init().with_telemetry(false).with_logger(logger).build()?;
    Ok(Library { path: path.into(), version, environment })
}
