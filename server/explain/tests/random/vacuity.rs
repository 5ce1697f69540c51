//! No repair of a seeded random problem lets the system win by falsifying a premise or an assumption.

use super::*;

/// The histories that are tried against each repair.
const HISTORY_COUNT: usize = 24;

/// A problem without assumptions whose guarantees are `p -> q` or `G (p -> q)`, and the `p` or `F p` of each.
fn generate_implications(seed: u64) -> (Problem, Vec<Ltl>) {
    let mut rng = Rng::with_seed(seed);
    let base = random::problem(&mut rng, Shape { properties: 4, operators: 2, past: false, ..SHAPE });
    let (mut formulas, mut guarantees, mut premises) = (base.formulas().clone(), Vec::new(), Vec::new());
    for pair in base.properties().chunks_exact(2) {
        let (mut premise, mut formula) =
            (pair[0].formula, formulas.binary(Binary::Implies, pair[0].formula, pair[1].formula));
        if rng.bool() {
            (premise, formula) = (formulas.unary(Unary::Finally, premise), formulas.unary(Unary::Globally, formula));
        }
        premises.push(premise);
        guarantees.extend(guarantee(formula));
    }
    (Problem::new(formulas, base.signals().to_vec(), guarantees, base.semantics()), premises)
}

/// As [`generate_implications`], where each edge of an input asks for values of an output at fixed delays. Overlapping
/// responses conflict, and many candidate repairs relate the input to a later value of the output.
fn generate_timed_responses(seed: u64) -> (Problem, Vec<Ltl>) {
    let (mut rng, mut formulas) = (Rng::with_seed(seed), Formulas::default());
    let signals = [("i", Player::Environment), ("o", Player::System)];
    let signals = signals.map(|(name, driver)| Declaration { name: name.into(), driver });
    let [input, output] = [0, 1].map(|index| formulas.signal(ltlsp_logic::Signal(index)));
    let mut negate_if = |atom, is_negated| if is_negated { formulas.not(atom) } else { atom };
    let is_falling = rng.bool();
    let (before, after) = (negate_if(input, !is_falling), negate_if(input, is_falling));
    let values: Vec<Ltl> = (0..rng.usize(2..=4)).map(|_| negate_if(output, rng.bool())).collect();
    let edge = [before, formulas.unary(Unary::Next, after)];
    let trigger = formulas.and(edge);
    let response = values.into_iter().fold(Ltl::TRUE, |later, value| {
        let both = formulas.and([value, later]);
        formulas.unary(Unary::Next, both)
    });
    let implication = formulas.binary(Binary::Implies, trigger, response);
    let (formula, premise) = (formulas.unary(Unary::Globally, implication), formulas.unary(Unary::Finally, trigger));
    let timing = if rng.bool() { Timing::Mealy } else { Timing::Moore };
    let semantics = Semantics { timing, flavour: Flavour::Standard };
    (Problem::new(formulas, signals.into(), guarantee(formula).into(), semantics), vec![premise])
}

/// The inputs and the outputs of a random history that ends with a move of the environment, as formulas.
fn generate_history(draft: &mut Draft, rng: &mut Rng) -> [Ltl; 2] {
    let (problem, step_count) = (draft.of, rng.usize(1..=3));
    [Player::Environment, Player::System].map(|player| {
        let lacks_last_step = player == Player::System && problem.semantics().timing == Timing::Mealy;
        let mut literals = Vec::new();
        for step in 0..step_count - usize::from(lacks_last_step) {
            for signal in problem.driven_by(player) {
                let atom = draft.formulas.signal(signal);
                let literal = if rng.bool() { atom } else { draft.formulas.not(atom) };
                literals.push((0..step).fold(literal, |later, _| draft.formulas.unary(Unary::Next, later)));
            }
        }
        draft.formulas.and(literals)
    })
}

/// Whether the system can falsify `formula`, whatever the environment does.
fn is_falsifiable(draft: &mut Draft, formula: Ltl) -> bool {
    let denial = draft.formulas.not(formula);
    winner(&draft.problem(&[&guarantee(denial)])) == Player::System
}

#[test]
fn no_repair_is_vacuous() {
    let (mut premise_count, mut history_count) = (0, 0);
    for (seed, _) in problems(300) {
        let (problem, premises) =
            if seed % 4 == 0 { generate_timed_responses(seed) } else { generate_implications(seed) };
        if winner(&problem) == Player::System {
            continue;
        }
        let (mut explanation, mut rng) = (Explanation::default(), Rng::with_seed(seed));
        explain(&problem, Player::Environment, &Budget::default(), &mut |it| explanation.record(it)).unwrap();
        let mut draft = Draft { of: &problem, formulas: problem.formulas().clone() };
        for repair in &explanation.repairs {
            let copy = |it: &Property| Property { formula: draft.copy(&repair.formulas, it.formula), ..*it };
            let added: Vec<Property> = repair.assumptions.iter().map(copy).collect();
            let conjunction = draft.conjunction(&[&added], problem.signals().to_vec());
            let assumption = draft.copy(conjunction.formulas(), conjunction.goal());
            for &premise in &premises {
                if !is_falsifiable(&mut draft, premise) {
                    let both = draft.formulas.and([assumption, premise]);
                    assert!(!is_falsifiable(&mut draft, both), "seed {seed}: the system can falsify a premise");
                    premise_count += 1;
                }
            }
            // On finite words the system could also end the word within the history.
            for _ in (0..HISTORY_COUNT).filter(|_| !problem.is_finite()) {
                let [inputs, outputs] = generate_history(&mut draft, &mut rng);
                if draft.is_satisfiable(&[&guarantee(assumption), &guarantee(inputs), &guarantee(outputs)]) {
                    let (kept, deviation) = (draft.formulas.and([inputs, assumption]), draft.formulas.not(outputs));
                    let goal = draft.formulas.or([kept, deviation]);
                    assert!(!is_falsifiable(&mut draft, goal), "seed {seed}: the system can break the repair");
                    history_count += 1;
                }
            }
        }
    }
    assert!(premise_count >= 50 && history_count >= 500, "{premise_count} premises, {history_count} histories");
}
