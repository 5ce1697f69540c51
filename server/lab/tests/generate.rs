//! The generator of training pairs.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use ltlsp_budget::Budget;
use ltlsp_logic::{Binary, Node, Player, Problem, Timing, Unary};
use ltlsp_neural::{Candidate, Pair, SLOTS, Source};
use ltlsp_verify::{Conclusion, Violation};
use tempfile::TempDir;

/// The exit status, and both outputs together. `arguments` are split at spaces, and `paths` follow them.
fn lab(arguments: &str, paths: &[(&str, &Path)]) -> (Option<i32>, String) {
    let mut lab = Command::new(env!("CARGO_BIN_EXE_ltlsp-lab"));
    lab.args(arguments.split(' '));
    for (flag, path) in paths {
        lab.arg(flag).arg(path);
    }
    let output = lab.output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

struct Run {
    folder: TempDir,
    report: String,
}

fn generate(arguments: &str, paths: &[(&str, &Path)]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let (code, report) = lab(&format!("generate {arguments}"), &[paths, &[("--out", folder.path())]].concat());
    assert_eq!(code, Some(0), "{report}");
    Run { folder, report }
}

impl Run {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn pairs(&self, name: &str) -> Vec<Pair> {
        self.text(name).lines().map(|line| Pair::parse(line).unwrap()).collect()
    }

    /// The pairs of the first shard, which must be balanced, distinct and right.
    fn checked(&self, count: usize) -> Vec<(Problem, Candidate)> {
        let pairs: Vec<_> = self.pairs(FIRST).into_iter().map(|pair| (pair.problem, pair.label.unwrap())).collect();
        let mut sizes = HashMap::new();
        for (problem, Candidate { player, aig }) in &pairs {
            assert!(ltlsp_verify::check(problem, aig, *player, &Budget::default()).unwrap().holds());
            *sizes.entry(aig.size()).or_insert(0) += 1;
        }
        assert_eq!(pairs.iter().map(|(problem, _)| identity(problem)).collect::<HashSet<_>>().len(), count);
        assert_eq!(pairs.iter().filter(|(_, label)| label.player == Player::Environment).count(), count / 2);
        assert!(pairs.len() == count && sizes.values().all(|&same| same * 5 <= count), "{sizes:?}");
        pairs
    }
}

const FIRST: &str = "000000.pairs";
static MIX: LazyLock<Vec<(Problem, Candidate)>> =
    LazyLock::new(|| generate("--shards 0..1 --pairs 300 --seed 1", &[]).checked(300));

fn identity(problem: &Problem) -> u64 {
    Source::without_weak_until(problem).or_else(|_| Source::new(problem)).unwrap().fingerprint()
}

fn only(source: &str, count: usize, paths: &[(&str, &Path)]) -> Vec<(Problem, Candidate)> {
    let run = generate(&format!("--shards 0..1 --pairs {count} --seed 1 --source {source}"), paths);
    let counted = |line: &str| line.split_whitespace().take(2).eq([source, &count.to_string()]);
    assert!(run.report.lines().any(counted), "{}", run.report);
    run.checked(count)
}

fn owed(problem: &Problem, debtor: Player) -> usize {
    problem.properties().iter().filter(|property| property.section.debtor() == debtor).count()
}

fn has_node(problem: &Problem, is_it: impl Fn(&Node) -> bool) -> bool {
    problem.formulas().subformulas(problem.goal()).into_iter().any(|formula| is_it(&problem.formulas()[formula]))
}

/// The length of the longest chain of `X` directly above a signal or its negation.
fn longest_delay(problem: &Problem) -> usize {
    let formulas = problem.formulas();
    let below =
        |formula: &_| if let Node::Unary(Unary::Next, operand) = formulas[*formula] { Some(operand) } else { None };
    let chains =
        formulas.subformulas(problem.goal()).into_iter().map(|top| std::iter::successors(Some(top), below).count());
    chains.max().unwrap() - 1
}

#[test]
fn the_mix_has_hard_circuits_both_timings_and_both_spellings_of_weak_until() {
    let count = |is_it: &dyn Fn(&Problem, &Candidate) -> bool| MIX.iter().filter(|(a, b)| is_it(a, b)).count();
    assert!(count(&|_, label| label.aig.gate_count() >= 4) >= 30);
    assert!((2..60).contains(&count(&|problem, _| problem.semantics().timing == Timing::Moore)));
    assert!(count(&|problem, _| has_node(problem, |node| matches!(node, Node::Binary(Binary::WeakUntil, _)))) >= 5);
    let is_spelt_out = |problem: &Problem, node: &Node| {
        let operands = || node.operands().iter().map(|&operand| &problem.formulas()[operand]);
        let is_until = |node: &Node, hold| matches!(*node, Node::Binary(Binary::Until, [left, _]) if left == hold);
        matches!(node, Node::Or(_))
            && operands()
                .any(|it| matches!(*it, Node::Unary(Unary::Globally, hold) if operands().any(|it| is_until(it, hold))))
    };
    assert!(count(&|problem, _| has_node(problem, |node| is_spelt_out(problem, node))) >= 5);
}

#[test]
fn no_output_of_a_label_could_simply_be_low() {
    for (problem, Candidate { player, aig }) in MIX.iter() {
        // AIGER lists the outputs after the header, the inputs and the latches.
        let text = String::from_utf8(ltlsp_circuit::write(aig, ltlsp_circuit::Format::Aag)).unwrap();
        for output in
            (0..aig.outputs().len()).filter(|&output| aig.outputs()[output].value != ltlsp_circuit::Lit::FALSE)
        {
            let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
            lines[1 + aig.inputs().len() + aig.latches().len() + output] = "0\n";
            let lowered = ltlsp_circuit::read(lines.concat().as_bytes()).unwrap().aig;
            let conclusion = ltlsp_verify::check(problem, &lowered, *player, &Budget::default()).unwrap();
            assert!(matches!(conclusion, Conclusion::Violated(Violation::Run(_))), "{problem:?}");
        }
    }
}

#[test]
fn a_shard_depends_only_on_its_seed_and_number() {
    let [all, one, other] = ["1..3 --seed 5 --jobs 2", "2..3 --seed 5", "2..3 --seed 6"]
        .map(|arguments| generate(&format!("--pairs 40 --effort 1 --shards {arguments}"), &[]));
    for name in ["000002.pairs", "000002.open"] {
        assert_eq!(all.text(name), one.text(name));
        assert_ne!(all.text(name), other.text(name));
    }
    assert_ne!(all.text("000001.pairs"), all.text("000002.pairs"));
    assert!(one.pairs("000002.open").iter().all(|pair| pair.label.is_none()));
}

#[test]
fn a_second_run_makes_only_what_is_missing() {
    let arguments = "--shards 0..2 --pairs 20 --seed 1";
    let run = generate(arguments, &[]);
    let second = run.text("000001.pairs");
    std::fs::write(run.path(FIRST), "kept").unwrap();
    std::fs::remove_file(run.path("000001.pairs")).unwrap();
    let again = || lab(&format!("generate {arguments}"), &[("--out", run.folder.path())]);
    assert_eq!((again().0, run.text(FIRST), run.text("000001.pairs")), (Some(0), "kept".into(), second));
    assert_eq!(again(), (Some(0), "all shards exist\n".into()));
    let names = std::fs::read_dir(run.folder.path()).unwrap().map(|entry| entry.unwrap().file_name());
    assert!(names.into_iter().all(|name| name.to_string_lossy().starts_with("00000")));
}

#[test]
fn excluded_specifications_never_come_back() {
    let arguments = "--shards 0..1 --pairs 60 --seed 2 --effort 1";
    let identities = |run: &Run| {
        let pairs = [FIRST, "000000.open"].into_iter().flat_map(|name| run.pairs(name));
        pairs.map(|pair| identity(&pair.problem)).collect::<HashSet<_>>()
    };
    let first = generate(arguments, &[]);
    let second = generate(arguments, &[("--exclude", &first.path(FIRST)), ("--exclude", &first.path("000000.open"))]);
    second.checked(60);
    assert!(identities(&first).is_disjoint(&identities(&second)));
}

#[test]
fn the_papers_procedure_keeps_its_limits() {
    let pairs = only("paper", 14, &[]);
    for (problem, _) in &pairs {
        assert!(owed(problem, Player::System) <= 10 && owed(problem, Player::Environment) <= 3);
        assert!([Player::System, Player::Environment].iter().all(|&side| problem.driven_by(side).count() <= 5));
    }
    assert!(
        pairs.iter().any(|(problem, label)| label.player == Player::System && owed(problem, Player::Environment) > 0)
    );
}

#[test]
fn buses_repeat_patterns_over_many_signals() {
    let pairs = only("bus", 20, &[]);
    let widest = pairs.iter().map(|(problem, _)| problem.driven_by(Player::System).count()).max().unwrap();
    assert!(2 * widest > SLOTS.into(), "{widest}");
    assert!(pairs.iter().map(|(problem, _)| problem.properties().len()).sum::<usize>() > 4 * pairs.len());
}

#[test]
fn the_sources_with_parents_need_more_logic_than_duels() {
    let [duel, counter, join, breed, prune] =
        ["duel", "counter", "join", "breed", "prune"].map(|source| only(source, 150, &[]));
    let logic = |pairs: &[(Problem, Candidate)], winner| {
        pairs.iter().filter(|(_, label)| label.player == winner).map(|(_, label)| label.aig.size()).sum::<usize>()
    };
    for (pairs, winner) in
        [(counter, Player::Environment), (join, Player::System), (breed, Player::System), (prune, Player::Environment)]
    {
        assert!(
            logic(&pairs, winner) > logic(&duel, winner),
            "{winner:?}: {} against {}",
            logic(&pairs, winner),
            logic(&duel, winner)
        );
    }
}

#[test]
fn the_quotas_set_the_share_of_unrealizable_pairs_and_the_least_gates() {
    let pairs = generate("--shards 0..1 --pairs 20 --seed 1 --unrealizable 10 --min-gates 3", &[]).pairs(FIRST);
    let labels: Vec<_> = pairs.into_iter().map(|pair| pair.label.unwrap()).collect();
    assert_eq!(labels.iter().filter(|label| label.player == Player::Environment).count(), 2);
    assert!(labels.len() == 20 && labels.iter().all(|label| label.aig.gate_count() >= 3));
}

#[test]
fn grouped_specifications_and_their_nested_contracts_survive_their_lines() {
    // Without assumptions, a disjunction of temporal formulas with a conjunction among them is a nested contract.
    let is_nested = |problem: &Problem| {
        let formulas = problem.formulas();
        let is_contract = |node: &Node| {
            matches!(node, Node::Or(_)) && node.operands().iter().any(|&it| matches!(formulas[it], Node::And(_)))
        };
        owed(problem, Player::Environment) == 0
            && problem.properties().iter().any(|property| is_contract(&formulas[property.formula]))
    };
    let count_nested = |percent: u32| {
        let run = generate(&format!("--shards 0..1 --pairs 100 --seed 1 --source duel --grouped {percent}"), &[]);
        run.checked(100).iter().filter(|(problem, _)| is_nested(problem)).count()
    };
    assert!(count_nested(100) >= count_nested(0) + 3);
}

#[test]
fn doubling_a_source_raises_its_share() {
    let count_excerpts = |options: &str| -> usize {
        let report = generate(&format!("--shards 0..1 --pairs 60 --seed 1{options}"), &[]).report;
        let row = report.lines().find_map(|line| line.strip_prefix("excerpt"));
        row.map_or(0, |row| row.split_whitespace().next().unwrap().parse().unwrap())
    };
    assert!(count_excerpts(" --double excerpt,excerpt,excerpt,excerpt,excerpt") > 2 * count_excerpts(""));
}

#[test]
fn subsets_range_from_a_few_guarantees_to_whole_files() {
    let counts: Vec<_> = only("subset", 40, &[]).iter().map(|(problem, _)| owed(problem, Player::System)).collect();
    assert!(counts.iter().any(|&count| count <= 3) && counts.iter().any(|&count| count >= 12), "{counts:?}");
}

/// A corpus in which each kind of file has a delay of its own: 7 if it may be excerpted, else 10 or more.
fn corpus() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let files = (0..20).map(|index| (format!("a{index:02}"), if index % 5 == 0 { 10 } else { 7 }));
    for (family, delay) in files.chain((0..9).map(|index| (format!("b{index}/tsl_smart_home_jarvis"), 13))) {
        std::fs::create_dir_all(folder.path().join(&family)).unwrap();
        let text = format!(
            ".inputs a b\n.outputs c d\nassume G F a\nG (c -> {}d)\nG (a -> F c)\nG (b -> !d)\n",
            "X ".repeat(delay)
        );
        std::fs::write(folder.path().join(family).join("one.ltl"), text).unwrap();
    }
    folder
}

