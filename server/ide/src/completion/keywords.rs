//! The fixed words of the languages, and the outlines of files and sections.

use ltlsp_logic::Section;
use ltlsp_patterns::is_letter;
use ltlsp_syntax::Language;

use super::place::{Area, HEADERS, Place, last_word};
use super::{Item, Kind};
use crate::Snapshot;

// No stop is mirrored: what is valid in one position, such as `Mealy,Strict` or `r[2]; s`, is not in the other.
const INFO: &str = "\
INFO {
  TITLE:       \"${1:Title}\"
  DESCRIPTION: \"${2:What it does}\"
  SEMANTICS:   ${3:Mealy}
  TARGET:      ${4:Mealy}
}";

const MAIN: &str = "\
MAIN {
  INPUTS {
    ${5:request;}
  }
  OUTPUTS {
    ${6:grant;}
  }
  GUARANTEE {
    ${0:}
  }
}";

const LINES: &str = ".inputs ${1:request}\n.outputs ${2:grant}\n\n${0:}\n";

/// Words, each with a few more on its meaning.
type Words = &'static [(&'static str, &'static str)];

const FIELDS: [(&str, &str); 5] = [
    ("TITLE", "\"${1:Title}\""),
    ("DESCRIPTION", "\"${1:What it does}\""),
    ("SEMANTICS", "${1:Mealy}"),
    ("TARGET", "${1:Mealy}"),
    ("TAGS", "${1:tag}"),
];
const TIMINGS: Words = &[("Mealy", "outputs see the current inputs"), ("Moore", "outputs see only earlier inputs")];
const FLAVOURS: Words = &[("Strict", "ASSERT is owed until REQUIRE fails"), ("Finite", "words end")];
const DIRECTIVES: Words =
    &[("assume", "an assumption"), (".inputs", "the environment's signals"), (".outputs", "the system's signals")];
const PREFIX: Words = &[("G", "always"), ("F", "eventually"), ("X", "next"), ("true", ""), ("false", "")];
const PAST_PREFIX: Words = &[("Y", "one step earlier"), ("O", "once"), ("H", "so far always")];
const INFIX: Words = &[("U", "until"), ("W", "weak until"), ("R", "release")];
const TLSF_INFIX: Words = &[("S", "since"), ("T", "triggered"), ("IN", "is a member of")];
const LTL_INFIX: Words = &[("M", "strong release"), ("xor", "exactly one of two")];
const MEASURES: Words = &[
    ("SIZEOF", "the width of a bus"),
    ("SIZE", "the size of a set"),
    ("MIN", "the least of a set"),
    ("MAX", "the greatest of a set"),
];

/// The keywords and outlines that may stand at the cursor and that its word finds.
pub fn keywords(snapshot: &Snapshot, place: &Place) -> Vec<Item> {
    let is_tlsf = snapshot.language() == Language::Tlsf;
    let mut items = match place.area {
        Area::Info => fields(place),
        Area::File | Area::Global | Area::Main => sections(place),
        Area::Ports if !place.is_in_brackets() => Vec::new(),
        _ if place.compared().is_some() => Vec::new(),
        _ => operators(place, is_tlsf),
    };
    items.retain(|item| place.finds(item.found_by.as_ref().unwrap_or(&item.label)));
    if place.is_blank_file() {
        let (start, text) = if is_tlsf { ("INFO", format!("{INFO}\n\n{MAIN}\n")) } else { (".inputs", LINES.into()) };
        let language = if is_tlsf { "tlsf" } else { "ltl" };
        let found_by = [start, "skeleton", "specification", language].into_iter().find(|word| place.finds(word));
        let skeleton = Item::new("skeleton", Kind::Outline, "a whole specification", &text);
        items.splice(..0, found_by.map(|word| Item { found_by: Some(word.into()), ..skeleton }));
    }
    items
}

fn words(lists: &[Words]) -> Vec<Item> {
    lists.iter().copied().flatten().map(|(word, meaning)| Item::word(word, Kind::Keyword, meaning)).collect()
}

