//! Reading a specification named on the command line.

pub mod folder;
pub mod render;

use std::cell::LazyCell;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::Context as _;
use ltlsp_ide::Snapshot;
use ltlsp_logic::{Section, Timing};
use ltlsp_spec::{Analysis, Context, Partition, Specification};
use ltlsp_syntax::{Code, Diagnostic, Language, Syntax, composed, parse, parse_while, read_text};

/// What messages call the value of `-f`.
const FORMULA_NAME: &str = "<formula>";

/// The options of every command that reads a specification.
#[derive(clap::Args)]
pub struct Args {
    /// Replace the value of a TLSF parameter; may be repeated
    #[arg(long = "param", value_name = "NAME=VALUE", value_parser = parameter)]
    parameters: Vec<(String, i64)>,
    /// What an output may depend on, for a formula or a .ltl or .ltlf file [default: mealy]
    #[arg(long, value_enum, ignore_case = true)]
    semantics: Option<Semantics>,
    /// Read a formula, a .ltl or a BoSy file on finite words, as a .ltlf file is read
    #[arg(long)]
    finite: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Semantics {
    /// The inputs up to the current step
    Mealy,
    /// The inputs before the current step
    Moore,
}

fn parameter(text: &str) -> Result<(String, i64), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, such as n=3")?;
    let value = value.trim().parse().map_err(|_| "the value must be a whole number, such as n=3")?;
    Ok((name.trim().to_owned(), value))
}

/// Whether `path` stands for standard input.
pub fn is_piped(path: &Path) -> bool {
    path == Path::new("-")
}

