//! Minimal subsets, for a quality that every superset keeps.

use crate::workbench::Result;

/// A set that has the quality, on its way to being minimal. The search can be interrupted and taken up again.
///
/// It looks for the shortest prefix that is enough, from the short end, since small games are the cheap ones. The
/// last item of that prefix is needed. That takes about `2 k log n` questions for `k` items out of `n`.
pub struct Shrink<T> {
    needed: Vec<T>,
    open: Vec<T>,
    /// The length of the shortest prefix of `open` that may be enough.
    least: usize,
    /// Whether the last item was needed without any other being dropped, so that the next is likely needed too.
    is_dense: bool,
}

impl<T: Copy + Ord> Shrink<T> {
    /// Starts from `items`, which have the quality. Earlier ones are preferred.
    pub fn new(items: Vec<T>) -> Self {
        Self { needed: Vec::new(), open: items, least: 0, is_dense: false }
    }

    /// The smallest set so far, sorted.
    pub fn best(&self) -> Vec<T> {
        self.prefix(self.open.len())
    }

    pub fn is_minimal(&self) -> bool {
        self.open.is_empty()
    }

    fn prefix(&self, length: usize) -> Vec<T> {
        let mut items = [&self.needed, &self.open[..length]].concat();
        items.sort_unstable();
        items
    }

    /// Goes on until the set is minimal. `reorder` may put first the open items that go best with the needed ones.
    pub fn run(
        &mut self,
        mut is_enough: impl FnMut(&[T]) -> Result<bool>,
        mut reorder: impl FnMut(&[T], &mut [T]),
    ) -> Result<()> {
        while !self.open.is_empty() {
            let before = self.open.len();
            while self.least < self.open.len() {
                let most = self.open.len();
                let length = if self.is_dense { most - 1 } else { (2 * self.least).min(self.least.midpoint(most)) };
                if is_enough(&self.prefix(length))? {
                    self.open.truncate(length);
                    self.is_dense &= most == before;
                } else {
                    self.least = length + 1;
                }
            }
            (self.least, self.is_dense) = (0, self.open.len() + 1 >= before);
            self.needed.extend(self.open.pop());
            reorder(&self.needed, &mut self.open);
        }
        Ok(())
    }
}

/// A subset of `items` that is enough: a minimal one, unless `is_enough` runs out of budget.
pub fn smallest<T: Copy + Ord>(items: Vec<T>, is_enough: impl FnMut(&[T]) -> Result<bool>) -> Vec<T> {
    let mut shrink = Shrink::new(items);
    _ = shrink.run(is_enough, |_, _| {});
    shrink.best()
}

#[cfg(test)]
mod tests {
    use ltlsp_budget::Exhausted;

    use super::*;

    #[test]
    fn a_few_items_among_many_take_few_questions() {
        let mut questions = 0;
        let found = smallest((0..10_000).collect(), |items| {
            questions += 1;
            Ok([17, 4_000, 9_999].iter().all(|item| items.contains(item)))
        });
        assert_eq!(found, [17, 4_000, 9_999]);
        assert!(questions < 80, "{questions}");
    }

    #[test]
    fn an_interrupted_search_is_still_enough_and_can_go_on() {
        let is_enough = |items: &[u32]| items.contains(&3) && items.iter().filter(|&&item| item > 20).count() >= 4;
        let mut shrink = Shrink::new((0..40).collect());
        while !shrink.is_minimal() {
            let mut answers = 0..1;
            let ask = |items: &[u32]| answers.next().map(|_| is_enough(items)).ok_or(Exhausted::Time);
            assert_eq!(shrink.run(ask, |_, open| open.reverse()).is_ok(), shrink.is_minimal());
            assert!(is_enough(&shrink.best()));
        }
        assert_eq!(shrink.best().len(), 5);
    }
}
