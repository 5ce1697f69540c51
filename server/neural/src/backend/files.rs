//! The model's files: those in the binary, or those in a folder that the user names.

use std::path::{Path, PathBuf};

use crate::Error;

/// Names a folder that `models/export.py` wrote, to use in place of the built-in model.
pub const MODEL_VARIABLE: &str = "LTLSP_MODEL";
/// The file that the graphs refer to.
pub const WEIGHTS: &str = "weights.data";

/// Lets a back end read floats where they lie.
#[repr(C, align(64))]
struct Aligned<T: ?Sized>(T);

macro_rules! built_in {
    ($($name:literal),*) => {
        [$(($name, &Aligned(*include_bytes!(concat!("../../../../models/network/", $name))))),*]
    };
}

static BUILT_IN: [(&str, &Aligned<[u8]>); 5] =
    built_in!("weights.data", "encoder.int8.onnx", "step.int8.onnx", "encoder.fp32.onnx", "step.fp32.onnx");

/// The numbers that the large products are computed in. Both kinds of graph read the same weights.
#[derive(Clone, Copy)]
pub enum Arithmetic {
    /// For a CPU.
    Int8,
    /// For a GPU, where ONNX Runtime would hand the integer operators back to the CPU.
    Fp32,
}

/// What a back end loads. It lives as long as the process, as the network does.
pub struct Files {
    pub weights: &'static [u8],
    pub encoder: &'static [u8],
    pub step: &'static [u8],
}

impl Files {
    pub fn read(arithmetic: Arithmetic) -> Result<Self, Error> {
        let [encoder, step] = match arithmetic {
            Arithmetic::Int8 => ["encoder.int8.onnx", "step.int8.onnx"],
            Arithmetic::Fp32 => ["encoder.fp32.onnx", "step.fp32.onnx"],
        };
        Ok(Self { weights: read(WEIGHTS)?, encoder: read(encoder)?, step: read(step)? })
    }
}

/// The folder that replaces the built-in model.
pub fn folder() -> Option<PathBuf> {
    std::env::var_os(MODEL_VARIABLE).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

/// Blames the model in `folder`.
pub fn unusable(folder: &Path, reason: impl ToString) -> Error {
    Error::Model { folder: folder.into(), reason: reason.to_string() }
}

fn read(name: &str) -> Result<&'static [u8], Error> {
    match folder() {
        None => Ok(&BUILT_IN.iter().find(|file| file.0 == name).expect("every file is built in").1.0),
        // An editor starts the server in the opened folder, which has no say in what is loaded.
        Some(folder) if folder.is_relative() => Err(unusable(&folder, "the path must be absolute")),
        Some(folder) => match std::fs::read(folder.join(name)) {
            Ok(bytes) => Ok(bytes.leak()),
            Err(error) => Err(unusable(&folder, format!("{name}: {error}"))),
        },
    }
}
