//! Pattern mining, training data, evaluation and benchmarks.

mod corpus;
mod crosscheck;
mod explanations;
mod generate;
mod model;
mod patterns;
mod process;
mod race;
mod sets;
mod spot;

use clap::Parser;

#[derive(Parser)]
#[command(about)]
enum Command {
    /// Make shards of specifications with checked circuits, to train the network on
    Generate(generate::Args),
    /// Find specifications that fit the network, and that the symbolic solvers leave open
    Timeouts(generate::timeouts::Args),
    #[command(flatten)]
    Model(model::Command),
    /// Time `ltlsp synth` beside Spot, and print a table by family
    Race(race::Args),
    /// Compare the symbolic methods with each other and with Spot on random problems
    Crosscheck(crosscheck::Args),
    #[command(flatten)]
    Patterns(patterns::Command),
    #[command(flatten)]
    Explanations(explanations::Command),
}

fn main() {
    let result = match Command::parse() {
        Command::Generate(args) => generate::run(&args),
        Command::Timeouts(args) => generate::timeouts::run(&args),
        Command::Model(command) => model::run(command),
        Command::Race(args) => race::run(&args),
        Command::Crosscheck(args) => crosscheck::run(&args),
        Command::Patterns(command) => patterns::run(command),
        Command::Explanations(command) => explanations::run(command),
    };
    ltlsp_platform::exit(result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        2
    }))
}
