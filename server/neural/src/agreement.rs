//! Compares a back end's log-probabilities with those of exact fp32 arithmetic on the CPU.

use crate::backend::Graphs;
use crate::backend::embedded::Embedded;
use crate::backend::files::{Arithmetic, Files};
use crate::decoder::{Decoder, Reader};
use crate::grammar::{Draft, Grammar};
use crate::token::{MAX_TARGET, Token};
use crate::{Error, Network, Source};

/// The tolerance for a GPU, which rounds the factors of a product to TF32.
const FP32_TOLERANCE: f32 = 0.02;
/// The tolerance for a CPU, which rounds the activations to 8 bits.
const INT8_TOLERANCE: f32 = 0.1;
/// The namings, and the hypotheses of each, so that a step has the shape of a search's. All read the same tokens.
const BATCH_SHAPE: [usize; 2] = [2, 8];

/// The model on the embedded back end, in fp32.
pub struct Reference(Embedded);

/// How far a back end is from the [`Reference`].
#[derive(Clone, Copy, Debug)]
pub struct Agreement {
    /// The mean absolute difference between log-probabilities, with each token weighted by its probability.
    pub deviation: f32,
    /// The largest `deviation` that the back end's rounding explains.
    pub tolerance: f32,
}

impl Agreement {
    /// Whether the deviation is within the tolerance. A NaN is not.
    pub fn is_within_tolerance(self) -> bool {
        self.deviation <= self.tolerance
    }
}

impl Reference {
    /// Loads the model that [`Network::get`] loads.
    pub fn load() -> Result<Self, Error> {
        Ok(Self(Embedded::load(&Files::read(Arithmetic::Fp32)?)?))
    }

    /// Compares `network` with the reference at every step of the reference's likeliest target for each of `sources`.
    pub fn compare(&self, network: &Network, sources: &[Source]) -> Result<Agreement, Error> {
        let mut deviations = Vec::new();
        for source in sources {
            deviations.extend(compute_deviations([&self.0, &*network.graphs], source)?);
        }
        let deviation = deviations.iter().sum::<f32>() / deviations.len() as f32;
        Ok(Agreement { deviation, tolerance: if network.is_on_gpu() { FP32_TOLERANCE } else { INT8_TOLERANCE } })
    }
}

/// The deviation of the second of `models` from the first, for each token of the first one's greedy target.
fn compute_deviations(models: [&dyn Graphs; 2], source: &Source) -> Result<Vec<f32>, Error> {
    let grammar = Grammar { source, naming: &source.naming(0) };
    let tokens = vec![source.tokens(grammar.naming); BATCH_SHAPE[0]];
    let mut decoders = [Decoder::new(models[0], &tokens, 1)?, Decoder::new(models[1], &tokens, 1)?];
    let (mut readers, mut target, mut deviations) =
        ([(); 2].map(|()| vec![Reader::default(); BATCH_SHAPE[0] * BATCH_SHAPE[1]]), Draft::default(), Vec::new());
    while !target.is_finished() && target.tokens().len() < MAX_TARGET {
        readers.iter_mut().flatten().for_each(|reader| reader.unread.push(target.last_and_tag()));
        if let Some(define) = target.next_define() {
            target = grammar.extend(target, define);
            continue;
        }
        let mut predict = |index: usize| -> Result<Vec<f32>, Error> {
            let mut beams: Vec<Vec<_>> = readers[index].chunks_mut(BATCH_SHAPE[1]).map(Vec::from_iter).collect();
            Ok(decoders[index].step(&mut beams, usize::MAX)?.concat())
        };
        let (expected, actual) = (predict(0)?, predict(1)?);
        deviations.push(
            expected.iter().zip(&actual).map(|(a, b)| a.exp() * (a - b).abs()).sum::<f32>() / readers[0].len() as f32,
        );
        let compare_tokens = |a: &Token, b: &Token| expected[usize::from(*a)].total_cmp(&expected[usize::from(*b)]);
        let likeliest = grammar.allowed(&target).into_iter().max_by(compare_tokens);
        target = grammar.extend(target, likeliest.expect("an unfinished target allows a token"));
    }
    Ok(deviations)
}
