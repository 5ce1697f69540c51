//! Every operation against truth tables, through collection, sifting and spent budgets.

use std::time::Duration;

use ltlsp_bdd::{Bdd, Manager, Result, Var};
use ltlsp_budget::{Budget, Exhausted};

const VARS: usize = 6;

fn table_of(value: impl Fn(usize) -> bool) -> u64 {
    (0..64).fold(0, |table, row| table | u64::from(value(row)) << row)
}

fn table(f: &Bdd) -> u64 {
    table_of(|row| f.evaluate(|var| row >> var.index() & 1 == 1))
}

fn at(table: u64, row: usize) -> bool {
    table >> row & 1 == 1
}

#[test]
fn random_call_sequences_match_truth_tables() -> Result<()> {
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let manager = Manager::new(&Budget::default());
        let (first, second) = manager.new_pair();
        let vars: Vec<Var> = [first, second].into_iter().chain((2..VARS).map(|_| manager.new_var())).collect();
        let mut pool: Vec<Bdd> = vars.iter().map(|&var| manager.var(var)).collect();
        pool.extend([manager.constant(false), manager.constant(true)]);
        for _ in 0..1500 {
            let [f, g, h] = [(); 3].map(|()| pool[rng.usize(..pool.len())].negated_if(rng.bool()));
            let [a, b, c] = [&f, &g, &h].map(table);
            let mask = rng.usize(..64) & rng.usize(..64);
            let set = manager.var_set(vars.iter().copied().filter(|var| mask >> var.index() & 1 == 1));
            let exists = |t: u64| table_of(|row| (0..64).any(|other| (other ^ row) & !mask == 0 && at(t, other)));
            let (result, expected) = match rng.usize(..8) {
                0 => (f.and(&g)?, a & b),
                1 => (manager.any([f.clone(), g.clone(), h])?, a | b | c),
                2 => (f.xor(&g)?, a ^ b),
                3 => (f.ite(&g, &h)?, a & b | !a & c),
                4 => (f.and_exists(&g, &set)?, exists(a & b)),
                5 => (f.forall(&set)?, !exists(!a)),
                6 => {
                    let restricted = f.restrict(&g)?;
                    assert!(restricted.support().iter().all(|var| f.support().contains(var)));
                    (restricted.and(&g)?, a & b)
                }
                _ => {
                    let (x, y) = (rng.usize(..3), rng.usize(3..VARS));
                    let substitution = manager.substitution([(vars[x], g.clone()), (vars[y], h)]);
                    let set = |row: usize, bit: usize, value: bool| row & !(1 << bit) | usize::from(value) << bit;
                    (f.compose(&substitution)?, table_of(|row| at(a, set(set(row, x, at(b, row)), y, at(c, row)))))
                }
            };
            assert_eq!(table(&result), expected, "seed {seed}");
            assert_eq!(f.intersects(&g)?, a & b != 0);
            assert_eq!(f.pick().map(|literals| table(&manager.cube(literals)) & !a), (a != 0).then_some(0));
            assert!(pool.iter().all(|other| (*other == result) == (table(other) == expected)), "not canonical");
            pool.push(result);
            if pool.len() > 30 {
                pool.swap_remove(rng.usize(VARS..pool.len()));
            }
            if rng.usize(..50) == 0 {
                let before: Vec<u64> = pool.iter().map(table).collect();
                manager.sift();
                assert_eq!(pool.iter().map(table).collect::<Vec<_>>(), before);
                assert_eq!(manager.level(second), manager.level(first) + 1);
            }
        }
    }
    Ok(())
}

/// Two words are equal, in the order that takes exponentially many nodes.
fn equal_words(manager: &Manager, width: usize) -> Result<Bdd> {
    let bits: Vec<Bdd> = (0..2 * width).map(|_| manager.var(manager.new_var())).collect();
    (0..width).try_fold(manager.constant(true), |equal, bit| equal.and(&bits[bit].iff(&bits[width + bit])?))
}

#[test]
fn automatic_sifting_escapes_a_bad_order() -> Result<()> {
    let equal = equal_words(&Manager::new(&Budget::new(None, 32 << 20)), 40)?;
    assert!(equal.evaluate(|var| var.index() % 40 == 7));
    assert!(!equal.evaluate(|var| var.index() == 7));
    Ok(())
}

#[test]
fn a_spent_budget_is_an_error_and_the_manager_survives() -> Result<()> {
    for (budget, reason) in
        [(Budget::new(None, 1 << 20), Exhausted::Memory), (Budget::default().at_most(Duration::ZERO), Exhausted::Time)]
    {
        let manager = Manager::new(&budget);
        manager.set_sifting(false);
        assert_eq!(equal_words(&manager, 40), Err(reason));
        manager.set_budget(&Budget::default());
        assert_eq!(equal_words(&manager, 3)?.support().len(), 6);
    }
    Ok(())
}

#[test]
fn long_chains_do_not_overflow_the_stack() -> Result<()> {
    let manager = Manager::new(&Budget::default());
    manager.set_sifting(false);
    let vars: Vec<Var> = (0..100_000).map(|_| manager.new_var()).collect();
    let all = manager.cube(vars.iter().map(|&var| (var, true)));
    assert_eq!(all.exists(&manager.var_set([vars[99_999]]))?.size(), 99_999);
    Ok(())
}
