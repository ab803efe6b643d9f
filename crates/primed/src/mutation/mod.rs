//! Breaks a spec in small ways, to see whether its checks notice.

mod graph;
mod recursion;
mod sites;

use std::fmt;

use itertools::Itertools;
use primed_syntax::config::{Config, Name};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::graph::Graph;
use self::sites::Site;
use crate::check::parallel;
use crate::run::prepared::Prepared;
use crate::{Check, ExitStatus, Failure, Modes, Options, Permissions, Report};

/// Unless a budget is given, a mutant may have this many times the states of the original.
const BUDGET_FACTOR: u64 = 10;
const LEAST_BUDGET: u64 = 2_000;

/// What became of the mutants of a spec.
#[derive(Clone, Debug)]
pub struct Mutation {
    /// The distinct states of the original.
    pub states: u64,
    /// The most distinct states that a mutant was allowed.
    pub budget: u64,
    /// In text order.
    pub mutants: Vec<Mutant>,
    /// The invariants, properties and postconditions that catch no mutant, even when checked alone.
    pub idle: Vec<String>,
    /// How many changes were not tried, because a check uses the same expression.
    pub shared: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mutant {
    pub change: Change,
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// The expression that is changed, on one line.
    pub text: String,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    DropGuard,
    /// To this operator.
    ShiftComparison(&'static str),
    /// To this operator.
    SwapArithmetic(&'static str),
    WeakenQuantifier,
    NegateCondition,
    /// To this truth value.
    FixCondition(bool),
    /// In the initial predicate: an integer is one larger, or a Boolean the other one.
    StartOtherwise,
    LoseUpdate,
    RemoveFairness,
    WeakenFairness,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DropGuard => write!(f, "drop the guard"),
            Self::ShiftComparison(operator) | Self::SwapArithmetic(operator) => write!(f, "use {operator} in"),
            Self::WeakenQuantifier => write!(f, r"use \E in"),
            Self::NegateCondition => write!(f, "negate the condition"),
            Self::FixCondition(true) => write!(f, "use TRUE for the condition"),
            Self::FixCondition(false) => write!(f, "use FALSE for the condition"),
            Self::StartOtherwise => write!(f, "start with another value than"),
            Self::LoseUpdate => write!(f, "lose the update"),
            Self::RemoveFairness => write!(f, "remove the fairness"),
            Self::WeakenFairness => write!(f, "use WF in"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    /// By these at least.
    Caught(Vec<Catcher>),
    /// It behaves differently, and passes.
    Survived,
    /// It reaches the same states by the same steps; or it only starts in states that the original reaches too.
    Equivalent,
    OutOfBudget,
    /// It could not be evaluated, for this reason.
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Catcher {
    /// An invariant, a property or a postcondition.
    Property(String),
    Deadlock,
    Assertion,
}

impl fmt::Display for Catcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Property(name) => name,
            Self::Deadlock => "a deadlock",
            Self::Assertion => "an Assert",
        })
    }
}

/// Checks every mutant, several at a time, each up to `budget` distinct states. No run may write a file or run a command.
///
/// # Errors
/// The report of the original, unless it passes.
pub fn mutate(check: &Check, budget: Option<u64>) -> Result<Mutation, Box<Report>> {
    mutate_with(check, budget, |_| {})
}

/// Likewise, and calls `on_checked` after each mutant with the number of all.
///
/// # Errors
/// The report of the original, unless it passes.
pub fn mutate_with(
    check: &Check,
    budget: Option<u64>,
    on_checked: impl Fn(usize) + Sync,
) -> Result<Mutation, Box<Report>> {
    let workers = check.options.workers;
    let (permissions, modes) = (Permissions { write_nothing: true, ..Permissions::default() }, Modes::default());
    let mut check = check.clone().with_options(Options { permissions, modes, replay: None, ..check.options.clone() });
    let model = Prepared::read(&check)?;
    let mut graph = Graph::new(u64::MAX, !model.config.properties.is_empty());
    let original = model.run(&check, &model.spec, model.config.clone(), &mut graph);
    if original.status != ExitStatus::Success {
        return Err(original.into());
    }
    (check.options.workers, check.options.storage) = (1, check.options.storage.divided(workers));
    let states = original.counts.distinct;
    let budget = budget.unwrap_or(states.saturating_mul(BUDGET_FACTOR).max(LEAST_BUDGET));
    let trial =
        Trial { check, model, budget, states: graph.states().iter().copied().collect(), digest: graph.digest() };
    let (sites, shared) = sites::find(&trial.model);
    let (fates, idle) = parallel(workers, || {
        let mut fates: Vec<_> = sites
            .par_iter()
            .with_max_len(1)
            .map(|site| trial.fate(site))
            .inspect(|_| on_checked(sites.len()))
            .collect();
        let idle = trial.idle(&sites, &mut fates);
        (fates, idle)
    });
    let mutants = sites.iter().zip(fates).map(|(site, fate)| trial.describe(site, fate)).collect();
    Ok(Mutation { states, budget, mutants, idle, shared })
}

struct Trial {
    check: Check,
    model: Prepared,
    budget: u64,
    /// The fingerprints of the original's states.
    states: FxHashSet<u64>,
    /// Of the original's graph.
    digest: u64,
}

impl Trial {
    fn run(&self, site: &Site, config: Config) -> Fate {
        let mut graph = Graph::new(self.budget, !self.model.config.properties.is_empty());
        let report = self.model.run(&self.check, &site.mutant(&self.model.spec), config, &mut graph);
        let is_about_fairness = matches!(site.change, Change::RemoveFairness | Change::WeakenFairness);
        match report.failure {
            _ if graph.is_over_budget() => Fate::OutOfBudget,
            Some(Failure::Deadlock) => Fate::Caught(vec![Catcher::Deadlock]),
            Some(Failure::AssertionFailed { .. }) => Fate::Caught(vec![Catcher::Assertion]),
            Some(failure) if failure.violated().is_empty() => {
                Fate::Failed(failure.coded_text().1.split_whitespace().join(" "))
            }
            Some(failure) => Fate::Caught(failure.violated().iter().cloned().map(Catcher::Property).collect()),
            None if report.status != ExitStatus::Success => Fate::Failed(report.caveats.join(" ")),
            None if site.change == Change::StartOtherwise
                && graph.states().iter().all(|it| self.states.contains(it)) =>
            {
                Fate::Equivalent
            }
            None if !is_about_fairness && graph.digest() == self.digest => Fate::Equivalent,
            None => Fate::Survived,
        }
    }

