//! From tokens to the tensors of the two graphs, and the bookkeeping of the cache that hypotheses share.

use ltlsp_budget::Exhausted;

use crate::Error;
use crate::backend::{Graphs, Input, Steps};
use crate::source::SourceToken;
use crate::token::{PATH_BITS, Token, VOCABULARY};

/// Added to an attention score to hide a token.
const HIDDEN: f32 = -1e4;
/// A back end holds up to this many copies of the cache and of the attention scores, counting one for each head.
const COPIES: [usize; 2] = [3, 24];

/// What the decoder knows of one hypothesis.
#[derive(Clone, Default)]
pub struct Reader {
    /// The tokens, with their tags, that the next step reads.
    pub unread: Vec<(Token, Token)>,
    /// Where its naming's cache holds the earlier ones.
    cached: Vec<usize>,
}

/// The model's state during one search under several namings.
pub struct Decoder<'a> {
    steps: Box<dyn Steps + 'a>,
    source_length: usize,
    cache_length: usize,
}

impl<'a> Decoder<'a> {
    /// Reads one source under each naming.
    pub fn new(graphs: &'a dyn Graphs, sources: &[Vec<SourceToken>], threads: usize) -> Result<Self, Error> {
        let (namings, length) = (sources.len(), sources[0].len());
        let tokens = || sources.iter().flatten();
        let bits = tokens().flat_map(|token| (0..PATH_BITS).map(|bit| (token.path >> bit & 1) as f32));
        let inputs = vec![
            Input::Integers(vec![namings, length], tokens().map(|token| token.token.into()).collect()),
            Input::Floats(vec![namings, length, PATH_BITS], bits.collect()),
            Input::Integers(vec![namings, length], tokens().map(|token| token.property as i32).collect()),
        ];
        Ok(Self { steps: graphs.encode(inputs, threads)?, source_length: length, cache_length: length })
    }

    /// The log-probabilities of each reader's next token, by naming, if that fits in `bytes`. The cache forgets the
    /// tokens that no reader needs.
    pub fn step(&mut self, beams: &mut [Vec<&mut Reader>], bytes: usize) -> Result<Vec<Vec<f32>>, Error> {
        let needed: Vec<Vec<usize>> = beams.iter().map(|beam| needed(beam)).collect();
        let kept = needed.iter().map(Vec::len).fold(1, usize::max);
        let rows = beams.iter().map(|beam| beam.iter().map(|reader| reader.unread.len()).sum()).fold(1, usize::max);
        let rows = rows.next_multiple_of(self.steps.row_alignment());
        // CUDA's attention kernel needs aligned rows in the mask.
        let (namings, length) = (beams.len(), (kept + rows).next_multiple_of(8));
        let kept = length - rows;
        let per_token = COPIES[0] * self.steps.floats_in_memory() / self.source_length + COPIES[1] * namings * rows;
        if (size_of::<f32>() * per_token).saturating_mul(length + self.source_length)
            > self.steps.own_memory().unwrap_or(bytes)
        {
            return Err(Exhausted::Memory.into());
        }

        // Namings with fewer hypotheses or cached tokens are padded with rows that nobody sees.
        let [mut tokens, mut tags, mut positions] = [(); 3].map(|()| vec![0; namings * rows]);
        let (mut keep, mut mask) = (vec![0; namings * kept], vec![HIDDEN; namings * rows * length]);
        let mut last_rows = Vec::new();
        for (naming, (beam, needed)) in beams.iter_mut().zip(&needed).enumerate() {
            for (new, old) in keep[naming * kept..].iter_mut().zip(needed) {
                *new = (naming * self.cache_length + old) as i32;
            }
            let mut row = naming * rows;
            for Reader { unread, cached } in beam.iter_mut().map(|reader| &mut **reader) {
                cached.iter_mut().for_each(|place| *place = needed.partition_point(|old| old < place));
                for (token, tag) in unread.drain(..) {
                    (tokens[row], tags[row], positions[row]) = (token.into(), tag.into(), cached.len() as i32);
                    cached.push(kept + row % rows);
                    cached.iter().for_each(|place| mask[row * length + place] = 0.0);
                    row += 1;
                }
                last_rows.push(row - 1);
            }
        }
        let mut inputs =
            Vec::from([tokens, tags, positions].map(|values| Input::Integers(vec![namings, rows], values)));
        inputs
            .extend([Input::Integers(vec![namings, kept], keep), Input::Floats(vec![namings, 1, rows, length], mask)]);
        let predictions = self.steps.step(inputs)?;
        self.cache_length = length;
        if predictions.len() != namings * rows * VOCABULARY {
            return Err(Error::Inference("it has another vocabulary than this version of ltlsp".into()));
        }
        Ok(last_rows.iter().map(|row| predictions[row * VOCABULARY..][..VOCABULARY].to_vec()).collect())
    }
}

/// The places in the cache that some reader needs, in order.
fn needed(beam: &[&mut Reader]) -> Vec<usize> {
    let mut places: Vec<usize> = beam.iter().flat_map(|reader| reader.cached.iter().copied()).collect();
    places.sort_unstable();
    places.dedup();
    places
}
