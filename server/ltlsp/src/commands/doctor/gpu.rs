//! Whether the network runs on a GPU, and if not, which of the three parts that it takes is missing.

use std::env::consts::{DLL_EXTENSION, DLL_PREFIX};
use std::path::{Path, PathBuf};
use std::process::Command;

use ltlsp_neural::{Device, Error, Network, Runtime};
use walkdir::WalkDir;

use super::Finding;

/// Microsoft's build of ONNX Runtime for CUDA, with NVIDIA's own packages of CUDA and cuDNN.
const PACKAGE: &str = "onnxruntime-gpu[cuda,cudnn]";
const CUDA_LIBRARIES: [&str; 3] = ["cudart", "cublas", "cudnn"];

pub fn find() -> Finding {
    if !ltlsp_platform::HAS_CUDA {
        return Finding::new("not used: this system has no CUDA");
    }
    let reason = match Network::get(Device::Cuda, None) {
        Ok(network) => return Finding::new(network.backend().to_string()),
        Err(Error::NoCuda(reason)) => reason,
        Err(_) => "the back end is broken".into(),
    };
    let library = Runtime::get(None).ok().and_then(|runtime| runtime.library.as_ref()).map(|library| &*library.path);
    let parts = [("driver", driver()), ("library", cuda_provider(library)), ("CUDA libraries", cuda_libraries())];
    let mut finding = Finding::new(format!("not used: {reason}"));
    for (part, found) in &parts {
        let state = found.clone().unwrap_or_else(|why| format!("missing: {why}"));
        finding = finding.advise(format!("{part}: {state}"));
    }
    match parts.map(|(_, found)| found.is_ok()) {
        [true, true, true] => finding.advise("All three are there. The driver may be too old for this CUDA."),
        [false, true, true] => finding.advise("A GPU is optional. Only NVIDIA's driver is left to install."),
        _ => finding.advise("A GPU is optional. One command gets all but the driver:").advise_installing(PACKAGE),
    }
}

/// The cards and the driver's version, from the program that comes with NVIDIA's driver.
fn driver() -> Result<String, String> {
    let installed = which::which_all_global("nvidia-smi").into_iter().flatten().find(|found| found.is_absolute());
    let output = Command::new(installed.ok_or("nvidia-smi is not on PATH")?)
        .args(["--query-gpu=name,driver_version", "--format=csv,noheader"])
        .output()
        .map_err(|error| format!("nvidia-smi does not run: {error}"))?;
    let said = String::from_utf8_lossy(&output.stdout).trim().lines().collect::<Vec<_>>().join("; ");
    if output.status.success() { Ok(said) } else { Err(format!("nvidia-smi failed: {said}")) }
}

/// ONNX Runtime keeps its CUDA code in a file beside its `library`.
fn cuda_provider(library: Option<&Path>) -> Result<String, String> {
    let library = library.ok_or("no ONNX Runtime is in use")?;
    match library.with_file_name(format!("{DLL_PREFIX}onnxruntime_providers_cuda.{DLL_EXTENSION}")).exists() {
        true => Ok("ONNX Runtime for CUDA".into()),
        false => Err("this ONNX Runtime is for the CPU alone".into()),
    }
}

/// Looks where the one command puts them. The folders inside differ from one version of CUDA to the next.
fn cuda_libraries() -> Result<String, String> {
    let folder = ltlsp_platform::data_folder().ok_or("there is no home folder")?.join("nvidia");
    let files: Vec<PathBuf> = WalkDir::new(&folder).into_iter().flatten().map(|file| file.file_name().into()).collect();
    let is_missing = |name: &&str| {
        let (start, ending) = (format!("{DLL_PREFIX}{name}"), format!(".{DLL_EXTENSION}"));
        !files.iter().filter_map(|file| file.to_str()).any(|file| file.starts_with(&start) && file.contains(&ending))
    };
    match &CUDA_LIBRARIES.into_iter().filter(is_missing).collect::<Vec<_>>()[..] {
        [] => Ok(format!("in {}", folder.display())),
        missing => Err(format!("{} has no {}", folder.display(), missing.join(", "))),
    }
}