    /// A violation may name a part of a property. This names the property, as the configuration does.
    fn fate(&self, site: &Site) -> Fate {
        let fate = self.run(site, self.model.config.clone());
        let Fate::Caught(catchers) = &fate else { return fate };
        if !matches!(&catchers[0], Catcher::Property(name) if !self.listed().contains(name)) {
            return fate;
        }
        let whole = self.model.config.properties.iter().find(|name| self.catches_alone(&name.text, site));
        whole.map_or(fate, |name| Fate::Caught(vec![Catcher::Property(name.text.clone())]))
    }

    fn listed(&self) -> impl Iterator<Item = &String> {
        let config = &self.model.config;
        config.invariants.iter().chain(&config.properties).chain(&config.postconditions).map(|name| &name.text).unique()
    }

    fn catches_alone(&self, name: &str, site: &Site) -> bool {
        let mut config = Config { check_deadlock: Some(false), possible: Vec::new(), ..self.model.config.clone() };
        for list in [&mut config.invariants, &mut config.properties, &mut config.postconditions] {
            list.retain(|listed: &Name| listed.text == name);
        }
        matches!(self.run(site, config), Fate::Caught(catchers) if matches!(catchers[0], Catcher::Property(_)))
    }

    /// A run ends at its first failure, which may hide others. So a check that has caught nothing gets a turn alone.
    fn idle(&self, sites: &[Site], fates: &mut [Fate]) -> Vec<String> {
        let mut idle = Vec::new();
        for name in self.listed() {
            let catcher = Catcher::Property(name.clone());
            if fates.iter().any(|fate| matches!(fate, Fate::Caught(catchers) if catchers.contains(&catcher))) {
                continue;
            }
            let first = sites.par_iter().zip(&*fates).position_first(|(site, fate)| {
                matches!(fate, Fate::Caught(_) | Fate::Failed(_)) && self.catches_alone(name, site)
            });
            match first.map(|index| &mut fates[index]) {
                Some(Fate::Caught(catchers)) => catchers.push(catcher),
                Some(fate) => *fate = Fate::Caught(vec![catcher]),
                None => idle.push(name.clone()),
            }
        }
        idle
    }

    fn describe(&self, site: &Site, fate: Fate) -> Mutant {
        let sources = &self.model.sources;
        let place = sources.origin(site.span);
        let (file, at) = (sources.file(place.file).name.clone(), sources.position(place.file, place.start));
        let text = sources.text(site.span).split_whitespace().join(" ");
        Mutant { change: site.change, file, line: at.line, column: at.column, text, fate }
    }
}
