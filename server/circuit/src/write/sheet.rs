//! What the drawings share.
//!
//! Colours are presentation attributes, which any style sheet overrides and no content security policy blocks. So one
//! text serves both as a file and, themed by its classes, inside a page.

use super::markup;

pub(super) const MARGIN: usize = 12;
/// The width that is allowed for one character.
pub(super) const CHARACTER: usize = 8;
pub(super) const INK: &str = "#222";
pub(super) const WIRE: &str = "#47a";

/// A whole drawing.
pub(super) fn sheet(width: usize, height: usize, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"monospace\" font-size=\"13\" xml:space=\"preserve\">\n\
         <rect class=\"paper\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{body}</svg>\n"
    )
}

/// A line of text that starts at `x` and is centred on `y`.
pub(super) fn text(class: &str, x: usize, y: usize, content: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x}\" y=\"{}\" fill=\"{INK}\">{}</text>\n", y + 4, markup(content))
}
