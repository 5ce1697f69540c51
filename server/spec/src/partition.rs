//! Signals that are declared outside a `.ltl` text.

use std::io::ErrorKind;
use std::path::Path;

use ltlsp_logic::Player;
use ltlsp_syntax::{Language, line_number, read_text};

/// Signals that are declared outside a `.ltl` text. They add to its own lists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Partition {
    /// The inputs, if they are listed.
    pub inputs: Option<Vec<String>>,
    /// The outputs, if they are listed.
    pub outputs: Option<Vec<String>>,
    /// Why the `.part` file cannot be used, if it cannot. [`analyse`](crate::analyse) reports it.
    pub fault: Option<String>,
}

impl Partition {
    /// The lists of the `.part` file beside the `.ltl` file `path`; none if there is no such file.
    pub fn beside(path: &Path) -> Self {
        let path = path.with_extension("part");
        let read = match std::fs::File::open(&path).and_then(read_text) {
            Ok(text) => Self::parse(&text),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error.to_string()),
        };
        read.unwrap_or_else(|fault| Self { fault: Some(format!("{}: {fault}", path.display())), ..Self::default() })
    }

    fn parse(text: &str) -> Result<Self, String> {
        let syntax = ltlsp_syntax::parse(Language::Partition, text);
        if let Some(error) = syntax.diagnostics.first() {
            let advice = error.advice.as_ref().map(|advice| format!("; {advice}")).unwrap_or_default();
            return Err(format!("line {}: {}{advice}", line_number(text.as_bytes(), error.span.start), error.message));
        }
        let list = |player| {
            let ports = syntax.ports.iter().filter(|port| port.driver == player);
            syntax.listed.contains(&player).then(|| ports.map(|port| syntax[port.name.symbol].to_owned()).collect())
        };
        Ok(Self { inputs: list(Player::Environment), outputs: list(Player::System), fault: None })
    }
}
