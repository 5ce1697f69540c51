//! Words that end in a loop.

/// An infinite word: a stem, then a loop that repeats for ever.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lasso {
    /// The signals at each step, as [`Problem::signals`](ltlsp_logic::Problem::signals) lists them.
    /// For a finite-word problem one more follows, [`ALIVE`](ltlsp_logic::ALIVE).
    pub steps: Vec<Vec<bool>>,
    /// The step that follows the last one.
    pub loop_start: usize,
}

impl Lasso {
    /// The step of [`Self::steps`] that stands at position `time` of the word.
    pub(crate) fn step_at(&self, time: usize) -> usize {
        time.checked_sub(self.loop_start).map_or(time, |late| self.loop_start + late % self.period())
    }

    pub(crate) fn period(&self) -> usize {
        self.steps.len() - self.loop_start
    }

    /// For a run of a finite-word problem, the number of steps in its word, if `ALIVE` marks one: it has to be high
    /// at step 0, and then low for ever from some step on.
    pub fn word_length(&self) -> Option<usize> {
        let alive = |step: &Vec<bool>| step.last() == Some(&true);
        let length = self.steps.iter().take_while(|step| alive(step)).count();
        ((1..=self.loop_start).contains(&length) && !self.steps[length..].iter().any(alive)).then_some(length)
    }

    /// The same word with as few steps as it can have.
    pub(crate) fn shortened(mut self) -> Self {
        let cycle = &self.steps[self.loop_start..];
        let repeats =
            |&period: &usize| cycle.len().is_multiple_of(period) && cycle[period..] == cycle[..cycle.len() - period];
        let period = (1..cycle.len()).find(repeats).unwrap_or(cycle.len());
        while self.loop_start > 0 && self.steps[self.loop_start - 1] == self.steps[self.loop_start + period - 1] {
            self.loop_start -= 1;
        }
        self.steps.truncate(self.loop_start + period);
        self
    }
}
