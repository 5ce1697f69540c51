//! The formula that a losing run satisfies, in negation normal form and over infinite words.
//!
//! Its future operators are `X`, `U` and `W` (`F a` is `true U a`, `G a` is `a W false`), and its past operators are
//! `Y`, `S` and `T`. Negation stands only before a signal or `Y true`.

use ltlsp_logic::{Binary, Formulas, Ltl, Node, Player, Problem, Signal, Unary};

/// The horizon of a formula that looks arbitrarily far ahead.
pub(crate) const UNBOUNDED: u32 = u32::MAX;

/// An arena whose constructors fold constants.
pub(crate) struct Normal {
    pub formulas: Formulas,
    horizons: Vec<u32>,
}

impl std::ops::Index<Ltl> for Normal {
    type Output = Node;

    fn index(&self, formula: Ltl) -> &Node {
        &self.formulas[formula]
    }
}

impl Normal {
    /// The formula of the runs on which `player` loses, and those of its conjuncts that only say what a word is.
    pub fn of_losses(problem: &Problem, player: Player) -> (Self, Ltl, Vec<Ltl>) {
        let mut normal = Self { formulas: Formulas::default(), horizons: vec![0; 2] };
        let [alive, dead] = match problem.is_finite() {
            true => normal.literals(Signal(problem.signals().len() as u32)),
            false => [Ltl::TRUE, Ltl::FALSE],
        };
        let mut translator = Translator { normal, source: problem.formulas(), alive, dead, done: Vec::new() };
        translator.done.resize(problem.formulas().count(), [None; 2]);
        let goal = translator.translate(problem.goal(), player == Player::Environment);
        let mut normal = translator.normal;
        if !problem.is_finite() {
            return (normal, goal, Vec::new());
        }
        if player == Player::System {
            let later = normal.next(alive);
            let revival = normal.and([dead, later]);
            let faults = [dead, normal.globally(alive), normal.finally(revival), goal];
            let root = normal.or(faults);
            return (normal, root, Vec::new());
        }
        let later = normal.next(dead);
        let rest = normal.or([alive, later]);
        let frame = vec![alive, normal.finally(dead), normal.globally(rest)];
        (normal, goal, frame)
    }

    /// The number of later steps that decide a formula's truth.
    pub fn horizon(&self, formula: Ltl) -> u32 {
        self.horizons[formula.index()]
    }

    /// Notes the horizon of a formula that may be new.
    fn note(&mut self, formula: Ltl) -> Ltl {
        if formula.index() == self.horizons.len() {
            let node = &self[formula];
            let below = node.operands().iter().map(|&operand| self.horizon(operand)).max().unwrap_or(0);
            self.horizons.push(match node {
                Node::Unary(Unary::Next, _) => below.saturating_add(1),
                Node::Binary(Binary::Until | Binary::WeakUntil, _) => UNBOUNDED,
                _ if node.is_past() && below > 0 => UNBOUNDED,
                _ => below,
            });
        }
        formula
    }

    fn unary(&mut self, operator: Unary, operand: Ltl) -> Ltl {
        let formula = self.formulas.unary(operator, operand);
        self.note(formula)
    }

    fn binary(&mut self, operator: Binary, left: Ltl, right: Ltl) -> Ltl {
        let formula = self.formulas.binary(operator, left, right);
        self.note(formula)
    }

    fn literals(&mut self, signal: Signal) -> [Ltl; 2] {
        let high = self.formulas.signal(signal);
        self.note(high);
        [high, self.unary(Unary::Not, high)]
    }

    /// The conjunction of `operands` if `all` is set, else their disjunction.
    pub fn join(&mut self, all: bool, operands: impl IntoIterator<Item = Ltl>) -> Ltl {
        let mut operands: Vec<Ltl> = operands.into_iter().filter(|&operand| operand != Ltl::constant(all)).collect();
        if operands.contains(&Ltl::constant(!all)) {
            return Ltl::constant(!all);
        }
        operands.dedup();
        let formula = if all { self.formulas.and(operands) } else { self.formulas.or(operands) };
        self.note(formula)
    }

    fn and(&mut self, operands: impl IntoIterator<Item = Ltl>) -> Ltl {
        self.join(true, operands)
    }

    fn or(&mut self, operands: impl IntoIterator<Item = Ltl>) -> Ltl {
        self.join(false, operands)
    }

    pub fn next(&mut self, operand: Ltl) -> Ltl {
        if operand <= Ltl::TRUE { operand } else { self.unary(Unary::Next, operand) }
    }

    pub fn finally(&mut self, operand: Ltl) -> Ltl {
        self.until(true, Ltl::TRUE, operand)
    }

    pub fn globally(&mut self, operand: Ltl) -> Ltl {
        self.until(false, operand, Ltl::FALSE)
    }

    fn until(&mut self, strong: bool, hold: Ltl, goal: Ltl) -> Ltl {
        match (strong, hold, goal) {
            (_, _, Ltl::TRUE) | (false, Ltl::TRUE, _) => Ltl::TRUE,
            (_, Ltl::FALSE, _) | (true, _, Ltl::FALSE) => goal,
            (true, Ltl::TRUE, _) if self.under_finally(goal).is_some() => goal,
            (false, _, Ltl::FALSE) if self.under_globally(hold).is_some() => hold,
            _ => self.binary(if strong { Binary::Until } else { Binary::WeakUntil }, hold, goal),
        }
    }

