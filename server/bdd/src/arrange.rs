//! A first variable order, from the structure of the functions to come.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A group with more members says little about which of them belong together.
const WIDEST_GROUP: usize = 32;
/// An item in this many times the median number of groups controls the others.
const HUB_FACTOR: usize = 4;

/// Orders the items `0..count` so that the members of each group end up close together.
///
/// Hubs, such as the select lines of a multiplexer, go on top. The others follow greedily: next comes the item
/// whose ties lead most to items already placed. Ties go to the lower number, so number items by first use.
pub fn arrange(count: usize, groups: &[Vec<usize>]) -> Vec<usize> {
    let mut groups_of: Vec<Vec<&[usize]>> = vec![Vec::new(); count];
    for group in groups.iter().filter(|group| (2..=WIDEST_GROUP).contains(&group.len())) {
        group.iter().for_each(|&item| groups_of[item].push(group));
    }
    let mut degrees: Vec<usize> = groups_of.iter().map(Vec::len).filter(|&degree| degree > 0).collect();
    degrees.sort_unstable();
    let median = degrees.get(degrees.len() / 2).copied().unwrap_or(1);
    let mut placed: Vec<bool> = groups_of.iter().map(|groups| groups.len() >= HUB_FACTOR * median).collect();
    let mut order: Vec<usize> = (0..count).filter(|&item| placed[item]).collect();

    let weight = |group: &[usize]| (1 << 20) / (group.len() * group.len()) as u64;
    let ties = |item: usize, group: &[usize]| group.iter().filter(|&&other| other != item && !placed[other]).count();
    let total: Vec<u64> = (0..count)
        .map(|item| groups_of[item].iter().map(|group| weight(group) * ties(item, group) as u64).sum())
        .collect();
    let mut pull = vec![0; count];
    let mut queue: BinaryHeap<(u64, Reverse<usize>)> = (0..count).map(|item| (0, Reverse(item))).collect();
    while let Some((_, Reverse(item))) = queue.pop() {
        if std::mem::replace(&mut placed[item], true) {
            continue;
        }
        order.push(item);
        for &group in &groups_of[item] {
            for &other in group.iter().filter(|&&other| !placed[other]) {
                pull[other] += weight(group);
                queue.push(((pull[other] << 10) / total[other], Reverse(other)));
            }
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::arrange;

    #[test]
    fn partners_are_adjacent_below_their_hub() {
        let groups: Vec<Vec<usize>> = (0..4).map(|item| vec![item, item + 4, 8]).collect();
        assert_eq!(arrange(9, &groups), [8, 0, 4, 1, 5, 2, 6, 3, 7]);
    }
}
