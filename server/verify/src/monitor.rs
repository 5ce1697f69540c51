//! Monitors for formulas, built as further gates and latches on top of the circuit.
//!
//! A monitor is a tableau that only tracks what is owed. Each subformula has a literal that activates it; an
//! activated formula passes the duty on to its operands, now or through a latch, and free inputs guess where there is
//! a choice. A run satisfies the formula exactly if some guesses meet the monitor's conditions.

use std::collections::BTreeMap;

use ltlsp_budget::{Budget, Exhausted};
use ltlsp_circuit::{Aig, Lit};
use ltlsp_logic::{Binary, Ltl, Node, Unary, deeper};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::normal::{Normal, UNBOUNDED};
use crate::plan::Plan;

/// What one node of the product costs until the search ends.
const BYTES_PER_NODE: usize = 256;
const FAR: u32 = 32;

/// Whether a formula that looks this many steps ahead is judged late, from shared latches. With latches of their own,
/// the formulas of one long window would need the square of its length.
fn is_shared(horizon: u32) -> bool {
    horizon <= 1 || (FAR..UNBOUNDED).contains(&horizon)
}

/// The conditions under which one conjunct holds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Monitor {
    /// Literals that are high at every step.
    pub always: Vec<Lit>,
    /// Literals that are high again and again.
    pub recurring: Vec<Lit>,
    /// Literals that are high from some step on.
    pub persistent: Vec<Lit>,
    /// For `F a`, a literal that is high once the monitor has begun to watch `a`. Until then its latches are low.
    pub begun: Option<Lit>,
    /// The latches that belong to this monitor alone.
    pub latches: Vec<Lit>,
    /// A measure of its size.
    pub cost: usize,
}

/// A circuit with the monitors of a plan. The circuit's own nodes keep their places.
pub(crate) struct Product {
    pub aig: Aig,
    pub monitors: FxHashMap<Ltl, Monitor>,
}

impl Product {
    /// Adds the monitors to `aig`, in which `signals` are the literals of the plan's signals.
    pub fn new(aig: Aig, signals: &[Lit], plan: &Plan, budget: &Budget) -> Result<Self, Exhausted> {
        let mut builder = Builder {
            normal: &plan.normal,
            signals,
            registers: aig.latches().iter().map(|latch| (latch.next, latch.current)).collect(),
            aig,
            delays_signals: signals_are_cheaper(plan),
            exact: FxHashMap::default(),
            guessed: FxHashMap::default(),
            duties: BTreeMap::new(),
            monitor: Monitor::default(),
        };
        let monitors = plan.conjuncts.iter().map(|&conjunct| Ok((conjunct, builder.monitor(conjunct, budget)?)));
        let monitors = monitors.collect::<Result<_, _>>()?;
        Ok(Self { aig: builder.aig, monitors })
    }
}

/// Whether to remember signals rather than the formulas without `X` that stand beside an `X`. Either takes a latch,
/// but the latches of signals have simpler next values, and the circuit may have them already.
fn signals_are_cheaper(Plan { normal, order, .. }: &Plan) -> bool {
    let mut groups = FxHashSet::default();
    let mut remembered = vec![false; normal.formulas.count()];
    let mut signals = 0;
    for &formula in order.iter().rev() {
        let node = &normal[formula];
        let mixed = matches!(node, Node::And(_) | Node::Or(_)) && (1..UNBOUNDED).contains(&normal.horizon(formula));
        if mixed || remembered[formula.index()] {
            let present: Vec<Ltl> = node.operands().iter().copied().filter(|&a| normal.horizon(a) == 0).collect();
            present.iter().for_each(|operand| remembered[operand.index()] = true);
            signals += usize::from(matches!(node, Node::Signal(_)));
            groups.extend((mixed && !present.is_empty()).then_some(present));
        }
    }
    signals <= 3 * groups.len()
}

struct Builder<'a> {
    normal: &'a Normal,
    signals: &'a [Lit],
    aig: Aig,
    /// The latch that stores each literal. All monitors share them, with each other and with the circuit.
    registers: FxHashMap<Lit, Lit>,
    delays_signals: bool,
    /// The value that a formula of bounded horizon had some steps ago.
    exact: FxHashMap<(Ltl, u32), Lit>,
    /// For the monitor being built, literals that imply formulas which look ahead.
    guessed: FxHashMap<Ltl, Lit>,
    /// For the monitor being built, the literals that activate each formula.
    duties: BTreeMap<Ltl, Vec<Lit>>,
    monitor: Monitor,
}

