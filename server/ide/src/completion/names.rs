//! The names that a file declares.

use ltlsp_logic::Player;
use ltlsp_spec::print::word;
use ltlsp_syntax::Language;
use ltlsp_syntax::tree::Shape;

use super::place::{Area, Place};
use super::{Item, Kind};
use crate::Snapshot;
use crate::index::{Declaration, Kind as Declared};

/// The most names in one list. Each further letter narrows it.
const MOST: usize = 200;

/// The names that may stand at the cursor and that its word finds: locals, then signals, then the rest.
pub fn names(snapshot: &Snapshot, place: &Place) -> Vec<Item> {
    let enumeration =
        place.compared().and_then(|bus| match snapshot.index().globals().find(|declared| declared.name == bus)?.kind {
            Declared::Bus { shape: Shape::Typed(kind), .. } => Some(&snapshot.syntax[kind.symbol]),
            _ => None,
        });
    let (is_number, is_start) = (place.is_in_brackets(), place.before().is_empty());
    let wants_bus = place.before().ends_with("SIZEOF");
    let belongs = |declared: &Declaration| match (&declared.kind, place.area) {
        (_, Area::File | Area::Info | Area::Global | Area::Main) => false,
        (_, Area::Parameters | Area::Definitions) if is_start => false,
        (Declared::Enumeration, area) => area == Area::Ports && is_start,
        (Declared::Variant(own), _) => enumeration.map_or(place.compared().is_some(), |wanted| wanted == own),
        _ if enumeration.is_some() => false,
        (Declared::Bus { .. }, _) if wants_bus => true,
        (Declared::Signal(_) | Declared::Bus { .. }, Area::Parameters) => false,
        (Declared::Signal(_) | Declared::Bus { .. }, area) => !is_number && area != Area::Ports,
        (_, area) => is_number || area != Area::Ports,
    };
    let visible = snapshot.index().visible(place.word.end).filter(|declared| !is_being_typed(declared, place));
    let mut found: Vec<_> = visible.filter(|declared| place.finds(&declared.name) && belongs(declared)).collect();
    found.sort_by_key(|it| (!it.name.starts_with(place.word()), it.scope().is_none(), it.driver().is_none()));
    found.into_iter().take(MOST).map(|declared| item(snapshot, place, declared)).collect()
}

/// Whether a signal of `.ltl` exists only because the word at the cursor implies it.
pub fn is_being_typed(declared: &Declaration, place: &Place) -> bool {
    declared.span.is_none()
        && matches!(declared.uses[..], [only] if only.start < place.word.end && place.word.end <= only.end)
        && declared.driver().is_some_and(|driver| !place.listed.contains(&driver))
}

/// A name as a formula must spell it.
pub fn spelling(snapshot: &Snapshot, name: &str) -> String {
    if snapshot.language() == Language::Tlsf { name.into() } else { word(name) }
}

fn item(snapshot: &Snapshot, place: &Place, declared: &Declaration) -> Item {
    let name = spelling(snapshot, &declared.name);
    let role = if declared.driver() == Some(Player::System) { "output" } else { "input" };
    let (kind, detail) = match &declared.kind {
        Declared::Signal(_) => (Kind::Signal, role.into()),
        Declared::Bus { shape: Shape::Typed(kind), .. } => {
            (Kind::Signal, format!("{role} of {}", &snapshot.syntax[kind.symbol]))
        }
        Declared::Bus { width: Some(width), .. } => (Kind::Signal, format!("{role} bus of width {width}")),
        Declared::Bus { .. } => (Kind::Signal, format!("{role} bus")),
        Declared::Parameter(Some(value)) => (Kind::Constant, format!("parameter, {value}")),
        Declared::Parameter(None) => (Kind::Constant, "parameter".into()),
        Declared::Constant => (Kind::Constant, "definition".into()),
        Declared::Function(arguments) => (Kind::Function, format!("{name}({})", arguments.join(", "))),
        Declared::Enumeration => (Kind::Enumeration, "enumeration".into()),
        Declared::Variant(enumeration) => (Kind::Variant, format!("value of {enumeration}")),
        Declared::Local(..) => (Kind::Local, "local".into()),
    };
    match &declared.kind {
        Declared::Function(arguments) if !place.code[place.word.end..].starts_with('(') => {
            let stops: Vec<_> =
                (1..).zip(arguments).map(|(stop, argument)| format!("${{{stop}:{argument}}}")).collect();
            Item::new(&name, kind, &detail, &format!("{name}({})", stops.join(", ")))
        }
        _ => {
            let quote = if place.word().starts_with('"') { "\"" } else { "" };
            let found_by = Some(format!("{quote}{}", declared.name)).filter(|found_by| *found_by != name);
            // An editor that closes quotes has typed the last one.
            let is_closed = !quote.is_empty() && place.code[place.word.end..].starts_with('"');
            let text = if is_closed {
                format!("\"{}", name.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(&name))
            } else {
                name.clone()
            };
            Item { found_by, parts: vec![super::Part::Text(text)], ..Item::word(&name, kind, &detail) }
        }
    }
}
