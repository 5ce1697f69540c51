//! Why the network gave no candidates.

use std::path::PathBuf;

use ltlsp_budget::Exhausted;

use crate::token::{GATES, LATCHES, MAX_PROPERTIES, MAX_SOURCE, MAX_TARGET, SLOTS};

/// What puts a problem beyond the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    /// Words are finite.
    #[error("the network takes only specifications on infinite words, and this one is on finite words")]
    Finite,
    /// It has a past operator that no monitor replaces.
    #[error("the network takes past operators only without --beam, and only if they contain no future operator")]
    Past,
    /// It uses this many inputs.
    #[error("the network takes at most {SLOTS} inputs, and this specification uses {0}")]
    Inputs(usize),
    /// It uses this many outputs.
    #[error("the network takes at most {SLOTS} outputs, and this specification uses {0}")]
    Outputs(usize),
    /// Its normal form has this many properties.
    #[error(
        "the network takes at most {MAX_PROPERTIES} properties, and this specification has {0}, counting each conjunct"
    )]
    Properties(usize),
    /// Its normal form has this many tokens. The count saturates.
    #[error(
        "the network takes at most {MAX_SOURCE} tokens, and this specification has {0}{more}",
        more = if *.0 == u64::MAX { " or more" } else { "" }
    )]
    Tokens(u64),
    /// It is too large to be worth normalising: its distinct subformulas have this many operands.
    #[error(
        "the network takes at most {MAX_SOURCE} tokens, and the distinct subformulas of this specification alone have {0} operands"
    )]
    Operands(usize),
    /// A circuit is too large to be learnt from.
    #[error("the network writes at most {LATCHES} latches, {GATES} gates and {MAX_TARGET} tokens")]
    Circuit,
}

/// A load or a search that failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The budget ended. Every other variant is a fault of the set-up.
    #[error(transparent)]
    Exhausted(#[from] Exhausted),
    /// The library that the user named is missing, broken or too old.
    #[error("cannot use ONNX Runtime at {}: {reason}", path.display())]
    Library {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// The model that the user named is missing, damaged or of another format.
    #[error("cannot use the model in {}: {reason}", folder.display())]
    Model {
        /// Its folder.
        folder: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// Another back end is already in use in this process.
    #[error("the path of ONNX Runtime changed after the network was loaded; restart ltlsp to use it")]
    LibraryChanged,
    /// CUDA was demanded and does not work.
    #[error("cannot run the network on CUDA: {0}. `ltlsp doctor` says how to set it up")]
    NoCuda(String),
    /// The back end failed to load or run the model.
    #[error("the network failed: {0}")]
    Inference(String),
}

impl Error {
    /// What went wrong, to be told as part of another error.
    pub(crate) fn reason(self) -> String {
        if let Self::Inference(reason) = self { reason } else { self.to_string() }
    }
}

impl<R> From<ort::Error<R>> for Error {
    fn from(error: ort::Error<R>) -> Self {
        // ONNX Runtime puts a place in its own source before the reason.
        let message = error.to_string();
        Self::Inference(message.split_once(" : FAIL : ").map_or(&*message, |(_, reason)| reason).trim().into())
    }
}