fn sections(place: &Place) -> Vec<Item> {
    let missing = HEADERS.iter().filter(|header| header.1 == place.area && !place.present.contains(&header.0[0]));
    let has_brace = place.code[place.word.end..].trim_start_matches(is_letter).trim_start().starts_with('{');
    let outline = |&(spellings, _, _, meaning): &(&[&str], _, _, _)| {
        let name = spellings.iter().find(|name| place.finds(name)).unwrap_or(&spellings[0]);
        let template = match *name {
            _ if has_brace => (*name).to_owned(),
            "INFO" => INFO.to_owned(),
            "MAIN" => MAIN.to_owned(),
            _ => format!("{name} {{\n  ${{0:}}\n}}"),
        };
        Item::new(name, Kind::Outline, meaning, &template)
    };
    missing.map(outline).collect()
}

fn fields(place: &Place) -> Vec<Item> {
    let (before, after) = (place.before(), &place.code[place.word.end..]);
    let key = before.rsplit_once(':').map(|(key, value)| (key.trim_end(), value.trim()));
    match key.map(|(key, value)| (&key[last_word(key)..], value)) {
        Some(("SEMANTICS" | "TARGET", "")) => words(&[TIMINGS]),
        Some(("SEMANTICS", "Mealy," | "Moore,")) => words(&[FLAVOURS]),
        Some((_, value)) if value.is_empty() || value.ends_with(',') => Vec::new(),
        _ => {
            let after = after.split('}').next().unwrap_or_default();
            let missing = FIELDS.iter().filter(|field| !before.contains(field.0) && !after.contains(field.0));
            missing.map(|(name, value)| Item::new(name, Kind::Keyword, "", &format!("{name}: {value}"))).collect()
        }
    }
}

fn operators(place: &Place, is_tlsf: bool) -> Vec<Item> {
    let before = place.before();
    let is_operator = [PREFIX, PAST_PREFIX, INFIX, TLSF_INFIX, LTL_INFIX, MEASURES]
        .into_iter()
        .flatten()
        .any(|(word, meaning)| !meaning.is_empty() && *word == &before[last_word(before)..]);
    // After `]` either may come: it ends an index, or a big operator.
    let may_join = !is_operator && before.ends_with(|last| is_letter(last) || matches!(last, ')' | ']' | '"'));
    let may_start = !may_join || before.ends_with(']');
    let starts_guarantee = before.is_empty() && place.area == Area::Properties(Section::Guarantee);
    let is_number = place.is_in_brackets() || place.area == Area::Parameters;
    let lists = [
        (DIRECTIVES, !is_tlsf && starts_guarantee),
        (PREFIX, may_start && !is_number),
        (PAST_PREFIX, may_start && !is_number && is_tlsf),
        (MEASURES, may_start && is_tlsf),
        (INFIX, may_join && !is_number),
        (TLSF_INFIX, may_join && is_tlsf),
        (LTL_INFIX, may_join && !is_tlsf),
        (&[("otherwise", "the guard that always holds")], place.area == Area::Definitions && !before.is_empty()),
    ];
    let mut items = words(&Vec::from_iter(lists.into_iter().filter(|list| list.1).map(|list| list.0)));
    if is_tlsf && may_start && !is_number {
        for (fold, word, meaning) in [("&&", "forall", "for all"), ("||", "exists", "for some")] {
            let template = format!("{fold}[0 <= ${{1:i}} < ${{2:n}}] (${{0:}})");
            let item = Item::new(&format!("{fold}[0 <= i < n]"), Kind::Outline, meaning, &template);
            items.push(Item { found_by: Some(word.into()), ..item });
        }
    }
    if place.area == Area::Definitions && before.is_empty() {
        return vec![Item::new("enum", Kind::Outline, "an enumeration", "enum ${1:Mode} = ${2:Idle}: 0 ${3:Busy}: 1;")];
    }
    items
}