#[test]
fn evaluation_files_are_neither_excerpted_nor_mined_for_training() {
    let corpus = corpus();
    let pairs = only("excerpt", 40, &[("--corpus", corpus.path())]);
    let delays: HashSet<usize> = pairs.iter().map(|(problem, _)| longest_delay(problem)).collect();
    assert!(delays.contains(&7) && !delays.contains(&10) && !delays.contains(&13), "{delays:?}");

    let table = corpus.path().join("table");
    for (command, expected) in [("mine --full", [true, false, false]), ("mine", [true, true, false])] {
        assert_eq!(lab(command, &[("-o", &table), ("--", corpus.path())]).0, Some(0));
        let table = std::fs::read_to_string(&table).unwrap();
        assert_eq!([7, 10, 13].map(|delay| table.contains(&format!("-> {}o", "X ".repeat(delay)))), expected);
    }
}

#[test]
fn what_cannot_work_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("table");
    for (text, arguments, words) in [
        ("", "--shards 3..3 --pairs 10", "it is empty"),
        ("", "--shards 0..1 --pairs 4", "4 is not in 5.."),
        ("", "--shards 0..1 --pairs 10", "needs both assumptions and guarantees"),
        ("nonsense", "--shards 0..1 --pairs 10", "is not a table of patterns"),
        ("family\ttsl_smart_home_jarvis\t1", "--shards 0..1 --pairs 10", "kept for evaluation"),
        ("family\tf\t1\nassume\tf=1/1\ti0\nguarantee\tf=1/1\to0", "--shards 0..1 --pairs 10 --source paper", "no more"),
    ] {
        std::fs::write(&table, text).unwrap();
        let (code, report) =
            lab(&format!("generate --seed 1 {arguments}"), &[("--patterns", &table), ("--out", folder.path())]);
        assert!(code == Some(2) && report.contains(words) && !folder.path().join(FIRST).exists(), "{report}");
    }
}

