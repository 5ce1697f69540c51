//! The first variable order, from the shape of the monitors.

use indexmap::{IndexMap, IndexSet};
use ltlsp_logic::deeper;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::terms::{Atom, Kind, Source, Term, Terms};

/// Atoms that meet only in a wider term are not drawn together.
const WIDEST: usize = 24;

struct Survey<'a> {
    terms: &'a Terms,
    on_top: FxHashSet<Atom>,
    /// Each atom that is not a delayed copy of another, with itself and its copies.
    items: IndexMap<Atom, Vec<Atom>, FxBuildHasher>,
    item_of: FxHashMap<Atom, usize>,
    /// The items that a term reads, unless it is wide.
    reads: FxHashMap<Term, Option<Vec<usize>>>,
    groups: IndexSet<Vec<usize>, FxBuildHasher>,
    todo: Vec<(Option<usize>, Term)>,
}

/// The signals and registers that `roots` depend on, from the top down. The registers in `control` come first.
pub fn arrange(terms: &Terms, roots: &[Term], control: &[Term]) -> Vec<Atom> {
    let control: Vec<Atom> = control.iter().flat_map(|&literal| terms.atoms(literal)).collect();
    let mut survey = Survey {
        terms,
        on_top: control.iter().copied().collect(),
        items: IndexMap::default(),
        item_of: FxHashMap::default(),
        reads: FxHashMap::default(),
        groups: IndexSet::default(),
        todo: roots.iter().map(|&root| (None, root)).collect(),
    };
    let mut visited = 0;
    while let Some(&(register, term)) = survey.todo.get(visited) {
        if let (Some(register), Some(mut group)) = (register, survey.read(term)) {
            group.push(register);
            survey.add_group(group);
        }
        visited += 1;
    }
    // Numbering the items by atom keeps the order of declaration where nothing else decides.
    let mut by_atom: Vec<usize> = (0..survey.items.len()).collect();
    by_atom.sort_by_key(|&item| survey.items[item][0]);
    let mut rank = vec![0; by_atom.len()];
    by_atom.iter().enumerate().for_each(|(place, &item)| rank[item] = place);
    let groups: Vec<Vec<usize>> =
        survey.groups.iter().map(|group| group.iter().map(|&item| rank[item]).collect()).collect();
    let order = ltlsp_bdd::arrange(rank.len(), &groups);
    let rest = order.into_iter().flat_map(|place| survey.items[by_atom[place]].iter().rev().copied());
    control.into_iter().filter(|atom| !survey.on_top.contains(atom)).chain(rest).collect()
}

impl Survey<'_> {
    fn add_group(&mut self, mut group: Vec<usize>) -> Option<Vec<usize>> {
        group.sort_unstable();
        group.dedup();
        (group.len() <= WIDEST).then(|| {
            self.groups.insert(group.clone());
            group
        })
    }

    fn read(&mut self, term: Term) -> Option<Vec<usize>> {
        if let Some(known) = self.reads.get(&term) {
            return known.clone();
        }
        let items = deeper(|| match self.terms.kind(term) {
            Kind::Literal(atom, _) => match self.terms.source(atom) {
                Source::Alias(value) => self.read(value),
                _ => Some(self.item(atom).into_iter().collect()),
            },
            _ => {
                let parts: Vec<_> = self.terms.operands(term).iter().map(|&part| self.read(part)).collect();
                self.add_group(parts.into_iter().collect::<Option<Vec<_>>>()?.concat())
            }
        });
        self.reads.insert(term, items.clone());
        items
    }

    /// The item that an atom belongs to; none for one that goes on top.
    fn item(&mut self, atom: Atom) -> Option<usize> {
        let next = if let Source::Register(next) = self.terms.source(atom) { Some(next) } else { None };
        if let Some(&item) = self.item_of.get(&atom) {
            return (item != usize::MAX).then_some(item);
        }
        self.item_of.insert(atom, usize::MAX);
        if self.on_top.remove(&atom) {
            self.todo.extend(next.map(|next| (None, next)));
            return None;
        }
        let original =
            self.terms.delayed_by(atom).filter(|&other| !matches!(self.terms.source(other), Source::Alias(_)));
        let original = original.and_then(|other| deeper(|| self.item(other)));
        let item = original.unwrap_or_else(|| self.items.insert_full(atom, Vec::new()).0);
        self.items[item].push(atom);
        self.item_of.insert(atom, item);
        self.todo.extend(next.map(|next| (Some(item), next)));
        Some(item)
    }
}
