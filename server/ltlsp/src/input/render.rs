//! Diagnostics for a terminal.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use ltlsp_syntax::{Diagnostic, Severity, Span, line_starts};

/// The most bytes of a line that are shown. A line may hold megabytes.
const WIDTH: usize = 135;

/// The bytes of a stretch whose characters are counted beforehand.
const BLOCK: usize = 4096;

/// A text with the start of each of its lines.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    /// The characters before each block, so that no column costs a pass over its line.
    characters: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        let totals = text.as_bytes().chunks(BLOCK).scan(0, |total, block| {
            *total += characters(block);
            Some(*total)
        });
        let starts = std::iter::once(first).chain(line_starts(text.as_bytes())).collect();
        Self { text, starts, characters: std::iter::once(0).chain(totals).collect() }
    }

    /// The line and column of a byte. Both count from 1, and columns count characters.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let offset = offset.max(self.starts[0]);
        let line = self.starts.partition_point(|&start| start <= offset);
        let before = |at: usize| self.characters[at / BLOCK] + characters(&self.text.as_bytes()[at - at % BLOCK..at]);
        (line, before(offset) - before(self.starts[line - 1]) + 1)
    }

    /// What to show of `span`: its first line or, of a long line, the part around its start.
    fn window(&self, span: Span) -> (Window, Range<usize>) {
        let (text, start) = (self.text, span.start.max(self.starts[0]));
        let line = self.starts.partition_point(|&line_start| line_start <= start);
        let (line_start, next) = (self.starts[line - 1], self.starts.get(line).copied().unwrap_or(text.len()));
        let line_end = line_start + text[line_start..next].trim_end_matches(['\r', '\n']).len();
        let start = start.min(line_end);
        let reach = if line_end - line_start > WIDTH { WIDTH / 3 } else { WIDTH };
        let end = span.end.clamp(start, text.floor_char_boundary(line_end.min(start + reach)));
        let from = text.ceil_char_boundary(line_start.max(start.saturating_sub(reach)));
        let to = text.floor_char_boundary(line_end.min(end + reach));
        let [before, after] = [from > line_start, to < line_end].map(|cut| if cut { "..." } else { "" });
        let window = Window { line, text: format!("{before}{}{after}", &text[from..to]), is_cut: from > line_start };
        (window, before.len() + start - from..before.len() + end - from)
    }

    /// One diagnostic of the text called `name`.
    pub fn render(&self, name: &str, diagnostic: &Diagnostic) -> String {
        let related = diagnostic.related.iter().map(|it| (it.span, AnnotationKind::Context, Some(it.label.as_str())));
        let mut windows: Vec<(Window, Vec<_>)> = Vec::new();
        for (span, kind, label) in [(diagnostic.span, AnnotationKind::Primary, None)].into_iter().chain(related) {
            let (window, marked) = self.window(span);
            let mark = kind.span(marked).label(label);
            match windows.iter_mut().find(|known| known.0 == window) {
                Some(known) => known.1.push(mark),
                None => windows.push((window, vec![mark])),
            }
        }
        // The renderer would count the column from the cut.
        let place = windows[0].0.is_cut.then(|| {
            let (line, column) = self.position(diagnostic.span.start);
            Origin::path(name).line(line).char_column(column)
        });
        let snippets = windows.into_iter().map(|(Window { line, text, is_cut }, marks)| {
            Snippet::source(text).line_start(line).path((!is_cut).then_some(name)).annotations(marks)
        });
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Hint => Level::NOTE.with_name("hint"),
        };
        let rows = |text: &str| text.lines().map(printable).collect::<Vec<_>>().join("\n");
        let fixes = diagnostic.fixes.iter().map(|fix| Level::HELP.with_name("fix").message(printable(&fix.title)));
        let group = Group::with_title(level.primary_title(&diagnostic.message).id(diagnostic.code.as_str()))
            .elements(place)
            .elements(snippets)
            .elements(diagnostic.advice.iter().map(|advice| Level::HELP.message(rows(advice))))
            .elements(fixes);
        Renderer::styled().term_width(2 * WIDTH).render(&[group])
    }
}

/// How many characters start in a stretch of UTF-8.
fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

/// A line, or a part of one.
#[derive(PartialEq)]
struct Window {
    line: usize,
    text: String,
    /// Whether the start of the line is left out.
    is_cut: bool,
}

/// `text` without the characters that would steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
