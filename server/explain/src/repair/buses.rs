//! Copies of an assumption along buses.

use ltlsp_logic::{Formulas, Ltl, Signal};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::workbench::{Workbench, import};

/// The most copies of an assumption.
const MOST_COPIES: usize = 400;

/// The signals whose names differ only in a number at the end, as the bits of a bus do.
pub struct Buses<'a> {
    places: FxHashMap<Signal, (&'a str, usize)>,
    bits: FxHashMap<(&'a str, usize), Signal>,
}

impl<'a> Buses<'a> {
    pub fn new(bench: &Workbench<'a>) -> Self {
        let place = |name: &'a str| {
            let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
            Some((stem, name[stem.len()..].parse().ok()?))
        };
        let names = (0..).map(Signal).zip(bench.problem.signals());
        let places: FxHashMap<_, _> = names.filter_map(|(signal, port)| Some((signal, place(&port.name)?))).collect();
        Self { bits: places.iter().map(|(&signal, &place)| (place, signal)).collect(), places }
    }

    /// `formula` for every choice of the one or two indices in it, if that gives more than itself and not too many.
    /// Two indices keep their order if `is_symmetric` accepts the formula in which they are swapped.
    pub fn copies(
        &self,
        bench: &mut Workbench,
        formula: Ltl,
        is_symmetric: impl Fn(&Formulas, Ltl) -> bool,
    ) -> Option<Vec<Ltl>> {
        let used: Vec<(&str, usize)> =
            bench.signals(formula).iter().filter_map(|signal| self.places.get(signal).copied()).collect();
        let (low, high) = (used.iter().map(|place| place.1).min()?, used.iter().map(|place| place.1).max()?);
        if used.iter().any(|place| ![low, high].contains(&place.1)) {
            return None;
        }
        let indices = self.bits.keys().filter(|place| place.0 == used[0].0).map(|place| place.1);
        let mut indices: Vec<usize> = indices.collect();
        indices.retain(|&index| used.iter().all(|place| self.bits.contains_key(&(place.0, index))));
        indices.sort_unstable();
        if !indices.contains(&low) || !indices.contains(&high) || indices.len() > MOST_COPIES {
            return None;
        }
        let (own, original) = bench.extract(&[crate::workbench::owed(formula)]);
        let copy = |formulas: &mut Formulas, first: usize, second: usize| {
            let moved = |&(bus, index): &(&str, usize)| self.bits[&(bus, if index == low { first } else { second })];
            let rename = |signal| self.places.get(&signal).map_or(signal, moved);
            import(formulas, &own, original[0].formula, &rename, &mut FxHashMap::default())
        };
        let swapped = copy(&mut bench.formulas, high, low);
        let is_ordered = is_symmetric(&bench.formulas, swapped);
        let pairs = indices.iter().flat_map(|&first| indices.iter().map(move |&second| (first, second)));
        let fits = |&(a, b): &(usize, usize)| if low == high { a == b } else { a < b || (a > b && !is_ordered) };
        let pairs: Vec<_> = pairs.filter(fits).collect();
        let mut seen = FxHashSet::default();
        (2..=MOST_COPIES).contains(&pairs.len()).then(|| {
            let copies = pairs.into_iter().map(|(first, second)| copy(&mut bench.formulas, first, second));
            copies.filter(|&copy| seen.insert(copy)).collect()
        })
    }
}