    /// The `a` of `F a`.
    pub fn under_finally(&self, formula: Ltl) -> Option<Ltl> {
        if let Node::Binary(Binary::Until, [Ltl::TRUE, operand]) = self[formula] { Some(operand) } else { None }
    }

    /// The `a` of `G a`.
    pub fn under_globally(&self, formula: Ltl) -> Option<Ltl> {
        if let Node::Binary(Binary::WeakUntil, [operand, Ltl::FALSE]) = self[formula] { Some(operand) } else { None }
    }
}

struct Translator<'a> {
    normal: Normal,
    source: &'a Formulas,
    /// Whether a step belongs to the word, and its negation. They are constants on infinite words.
    alive: Ltl,
    dead: Ltl,
    done: Vec<[Option<Ltl>; 2]>,
}

impl Translator<'_> {
    /// `formula` if `positive` is set, else its negation.
    fn translate(&mut self, formula: Ltl, positive: bool) -> Ltl {
        if let Some(done) = self.done[formula.index()][usize::from(positive)] {
            return done;
        }
        let result = ltlsp_logic::deeper(|| self.translate_node(formula, positive));
        self.done[formula.index()][usize::from(positive)] = Some(result);
        result
    }

    fn translate_node(&mut self, formula: Ltl, positive: bool) -> Ltl {
        let source = self.source;
        match source[formula] {
            Node::Constant(value) => Ltl::constant(value == positive),
            Node::Signal(signal) => self.normal.literals(signal)[usize::from(!positive)],
            ref node @ (Node::And(_) | Node::Or(_)) => {
                let operands: Vec<_> =
                    node.operands().iter().map(|&operand| self.translate(operand, positive)).collect();
                self.normal.join(matches!(node, Node::And(_)) == positive, operands)
            }
            Node::Unary(Unary::Not, a) => self.translate(a, !positive),
            Node::Unary(operator, a) => {
                let a = self.translate(a, positive);
                match operator {
                    Unary::Next | Unary::StrongNext => {
                        let guarded = self.guard((operator == Unary::StrongNext) == positive, a);
                        self.normal.next(guarded)
                    }
                    Unary::Previous if positive => self.normal.unary(Unary::Previous, a),
                    Unary::Previous => {
                        let started = self.normal.unary(Unary::Previous, Ltl::TRUE);
                        let cases = [self.normal.unary(Unary::Not, started), self.normal.unary(Unary::Previous, a)];
                        self.normal.or(cases)
                    }
                    Unary::Finally => self.binary(Binary::Until, positive, Ltl::constant(positive), a),
                    Unary::Globally => self.binary(Binary::Release, positive, Ltl::constant(!positive), a),
                    Unary::Once => self.binary(Binary::Since, positive, Ltl::constant(positive), a),
                    Unary::Historically => self.binary(Binary::Triggered, positive, Ltl::constant(!positive), a),
                    Unary::Not => unreachable!("negation has its own case"),
                }
            }
            Node::Binary(Binary::Implies, [a, b]) => {
                let operands = [self.translate(a, !positive), self.translate(b, positive)];
                self.normal.join(!positive, operands)
            }
            Node::Binary(Binary::Iff, [a, b]) => {
                let cases = [true, false].map(|left| {
                    let both = [self.translate(a, left), self.translate(b, left == positive)];
                    self.normal.and(both)
                });
                self.normal.or(cases)
            }
            Node::Binary(operator, [a, b]) => {
                let (a, b) = (self.translate(a, positive), self.translate(b, positive));
                self.binary(operator, positive, a, b)
            }
        }
    }

    /// `operand` at a step that must belong to the word if `strong` is set, and else may lie beyond it.
    fn guard(&mut self, strong: bool, operand: Ltl) -> Ltl {
        self.normal.join(strong, [if strong { self.alive } else { self.dead }, operand])
    }

    /// A temporal operator, or its dual unless `positive` is set, on operands that are already translated.
    fn binary(&mut self, operator: Binary, positive: bool, a: Ltl, b: Ltl) -> Ltl {
        if matches!(operator, Binary::Since | Binary::Triggered) {
            let since = (operator == Binary::Since) == positive;
            return self.normal.binary(if since { Binary::Since } else { Binary::Triggered }, a, b);
        }
        let strong = matches!(operator, Binary::Until | Binary::StrongRelease) == positive;
        let until = matches!(operator, Binary::Until | Binary::WeakUntil) == positive;
        let (hold, goal) = if until { (a, b) } else { (b, self.normal.and([a, b])) };
        if self.alive == Ltl::TRUE {
            return self.normal.until(strong, hold, goal);
        }
        // The end of the word enforces an eventuality, so finite words need no fairness.
        let hold = self.guard(strong, hold);
        let goal = if strong { self.guard(true, goal) } else { goal };
        self.normal.until(false, hold, goal)
    }
}
