//! The results by family, as Markdown.

use std::collections::BTreeMap;
use std::time::Duration;

use ltlsp_logic::Player;

use super::{Answer, Pair, Row};

/// A shorter time is the noise of starting a process.
const FLOOR: Duration = Duration::from_millis(2);

pub fn print(rows: &[Row], limit: Duration) {
    let mut families: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    rows.iter().for_each(|row| families.entry(&row.family).or_default().push(row));
    let more = if rows.iter().any(|row| row.circuits.is_some()) { 3 } else { 0 };
    let titles = ["family", "files", "open", "open for Spot", "Spot alone", "speed-up"];
    let titles = [&titles[..], &["circuits in time", "circuit speed-up", "size"][..more]].concat();
    println!("| {} |\n{}|", titles.join(" | "), "|---".repeat(titles.len()));
    for (family, rows) in families.into_iter().chain([("all", rows.iter().collect())]) {
        println!("| {family} | {} |", cells(&rows, limit)[..titles.len() - 1].join(" | "));
    }
    let mut wins: BTreeMap<&str, usize> = BTreeMap::new();
    rows.iter().filter_map(|row| row.racer.as_deref()).for_each(|racer| *wins.entry(racer).or_default() += 1);
    let wins: Vec<String> = wins.iter().map(|(racer, count)| format!("{racer} {count}")).collect();
    println!("\nverdicts by racer: {}", wins.join(", "));
}

fn cells(rows: &[&Row], limit: Duration) -> [String; 8] {
    let verdicts: Vec<Pair> = rows.iter().map(|row| row.verdicts).collect();
    let circuits: Vec<Pair> = rows.iter().filter_map(|row| row.circuits).collect();
    let count = |wanted: fn(&Pair) -> bool| verdicts.iter().filter(|pair| wanted(pair)).count().to_string();
    let cost = |answer: Option<Answer>| answer.map_or(limit, |answer| answer.time.max(FLOOR));
    let speedup = |pairs: &[Pair]| {
        let solved = pairs.iter().filter(|pair| pair.iter().any(Option::is_some));
        geometric_mean(solved.map(|&[ours, theirs]| cost(theirs).div_duration_f64(cost(ours))))
    };
    let size = |answer: Option<Answer>| Some(answer.filter(|it| it.winner == Player::System)?.size? as f64 + 1.0);
    [
        rows.len().to_string(),
        count(|[ours, _]| ours.is_none()),
        count(|[_, theirs]| theirs.is_none()),
        count(|[ours, theirs]| ours.is_none() && theirs.is_some()),
        speedup(&verdicts),
        format!("{} of {}", circuits.iter().filter(|[ours, _]| ours.is_some()).count(), circuits.len()),
        speedup(&circuits),
        geometric_mean(circuits.iter().filter_map(|&[ours, theirs]| Some(size(ours)? / size(theirs)?))),
    ]
}

fn geometric_mean(values: impl Iterator<Item = f64>) -> String {
    let (sum, count) = values.fold((0.0, 0), |(sum, count), value| (sum + value.ln(), count + 1));
    if count == 0 { String::new() } else { format!("{:.2}", (sum / f64::from(count)).exp()) }
}