impl Builder<'_> {
    fn monitor(&mut self, formula: Ltl, budget: &Budget) -> Result<Monitor, Exhausted> {
        let (normal, before) = (self.normal, self.aig.nodes().len());
        let bounded = |inner: Option<Ltl>| inner.filter(|&inner| normal.horizon(inner) != UNBOUNDED);
        let (always, eventually) = (normal.under_globally(formula), normal.under_finally(formula));
        if let Some(inner) = bounded(always.and_then(|inner| normal.under_finally(inner))) {
            self.monitor.recurring = vec![self.earlier(inner, normal.horizon(inner))];
        } else if let Some(inner) = bounded(eventually.and_then(|inner| normal.under_globally(inner))) {
            self.monitor.persistent = vec![self.earlier(inner, normal.horizon(inner))];
        } else if let Some(inner) = always {
            self.activate(inner, Lit::TRUE);
        } else if let Some(inner) = eventually {
            self.watch_once(inner);
        } else {
            let first = !self.previous(Lit::TRUE);
            self.activate(formula, first);
        }
        // Operands have smaller ids, so a formula has all its duties by the time it is taken.
        while let Some((formula, duties)) = self.duties.pop_last() {
            budget.check_size(self.aig.nodes().len() * BYTES_PER_NODE)?;
            let active = self.join(false, duties);
            if active != Lit::FALSE {
                self.enforce(formula, active);
            }
        }
        // Guesses under a past operator are made, and must be kept, from step 0 on.
        self.monitor.begun = self.monitor.begun.filter(|_| self.guessed.is_empty());
        self.guessed.clear();
        self.monitor.cost = self.aig.nodes().len() - before;
        Ok(std::mem::take(&mut self.monitor))
    }

    fn watch_once(&mut self, formula: Ltl) {
        let (done, horizon) = (self.own_latch(), self.normal.horizon(formula));
        let now = if is_shared(horizon) {
            let (late_enough, held) = (self.before(Lit::TRUE, horizon), self.earlier(formula, horizon));
            self.aig.and(late_enough, held)
        } else {
            let guess = self.guess();
            let now = self.aig.and(guess, !done);
            self.activate(formula, now);
            now
        };
        let begun = self.aig.or(done, now);
        self.aig.set_next(done, begun);
        self.monitor.recurring.push(begun);
        self.monitor.begun = Some(begun);
    }

    fn activate(&mut self, formula: Ltl, when: Lit) {
        self.duties.entry(formula).or_default().push(when);
    }

    fn require(&mut self, when: Lit, condition: Lit) {
        let met = self.aig.or(!when, condition);
        self.monitor.always.extend((met != Lit::TRUE).then_some(met));
    }

    /// Makes `formula` hold at the steps where `active` is high.
    fn enforce(&mut self, formula: Ltl, active: Lit) {
        let normal = self.normal;
        let horizon = normal.horizon(formula);
        let ahead = || normal[formula].operands().iter().copied().filter(|&operand| normal.horizon(operand) > 0);
        let choice = matches!(normal[formula], Node::Or(_)) && ahead().count() > 1;
        let shares = active == Lit::TRUE && is_shared(horizon);
        match normal[formula] {
            Node::And(ref operands) if horizon > 0 => {
                operands.iter().for_each(|&operand| self.activate(operand, active))
            }
            // Waiting until a bounded formula is decided saves guesses, and its latches are shared.
            _ if horizon == 0 || shares || (choice && horizon != UNBOUNDED) => {
                let was_active = match active {
                    Lit::TRUE => self.before(active, horizon),
                    _ => (0..horizon).fold(active, |literal, _| self.own_previous(literal)),
                };
                let held = self.earlier(formula, horizon);
                self.require(was_active, held);
            }
            Node::Or(ref operands) => {
                let present = operands.iter().filter(|&&operand| normal.horizon(operand) == 0);
                let present = present.map(|&operand| self.earlier(operand, 0)).collect();
                let met = self.join(false, present);
                let mut open = self.aig.and(active, !met);
                let mut ahead = ahead().peekable();
                while let Some(operand) = ahead.next() {
                    let guess = if ahead.peek().is_some() { self.guess() } else { Lit::TRUE };
                    let chosen = self.aig.and(open, guess);
                    self.activate(operand, chosen);
                    open = self.aig.and(open, !guess);
                }
            }
            Node::Unary(Unary::Next, operand) => {
                let due = self.own_previous(active);
                self.activate(operand, due);
            }
            Node::Binary(operator @ (Binary::Until | Binary::WeakUntil), [hold, goal]) => {
                let waited = if active == Lit::TRUE { Lit::FALSE } else { self.own_latch() };
                let owed = self.aig.or(active, waited);
                let reached = if normal.horizon(goal) == 0 { self.earlier(goal, 0) } else { self.attempt(goal, owed) };
                let waiting = self.aig.and(owed, !reached);
                if waited != Lit::FALSE {
                    self.aig.set_next(waited, waiting);
                }
                self.activate(hold, waiting);
                self.monitor.recurring.extend((operator == Binary::Until).then_some(!waiting));
            }
            _ => {
                let held = self.implying(formula);
                self.require(active, held);
            }
        }
    }

    /// A guess that is high only where `formula` holds and `when` is high.
    fn attempt(&mut self, formula: Ltl, when: Lit) -> Lit {
        let guess = self.guess();
        let chosen = self.aig.and(when, guess);
        self.activate(formula, chosen);
        chosen
    }

    /// A literal that implies `formula` and can be high wherever it holds, for the operands of past operators.
    fn implying(&mut self, formula: Ltl) -> Lit {
        if self.normal.horizon(formula) == 0 {
            return self.earlier(formula, 0);
        }
        if let Some(&known) = self.guessed.get(&formula) {
            return known;
        }
        let literal = match self.normal[formula].is_past() {
            true => deeper(|| self.past(formula)),
            false => self.attempt(formula, Lit::TRUE),
        };
        self.guessed.insert(formula, literal);
        literal
    }

    fn past(&mut self, formula: Ltl) -> Lit {
        match self.normal[formula] {
            Node::Unary(Unary::Previous, operand) => {
                let operand = self.implying(operand);
                self.previous(operand)
            }
            Node::Binary(operator, operands) => {
                let dual = operator == Binary::Triggered;
                let [hold, start] = operands.map(|operand| self.implying(operand).negated_if(dual));
                let before = self.aig.add_latch();
                let kept = self.aig.and(hold, before);
                let since = self.aig.or(start, kept);
                self.aig.set_next(before, since);
                self.registers.insert(since, before);
                since.negated_if(dual)
            }
            ref node => unreachable!("{node:?} is not a past operator"),
        }
    }

    /// The value that `formula` had `delay` steps ago, from step `delay` on. Its horizon is at most `delay`.
    fn earlier(&mut self, mut formula: Ltl, mut delay: u32) -> Lit {
        while let Node::Unary(Unary::Next, operand) = self.normal[formula] {
            (formula, delay) = (operand, delay - 1);
        }
        if let Some(&known) = self.exact.get(&(formula, delay)) {
            return known;
        }
        let normal = self.normal;
        let literal = deeper(|| match normal[formula] {
            Node::Constant(value) => Lit::FALSE.negated_if(value),
            Node::Unary(Unary::Not, operand) => !self.earlier(operand, delay),
            ref node @ (Node::And(_) | Node::Or(_)) => {
                let all = matches!(node, Node::And(_));
                let together = |operand: &&Ltl| !self.delays_signals && delay > 0 && normal.horizon(**operand) == 0;
                let (present, others): (Vec<&Ltl>, Vec<&Ltl>) = node.operands().iter().partition(together);
                let present = present.into_iter().map(|&operand| self.earlier(operand, 0)).collect();
                let present = self.join(all, present);
                let mut operands: Vec<_> = others.into_iter().map(|&operand| self.earlier(operand, delay)).collect();
                operands.push((0..delay).fold(present, |literal, _| self.stored(literal)));
                self.join(all, operands)
            }
            _ if delay > 0 => {
                let later = self.earlier(formula, delay - 1);
                self.stored(later)
            }
            Node::Signal(signal) => self.signals[signal.index()],
            _ => self.past(formula),
        });
        self.exact.insert((formula, delay), literal);
        literal
    }

    /// The previous value of `literal`, and anything at step 0.
    fn stored(&mut self, literal: Lit) -> Lit {
        match self.registers.get(&!literal) {
            _ if literal.node() == 0 => literal,
            Some(&opposite) if !self.registers.contains_key(&literal) => !opposite,
            _ => self.previous(literal),
        }
    }

    /// The previous value of `literal`, and 0 at step 0.
    fn previous(&mut self, literal: Lit) -> Lit {
        *self.registers.entry(literal).or_insert_with(|| {
            let latch = self.aig.add_latch();
            self.aig.set_next(latch, literal);
            latch
        })
    }

    /// The value of `literal` `delay` steps ago, and 0 until there is one.
    fn before(&mut self, literal: Lit, delay: u32) -> Lit {
        (0..delay).fold(literal, |literal, _| self.previous(literal))
    }

    /// As [`Self::previous`], in a latch of this monitor.
    fn own_previous(&mut self, literal: Lit) -> Lit {
        if let Some(&shared) = self.registers.get(&literal) {
            return shared;
        }
        let latch = self.own_latch();
        self.aig.set_next(latch, literal);
        latch
    }

    fn own_latch(&mut self) -> Lit {
        let latch = self.aig.add_latch();
        self.monitor.latches.push(latch);
        latch
    }

    fn guess(&mut self) -> Lit {
        self.aig.add_input("")
    }

    /// The conjunction of `literals` if `all` is set, else their disjunction.
    fn join(&mut self, all: bool, literals: Vec<Lit>) -> Lit {
        literals
            .into_iter()
            .fold(Lit::TRUE, |rest, literal| self.aig.and(rest, literal.negated_if(!all)))
            .negated_if(!all)
    }
}
