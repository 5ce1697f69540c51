//! Indenting, wrapping and writing the tokens.

use std::borrow::Cow;

use super::tokens::{Construct, Layout, Token};
use super::{STEP, WIDTH};

/// Nothing is indented or wrapped past this column: generated formulas nest thousands deep.
const DEEPEST: usize = 60;
/// The operands of a wrapped chain share lines if none is wider than this.
const SHORT: usize = 24;

/// Where a token was written.
#[derive(Clone, Copy)]
struct Place {
    column: usize,
    /// The indentation of its line.
    indent: usize,
}

#[derive(Default)]
struct Line {
    code: String,
    /// The comment that follows the code.
    remark: Option<String>,
}

struct Printer<'a, 'b> {
    layout: &'b mut Layout<'a>,
    places: Vec<Place>,
    /// For each token, the width of all before it on one line, and how many line ends they hold.
    totals: Vec<(usize, usize)>,
}

pub(super) fn print(layout: &mut Layout, line_end: &str, wraps: bool) -> String {
    let mut totals = vec![(0, 0)];
    for token in &layout.tokens {
        let (width, breaks) = totals[totals.len() - 1];
        totals.push((width + token.spaces + token.width(), breaks + token.breaks + usize::from(token.spans_lines())));
    }
    // By their first token, and of those with the same the outermost first.
    let mut compound: Vec<_> =
        (0..layout.constructs.len()).rev().filter(|&it| wraps && layout.constructs[it].children.len() > 2).collect();
    compound.sort_by_key(|&it| layout.constructs[it].tokens.start);
    let mut compound = compound.into_iter().peekable();

    let mut printer = Printer { layout, places: Vec::new(), totals };
    let mut lines: Vec<Line> = Vec::new();
    let (mut here, mut code) = (Place { column: 0, indent: 0 }, 0);
    for at in 0..printer.layout.tokens.len() {
        let tokens = &printer.layout.tokens;
        let (token, starts_line) = (&tokens[at], at == 0 || tokens[at].breaks > 0);
        while code < at || tokens.get(code).is_some_and(|token| token.is_comment) {
            code += 1;
        }
        let mut gap = token.spaces;
        if starts_line {
            gap = printer.indent(code, token.is_comment).min(DEEPEST);
            here = Place { column: 0, indent: gap };
            lines.extend((0..if at == 0 { 1 } else { token.breaks }).map(|_| Line::default()));
        }
        here.column += gap;
        printer.places.push(here);
        let text = if starts_line { shifted(token, gap) } else { Cow::from(&*token.text) };
        let line = lines.last_mut().expect("the first token starts a line");
        if token.is_comment && !starts_line && tokens.get(at + 1).is_none_or(|next| next.breaks > 0) {
            line.remark = Some(text.to_string());
        } else {
            line.code.extend(std::iter::repeat_n(' ', gap));
            line.code += &text;
        }
        here.column = last_row_width(&text) + if token.spans_lines() { 0 } else { here.column };
        while let Some(construct) = compound.next_if(|&it| printer.layout.constructs[it].tokens.start == at) {
            printer.wrap(construct);
        }
    }
    join(&lines, line_end)
}

impl Printer<'_, '_> {
    /// The indentation of a line whose first code is the token `at`, or of a comment above that.
    fn indent(&self, at: usize, is_comment: bool) -> usize {
        let Some(owner) = self.layout.tokens.get(at).and_then(|token| token.owner) else { return 0 };
        let owner = &self.layout.constructs[owner];
        let closes = at + 1 == owner.tokens.end && matches!(&*self.layout.tokens[at].text, ")" | "]" | "!]" | "}");
        if closes && !is_comment { self.places[owner.tokens.start].indent } else { self.inner_indent(owner) }
    }

