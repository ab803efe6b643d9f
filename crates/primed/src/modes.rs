//! The ways to explore a spec, and what to show of the exploration.

use std::path::PathBuf;
use std::time::Duration;

use primed_report::DotOptions;
use primed_search::Strategy;

#[derive(Clone, Debug)]
pub struct Modes {
    pub strategy: Strategy,
    /// Goes on after an invariant or an action property is violated. The run still fails, unless it is `as_tlc`.
    pub continues: bool,
    /// Reports each action's counts this often, and at the end.
    pub coverage: Option<Duration>,
    /// Of a search. A simulation has no graph.
    pub dump: Option<Dump>,
    /// Each simulated behaviour that passes is written to a file whose path starts with this.
    pub behaviour_files: Option<PathBuf>,
    /// A simulation without effects starts a new store of values, between behaviours, when it has so many bytes.
    pub simulation_store: usize,
}

impl Default for Modes {
    fn default() -> Self {
        Self {
            strategy: Strategy::default(),
            continues: false,
            coverage: None,
            dump: None,
            behaviour_files: None,
            simulation_store: 256 << 20,
        }
    }
}

/// A file for all states that a search finds.
#[derive(Clone, Debug)]
pub struct Dump {
    pub path: PathBuf,
    /// Without these, it is a list of states.
    pub dot: Option<DotOptions>,
    /// Where to keep a whole copy of the graph so far.
    pub snapshot: Option<PathBuf>,
}
