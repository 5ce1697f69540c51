//! Which shapes an author is likely to be typing.

use ltlsp_logic::{Player, Section, Unary};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::english::TEMPLATES;
use crate::fit::Fit;
use crate::{Count, Shape, Slot, Statement, Table, Token, Typed};

/// How many of a file's statements the ranking looks at.
pub const NEIGHBOURS: usize = 200;

/// How much more the file's own shapes count than mined ones.
const OWN: f64 = 10.0;
/// The say of a family that shares nothing with the file, where a shape that only it and the file have adds 1.
const STRANGER: f64 = 0.1;
/// The score of a textbook pattern, whether or not it was mined.
const TEXTBOOK: f64 = 0.01;
/// What remains of a score for the other side, with the roles swapped.
const MIRRORED: f64 = 0.01;
/// What remains of it for a shape that does not belong in the section.
const MISPLACED: f64 = 0.01;
/// What remains of it when one placeholder of an ending is negated, or takes the other role.
const OTHER_SIGN: f64 = 0.1;
const OTHER_ROLE: f64 = 0.05;
/// How many of the best endings are varied like that.
const VARIED: usize = 20;

/// Where a property is being typed.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// Its section.
    pub section: Section,
    /// What there is of it.
    pub typed: &'a Typed,
    /// The other statements of the file, the nearest first.
    pub neighbours: &'a [Statement],
    /// How many inputs a shape may have.
    pub inputs: usize,
    /// How many outputs it may have.
    pub outputs: usize,
}

/// How the shapes that fit are ordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranking {
    /// By the file's own shapes, and by the families that resemble it. Each family has one vote.
    Context,
    /// By the number of properties that have the shape: the baseline.
    Count,
}

/// One way to finish a property.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    /// The finished property, with its section's `G`. Its first placeholders are [`Typed::atoms`].
    pub shape: Shape,
    /// What is still to be typed; at least one token.
    pub rest: Vec<Token>,
}

/// A spelling that may be offered.
struct Candidate<'a> {
    shape: &'a Shape,
    /// Whether it comes from the other side, so that its roles are to be swapped.
    is_mirrored: bool,
    is_textbook: bool,
    score: f64,
}

/// The `limit` likeliest ways to finish a property, the best first, and after them the other named patterns that fit.
pub fn suggest(table: &Table, context: &Context, ranking: Ranking, limit: usize) -> Vec<Suggestion> {
    let owner = context.section.debtor();
    let candidates = match ranking {
        Ranking::Context => by_context(table, context),
        Ranking::Count => (table.patterns(owner))
            .flat_map(|pattern| {
                pattern.spellings.iter().map(|shape| Candidate::new(shape, pattern.usage().properties as f64))
            })
            .collect(),
    };
    let Typed { tokens: typed, atoms, .. } = context.typed;
    let mut endings: Vec<_> = (candidates.iter())
        .filter_map(|candidate| {
            let (fit, aptness) = candidate.fit(context)?;
            let (score, rest) = (candidate.score * aptness * fit.closeness, fit.rest(typed, atoms.len()));
            Some(Ending { score, rest, is_textbook: candidate.is_textbook })
        })
        .collect();
    endings.sort_by(|left, right| right.score.total_cmp(&left.score));
    if ranking == Ranking::Context && !typed.is_empty() {
        let variants: Vec<_> = endings.iter().take(VARIED).flat_map(|ending| ending.variants(atoms.len())).collect();
        endings.extend(variants);
        endings.sort_by(|left, right| right.score.total_cmp(&left.score));
    }
    let (mut suggestions, mut seen) = (Vec::new(), FxHashSet::default());
    for Ending { rest, is_textbook, .. } in endings {
        if suggestions.len() < limit || is_textbook {
            suggestions.extend(finish(rest, context).filter(|found| seen.insert(found.shape.canonical())));
        }
    }
    suggestions
}

/// The tokens that finish a property.
struct Ending {
    score: f64,
    rest: Vec<Token>,
    is_textbook: bool,
}

impl Ending {
    /// The endings that differ in one placeholder's sign or role. Those below `atoms` are typed, so their role is known.
    fn variants(&self, atoms: usize) -> Vec<Self> {
        let mut variants = Vec::new();
        for (place, &token) in self.rest.iter().enumerate() {
            let Token::Slot(slot) = token else { continue };
            let mut negated = self.rest.clone();
            match self.rest[..place].last() {
                Some(Token::Unary(Unary::Not)) => _ = negated.remove(place - 1),
                _ => negated.insert(place, Token::Unary(Unary::Not)),
            }
            variants.push(Self { score: self.score * OTHER_SIGN, rest: negated, is_textbook: false });
            if slot.index >= atoms && !self.rest[..place].contains(&token) {
                let other = Token::Slot(Slot { role: slot.role.opponent(), ..slot });
                let rest = self.rest.iter().map(|&old| if old == token { other } else { old }).collect();
                variants.push(Self { score: self.score * OTHER_ROLE, rest, is_textbook: false });
            }
        }
        variants
    }
}

