//! Choosing the file's signals for the placeholders of a pattern.

use ltlsp_logic::Player;
use ltlsp_patterns::{Shape, Token, Typed, is_letter};
use ltlsp_syntax::tree::Shape as Width;
use rustc_hash::FxHashMap;

use super::names::{is_being_typed, spelling};
use super::place::Place;
use crate::Snapshot;
use crate::index::{Kind, LocalKind};

/// How many signals of each role, and bits of each bus, are considered.
const CHOICES: usize = 64;

/// Something that may fill a placeholder.
struct Choice {
    text: String,
    role: Player,
    is_bus_bit: bool,
}

struct Bus<'a> {
    name: &'a str,
    role: Player,
    /// As it is written.
    width: String,
}

/// The signals of a file.
pub struct Signals<'a> {
    roles: FxHashMap<&'a str, Player>,
    choices: Vec<Choice>,
    buses: Vec<Bus<'a>>,
    /// The variable of the innermost big operator at the cursor.
    binder: Option<&'a str>,
    /// Two names that are free for the variables of new ones.
    free: [String; 2],
}

/// A pattern over whole buses.
pub struct BusForm {
    /// The big operators.
    pub head: String,
    /// What stands under them.
    pub tokens: Vec<Token>,
    /// All of it as a sentence.
    pub english: String,
    /// What fills its placeholders.
    pub names: Vec<String>,
}

impl<'a> Signals<'a> {
    pub fn new(snapshot: &'a Snapshot, place: &Place) -> Self {
        let (syntax, index) = (&snapshot.syntax, snapshot.index());
        let (mut roles, mut choices, mut buses, mut counts) = (FxHashMap::default(), vec![], vec![], [0; 2]);
        for declared in index.globals().filter(|declared| !is_being_typed(declared, place)) {
            let (Some(role), name) = (declared.driver(), declared.name.as_str()) else { continue };
            roles.insert(name, role);
            counts[role as usize] += 1;
            let choice = |text, is_bus_bit| Choice { text, role, is_bus_bit };
            match declared.kind {
                _ if counts[role as usize] > CHOICES => {}
                Kind::Bus { shape: Width::Typed(kind), .. } => {
                    let kinds = syntax.enumerations.iter().filter(|known| known.name.symbol == kind.symbol);
                    let values = kinds.flat_map(|kind| &kind.variants).take(CHOICES);
                    choices
                        .extend(values.map(|value| choice(format!("{name} == {}", &syntax[value.name.symbol]), true)));
                }
                Kind::Bus { shape: Width::Bus(written), width, .. } => {
                    let bits = (0..width.unwrap_or(1)).take(CHOICES);
                    choices.extend(bits.map(|bit| choice(format!("{name}[{bit}]"), true)));
                    let width = Vec::from_iter(place.code[syntax[written].span.range()].split_whitespace()).join(" ");
                    buses.push(Bus { name, role, width });
                }
                _ => choices.push(choice(spelling(snapshot, name), false)),
            }
        }
        // Where no list is complete yet, new names serve.
        for (role, stem) in [(Player::Environment, "input"), (Player::System, "output")] {
            if counts[role as usize] == 0 && (roles.is_empty() || !place.listed.contains(&role)) {
                let texts = (1..=CHOICES).map(|number| format!("{stem}{number}"));
                choices.extend(texts.map(|text| Choice { text, role, is_bus_bit: false }));
            }
        }
        let mut locals = index.visible(place.word.end).take_while(|declared| declared.scope().is_some());
        let binder = locals.find(|local| matches!(local.kind, Kind::Local(LocalKind::Binder, _)));
        let names = ["i", "j", "k"].map(String::from).into_iter().chain((0..).map(|number| format!("i{number}")));
        let mut free = names.filter(|name| index.globals().all(|declared| declared.name != *name));
        let free = [(); 2].map(|()| free.next().unwrap_or_default());
        Self { roles, choices, buses, binder: binder.map(|binder| binder.name.as_str()), free }
    }

    /// Who drives a signal or bus.
    pub fn role(&self, name: &str) -> Option<Player> {
        self.roles.get(name).copied()
    }

    /// How many placeholders of a role can be filled.
    pub fn count(&self, role: Player) -> usize {
        self.choices.iter().filter(|choice| choice.role == role).count()
    }

