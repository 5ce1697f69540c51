//! What is known of a snapshot's verdict.

use ltlsp_logic::Player;

/// The state of the verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// The file has errors.
    Invalid,
    /// The solver is at work.
    Solving,
    /// The solver is at work with a longer timeout, at the user's request.
    SolvingLonger,
    /// This player wins.
    Won(Player),
    /// The solver gave up, for this reason.
    Unknown(String),
}

impl Status {
    /// The status in one word.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::Solving | Self::SolvingLonger => "solving…",
            Self::Won(Player::System) => "realizable",
            Self::Won(Player::Environment) => "unrealizable",
            Self::Unknown(_) => "unknown",
        }
    }

    /// Whether the verdict is pending.
    pub fn is_solving(&self) -> bool {
        matches!(self, Self::Solving | Self::SolvingLonger)
    }

    /// Why the verdict is unknown, if it is.
    pub fn reason(&self) -> Option<&str> {
        if let Self::Unknown(reason) = self { Some(reason) } else { None }
    }

    /// The word and the reason, on one line.
    pub(crate) fn label(&self) -> String {
        match self.reason().and_then(|reason| reason.lines().next()) {
            Some(reason) => format!("{}: {reason}", self.word()),
            None => self.word().into(),
        }
    }
}
