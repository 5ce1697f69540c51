//! The one diagnostic value from which terminal, JSON, SARIF and LSP output derive.

/// A range of bytes in a source text. Both ends lie on character boundaries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// Whether the two overlap or meet.
    pub fn touches(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }

    /// The span as an index into its text.
    pub fn range(self) -> std::ops::Range<usize> {
        self.start..self.end
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

impl From<std::ops::Range<usize>> for Span {
    fn from(range: std::ops::Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// The file has no meaning, or no controller.
    Error,
    /// The file has a meaning, but perhaps not the intended one.
    Warning,
    /// The file means what it says, and could say it in fewer words.
    Hint,
}

impl Severity {
    /// `error`, `warning` or `hint`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Hint => "hint",
        }
    }
}

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $summary:literal,)*) => {
        /// The kind of a diagnostic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $(#[doc = $summary] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The stable name that users and scripts see.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The severity of its diagnostics.
            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }

            /// One sentence on what it finds.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)* }
            }
        }
    };
}

codes! {
    Syntax "syntax" Error "Something is missing, unclosed or out of place.",
    WrongOperator "wrong-operator" Error "An operator of another language, such as a single `&` in TLSF.",
    Header "header" Error "A field of INFO, or a key of a BoSy file, is missing, repeated or wrong.",
    UnknownName "unknown-name" Error "A name is not declared, or is used outside its scope.",
    DuplicateName "duplicate-name" Error "A name is declared twice, perhaps only after buses are flattened.",
    NoSignals "no-signals" Error "Nothing says which signals are inputs and which are outputs.",
    UnknownParameter "unknown-parameter" Error "An override names a parameter that the file does not have.",
    Type "type" Error "A value of the wrong kind, or a call with the wrong number of arguments.",
    OutOfRange "out-of-range" Error "An index lies outside its bus.",
    Evaluation "evaluation" Error "An expression has no value: division by zero, say, or no guard that holds.",
    Enumeration "enumeration" Error "The bit patterns of an enumeration differ in width or overlap.",
    Recursion "recursion" Error "A definition depends on itself without end.",
    Limit "limit" Error "The input is past a stated limit.",
    Unrealizable "unrealizable" Error "No controller satisfies the specification.",
    SplitName "split-name" Warning "A word such as `Grant` is read as an operator and a name, `G rant`.",
    SimilarName "similar-name" Warning "An undeclared signal of `.ltl` resembles a declared one that no formula uses.",
    MissingField "missing-field" Warning "INFO has no TITLE or no DESCRIPTION, which SyFCo requires.",
    StaleStatus "stale-status" Warning "The `//STATUS` comment contradicts the verdict.",
    NoProperties "no-properties" Warning "A file has no property, so any controller will do. Editors do not show it.",
    UnusedSignal "unused-signal" Warning "No property mentions a signal.",
    UnusedDefinition "unused-definition" Hint "Nothing uses a parameter, constant, function or enumeration.",
    AmbiguousPrecedence "ambiguous-precedence" Warning "TLSF and Spot group a formula such as `a -> b U c` differently.",
    InitialOnly "initial-only" Warning "A guarantee has no temporal operator, so it speaks of the first step only.",
    DuplicateProperty "duplicate-property" Warning "A property repeats an earlier one of its section.",
    UnfinishedLine "unfinished-line" Warning "A line ends with an operator, and takes the next entry as its operand.",
    UnrealizableCore "unrealizable-core" Error "One of a minimal set of guarantees that cannot be met together.",
    ContradictoryAssumptions "contradictory-assumptions" Warning "No behaviour satisfies the assumptions, so any controller will do.",
    BreakableAssumption "breakable-assumption" Warning "The system can win by breaking an assumption.",
    DeadTrigger "dead-trigger" Warning "The trigger of a guarantee can never fire.",
    UnnecessaryGuarantee "unnecessary-guarantee" Hint "The other properties imply a guarantee.",
    Aiger "aiger" Error "An AIGER file is malformed.",
    UnusedGate "unused-gate" Hint "No output of an AIGER circuit depends on a gate or latch.",
}

impl Code {
    /// Whether editors should fade the marked text, because it can go.
    pub fn is_unnecessary(self) -> bool {
        use Code::*;
        matches!(self, UnusedSignal | UnusedDefinition | DuplicateProperty | UnnecessaryGuarantee | UnusedGate)
    }

    /// Whether a user may turn it off. Without its error, nothing would say why a file has no verdict or no controller.
    pub fn is_optional(self) -> bool {
        self.severity() != Severity::Error || self == Self::UnrealizableCore
    }

    /// The code called `name`, for a list of codes to turn off; or what is wrong with that name.
    pub fn optional(name: &str) -> Result<Self, String> {
        match Self::ALL.iter().find(|code| code.as_str() == name) {
            Some(code) if code.is_optional() => Ok(*code),
            Some(_) => Err(format!("`{name}` is an error, which cannot be turned off")),
            None => {
                let names = Self::ALL.iter().filter(|code| code.is_optional()).map(|code| code.as_str());
                let advice = match crate::closest(name, names.clone()) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => format!("choose from {}", names.collect::<Vec<_>>().join(", ")),
                };
                Err(format!("there is no code `{name}`; {advice}"))
            }
        }
    }
}

/// A replacement of some bytes of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    /// What goes; empty for an insertion.
    pub span: Span,
    /// What comes in its place.
    pub text: String,
}

impl TextEdit {
    /// Puts `text` in the place of `span`.
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    /// Puts `text` before the byte `at`.
    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace((at..at).into(), text)
    }
}

/// A quick fix: one way to make a diagnostic go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What a menu says.
    pub title: String,
    /// Edits that do not overlap, in the order of the text.
    pub edits: Vec<TextEdit>,
}

impl Fix {
    /// `text` after the edits.
    pub fn apply(&self, text: &str) -> String {
        let mut fixed = text.to_owned();
        self.edits.iter().rev().for_each(|edit| fixed.replace_range(edit.span.range(), &edit.text));
        fixed
    }
}

/// Another place that explains a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    /// Where it is, in the same text.
    pub span: Span,
    /// What it has to do with the diagnostic.
    pub label: String,
}

/// A finding at a place in a source text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Its kind.
    pub code: Code,
    /// How much it matters.
    pub severity: Severity,
    /// Where it is.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// Other places that explain it.
    pub related: Vec<Related>,
    /// What to do about it.
    pub advice: Option<String>,
    /// Its quick fixes, the likeliest first.
    pub fixes: Vec<Fix>,
}

impl Diagnostic {
    /// A diagnostic with the severity of its code.
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        let (severity, message) = (code.severity(), message.into());
        Self { code, severity, span, message, related: Vec::new(), advice: None, fixes: Vec::new() }
    }

    /// Adds what to do.
    pub fn advise(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    /// Adds another place.
    pub fn relate(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push(Related { span, label: label.into() });
        self
    }

    /// Adds a quick fix.
    pub fn fix(mut self, title: impl Into<String>, edits: impl IntoIterator<Item = TextEdit>) -> Self {
        let mut edits = Vec::from_iter(edits);
        edits.sort_by_key(|edit| edit.span);
        self.fixes.push(Fix { title: title.into(), edits });
        self
    }

    /// Adds the quick fix that replaces its whole span with `replacement`.
    pub fn suggest_replacement(self, replacement: &str) -> Self {
        let edit = TextEdit::replace(self.span, replacement);
        self.fix(format!("Change to `{}`", replacement.trim()), [edit])
    }

    /// Whether it is an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
