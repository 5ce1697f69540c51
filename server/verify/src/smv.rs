//! Specifications and circuits in the language of nuXmv and NuSMV.
//!
//! It translates the goal as written and shares no normal form with the built-in checker, so that the two are
//! independent judges.

use ltlsp_circuit::{Aig, Lit, Node as Gate};
use ltlsp_logic::{Binary, Ltl, Node, Player, Problem, Unary, deeper};

use crate::{Mismatch, match_ports};

/// The longest formula that is printed, in bytes. SMV cannot share temporal subformulas, so text can outgrow its source.
const LIMIT: usize = 64 << 20;

/// Why there is no SMV text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The formula is too long.
    #[error("the formula is longer than {} MB in SMV", LIMIT >> 20)]
    TooLong,
    /// The circuit does not belong to the problem.
    #[error("the circuit's ports do not match the specification: {0}")]
    Ports(#[from] Mismatch),
}

/// A module with a free variable for each signal, and the goal as its `LTLSPEC`.
pub fn specification(problem: &Problem) -> Result<String, Error> {
    let names = Names::of(problem);
    let variables: String = (0..names.0.len()).map(|signal| names.line(signal, ": boolean")).collect();
    Ok(format!("MODULE main\nVAR\n{variables}LTLSPEC\n  {}\n", formula(problem)?))
}

/// A module that runs `aig`, with an `LTLSPEC` that is true exactly if `player` wins every run.
pub fn model(problem: &Problem, aig: &Aig, player: Player) -> Result<String, Error> {
    let (names, ports) = (Names::of(problem), match_ports(problem, aig, player)?);
    let wire = |literal: Lit| match literal {
        Lit::FALSE => "FALSE".into(),
        Lit::TRUE => "TRUE".into(),
        _ => format!("{}n{}", if literal.is_negated() { "!" } else { "" }, literal.node()),
    };
    let [mut variables, mut definitions, mut assignments] = [const { String::new() }; 3];
    for (index, node) in aig.nodes().iter().enumerate() {
        match *node {
            Gate::False => {}
            Gate::And(a, b) => definitions += &format!("  n{index} := {} & {};\n", wire(a), wire(b)),
            Gate::Input(_) | Gate::Latch(_) => variables += &format!("  n{index} : boolean;\n"),
        }
    }
    for latch in aig.latches() {
        let (current, next) = (wire(latch.current), wire(latch.next));
        assignments += &format!("  init({current}) := FALSE;\n  next({current}) := {next};\n");
    }
    for signal in 0..names.0.len() {
        match ports.get(signal) {
            Some(&port) => definitions += &names.line(signal, &format!(":= {}", wire(port))),
            // Against a counter-strategy, the word may end at any step.
            None => variables += &names.line(signal, ": boolean"),
        }
    }
    let mut text = String::from("MODULE main\n");
    for (section, body) in [("VAR", variables), ("DEFINE", definitions), ("ASSIGN", assignments)] {
        if !body.is_empty() {
            text += &format!("{section}\n{body}");
        }
    }
    let negation = if player == Player::System { "" } else { "!" };
    Ok(format!("{text}LTLSPEC\n  {negation}({})\n", formula(problem)?))
}

/// The goal. For finite words it also says that [`ALIVE`] is high for a non-empty, finite prefix.
pub fn formula(problem: &Problem) -> Result<String, Error> {
    let names = Names::of(problem);
    let mut printer =
        Printer { problem, names: &names, text: String::new(), alive: String::new(), dead: String::new() };
    if let Some((alive, _)) = names.0.last().filter(|_| problem.is_finite()) {
        printer.text = format!("{alive} & ({alive} U (G !{alive})) & ");
        (printer.alive, printer.dead) = (format!("{alive} & "), format!("!{alive} | "));
    }
    printer.print(problem.goal())?;
    Ok(printer.text)
}

/// Each signal's identifier and declared name. The numbered prefix keeps keywords and clashes out.
struct Names<'a>(Vec<(String, &'a str)>);

impl<'a> Names<'a> {
    fn of(problem: &'a Problem) -> Self {
        let names = problem.run_names();
        let legal = |name: &str| name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        Self(names.enumerate().map(|(index, name)| (format!("s{index}_{}", legal(name)), name)).collect())
    }

    fn line(&self, signal: usize, declaration: &str) -> String {
        let (identifier, name) = &self.0[signal];
        format!("  {identifier} {declaration}; -- {name:?}\n")
    }
}

struct Printer<'a> {
    problem: &'a Problem,
    names: &'a Names<'a>,
    text: String,
    /// Put before an operand that must hold within a finite word. Empty for infinite words.
    alive: String,
    /// Put before an operand that need not hold after the word.
    dead: String,
}

impl Printer<'_> {
    fn print(&mut self, formula: Ltl) -> Result<(), Error> {
        if self.text.len() > LIMIT {
            return Err(Error::TooLong);
        }
        let node = &self.problem.formulas()[formula];
        // `a` and `b` are the operands; `+` and `~` are the guards `alive` and `dead`.
        let template = match node {
            Node::Constant(value) => ["FALSE", "TRUE"][usize::from(*value)],
            Node::Signal(signal) => {
                self.text += &self.names.0[signal.index()].0;
                return Ok(());
            }
            Node::And(operands) => return self.join(operands, " & "),
            Node::Or(operands) => return self.join(operands, " | "),
            Node::Unary(operator, _) => match operator {
                Unary::Not => "(!a)",
                Unary::Next => "(X (~a))",
                Unary::StrongNext => "(X (+a))",
                Unary::Finally => "(F (+a))",
                Unary::Globally => "(G (~a))",
                Unary::Previous => "(Y a)",
                Unary::Once => "(O a)",
                Unary::Historically => "(H a)",
            },
            Node::Binary(operator, _) => match operator {
                Binary::Implies => "(a -> b)",
                Binary::Iff => "(a <-> b)",
                Binary::Until => "(a U (+b))",
                Binary::WeakUntil => "(b V (~a | b))",
                Binary::Release => "(a V (~b))",
                Binary::StrongRelease => "(b U (+a & b))",
                Binary::Since => "(a S b)",
                Binary::Triggered => "(a T b)",
            },
        };
        for symbol in template.chars() {
            match symbol {
                'a' => deeper(|| self.print(node.operands()[0]))?,
                'b' => deeper(|| self.print(node.operands()[1]))?,
                '+' => self.text += &self.alive,
                '~' => self.text += &self.dead,
                _ => self.text.push(symbol),
            }
        }
        Ok(())
    }

    fn join(&mut self, operands: &[Ltl], separator: &str) -> Result<(), Error> {
        for (index, &operand) in operands.iter().enumerate() {
            self.text += if index == 0 { "(" } else { separator };
            deeper(|| self.print(operand))?;
        }
        self.text.push(')');
        Ok(())
    }
}
