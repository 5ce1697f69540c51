//! Watches a command from outside. It shows progress on a terminal, and holds the time and the memory limit even where
//! no budget is read: while a file is parsed, or the model is loaded.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use ltlsp_budget::{Budget, Exhausted};

use super::{Limits, UNKNOWN, print, print_message};
use crate::memory_cap;

/// The solvers get this long past the deadline to say themselves how far they came.
const LAST_WORDS: Duration = Duration::from_millis(15);
/// Shorter work shows no progress.
const QUIET: Duration = Duration::from_millis(300);
const FRAME: Duration = Duration::from_millis(100);

/// What the command is doing, until it has an answer.
type Activity = Arc<Mutex<Option<String>>>;

/// Once it is dropped, the command may print, and nothing ends it.
pub struct Guard {
    activity: Activity,
    spinner: ProgressBar,
}

impl Guard {
    /// A guard that starts now, and the budget for the work under it. `epilogue` runs if the guard ends the process.
    pub fn start(
        limits: &Limits,
        animated: bool,
        epilogue: impl Fn() + Send + 'static,
    ) -> std::io::Result<(Self, Budget)> {
        Self::with_last_words(limits, animated, move |exhausted, activity| {
            _ = print("UNKNOWN\n");
            print_message(format_args!("no answer: {exhausted} ({activity})"));
            epilogue();
        })
    }

    /// As [`Guard::start`], for a command that says in its own way what ran out, and during which activity.
    pub fn with_last_words(
        limits: &Limits,
        animated: bool,
        say: impl Fn(Exhausted, &str) + Send + 'static,
    ) -> std::io::Result<(Self, Budget)> {
        let spinner = if animated { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
        let guard = Self { activity: Arc::new(Mutex::new(Some("reading".into()))), spinner };
        let (activity, spinner) = (guard.activity.clone(), guard.spinner.clone());
        let (timeout, cap) = (limits.timeout, limits.bytes());
        let (started, mut next_frame) = (Instant::now(), QUIET);
        memory_cap::watch(move |held| {
            let activity = activity.lock().unwrap_or_else(PoisonError::into_inner);
            let Some(activity) = &*activity else { return ControlFlow::Break(()) };
            let took = started.elapsed();
            let late = timeout.is_some_and(|timeout| took > timeout.saturating_add(LAST_WORDS));
            if late || held > cap {
                spinner.finish_and_clear();
                say(if late { Exhausted::Time } else { Exhausted::Memory }, activity);
                ltlsp_platform::exit(UNKNOWN);
            }
            if took > next_frame {
                next_frame = took + FRAME;
                spinner.set_message(format!("{activity}, {:.1} s, {} MB", took.as_secs_f64(), held >> 20));
                spinner.tick();
            }
            ControlFlow::Continue(())
        })?;
        Ok((guard, memory_cap::budget(timeout, cap)))
    }

    /// Says what the command does from now on.
    pub fn announce(&self, activity: impl ToString) {
        *self.activity.lock().unwrap_or_else(PoisonError::into_inner) = Some(activity.to_string());
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        *self.activity.lock().unwrap_or_else(PoisonError::into_inner) = None;
        self.spinner.finish_and_clear();
    }
}
