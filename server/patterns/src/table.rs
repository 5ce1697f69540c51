//! How often each family of benchmarks uses each shape.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::LazyLock;

use ltlsp_logic::Player;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Shape, Statement};

/// The most operators and signals in a shape that completion offers.
const LARGEST: usize = 25;
/// The most spellings that are kept of one shape.
const SPELLINGS: usize = 4;

const HEADER: &str = "\
# Shapes of properties, mined by `ltlsp-lab mine` from the benchmarks of the Reactive Synthesis Competition
# (github.com/SYNTCOMP/benchmarks, by its contributors, CC BY 4.0). Only shapes and counts are kept.
# family, its name, its files | assume or guarantee, each family's properties/files, spellings (i: input, o: output)
";

/// A folder of related benchmarks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Family {
    /// The folder's name.
    pub name: String,
    /// How many files it has.
    pub files: usize,
}

/// The use of a pattern in one family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    /// An index into [`Table::families`].
    pub family: usize,
    /// How many properties have the shape.
    pub properties: usize,
    /// How many files have one.
    pub files: usize,
}

/// The use of a pattern in all families. It prints as a sentence.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// How many properties have the shape.
    pub properties: usize,
    /// How many files have one.
    pub files: usize,
    /// How many families have one.
    pub families: usize,
}

impl fmt::Display for Usage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let counted = |count, one, many| format!("{count} {}", if count == 1 { one } else { many });
        if self.files == 0 {
            return formatter.write_str("SYNTCOMP does not use this exact shape.");
        }
        let (times, files) = (counted(self.properties, "time", "times"), counted(self.files, "file", "files"));
        write!(formatter, "SYNTCOMP uses it {times}, in {files} of {}.", counted(self.families, "family", "families"))
    }
}

/// A shape as an assumption or as a guarantee.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// Who owes it: the environment for an assumption.
    pub side: Player,
    /// The orders in which its operands are written, the most usual first. There is at least one.
    pub spellings: Vec<Shape>,
    /// Its use in the families that use it.
    pub counts: Vec<Count>,
}

impl Pattern {
    /// Its usual spelling.
    pub fn shape(&self) -> &Shape {
        &self.spellings[0]
    }

    /// How often it is used.
    pub fn usage(&self) -> Usage {
        let sum = |field: fn(&Count) -> usize| self.counts.iter().map(field).sum();
        Usage {
            properties: sum(|count| count.properties),
            files: sum(|count| count.files),
            families: self.counts.len(),
        }
    }
}

/// The patterns of a corpus. It prints as the text that [`Table::parse`] reads.
#[derive(Debug)]
pub struct Table {
    families: Vec<Family>,
    patterns: Vec<Pattern>,
    by_shape: FxHashMap<(Player, Shape), usize>,
}

