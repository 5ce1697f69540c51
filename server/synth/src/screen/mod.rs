//! Refutes circuits by running them against 64 opponents at once: random ones, and those that beat earlier circuits.

mod cost;
pub mod goal;

use fastrand::Rng;
use ltlsp_circuit::{Aig, Lit};
use ltlsp_logic::{Player, Problem};
use ltlsp_verify::Lasso;

use self::goal::{Evaluation, Goal, Lanes};
use crate::net::Net;

/// A goal and a circuit with more nodes are not screened, which bounds the tables.
const MOST_ROWS: usize = 30_000;
/// The least number of steps before a stimulus loops, and in its loop.
const SHORTEST: usize = 4;
const LONGEST: usize = 64;
/// A run that has not repeated after this many turns of its stimulus proves nothing.
const MOST_TURNS: usize = 6;
/// A lost run takes this many lanes: one as it was, the others with a few inputs flipped.
const VARIANTS: u32 = 8;
/// The lanes in which a filter is enabled. The first lane of a lost run is not among them.
const FILTERED_LANES: Lanes = 0xeeee_eeee_eeee_eeee;
/// The number of words in which a node's behaviour is sampled.
pub const SAMPLES: usize = 4;

/// One value for each sampled step of each sampled run.
pub type Sample = [Lanes; SAMPLES];

/// 64 looping stimuli of one length.
struct Frame {
    /// By step, then by input.
    steps: Vec<Vec<Lanes>>,
    loop_start: usize,
    /// The lanes that lost runs have taken.
    taken: u32,
}

impl Frame {
    fn period(&self) -> usize {
        self.steps.len() - self.loop_start
    }

    /// For each step, the lanes that sample it. Each lane samples one step.
    fn sampled(&self, round: usize) -> Vec<Lanes> {
        let mut lanes = vec![0; self.steps.len()];
        (0..Lanes::BITS as usize).for_each(|lane| lanes[(lane + 3 * round) % self.steps.len()] |= 1 << lane);
        lanes
    }
}

pub struct Screen {
    goal: Goal,
    player: Player,
    /// The indices of the properties that `player` must satisfy.
    own_properties: Vec<usize>,
    /// The turns of a stimulus before a run may loop. Past operators need one to become periodic.
    warm_up_turns: usize,
    /// Each signal's place among the inputs and then the outputs.
    ports: Vec<usize>,
    /// For each signal, the port that the goal reads its value from.
    observed_ports: Vec<usize>,
    has_filter: bool,
    frames: Vec<Frame>,
    /// The frame that refuted the last circuit, and is likeliest to refute the next.
    sharpest: usize,
    learnt_count: usize,
    random: Rng,
    /// The last run: by step, then by node.
    values: Vec<Lanes>,
}

fn read(values: &[Lanes], literal: Lit) -> Lanes {
    values[literal.node()] ^ Lanes::from(literal.is_negated()).wrapping_neg()
}

impl Screen {
    /// A screen for circuits with the ports of `aig` that has learnt `runs`, unless the problem is beyond it.
    pub fn new(problem: &Problem, aig: &Aig, player: Player, runs: &[Lasso]) -> Option<Self> {
        let goal = Goal::new(problem).filter(|goal| goal.rows() + aig.nodes().len() <= MOST_ROWS)?;
        let names = aig.inputs().iter().map(|(name, _)| name).chain(aig.outputs().iter().map(|output| &output.name));
        let places: rustc_hash::FxHashMap<_, _> = names.zip(0..).collect();
        let ports: Vec<usize> =
            problem.signals().iter().map(|signal| places.get(&signal.name).copied()).collect::<Option<_>>()?;
        let (frames, random) = (Vec::new(), Rng::with_seed(0));
        let is_own = |&index: &usize| problem.properties()[index].section.debtor() == player;
        let own_properties = (0..problem.properties().len()).filter(is_own).collect();
        let warm_up_turns = usize::from(goal.has_past());
        let mut screen = Self {
            goal,
            player,
            own_properties,
            warm_up_turns,
            observed_ports: ports.clone(),
            ports,
            frames,
            has_filter: false,
            sharpest: 0,
            learnt_count: 0,
            random,
            values: Vec::new(),
        };
        screen.add_frame(aig.inputs().len(), SHORTEST, SHORTEST);
        runs.iter().for_each(|run| screen.learn(run, aig.inputs().len()));
        Some(screen)
    }

