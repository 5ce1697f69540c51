//! How often completion has the shape of a hidden property among its first five.

use std::array::from_fn;
use std::collections::BTreeMap;

use ltlsp_logic::Player;
use ltlsp_patterns::{Context, NEIGHBOURS, Ranking, Shape, Table, Token, Typed, suggest};
use rustc_hash::FxHashMap;

use super::corpus::{self, File};

/// How many tokens are typed.
const TYPED: usize = 3;
/// How many suggestions count.
const TOP: usize = 5;

#[derive(clap::Args)]
#[group(id = "ranked")]
pub struct Args {
    #[command(flatten)]
    corpus: corpus::Args,
    /// Hide at most this many properties of a file, evenly spaced
    #[arg(long, value_name = "N", default_value = "40")]
    per_file: std::num::NonZeroUsize,
    /// Leave out a family's relatives with it: those whose names differ by `_unreal` or `_log`
    #[arg(long)]
    without_relatives: bool,
}

/// What is counted: the two rankings, the first with conditions in its placeholders, and the shapes that are in the
/// table or elsewhere in their file.
const COLUMNS: [&str; 4] = ["by context", "by count", "instance", "known"];

/// Counts of hidden properties.
#[derive(Clone, Copy, Default)]
struct Tally {
    hidden: usize,
    hits: [usize; COLUMNS.len()],
}

impl Tally {
    fn rates(&self) -> [f64; COLUMNS.len()] {
        self.hits.map(|hits| 100.0 * hits as f64 / self.hidden as f64)
    }

    fn add(self, other: Self) -> Self {
        Self { hidden: self.hidden + other.hidden, hits: from_fn(|column| self.hits[column] + other.hits[column]) }
    }
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let unseen = args.corpus.unseen.as_str();
    let files = args.corpus.read()?;
    let mut families = BTreeMap::<_, Vec<_>>::new();
    files.iter().for_each(|file| families.entry(file.family.as_str()).or_default().push(file));
    let are_kin = |one: &str, other: &str| one == other || args.without_relatives && stem(one) == stem(other);
    let mut tallies = BTreeMap::new();
    for (family, members) in families {
        let table = corpus::mine(&files, |other| other != unseen && !are_kin(family, other));
        let trials = members.iter().flat_map(|file| sample(file, args.per_file.get()).map(move |index| (file, index)));
        tallies
            .extend(trials.map(|(file, index)| hide(&table, file, index)).reduce(Tally::add).map(|sum| (family, sum)));
    }

    let row = |name: &str, hidden: usize, rates: [f64; COLUMNS.len()]| {
        println!("{name:<32}{hidden:>7}{}", rates.map(|rate| format!("{rate:>11.1}%")).concat());
    };
    println!("{:<32}{:>7}{}", "family left out", "hidden", COLUMNS.map(|name| format!("{name:>12}")).concat());
    let apart = tallies.remove(unseen);
    tallies.iter().for_each(|(family, tally)| row(family, tally.hidden, tally.rates()));
    if let Some(all) = tallies.values().copied().reduce(Tally::add) {
        let mean =
            |column: usize| tallies.values().map(|tally| tally.rates()[column]).sum::<f64>() / tallies.len() as f64;
        row("mean of families", all.hidden, from_fn(mean));
        row("mean of properties", all.hidden, all.rates());
    }
    if let Some(tally) = apart {
        row(&format!("unseen: {unseen}"), tally.hidden, tally.rates());
    }
    Ok(())
}

fn stem(family: &str) -> &str {
    family.trim_end_matches("_unreal").trim_end_matches("_log")
}

/// The tokens of a statement in its section.
fn tokens(file: &File, index: usize) -> Option<Vec<Token>> {
    let statement = &file.statements[index];
    let shape = statement.shape.as_ref()?;
    Some(shape.invariant().filter(|_| statement.section.is_invariant()).unwrap_or(shape).tokens())
}

/// The statements to hide. One that the typed tokens finish would be a hit for any ranking, and is passed over.
fn sample(file: &File, most: usize) -> impl Iterator<Item = usize> + use<> {
    let is_long = |&index: &usize| tokens(file, index).is_none_or(|tokens| tokens.len() > TYPED);
    let long: Vec<_> = (0..file.statements.len()).filter(is_long).collect();
    let taken = long.len().min(most);
    (0..taken).map(move |step| long[step * long.len() / taken])
}

/// Types the start of one statement into the rest of its file. One that is too large to have a shape is a miss.
fn hide(table: &Table, file: &File, index: usize) -> Tally {
    let hidden = &file.statements[index];
    let (Some(shape), Some(tokens)) = (&hidden.shape, tokens(file, index)) else {
        return Tally { hidden: 1, ..Tally::default() };
    };
    let text = Token::text(&tokens[..TYPED], |slot| file.signals[hidden.signals[slot.index].index()].name.clone());
    let roles: FxHashMap<_, _> = file.signals.iter().map(|signal| (signal.name.as_str(), signal.driver)).collect();
    let typed = Typed::read(&text, |name| roles.get(name).copied()).expect("a shape's own text is readable");
    let around = (1..=NEIGHBOURS).flat_map(|distance| [index.checked_sub(distance), Some(index + distance)]);
    let neighbours: Vec<_> = around.filter_map(|other| file.statements.get(other?)).take(NEIGHBOURS).cloned().collect();
    let [inputs, outputs] =
        [Player::Environment, Player::System].map(|role| roles.values().filter(|&&driver| driver == role).count());
    let context = Context { section: hidden.section, typed: &typed, neighbours: &neighbours, inputs, outputs };

    let wanted = shape.canonical();
    let is_wanted = |other: &Shape| other.size() == wanted.size() && other.canonical() == wanted;
    let tops = [Ranking::Context, Ranking::Count].map(|ranking| {
        Vec::from_iter(suggest(table, &context, ranking, TOP).into_iter().take(TOP).map(|found| found.shape))
    });
    let [by_context, by_count] = tops.each_ref().map(|top| top.iter().any(is_wanted));
    let is_instance = by_context || tops[0].iter().any(|pattern| shape.is_instance_of(pattern));
    let is_known = table.find(hidden.section.debtor(), shape).is_some()
        || neighbours.iter().filter_map(|other| other.shape.as_ref()).any(is_wanted);
    Tally { hidden: 1, hits: [by_context, by_count, is_instance, is_known].map(usize::from) }
}