#[test]
fn time_outs_fit_the_network_and_are_beyond_the_teacher() {
    let folder = tempfile::tempdir().unwrap();
    let set = folder.path().join("set.open");
    let (code, report) = lab("timeouts --count 2 --timeout 0.05", &[("--out", &set)]);
    assert_eq!(code, Some(0), "{report}");
    let pairs: Vec<Pair> =
        std::fs::read_to_string(set).unwrap().lines().map(|line| Pair::parse(line).unwrap()).collect();
    assert_eq!(pairs.len(), 2);
    for Pair { problem, label } in pairs {
        let budget = Budget::counted(Duration::from_millis(2), 256 << 20);
        assert!(label.is_none() && ltlsp_games::solve(&problem, &budget).and_then(|it| it.circuit()).is_err());
    }
}

#[test]
#[ignore = "needs the SYNTCOMP corpus and the model's test sets"]
fn the_real_corpus_and_test_sets_serve() {
    let shared = std::env::var_os("LTLSP_SHARED")
        .map_or(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared"), PathBuf::from);
    let paths = ["corpus/ltl", "neural/test-paper.jsonl.gz", "neural/test-hard.jsonl.gz"].map(|path| shared.join(path));
    only("excerpt", 100, &[("--corpus", &paths[0]), ("--exclude", &paths[1]), ("--exclude", &paths[2])]);
}