impl Table {
    /// The table mined from SYNTCOMP. The first call reads it.
    pub fn syntcomp() -> &'static Self {
        static TABLE: LazyLock<Table> = LazyLock::new(|| {
            Table::parse(include_str!("../../../models/patterns.tsv")).expect("the miner wrote the embedded table")
        });
        &TABLE
    }

    fn new(families: Vec<Family>, patterns: Vec<Pattern>) -> Self {
        let by_shape = patterns.iter().map(|pattern| (pattern.side, pattern.shape().canonical())).zip(0..).collect();
        Self { families, patterns, by_shape }
    }

    /// Counts the shapes in some files, each given by its family and its statements. Their order does not matter.
    pub fn mine<'a>(files: impl IntoIterator<Item = (&'a str, &'a [Statement])>) -> Self {
        Self::mine_up_to(LARGEST, files)
    }

    /// As [`Table::mine`], for the shapes of at most `largest` operators and signals.
    pub fn mine_up_to<'a>(largest: usize, files: impl IntoIterator<Item = (&'a str, &'a [Statement])>) -> Self {
        let mut by_family = BTreeMap::<_, Vec<_>>::new();
        files.into_iter().for_each(|(family, statements)| by_family.entry(family).or_default().push(statements));
        let mut found = FxHashMap::<_, (Vec<Count>, FxHashMap<&Shape, FxHashSet<usize>>)>::default();
        for (family, files) in by_family.values().enumerate() {
            for statements in files {
                let mut in_file = FxHashSet::default();
                for Statement { section, shape, .. } in *statements {
                    let Some(shape) = shape.as_ref().filter(|shape| shape.size() <= largest) else { continue };
                    let key = (section.debtor(), shape.canonical());
                    let (counts, spellings) = found.entry(key.clone()).or_default();
                    let mut count = (counts.pop_if(|count| count.family == family)).unwrap_or(Count {
                        family,
                        properties: 0,
                        files: 0,
                    });
                    count.properties += 1;
                    count.files += usize::from(in_file.insert(key));
                    counts.push(count);
                    spellings.entry(shape).or_default().insert(family);
                }
            }
        }
        let mut patterns = Vec::new();
        for ((side, _), (counts, users)) in found {
            let mut spellings: Vec<_> = users.keys().map(|&shape| shape.clone()).collect();
            spellings.sort_by_cached_key(|shape| (Reverse(users[shape].len()), shape.to_string()));
            spellings.truncate(SPELLINGS);
            patterns.push(Pattern { side, spellings, counts });
        }
        patterns.sort_by_cached_key(|pattern| {
            let (Usage { families, files, .. }, shape) = (pattern.usage(), pattern.shape());
            (pattern.side == Player::System, Reverse(families), Reverse(files), shape.size(), shape.to_string())
        });
        let families = by_family.iter().map(|(&name, files)| Family { name: name.to_owned(), files: files.len() });
        Self::new(families.collect(), patterns)
    }

    /// Reads a printed table.
    pub fn parse(text: &str) -> Option<Self> {
        let (mut families, mut patterns) = (Vec::<Family>::new(), Vec::new());
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let [kind, second, rest] = line.splitn(3, '\t').collect::<Vec<_>>()[..] else { return None };
            let side = match kind {
                "assume" => Player::Environment,
                "guarantee" => Player::System,
                _ => {
                    families.push(Family { name: second.to_owned(), files: rest.parse().ok()? });
                    continue;
                }
            };
            let count = |text: &str| {
                let (name, numbers) = text.rsplit_once('=')?;
                let (properties, files) = numbers.split_once('/')?;
                let family = families.iter().position(|family| family.name == name)?;
                Some(Count { family, properties: properties.parse().ok()?, files: files.parse().ok()? })
            };
            let counts = second.split(',').map(count).collect::<Option<_>>()?;
            patterns.push(Pattern {
                side,
                spellings: rest.split('\t').map(Shape::parse).collect::<Option<_>>()?,
                counts,
            });
        }
        Some(Self::new(families, patterns))
    }

    /// The families, by name.
    pub fn families(&self) -> &[Family] {
        &self.families
    }

    /// The patterns that `side` owes. Those that most families use come first, so one large family cannot drown the rest.
    pub fn patterns(&self, side: Player) -> impl Iterator<Item = &Pattern> {
        self.patterns.iter().filter(move |pattern| pattern.side == side)
    }

    /// The pattern of which `shape` is a spelling.
    pub fn find(&self, side: Player, shape: &Shape) -> Option<&Pattern> {
        self.by_shape.get(&(side, shape.canonical())).map(|&index| &self.patterns[index])
    }

    /// How often `side` owes `shape`.
    pub fn usage(&self, side: Player, shape: &Shape) -> Usage {
        self.find(side, shape).map(Pattern::usage).unwrap_or_default()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(HEADER)?;
        for Family { name, files } in &self.families {
            writeln!(formatter, "family\t{name}\t{files}")?;
        }
        for Pattern { side, spellings, counts } in &self.patterns {
            let count =
                |count: &Count| format!("{}={}/{}", self.families[count.family].name, count.properties, count.files);
            let counts: Vec<_> = counts.iter().map(count).collect();
            let spellings: Vec<_> = spellings.iter().map(Shape::to_string).collect();
            let side = if *side == Player::System { "guarantee" } else { "assume" };
            writeln!(formatter, "{side}\t{}\t{}", counts.join(","), spellings.join("\t"))?;
        }
        Ok(())
    }
}
