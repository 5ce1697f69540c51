//! The kinds of file that the commands write, recognised by content: an extension says nothing of what would be lost.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The number of leading bytes that [`FileKind::matches_file`] reads.
const MAX_HEADER_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// ASCII or binary, with or without a verdict line.
    Aiger,
    Verilog,
    Dot,
    Svg,
    Smv,
    Vcd,
    ManualPage,
}

impl FileKind {
    /// The name of the kind in messages, with its article.
    pub fn description(self) -> &'static str {
        match self {
            Self::Aiger => "an AIGER circuit",
            Self::Verilog => "a Verilog module",
            Self::Dot => "a Graphviz graph",
            Self::Svg => "an SVG image",
            Self::Smv => "an SMV model",
            Self::Vcd => "a value change dump",
            Self::ManualPage => "a manual page",
        }
    }

    /// The comment that ends a file of this kind with a counter-strategy. Nothing else tells it from a controller.
    pub fn format_counter_strategy_trailer(self) -> String {
        let (open, close) = match self {
            Self::Aiger => ("c\n", ""),
            Self::Verilog | Self::Dot => ("// ", ""),
            Self::Svg => ("<!-- ", " -->"),
            Self::Smv => ("-- ", ""),
            Self::Vcd | Self::ManualPage => unreachable!("{self:?} is no circuit format"),
        };
        format!("{open}This circuit is a counter-strategy.{close}\n")
    }

    /// Whether the file at `path` ends with [`Self::format_counter_strategy_trailer`].
    pub fn has_counter_strategy_trailer(self, path: &Path) -> std::io::Result<bool> {
        let (bytes, trailer) = (std::fs::read(path)?, self.format_counter_strategy_trailer());
        Ok(String::from_utf8_lossy(&bytes).trim_end().lines().next_back() == trailer.lines().next_back())
    }

    /// Whether the regular file at `path` starts as a file of this kind does.
    pub fn matches_file(self, path: &Path) -> std::io::Result<bool> {
        let mut header = Vec::new();
        File::open(path)?.take(MAX_HEADER_BYTES).read_to_end(&mut header)?;
        Ok(self.matches_header(&String::from_utf8_lossy(&header)))
    }

    fn matches_header(self, header: &str) -> bool {
        const C_COMMENTS: [(&str, &str); 2] = [("//", "\n"), ("/*", "*/")];
        let header = header.trim_start_matches('\u{feff}');
        match self {
            Self::Aiger => {
                let mut words = header.split_whitespace().skip_while(|word| word.ends_with("REALIZABLE"));
                matches!(words.next(), Some("aag" | "aig"))
                    && words.take(5).filter(|count| count.parse::<u64>().is_ok()).count() == 5
            }
            Self::Verilog => {
                let code = skip_comments(header, &[C_COMMENTS[0], C_COMMENTS[1], ("`", "\n"), ("(*", "*)")]);
                skip_declaration(code, "module").is_some_and(|rest| rest.starts_with(['(', ';', '#']))
            }
            Self::Dot => {
                let code = skip_comments(header, &C_COMMENTS);
                let code = code.strip_prefix("strict").unwrap_or(code).trim_start();
                skip_declaration(code.strip_prefix("di").unwrap_or(code), "graph").is_some_and(|it| it.starts_with('{'))
            }
            Self::Svg => skip_comments(header, &[("<?", "?>"), ("<!--", "-->"), ("<!", ">")]).starts_with("<svg"),
            Self::Smv => {
                let mut words = skip_comments(header, &[("--", "\n")]).split_whitespace();
                words.next() == Some("MODULE") && header.contains("MODULE main")
            }
            Self::Vcd => {
                let keyword = header.split_whitespace().next();
                matches!(keyword, Some("$date" | "$version" | "$comment" | "$timescale" | "$scope"))
            }
            Self::ManualPage => header.starts_with(['.', '\'']) && header.lines().any(|line| line.starts_with(".TH ")),
        }
    }
}

/// `text` without its leading white space and comments. Each pair in `delimiters` opens and closes a comment.
fn skip_comments<'a>(text: &'a str, delimiters: &[(&str, &str)]) -> &'a str {
    let mut rest = text.trim_start();
    while let Some((_, after)) = delimiters.iter().find_map(|(open, close)| rest.strip_prefix(open)?.split_once(close))
    {
        rest = after.trim_start();
    }
    rest
}

/// The text after `keyword` and an optional identifier, if `text` starts with `keyword`.
fn skip_declaration<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let is_identifier = |character: char| character.is_alphanumeric() || matches!(character, '_' | '"');
    let rest = text.strip_prefix(keyword).filter(|rest| !rest.starts_with(is_identifier))?;
    Some(rest.trim_start().trim_start_matches(is_identifier).trim_start())
}

#[cfg(test)]
mod tests {
    use super::FileKind::*;

    #[test]
    fn a_header_matches_only_its_own_kind() {
        for (expected, header) in [
            (Some(Aiger), "\u{feff}UNREALIZABLE\r\naag 1 1 0 1 0\r\n"),
            (Some(Aiger), "aig 0 0 0 0 0\n"),
            (Some(Verilog), "/* Generated */\n`timescale 1ns/1ps\n(* top = 1 *)\nmodule top(a);"),
            (Some(Dot), "// graph\nstrict digraph {"),
            (Some(Svg), "<?xml version=\"1.0\"?>\n<!-- a > b -->\n<!DOCTYPE svg>\n<svg>"),
            (Some(Smv), "-- inputs: []\nMODULE main\n"),
            (Some(Vcd), "$date\n today\n$end"),
            (Some(ManualPage), ".ie \\n(.g .ds Aq\n.TH ltlsp 1\n"),
            (None, "aag files to keep: 1 2 3 4 5"),
            (None, "module -> F graph\n"),
            (None, "modules (a list)"),
            (None, "graph of the results {draft}"),
            (None, "// module top(a);\nINFO {"),
            (None, "/* module top(a);"),
            (None, "<html><svg>"),
            (None, ".inputs a\n.outputs b\n"),
        ] {
            let kinds = [Aiger, Verilog, Dot, Svg, Smv, Vcd, ManualPage];
            let matching: Vec<_> = kinds.into_iter().filter(|kind| kind.matches_header(header)).collect();
            assert_eq!(matching, Vec::from_iter(expected), "{header:?}");
        }
    }
}