    /// The bits that a big operator at the cursor ranges over: `r[i]` for each bus that is as wide as its range.
    pub fn bound_bits(&self, typed: &Typed, entry: &str) -> Vec<(String, Player)> {
        let Some(variable) = self.binder.filter(|_| typed.is_quantified) else { return Vec::new() };
        let bit = |bus: &Bus| format!("{}[{variable}]", bus.name);
        let squeezed: String = entry.split_whitespace().collect();
        let is_ranged = |bus: &&Bus| {
            let ends = [bus.width.replace(' ', ""), format!("SIZEOF{}", bus.name)];
            typed.atoms.contains(&bit(bus)) || ends.iter().any(|end| squeezed.contains(&format!("{variable}<{end}]")))
        };
        let widths: Vec<_> = self.buses.iter().filter(is_ranged).map(|bus| &bus.width).collect();
        self.buses.iter().filter(|bus| widths.contains(&&bus.width)).map(|bus| (bit(bus), bus.role)).collect()
    }

    /// A different signal for each placeholder after those that `names` fills. It prefers `bound` bits, then signals
    /// named like those before, then signals that the file has not `used` in this shape.
    pub fn fill(
        &self,
        shape: &Shape,
        mut names: Vec<String>,
        bound: &[(String, Player)],
        used: &[&str],
    ) -> Option<Vec<String>> {
        for role in shape.roles().into_iter().skip(names.len()) {
            let bit = bound.iter().find(|bit| bit.1 == role && !names.contains(&bit.0)).map(|bit| &bit.0);
            let open = self.choices.iter().filter(|choice| choice.role == role && !names.contains(&choice.text));
            let rank = |choice: &&Choice| {
                let is_stranger = !names.first().is_some_and(|first| are_akin(first, &choice.text));
                (is_stranger, used.contains(&choice.text.as_str()), choice.is_bus_bit && !bound.is_empty())
            };
            names.push(bit.or_else(|| open.min_by_key(rank).map(|choice| &choice.text))?.clone());
        }
        Some(names)
    }

    /// `shape` over the bits of some buses of one width, if the file has buses for it. `is_invariant` drops its `G`.
    pub fn over_buses(&self, shape: &Shape, is_invariant: bool) -> Option<BusForm> {
        let roles = shape.roles();
        let first = roles.iter().find_map(|&role| self.buses.iter().find(|bus| bus.role == role))?;
        let ([i, j], Bus { name, width, .. }) = (&self.free, first);
        let (range, is_pair) = (format!("[0 <= {i} < {width}] "), roles == [first.role; 2]);
        if let Some(Shape::Or(operands)) = shape.invariant().filter(|_| is_pair)
            && let [bit @ Shape::Slot(_), Shape::Slot(_)] = &operands[..]
        {
            return Some(BusForm {
                head: format!("{}||{range}", if is_invariant { "" } else { "G " }),
                tokens: bit.tokens(),
                english: format!("At every step, at least one bit of {name} is high."),
                names: vec![format!("{name}[{i}]")],
            });
        }
        let (mut head, mut variables) = (format!("&&{range}"), i.clone());
        let names = if is_pair && shape.name() == "mutual exclusion" {
            head += &format!("&&[{i} < {j} < {width}] ");
            variables = format!("{i} < {j}");
            vec![format!("{name}[{i}]"), format!("{name}[{j}]")]
        } else {
            let alike = self.buses.iter().filter(|bus| bus.width == *width);
            let bits: Vec<_> = alike.map(|bus| (format!("{}[{i}]", bus.name), bus.role)).collect();
            // A fixed bit beside all the bits of a bus is not what anyone means.
            let is_fixed_bit = |name: &String| name.ends_with(']') && bits.iter().all(|bit| bit.0 != *name);
            self.fill(shape, Vec::new(), &bits, &[]).filter(|names| !names.iter().any(is_fixed_bit))?
        };
        let tokens = shape.invariant().filter(|_| is_invariant).unwrap_or(shape).operand_tokens();
        let english = format!("For all {variables} below {width}: {}", shape.english(&names));
        Some(BusForm { head, tokens, english, names })
    }
}

/// Whether two signals look as if they belong together: `r1` and `g1`, or `door_open` and `door_alarm`.
fn are_akin(one: &str, other: &str) -> bool {
    fn number(name: &str) -> &str {
        let name = name.trim_end_matches(|last| !is_letter(last));
        &name[name.trim_end_matches(|last: char| last.is_ascii_digit()).len()..]
    }
    let shares_word = one.contains('_') && one.split('_').any(|word| other.split('_').any(|own| own == word));
    if number(one).is_empty() { shares_word } else { number(one) == number(other) }
}
