//! The text of a hover, in Markdown and plain.

use ltlsp_syntax::Span;

/// What to show about a stretch of text.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Hover {
    /// What it is about.
    pub span: Span,
    /// What it says. Nothing that a user wrote is markup in it.
    pub markdown: String,
    /// The same, for a client without Markdown.
    pub plain: String,
}

impl Hover {
    pub(crate) fn new(span: Span) -> Self {
        Self { span, ..Self::default() }
    }

    fn paragraph(&mut self, markdown: &str, plain: &str) {
        for (page, paragraph) in [(&mut self.markdown, markdown), (&mut self.plain, plain)] {
            *page += if page.is_empty() { "" } else { "\n\n" };
            *page += paragraph;
        }
    }

    /// Adds our own words, which may hold inline code.
    pub(crate) fn say(&mut self, words: &str) {
        self.paragraph(words, words);
    }

    /// Adds our own `label`, and then words that may come from the user.
    pub(crate) fn labelled(&mut self, label: &str, words: &str) {
        self.paragraph(format!("**{label}** {}", escaped(words)).trim_end(), format!("{label} {words}").trim_end());
    }

    /// Adds the user's words.
    pub(crate) fn quote(&mut self, words: &str) {
        self.paragraph(&escaped(words), words);
    }

    /// Adds source text, in a fence that nothing in it can close.
    pub(crate) fn code(&mut self, language: &str, code: &str) {
        let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        self.paragraph(&format!("{fence}{language}\n{code}\n{fence}"), code);
    }

    /// Parts what follows from what came before, if anything did.
    pub(crate) fn rule(&mut self) {
        self.markdown += if self.markdown.is_empty() { "" } else { "\n\n---" };
    }

    /// Itself, unless it says nothing.
    pub(crate) fn finish(self) -> Option<Self> {
        (!self.plain.is_empty()).then_some(self)
    }
}

/// `words` as one paragraph without markup or links. Some editors show backslashes, so plain prose gets none.
fn escaped(words: &str) -> String {
    let line: Vec<char> = super::abridged(words, usize::MAX).chars().collect();
    let number_ends = line.iter().position(|c| !c.is_ascii_digit()).filter(|&end| end > 0);
    let mut text = String::new();
    for (index, &character) in line.iter().enumerate() {
        let is_harmless = match character {
            ',' | ';' | '\'' | '"' | '?' | '(' | '%' => true,
            '.' | ':' | ')' => {
                number_ends != Some(index) && line.get(index + 1).is_none_or(|next| " .,;)".contains(*next))
            }
            '-' | '=' | '+' => index > 0,
            other => !other.is_ascii_punctuation(),
        };
        text.extend((!is_harmless).then_some('\\'));
        text.push(character);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_stays_as_it_is_and_markup_becomes_text() {
        let prose = "A well-known rule (see 3.): it's 50%, isn't it?";
        assert_eq!(escaped(prose), prose.replace("):", "\\):"));
        assert_eq!(escaped("1. <b>*a*</b>\n\n# [x](y)"), r"1\. \<b\>\*a\*\<\/b\> \# \[x\](y)");
        assert_eq!(escaped("- http://a.b &amp;"), r"\- http\:\/\/a\.b \&amp;");
    }

    #[test]
    fn code_cannot_close_its_fence() {
        let mut hover = Hover::default();
        hover.code("ltl", "\"````\"");
        assert_eq!(hover.markdown, "`````ltl\n\"````\"\n`````");
    }
}