    /// Each input is mostly low in some lanes, mostly high in others, and even or steady in the rest.
    fn add_frame(&mut self, inputs: usize, loop_start: usize, period: usize) {
        let mut bits = || self.random.u64(..);
        let mut steps = vec![vec![0; inputs]; loop_start + period];
        for input in 0..inputs {
            let (usual, biased, steady) = (bits(), bits(), bits() & bits());
            for (time, step) in steps.iter_mut().enumerate() {
                let deviates = bits() & (bits() | !biased);
                step[input] = usual ^ if time < loop_start { deviates } else { deviates & !steady };
            }
        }
        steps.iter_mut().filter(|_| self.has_filter).for_each(|step| step.push(FILTERED_LANES));
        self.frames.push(Frame { steps, loop_start, taken: 0 });
    }

    /// Adds the opponent of a lost run of a circuit with so many `inputs`.
    pub fn learn(&mut self, run: &Lasso, inputs: usize) {
        let period = run.steps.len() - run.loop_start;
        if run.steps.len() > LONGEST {
            return;
        }
        let fits = |frame: &Frame| {
            frame.taken + VARIANTS < Lanes::BITS
                && frame.loop_start >= run.loop_start
                && frame.period().is_multiple_of(period)
        };
        self.sharpest = self.frames.iter().position(fits).unwrap_or(self.frames.len());
        if self.sharpest == self.frames.len() {
            self.add_frame(inputs, run.loop_start.max(SHORTEST), SHORTEST.next_multiple_of(period));
        }
        let frame = &mut self.frames[self.sharpest];
        let lanes = ((1 << VARIANTS) - 1) << frame.taken;
        let played = run.steps.iter().chain(run.steps[run.loop_start..].iter().cycle());
        for (step, played) in frame.steps.iter_mut().zip(played) {
            for (&port, &value) in self.ports.iter().zip(played).filter(|(port, _)| **port < inputs) {
                step[port] = step[port] & !lanes | if value { lanes } else { 0 };
            }
        }
        for lane in (frame.taken + 1..frame.taken + VARIANTS).filter(|_| inputs > 0) {
            let (input, from) = (self.random.usize(..inputs), self.random.usize(..frame.steps.len()));
            let count = if self.random.bool() { 1 } else { usize::MAX };
            frame.steps.iter_mut().skip(from).take(count).for_each(|step| step[input] ^= 1 << lane);
        }
        frame.taken += VARIANTS;
        self.learnt_count += 1;
    }

    /// From now on, each net holds a filter of its `input_count` inputs: one further input enables the filter, and the
    /// goal reads the filtered values from further outputs.
    pub fn expect_filter(&mut self, input_count: usize) {
        let port_count = self.ports.len();
        self.observed_ports.iter_mut().for_each(|port| *port += if *port < input_count { port_count + 1 } else { 1 });
        self.frames.iter_mut().flat_map(|frame| &mut frame.steps).for_each(|step| step.push(FILTERED_LANES));
        self.has_filter = true;
    }

    /// Whether `net` loses against one of the opponents.
    pub fn refutes(&mut self, net: &Net) -> bool {
        let mut frames = (self.sharpest..self.frames.len()).chain(0..self.sharpest);
        frames.find(|&frame| self.losses(net, frame, None) != 0).map(|frame| self.sharpest = frame).is_some()
    }

