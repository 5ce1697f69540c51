//! A state machine as a column of states, each with a row for each transition, so that no two labels can overlap.
//!
//! A row's arrow joins the lane of its target, which ends at that state's heading.

use super::machine::{StateMachine, Transition};
use super::sheet::{CHARACTER, INK, MARGIN, WIRE, sheet, text};

const HEADING: usize = 28;
const ROW: usize = 22;
const GAP: usize = 16;
const PADDING: usize = 10;
const LANE: usize = 16;
/// The room for the arrow into the initial state.
const ENTRY: usize = 24;
/// The radius of an arrow's corners.
const BEND: isize = 7;

impl StateMachine {
    /// The drawing. The group of state N has `data-state="N"`, and an arrow out of it has `data-from="N"`.
    pub fn svg(&self) -> String {
        let states = 0..self.state_count();
        let labels: Vec<Vec<_>> =
            states.clone().map(|state| self.transitions(state).iter().map(|way| self.label(way)).collect()).collect();
        let [conditions, results] = [0, 1]
            .map(|part| CHARACTER * labels.iter().flatten().map(|row| row[part].chars().count()).max().unwrap_or(0));
        let (left, width) = (MARGIN + ENTRY, conditions + results + 8 * CHARACTER + 2 * PADDING);
        let right = left + width;
        let mut tops = vec![MARGIN];
        labels.iter().for_each(|rows| tops.push(tops[tops.len() - 1] + HEADING + rows.len() * ROW + GAP));

        let mut body = String::new();
        for (state, rows) in labels.iter().enumerate() {
            let (top, height) = (tops[state], HEADING + rows.len() * ROW);
            let mut arrows = String::new();
            body += &format!(
                "<g class=\"state\" data-state=\"{state}\"><rect class=\"card\" x=\"{left}\" y=\"{top}\" \
                 width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"#f4f7fb\" stroke=\"{INK}\"/>\
                 <path class=\"rule\" d=\"M{left} {}h{width}\" stroke=\"#ccd\"/>\n{}",
                top + HEADING - 2,
                text("name", left + PADDING, top + HEADING / 2, &format!("s{state}")),
            );
            for (row, ([condition, result], way)) in rows.iter().zip(self.transitions(state)).enumerate() {
                let y = top + HEADING + row * ROW + ROW / 2 - 1;
                let slash = left + PADDING + conditions + CHARACTER;
                body += &text("reads", left + PADDING, y, condition);
                body += &text("faint", slash, y, "/");
                body += &text("drives", slash + 2 * CHARACTER, y, result);
                body +=
                    &text("faint", right - PADDING - 3 * CHARACTER, y, &format!("{:>3}", format!("s{}", way.target)));
                arrows += &arrow(state, right, y, LANE * (way.target + 2), tops[way.target] + HEADING / 2);
            }
            body += &format!("</g>\n{arrows}");
        }
        let entry = MARGIN + HEADING / 2;
        body += &format!(
            "<path class=\"arrow\" d=\"M{MARGIN} {entry}H{left}m-7 -4l7 4l-7 4\" fill=\"none\" stroke=\"{WIRE}\"/>\n"
        );
        sheet(right + LANE * (states.end + 1) + MARGIN, tops[states.end] - GAP + MARGIN, &body)
    }

    /// The condition on the inputs, and the outputs that are 1.
    fn label(&self, transition: &Transition) -> [String; 2] {
        let literal =
            |(value, name): (&Option<bool>, _)| value.map(|bit| format!("{}{name}", if bit { "" } else { "!" }));
        let condition: Vec<_> = transition.inputs.iter().zip(&self.input_names).filter_map(literal).collect();
        let high = transition.outputs.iter().zip(&self.output_names).filter(|(bit, _)| **bit);
        let high: Vec<_> = high.map(|(_, name)| name.as_str()).collect();
        [
            if condition.is_empty() { "true".into() } else { condition.join(" & ") },
            if high.is_empty() { "\u{2013}".into() } else { high.join(", ") },
        ]
    }
}

/// From `(x, from)` to the right by `reach`, along that lane, and back to `(x, to)`.
fn arrow(state: usize, x: usize, from: usize, reach: usize, to: usize) -> String {
    let turn = if to > from { BEND } else { -BEND };
    format!(
        "<path class=\"arrow\" data-from=\"{state}\" fill=\"none\" stroke=\"{WIRE}\" \
         d=\"M{x} {from}h{}q{BEND} 0 {BEND} {turn}V{}q0 {turn} -{BEND} {turn}H{x}m7 -4l-7 4l7 4\"/>\n",
        reach as isize - BEND,
        to as isize - turn,
    )
}