    /// Where the further lines of a construct start.
    fn inner_indent(&self, construct: &Construct) -> usize {
        let Place { column, indent } = self.places[construct.tokens.start];
        let owner = self.layout.tokens[construct.tokens.start].owner.map(|owner| self.layout.constructs[owner].kind);
        match construct.kind {
            "specification" => 0,
            _ if column > DEEPEST => indent + STEP,
            "big" => column + STEP,
            "chain" | "binary" if column > indent => column,
            // Under the start of an entry, an operand would look like the next entry.
            "chain" if owner != Some("section") => column,
            _ => indent + STEP,
        }
    }

    /// The width of a construct, if it stands on one line.
    fn width(&self, construct: usize) -> Option<usize> {
        let tokens = &self.layout.constructs[construct].tokens;
        let (first, after_first, end) =
            (&self.layout.tokens[tokens.start], self.totals[tokens.start + 1], self.totals[tokens.end]);
        (end.1 == after_first.1).then(|| first.width() + end.0 - after_first.0)
    }

    /// Breaks a construct whose first token has just been placed, if it is on one line and that is too long.
    fn wrap(&mut self, index: usize) {
        let construct = &self.layout.constructs[index];
        let column = self.places[construct.tokens.start].column;
        // There must be room for a `;`.
        if column > DEEPEST || self.width(index).is_none_or(|width| column + width < WIDTH) {
            return;
        }
        let (children, width) = (&construct.children, |child: usize| self.width(child).unwrap_or(WIDTH));
        let last = children[children.len() - 1];
        let broken: Vec<usize> = match construct.kind {
            "definition" | "big" => vec![last],
            "binary" if self.layout.constructs[children[1]].kind == ":" => vec![last],
            "binary" | "chain" => {
                let fills = children.len() > 3 && children.iter().all(|&child| width(child) <= SHORT);
                let (indent, mut end) = (self.inner_indent(construct), column + width(children[0]));
                let starts_line = |link: &&[usize]| {
                    let needed = width(link[0]) + width(link[1]) + 2;
                    let starts = !fills || end + needed >= WIDTH;
                    end = if starts { indent + needed - 1 } else { end + needed };
                    starts
                };
                children[1..].chunks_exact(2).filter(starts_line).map(|link| link[0]).collect()
            }
            _ => Vec::new(),
        };
        for child in broken {
            self.layout.tokens[self.layout.constructs[child].tokens.start].breaks = 1;
        }
    }
}

/// The text of a token that starts a line. The further lines of a comment move with its first, if all of them can.
fn shifted<'a>(token: &'a Token, indent: usize) -> Cow<'a, str> {
    let Some(margin) = token.margin.filter(|_| token.is_comment && token.spans_lines()) else {
        return Cow::from(&*token.text);
    };
    let rows = token.text.split_inclusive(['\r', '\n']).enumerate().map(|(number, row)| match number {
        1.. if !row.trim().is_empty() => row.strip_prefix(margin).map(|rest| " ".repeat(indent) + rest),
        _ => Some(row.to_owned()),
    });
    rows.collect::<Option<String>>().map_or(Cow::from(&*token.text), Cow::from)
}

fn last_row_width(text: &str) -> usize {
    text.chars().rev().take_while(|c| !matches!(c, '\r' | '\n')).count()
}

/// The lines as a text. The comments at the ends of neighbouring lines stand in one column.
fn join(lines: &[Line], line_end: &str) -> String {
    let mut text = String::new();
    let is_aligned = |line: &Line| line.remark.is_some() && last_row_width(&line.code) <= DEEPEST;
    for run in lines.chunk_by(|one, next| is_aligned(one) && is_aligned(next)) {
        let widest = run.iter().map(|line| last_row_width(&line.code)).max().unwrap_or_default();
        for line in run {
            text += &line.code;
            if let Some(remark) = &line.remark {
                text.extend(std::iter::repeat_n(' ', widest - last_row_width(&line.code) + 1));
                text += remark;
            }
            text += line_end;
        }
    }
    text
}