    /// The value of each node at the sampled steps.
    pub fn samples(&mut self, net: &Net) -> Vec<Sample> {
        let mut samples = vec![[0; SAMPLES]; net.node_count()];
        for round in 0..SAMPLES {
            let frame = round % self.frames.len();
            self.run(net, frame, None);
            for (values, lanes) in self.values.chunks(net.node_count()).zip(self.frames[frame].sampled(round)) {
                samples.iter_mut().zip(values).for_each(|(sample, value)| sample[round] |= value & lanes);
            }
        }
        samples
    }

    /// The sampled steps at which the run is lost if `node` has the other value.
    pub fn cares(&mut self, net: &Net, node: usize) -> Sample {
        std::array::from_fn(|round| {
            let frame = round % self.frames.len();
            self.losses(net, frame, Some((node, &self.frames[frame].sampled(round))))
        })
    }

    fn losses(&mut self, net: &Net, frame: usize, flip: Option<(usize, &[Lanes])>) -> Lanes {
        let (lost, is_exact) = self.evaluate_frame(net, frame, flip);
        lost & is_exact
    }

    /// The lanes that `net` loses if its run loops, and the lanes in which it does loop.
    fn evaluate_frame(&mut self, net: &Net, frame: usize, flip: Option<(usize, &[Lanes])>) -> (Lanes, Lanes) {
        let (loop_start, looping) = self.run(net, frame, flip);
        let (values, ports, width) = (&self.values, &self.observed_ports, net.node_count());
        let Evaluation { holds, is_periodic } = self.goal.evaluate(values.len() / width, loop_start, |signal, row| {
            let literal = net.read_port(ports[signal]);
            row.iter_mut().zip(values.chunks_exact(width)).for_each(|(value, step)| *value = read(step, literal));
        });
        (if self.player == Player::System { !holds } else { holds }, looping & is_periodic)
    }

    /// Runs `net` on a frame, with one node perhaps negated in the given lanes of each step. Returns the step that
    /// follows the last, and the lanes in which it does.
    fn run(&mut self, net: &Net, frame: usize, flip: Option<(usize, &[Lanes])>) -> (usize, Lanes) {
        let (frame, values) = (&self.frames[frame], &mut self.values);
        let (width, first_latch, first_gate) = (net.node_count(), net.first_latch(), net.first_gate());
        let (period, flipped) = (frame.period(), flip.map_or(0, |(node, _)| node));
        values.clear();
        for turn in 1.. {
            let (start, end) = (values.len() / width, frame.loop_start + turn * period);
            values.resize(end * width, 0);
            for (time, step) in (start..end).zip(if turn == 1 { 0 } else { frame.loop_start }..) {
                let (before, now) = values[..(time + 1) * width].split_at_mut(time * width);
                now[1..first_latch].copy_from_slice(&frame.steps[step]);
                if time > 0 {
                    let before = &before[(time - 1) * width..];
                    now[first_latch..].iter_mut().zip(&net.latches).for_each(|(now, &next)| *now = read(before, next));
                }
                let flips = flip.map_or(0, |(_, lanes)| lanes[step]);
                now[flipped] ^= flips;
                for (node, &[a, b]) in (first_gate..).zip(&net.gates) {
                    now[node] ^= read(now, a) & read(now, b);
                }
            }
            let last = &values[(end - 1) * width..];
            let back_at = |time: usize| {
                let nexts = (first_latch..).zip(&net.latches);
                nexts.fold(!0, |same, (node, &next)| {
                    let flips = flip.filter(|_| node == flipped).map_or(0, |(_, lanes)| lanes[frame.loop_start]);
                    same & !(read(last, next) ^ values[time * width + node] ^ flips)
                })
            };
            for loop_start in (1..=turn - self.warm_up_turns).map(|turns| end - turns * period) {
                if back_at(loop_start) == !0 {
                    return (loop_start, !0);
                }
            }
            if turn == MOST_TURNS {
                return (end - 2 * period, back_at(end - 2 * period));
            }
        }
        unreachable!("the last turn returns")
    }
}