/// What messages call a file.
pub fn name(path: &Path) -> String {
    if is_piped(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// A file or, for `-`, standard input.
pub fn open(path: &Path) -> std::io::Result<Box<dyn Read>> {
    Ok(if is_piped(path) { Box::new(std::io::stdin()) } else { Box::new(File::open(path)?) })
}

/// A text, and what messages call it.
pub struct Source {
    /// The path as given, `<stdin>` or `<formula>`.
    pub name: String,
    /// The text.
    pub text: String,
    pub language: Language,
    /// What the path, or `--ins` and `--outs`, say about the text.
    context: Context,
    /// What is parsed in place of `text`, for a formula with line breaks. Offsets are the same in both.
    joined_text: Option<String>,
}

/// A specification without errors, and its text.
pub struct Loaded {
    pub specification: Specification,
    pub source: Source,
}

impl Source {
    /// Reads a file or, for `-`, standard input.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let (name, piped) = (name(path), is_piped(path));
        let text = open(path).and_then(read_text).with_context(|| format!("cannot read {name}"))?;
        let language = Language::of_path(path).unwrap_or_else(|| Language::of_text(&text));
        let context = if piped { Context::default() } else { Context::for_file(path, language) };
        Ok(Self { name, text, language, context, joined_text: None })
    }

    /// A formula, given the values of `--ins` and `--outs` as typed: names with commas, or nothing.
    pub fn from_formula(formula: &str, inputs: Option<&str>, outputs: Option<&str>) -> anyhow::Result<Self> {
        let partition =
            Partition { inputs: inputs.map(names).transpose()?, outputs: outputs.map(names).transpose()?, fault: None };
        Ok(Self {
            name: FORMULA_NAME.to_owned(),
            text: formula.to_owned(),
            language: Language::Ltl,
            context: Context { partition, ..Context::default() },
            joined_text: join_lines(formula),
        })
    }

    fn context(&self, args: &Args) -> Context {
        let timing = args.semantics.map(|semantics| match semantics {
            Semantics::Mealy => Timing::Mealy,
            Semantics::Moore => Timing::Moore,
        });
        let is_finite = args.finite || self.context.is_finite;
        Context { parameters: args.parameters.clone(), timing, is_finite, ..self.context.clone() }
    }

    fn parsed_text(&self) -> &str {
        self.joined_text.as_ref().unwrap_or(&self.text)
    }

    /// `syntax` with an error for a formula without a property, or a warning for such a file. Editors show neither,
    /// because every new file starts without a property.
    fn diagnose_missing_properties(&self, mut syntax: Syntax) -> Syntax {
        if syntax.entries.is_empty() && !syntax.diagnostics.iter().any(Diagnostic::is_error) {
            let (code, message, advice) = match self.name.as_str() {
                FORMULA_NAME => (Code::Syntax, "the formula is empty", "pass a formula such as `G (a -> F b)` to -f"),
                _ => (Code::NoProperties, "there is no property, so any controller will do", "add a guarantee"),
            };
            syntax.diagnostics.push(Diagnostic::new(code, (0..0).into(), message).advise(advice));
        }
        syntax
    }

    /// The text as an editor sees it, unless `proceed` fails while a long one is parsed.
    pub fn snapshot<E>(&self, args: &Args, proceed: impl FnMut() -> Result<(), E>) -> Result<Snapshot, E> {
        Ok(Snapshot::of_syntax(
            &self.text,
            self.diagnose_missing_properties(parse_while(self.language, self.parsed_text(), proceed)?),
            &self.context(args),
        ))
    }

    /// Prints diagnostics of this text on standard error.
    pub fn report(&self, diagnostics: &[Diagnostic]) {
        if !diagnostics.is_empty() {
            // There is nowhere left to report a failure to.
            _ = anstream::stderr().write_all(self.render(diagnostics).as_bytes());
        }
    }

    /// Diagnostics of this text with their excerpts, in colours that `anstream` strips where they are unwanted.
    pub fn render(&self, diagnostics: &[Diagnostic]) -> String {
        let lines = LazyCell::new(|| render::Lines::of(&self.text));
        diagnostics.iter().map(|diagnostic| lines.render(&self.name, diagnostic) + "\n\n").collect()
    }

    /// Prints `diagnostics` on standard error, and fails if one of them is an error.
    pub fn report_and_validate(&self, diagnostics: &[Diagnostic]) -> anyhow::Result<()> {
        self.report(diagnostics);
        let error_count = diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
        let plural = if error_count == 1 { "" } else { "s" };
        anyhow::ensure!(error_count == 0, "{} has {error_count} error{plural}", self.name);
        Ok(())
    }

    /// Parses and expands the text. Its diagnostics go to standard error.
    pub fn load(self, args: &Args) -> anyhow::Result<Loaded> {
        let syntax = self.diagnose_missing_properties(parse(self.language, self.parsed_text()));
        let Analysis { specification, diagnostics } = ltlsp_spec::analyse(&syntax, &self.context(args));
        self.report_and_validate(&diagnostics)?;
        let specification = specification.expect("an analysis without errors has a specification");
        Ok(Loaded { specification, source: self })
    }
}

impl Args {
    /// Loads a file or, for `-`, standard input. Its diagnostics go to standard error.
    pub fn load(&self, path: &Path) -> anyhow::Result<Loaded> {
        Source::read(path)?.load(self)
    }
}

/// `formula` with a space for each byte of its line breaks and comments, as Spot reads the value of `-f`.
///
/// `None` if it has one line, or if it has a declaration or an `assume` line, and so is the text of a `.ltl` file.
fn join_lines(formula: &str) -> Option<String> {
    let syntax = formula.contains(['\r', '\n']).then(|| parse(Language::Ltl, formula))?;
    if !syntax.listed.is_empty() || syntax.entries.iter().any(|entry| entry.section == Section::Assume) {
        return None;
    }
    let mut joined = formula.replace(['\r', '\n'], " ");
    for comment in syntax.comments.iter().filter(|comment| !formula[comment.range()].starts_with("/*")) {
        joined.replace_range(comment.range(), &" ".repeat(comment.range().len()));
    }
    Some(joined)
}

fn names(list: &str) -> anyhow::Result<Vec<String>> {
    let name = |word: &str| match word.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => Ok(quoted.to_owned()),
        // Taken as one name, it would silently hand the signals that were meant to the other side.
        None if word.starts_with('/') || word.contains(|c: char| c.is_whitespace() || c == ';') => {
            anyhow::bail!("`{word}` is not a name: list names with commas between them, and quote an unusual one")
        }
        None => Ok(word.to_owned()),
    };
    composed(list).split(',').map(str::trim).filter(|word| !word.is_empty()).map(name).collect()
}
