//! Beam search within the grammar, under several namings at once.

use std::ops::Range;

use ltlsp_budget::Budget;
use ltlsp_logic::Player;

use crate::backend::Graphs;
use crate::decode::decode;
use crate::decoder::{Decoder, Reader};
use crate::grammar::{Draft, Grammar};
use crate::source::Naming;
use crate::token::{MAX_TARGET, Token};
use crate::{Candidate, Error, Source};

/// A hypothesis is dropped once the best one is this many times as likely, times the beam's width. The checker
/// hardly ever accepts such a straggler.
const ODDS: f32 = 64.0;

/// How hard a search tries.
#[derive(Clone, Debug)]
pub struct Effort {
    /// The number of hypotheses, and so of circuits, under each naming.
    pub width: usize,
    /// Each seed picks one naming of the signals. There is at least one.
    pub seeds: Range<u64>,
    /// The most threads that it may use on a CPU.
    pub threads: usize,
}

/// Which circuits are still of use. A search drops the hypotheses that cannot become one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    /// The winner, if that is known.
    pub player: Option<Player>,
    /// The size to beat.
    pub smaller_than: Option<usize>,
}

impl Wanted {
    fn admits(self, draft: &Draft) -> bool {
        self.player.zip(draft.player()).is_none_or(|(wanted, player)| wanted == player)
            && self.smaller_than.is_none_or(|size| draft.size() < size)
    }
}

#[derive(Clone, Default)]
struct Hypothesis {
    draft: Draft,
    log_probability: f32,
    reader: Reader,
}

impl Hypothesis {
    /// Writes `token`, and the "define" that follows if it ends a definition: their order is not the model's choice.
    fn extend(mut self, grammar: &Grammar, token: Token) -> Self {
        self.draft = grammar.extend(self.draft, token);
        self.reader.unread.push(self.draft.last_and_tag());
        match self.draft.next_define() {
            Some(define) => self.extend(grammar, define),
            None => self,
        }
    }
}

/// The search under one naming. Each distinct circuit that it finishes narrows it by one.
struct Beam {
    naming: Naming,
    hypotheses: Vec<Hypothesis>,
    finished: Vec<Candidate>,
    width: usize,
}

/// A search in progress.
pub struct Search<'a> {
    source: &'a Source,
    decoder: Decoder<'a>,
    beams: Vec<Beam>,
    proposed: Vec<Candidate>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(graphs: &'a dyn Graphs, source: &'a Source, effort: &Effort) -> Result<Self, Error> {
        let namings: Vec<_> = effort.seeds.clone().map(|seed| source.naming(seed)).collect();
        let sources: Vec<_> = namings.iter().map(|naming| source.tokens(naming)).collect();
        let mut start = Hypothesis::default();
        start.reader.unread.push(start.draft.last_and_tag());
        let beam = |naming| Beam { naming, hypotheses: vec![start.clone()], finished: Vec::new(), width: effort.width };
        let decoder = Decoder::new(graphs, &sources, effort.threads)?;
        Ok(Self { source, decoder, beams: namings.into_iter().map(beam).collect(), proposed: Vec::new() })
    }

    /// Goes on until it finishes new circuits, and returns them smallest first. None are left when the search is over.
    pub fn advance(&mut self, wanted: impl Fn() -> Wanted, budget: &Budget) -> Result<Vec<Candidate>, Error> {
        let known = self.proposed.len();
        while self.proposed.len() == known {
            budget.check()?;
            let wanted = wanted();
            for beam in &mut self.beams {
                beam.hypotheses
                    .retain(|Hypothesis { draft, .. }| wanted.admits(draft) && draft.tokens().len() < MAX_TARGET);
            }
            if self.beams.iter().all(|beam| beam.hypotheses.is_empty()) {
                break;
            }
            let mut readers: Vec<Vec<_>> = (self.beams.iter_mut())
                .map(|beam| beam.hypotheses.iter_mut().map(|hypothesis| &mut hypothesis.reader).collect())
                .collect();
            let mut predictions = self.decoder.step(&mut readers, budget.memory())?.into_iter();
            for beam in &mut self.beams {
                beam.grow(self.source, &mut predictions, wanted, &mut self.proposed);
            }
        }
        let mut fresh = self.proposed[known..].to_vec();
        fresh.sort_by_key(|candidate| candidate.aig.size());
        Ok(fresh)
    }

    /// Runs to the end, and returns all its circuits in the order in which they finished.
    pub fn finish(mut self, filter: Wanted, budget: &Budget) -> Result<Vec<Candidate>, Error> {
        while !self.advance(|| filter, budget)?.is_empty() {}
        Ok(self.proposed)
    }
}

impl Beam {
    /// Replaces the hypotheses by their likeliest continuations. Those that finish join `proposed`, if they are new.
    fn grow(
        &mut self,
        source: &Source,
        predictions: impl Iterator<Item = Vec<f32>>,
        wanted: Wanted,
        proposed: &mut Vec<Candidate>,
    ) {
        let (grammar, parents) = (Grammar { source, naming: &self.naming }, std::mem::take(&mut self.hypotheses));
        let mut options = Vec::new();
        for (parent, prediction) in parents.iter().zip(predictions) {
            let option = |token| (parent.log_probability + prediction[usize::from(token)], parent, token);
            options.extend(grammar.allowed(&parent.draft).into_iter().map(option));
        }
        let mut least = None;
        for (log_probability, parent, token) in iterate_likeliest(options, self.width) {
            if self.hypotheses.len() + self.finished.len() >= self.width
                || least.is_some_and(|least| log_probability < least)
            {
                break;
            }
            let child = Hypothesis { log_probability, ..parent.clone() }.extend(&grammar, token);
            if !wanted.admits(&child.draft) {
                continue;
            }
            least.get_or_insert(log_probability - (ODDS * self.width as f32).ln());
            if !child.draft.is_finished() {
                self.hypotheses.push(child);
                continue;
            }
            let candidate = decode(&grammar, child.draft.tokens());
            if !proposed.contains(&candidate) {
                proposed.push(candidate.clone());
            }
            if !self.finished.contains(&candidate) {
                self.finished.push(candidate);
            }
        }
    }
}

/// `options` by descending log-probability. It sorts `chunk_length` at a time, since a beam takes only the first few.
fn iterate_likeliest<P>(
    mut options: Vec<(f32, P, Token)>,
    chunk_length: usize,
) -> impl Iterator<Item = (f32, P, Token)> {
    let chunks = std::iter::from_fn(move || {
        let start = options.len().checked_sub(1)?.saturating_sub(chunk_length);
        options.select_nth_unstable_by(start, |a, b| a.0.total_cmp(&b.0));
        let mut chunk = options.split_off(start);
        chunk.sort_by(|a, b| b.0.total_cmp(&a.0));
        Some(chunk)
    });
    chunks.flatten()
}
