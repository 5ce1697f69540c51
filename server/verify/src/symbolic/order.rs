//! A first variable order for a circuit with its monitors.

use ltlsp_circuit::{Aig, Lit, Node};

/// A function of more variables says little about which of them belong together.
const WIDEST_SUPPORT: usize = 12;
/// A circuit with fewer gates is small in any order.
const LARGE_CIRCUIT: usize = 40;

/// The nodes of the inputs and latches that `roots` depend on, from the top of the order down.
///
/// Most large strategies are BDDs written as multiplexers, and are small only in the order that they came from. So the
/// first `circuit` nodes come in that order, and the monitors' variables join those that they depend on.
pub(super) fn arrange(aig: &Aig, circuit: usize, roots: &[Lit]) -> Vec<usize> {
    let (nodes, mut order) = (aig.nodes(), by_supports(aig, roots));
    if nodes[..circuit].iter().filter(|node| matches!(node, Node::And(..))).count() < LARGE_CIRCUIT {
        return order;
    }
    let mut places: Vec<Option<f64>> = vec![None; nodes.len()];
    for (place, variable) in by_multiplexers(&nodes[..circuit], &order).into_iter().enumerate() {
        places[variable] = Some(place as f64);
    }
    // A gate lies amid its operands and a latch beside its next value, which may come later: hence the second pass.
    for index in (0..nodes.len()).chain(0..nodes.len()) {
        places[index] = places[index].or_else(|| match nodes[index] {
            Node::And(a, b) => places[a.node()].into_iter().chain(places[b.node()]).reduce(f64::midpoint),
            Node::Latch(latch) => places[aig.latches()[latch].next.node()].map(f64::next_up),
            Node::False | Node::Input(_) => None,
        });
    }
    order.iter().fold(0.0, |previous, &variable| *places[variable].get_or_insert(previous));
    order.sort_by(|&a, &b| places[a].partial_cmp(&places[b]).expect("places are numbers"));
    order
}

/// Those of `variables` that a gate reads, in the order of the BDD that the gates most resemble.
fn by_multiplexers(nodes: &[Node], variables: &[usize]) -> Vec<usize> {
    let is_gate = |node: usize| matches!(nodes[node], Node::And(..));
    // A gate that reads a variable and a gate votes for that variable to lie above those that the other gate tests.
    let (mut tested, mut read) = (vec![[None; 2]; nodes.len()], vec![false; nodes.len()]);
    let (mut below, mut against) = (vec![Vec::new(); nodes.len()], vec![0; nodes.len()]);
    for (index, node) in nodes.iter().enumerate() {
        let Node::And(a, b) = *node else { continue };
        let [a, b] = if is_gate(a.node()) && !is_gate(b.node()) { [b, a] } else { [a, b] }.map(Lit::node);
        (read[a], read[b]) = (true, true);
        tested[index] = match (is_gate(a), is_gate(b)) {
            (false, false) => [Some(a), Some(b)],
            (false, true) => {
                for lower in tested[b].into_iter().flatten().filter(|&lower| lower != a) {
                    below[a].push(lower);
                    against[lower] += 1;
                }
                [Some(a), None]
            }
            (true, _) => tested[b],
        };
    }
    let votes: Vec<usize> = against.iter().zip(&below).map(|(against, below)| 1 + against + below.len()).collect();
    let mut order: Vec<usize> = variables.iter().copied().filter(|&node| read.get(node) == Some(&true)).collect();
    for place in 0..order.len() {
        let share_against = |&index: &usize| (against[order[index]] << 10) / votes[order[index]];
        let best = (place..order.len()).min_by_key(share_against).unwrap_or(place);
        order[place..=best].rotate_right(1);
        below[order[place]].iter().for_each(|&lower| against[lower] -= 1);
    }
    order
}

/// An order that keeps the variables of each small function together.
fn by_supports(aig: &Aig, roots: &[Lit]) -> Vec<usize> {
    let nodes = aig.nodes();
    // Number the variables by first use.
    let (mut items, mut item_of) = (Vec::new(), vec![usize::MAX; nodes.len()]);
    let mut seen = vec![false; nodes.len()];
    let mut todo: Vec<Lit> = roots.iter().rev().copied().collect();
    while let Some(literal) = todo.pop() {
        let index = literal.node();
        match nodes[index] {
            _ if std::mem::replace(&mut seen[index], true) => continue,
            Node::False => continue,
            Node::And(a, b) => {
                todo.extend([b, a]);
                continue;
            }
            Node::Latch(latch) => todo.push(aig.latches()[latch].next),
            Node::Input(_) => {}
        }
        item_of[index] = items.len();
        items.push(index);
    }

    // The groups are the supports of the largest functions that are narrow enough.
    let mut supports: Vec<Option<Vec<usize>>> = Vec::with_capacity(nodes.len());
    let mut grouped = vec![false; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        supports.push(match *node {
            _ if !seen[index] => None,
            Node::False => Some(Vec::new()),
            Node::Input(_) | Node::Latch(_) => Some(vec![item_of[index]]),
            Node::And(a, b) => {
                let both = supports[a.node()].as_ref().zip(supports[b.node()].as_ref());
                let union = both.map(|(a, b)| union(a, b)).filter(|union| union.len() <= WIDEST_SUPPORT);
                [a, b].iter().for_each(|operand| grouped[operand.node()] |= union.is_none());
                union
            }
        });
    }
    roots.iter().for_each(|root| grouped[root.node()] = true);
    let mut groups: Vec<Vec<usize>> = supports
        .iter()
        .zip(grouped)
        .filter_map(|(support, grouped)| support.as_ref().filter(|_| grouped).cloned())
        .collect();
    groups.extend(
        aig.latches()
            .iter()
            .filter(|latch| seen[latch.current.node()])
            .filter_map(|latch| Some(union(supports[latch.next.node()].as_ref()?, &[item_of[latch.current.node()]]))),
    );
    groups.sort_unstable();
    groups.dedup();
    ltlsp_bdd::arrange(items.len(), &groups).into_iter().map(|item| items[item]).collect()
}

fn union(a: &[usize], b: &[usize]) -> Vec<usize> {
    let mut union = [a, b].concat();
    union.sort_unstable();
    union.dedup();
    union
}
