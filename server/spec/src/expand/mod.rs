//! Expansion: evaluating the entries of a resolved text to formulas. Types are checked on the values.

mod calls;
mod evaluate;
mod ports;
mod probe;
mod sets;
mod split;
mod values;

use std::sync::Arc;

use indexmap::IndexSet;
use ltlsp_logic::{Declaration, Formulas, Ltl, Problem, Property, Semantics};
use ltlsp_syntax::tree::{ExprId, Symbol};
use ltlsp_syntax::{Code, Diagnostic, Span, Syntax};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::report::Report;
use crate::resolve::Names;
use crate::{Context, Expansion, Origin, Resolution, Specification, limits};
pub use probe::Probe;
pub(crate) use split::Grain;
use values::Value;

/// Why there is no value. The error is already reported.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stop {
    /// The other operands may have mistakes of their own.
    Failed,
    /// A limit was reached, and trying the other operands would only reach it again.
    Abandoned,
}

type Evaluated<T> = Result<T, Stop>;

/// A definition and its arguments.
type Call = (u32, Box<[Value]>);

struct Expander<'a> {
    syntax: &'a Syntax,
    names: &'a Names,
    report: Report,
    formulas: Formulas,
    signals: Vec<Declaration>,
    /// The formula of each signal that has been mentioned, which is faster to find here than in the arena.
    atoms: Vec<Option<Ltl>>,
    /// Thousands of properties may share the texts of their bindings.
    binder_texts: FxHashMap<Symbol, Arc<str>>,
    value_texts: FxHashMap<Value, Arc<str>>,
    properties: Vec<Property>,
    origins: Vec<Origin>,
    /// The ports that are laid out so far.
    ports: Vec<Evaluated<ports::Layout>>,
    /// Sets are interned, each sorted, so that a value is a few plain bytes however deeply it nests.
    sets: IndexSet<Box<[Value]>, FxBuildHasher>,
    /// The result of each call so far; `None` while it runs.
    results: FxHashMap<Call, Option<Evaluated<Value>>>,
    /// The local values of all open calls. Those of the innermost start at `frame`.
    locals: Vec<Value>,
    frame: usize,
    /// The places of the open calls, outermost first.
    calls: Vec<Span>,
    steps: usize,
    most_steps: usize,
    /// If set, errors of other kinds are not reported.
    only: Option<Code>,
}

pub(crate) fn expand(syntax: &Syntax, resolution: &Resolution, context: &Context, grain: Grain) -> Expansion {
    let mut expander = Expander::new(syntax, &resolution.names, context, resolution.report.clone());
    let mut complete = expander.ports.iter().all(Result::is_ok);
    for entry in &syntax.entries {
        let known = expander.properties.len();
        expander.only = entry.broken.then_some(Code::OutOfRange);
        complete &= expander.add_entry(entry, grain).is_ok();
        if entry.broken {
            expander.properties.truncate(known);
            expander.origins.truncate(known);
        }
    }
    expander.find_idle_cycles();
    assert!(complete || expander.report.has_errors(), "an expansion that fails says why");
    let report = std::mem::replace(&mut expander.report, Report::new(&[]));
    let specification = expander.finish(resolution.semantics);
    let specification = if report.has_errors() { Err(specification) } else { Ok(specification) };
    Expansion { specification, diagnostics: report.finish() }
}

impl<'a> Expander<'a> {
    /// An expander that knows the parameters and the signals.
    fn new(syntax: &'a Syntax, names: &'a Names, context: &Context, report: Report) -> Self {
        let mut expander = Self {
            syntax,
            names,
            report,
            formulas: Formulas::default(),
            signals: names.signals.clone(),
            atoms: Vec::new(),
            binder_texts: FxHashMap::default(),
            value_texts: FxHashMap::default(),
            properties: Vec::new(),
            origins: Vec::new(),
            ports: Vec::new(),
            sets: IndexSet::default(),
            results: FxHashMap::default(),
            locals: Vec::new(),
            frame: 0,
            calls: Vec::new(),
            steps: 0,
            most_steps: limits::STEPS + limits::STEPS_PER_EXPRESSION * syntax.expressions().len(),
            only: None,
        };
        expander.set_parameters(&context.parameters);
        expander.lay_out_ports();
        expander
    }

    fn finish(self, semantics: Semantics) -> Specification {
        let (syntax, notation) = (self.syntax, self.notation());
        Specification {
            problem: Problem::new(self.formulas, self.signals, self.properties, semantics),
            origins: self.origins,
            notation,
            target: syntax.target,
            anchor: syntax.anchor,
            status: syntax.status,
            title: syntax.title.clone(),
            description: syntax.description.clone(),
        }
    }

    /// Evaluates all of `operands`, even after one has failed, so that each mistake is found.
    fn each<T>(
        &mut self,
        operands: &[ExprId],
        mut evaluate: impl FnMut(&mut Self, ExprId) -> Evaluated<T>,
    ) -> Evaluated<Vec<T>> {
        let mut values = Vec::with_capacity(operands.len());
        for &operand in operands {
            match evaluate(self, operand) {
                Ok(value) => values.push(value),
                Err(Stop::Failed) => {}
                Err(Stop::Abandoned) => return Err(Stop::Abandoned),
            }
        }
        if values.len() == operands.len() { Ok(values) } else { Err(Stop::Failed) }
    }

    /// Like [`Self::each`], for two operands.
    fn both<T>(
        &mut self,
        [left, right]: [ExprId; 2],
        evaluate: fn(&mut Self, ExprId) -> Evaluated<T>,
    ) -> Evaluated<[T; 2]> {
        match evaluate(self, left) {
            Ok(left) => Ok([left, evaluate(self, right)?]),
            Err(Stop::Failed) => Err(evaluate(self, right).err().unwrap_or(Stop::Failed)),
            Err(Stop::Abandoned) => Err(Stop::Abandoned),
        }
    }

    /// Reports an error, with the call that led to it.
    fn fail(&mut self, mut diagnostic: Diagnostic) -> Stop {
        if let Some(&call) = self.calls.first().filter(|&&call| call != diagnostic.span) {
            diagnostic = diagnostic.relate(call, "while expanding this");
        }
        if self.only.is_none_or(|code| code == diagnostic.code) {
            self.report.add(diagnostic);
        }
        Stop::Failed
    }

    /// Counts work before it is done, and refuses it past the limits.
    fn spend(&mut self, steps: usize, span: Span) -> Evaluated<()> {
        let before = self.steps;
        self.steps = before.saturating_add(steps);
        let too_large = self.formulas.count() > limits::SUBFORMULAS + self.syntax.expressions().len();
        if self.steps <= self.most_steps && !too_large {
            return Ok(());
        }
        if before <= self.most_steps {
            let limit = if too_large { (limits::SUBFORMULAS, "subformulas") } else { (limits::STEPS, "steps") };
            let message = format!("the expansion passes the limit of {} {} here", limit.0, limit.1);
            self.fail(Diagnostic::new(Code::Limit, span, message).advise("use smaller parameters or ranges"));
        }
        self.steps = usize::MAX;
        Err(Stop::Abandoned)
    }
}