/// The suggestion that an ending makes, if the file has enough signals for it.
fn finish(rest: Vec<Token>, context: &Context) -> Option<Suggestion> {
    let Typed { tokens: typed, atoms, .. } = context.typed;
    let shape = Shape::from_tokens([&typed[..], &rest].concat())?;
    let shape = if context.section.is_invariant() { shape.under(Unary::Globally) } else { shape };
    let roles = shape.roles();
    let has_enough = |(role, available): (Player, usize)| {
        !roles[atoms.len()..].contains(&role) || roles.iter().filter(|&&used| used == role).count() <= available
    };
    let available = [(Player::Environment, context.inputs), (Player::System, context.outputs)];
    available.into_iter().all(has_enough).then_some(Suggestion { shape, rest })
}

impl<'a> Candidate<'a> {
    fn new(shape: &'a Shape, score: f64) -> Self {
        Self { shape, is_mirrored: false, is_textbook: false, score }
    }

    /// How it goes on from what is typed, and how well it suits the section.
    fn fit(&self, context: &Context) -> Option<(Fit, f64)> {
        let typed = context.typed;
        let spelt = |shape: &Shape| {
            let mut tokens = if typed.is_quantified { shape.operand_tokens() } else { shape.tokens() };
            for token in tokens.iter_mut().filter(|_| self.is_mirrored) {
                if let Token::Slot(slot) = *token {
                    *token = Token::Slot(Slot { role: slot.role.opponent(), ..slot });
                }
            }
            Fit::find(tokens, &typed.tokens)
        };
        match context.section {
            Section::Require | Section::Assert => {
                let body = spelt(self.shape.invariant()?).map(|fit| (fit, 1.0));
                // The section has a `G` already, so another is never offered, but one that is typed is gone on with.
                body.or_else(|| Some((spelt(self.shape).filter(|_| !typed.tokens.is_empty())?, MISPLACED)))
            }
            Section::Initially | Section::Preset if !self.shape.is_boolean() => {
                Some((spelt(self.shape).filter(|_| !typed.tokens.is_empty())?, MISPLACED))
            }
            _ => Some((spelt(self.shape)?, 1.0)),
        }
    }
}

/// Scores each shape by an estimate of the chance that it is the file's next.
fn by_context<'a>(table: &'a Table, context: &Context<'a>) -> Vec<Candidate<'a>> {
    let owner = context.section.debtor();
    let own = own_shapes(context);
    let votes = votes(table, &own);
    let mined = |counts: &[Count]| -> f64 {
        counts
            .iter()
            .map(|count| votes[count.family] * count.files as f64 / table.families()[count.family].files as f64)
            .sum()
    };
    // A file that has repeated its shapes so far will go on doing so; one that has not is about to say something new.
    let statements: usize = own.iter().map(|own| own.count).sum();
    let repetition = ((statements - own.len()) as f64 + 0.1) / (statements + 1) as f64;
    let nearness: f64 = own.iter().map(|own| own.nearness).sum();

    let mut candidates = Vec::new();
    let mut add = |shape, side: Player, score: f64, is_textbook| {
        let is_mirrored = side != owner;
        candidates.push(Candidate {
            shape,
            is_mirrored,
            is_textbook,
            score: score * if is_mirrored { MIRRORED } else { 1.0 },
        });
    };
    for own in &own {
        let known = table.find(own.side, own.shape).map_or(0.0, |pattern| mined(&pattern.counts));
        add(own.shape, own.side, known * (1.0 - repetition) + OWN * repetition * own.nearness / nearness, false);
    }
    for pattern in [owner, owner.opponent()].into_iter().flat_map(|side| table.patterns(side)) {
        let score = mined(&pattern.counts) * (1.0 - repetition);
        pattern.spellings.iter().for_each(|shape| add(shape, pattern.side, score, false));
    }
    candidates.extend(TEMPLATES.iter().filter(|template| template.is_named).map(|template| Candidate {
        is_mirrored: owner == Player::Environment,
        is_textbook: true,
        ..Candidate::new(&template.shape, TEXTBOOK * (1.0 - repetition))
    }));
    candidates
}

/// A shape that the file has.
struct Own<'a> {
    side: Player,
    /// Its nearest spelling.
    shape: &'a Shape,
    count: usize,
    /// The sum over its statements of a weight that falls with their distance.
    nearness: f64,
}

fn own_shapes<'a>(context: &Context<'a>) -> Vec<Own<'a>> {
    let (mut own, mut places) = (Vec::new(), FxHashMap::default());
    for (distance, statement) in context.neighbours.iter().take(NEIGHBOURS).enumerate() {
        let (Some(shape), side) = (&statement.shape, statement.section.debtor()) else { continue };
        let place = *places.entry((side, shape.canonical())).or_insert_with(|| {
            own.push(Own { side, shape, count: 0, nearness: 0.0 });
            own.len() - 1
        });
        own[place].count += 1;
        own[place].nearness += 1.0 / (distance + 2) as f64;
    }
    own
}

/// The say of each family: more if it uses the file's shapes, and most for shapes that few others use. They sum to 1.
fn votes(table: &Table, own: &[Own]) -> Vec<f64> {
    let mut shared = vec![0.0; table.families().len()];
    for pattern in own.iter().filter_map(|own| table.find(own.side, own.shape)) {
        pattern.counts.iter().for_each(|count| shared[count.family] += 1.0 / pattern.counts.len() as f64);
    }
    let votes: Vec<_> = shared.iter().map(|shared| STRANGER + shared).collect();
    let total: f64 = votes.iter().sum();
    votes.iter().map(|vote| vote / total).collect()
}
