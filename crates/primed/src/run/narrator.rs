//! Puts what the evaluator says into the terms of a report.

use primed_eval::{self as eval, Assumption, CheckName, ErrorKind, Listener, Notice, Unmet};
use primed_report::{Action, Error, Event, ExitStatus, Label, Location, Warning};
use primed_resolve::{ExprId, Spec};
use primed_syntax::{Diagnostic, Sources, Span};

use super::journal::{Journal, located};
use crate::advice::Adviser;

/// An error's snippet marks this many of the uses that led to it.
const MARKED_USES: usize = 4;
/// What TLC calls an action that has no name.
const UNNAMED: &str = "Action";

pub struct Narrator<'a, 'r> {
    pub spec: &'a Spec,
    pub sources: &'a Sources,
    pub journal: &'a Journal<'r>,
    pub options: &'a crate::Options,
    pub config: &'a primed_syntax::config::Config,
}

impl Narrator<'_, '_> {
    pub fn adviser(&self) -> Adviser<'_> {
        Adviser { spec: self.spec, sources: self.sources, config: self.config }
    }

    pub fn diagnose(&self, diagnostic: Diagnostic) {
        self.journal.diagnose(diagnostic, self.sources);
    }

    /// As SANY gives it: in the innermost module around.
    pub fn location(&self, span: Span) -> Location {
        let holds = |module: &&primed_resolve::Module| {
            module.span.file == span.file && (module.span.start..module.span.end).contains(&span.start)
        };
        let module = self.spec.modules.iter().filter(holds).max_by_key(|module| module.span.start);
        let (first, last) = self.sources.range(span);
        Location {
            module: module.map_or(&self.sources.file(span.file).name, |module| &module.name).clone(),
            line: first.line,
            column: first.column,
            end_line: last.line,
            end_column: last.column,
        }
    }

    pub fn location_of(&self, expr: ExprId) -> Location {
        self.location(self.spec[expr].span)
    }

    pub fn label(&self, worker: &mut eval::Worker<'_, '_>, action: &eval::ActionLabel) -> Label {
        Label::Action {
            name: action.name.clone().unwrap_or_else(|| UNNAMED.into()),
            arguments: action.arguments.iter().map(|argument| worker.text(argument.1)).collect(),
            location: self.location_of(action.location),
        }
    }

    pub fn action(&self, worker: &mut eval::Worker<'_, '_>, action: &eval::ActionLabel) -> Action {
        Action {
            name: action.name.clone().unwrap_or_else(|| UNNAMED.into()),
            location: self.location_of(action.location),
            arguments: super::typed::fields(worker, &action.arguments),
            inner: None,
        }
    }

    pub fn check_name(&self, name: &CheckName) -> String {
        match name {
            CheckName::Name(name) => name.clone(),
            CheckName::At(expr) => self.location_of(*expr).to_string(),
        }
    }

    /// Shows the error in the source, with the definitions that led there. Gives its text for TLC's output.
    pub fn explain(&self, error: &eval::Error) -> String {
        let mut diagnostic = self.adviser().advise(error);
        let uses = error.chain.iter().filter_map(|(name, span)| Some(((*span)?, format!("`{name}` is used here"))));
        diagnostic.related.extend(uses.filter(|used| Some(used.0) != error.diagnostic.span).take(MARKED_USES));
        if error.chain.len() > 1 {
            let names: Vec<_> = error.chain.iter().rev().map(|(name, _)| name.as_str()).collect();
            let chain = format!("evaluated in {}", names.join(" > "));
            diagnostic.help = Some(diagnostic.help.map_or(chain.clone(), |help| format!("{help}\n{chain}")));
        }
        if error.kind == ErrorKind::Configuration {
            self.adviser().configuration_errors(diagnostic).into_iter().for_each(|error| self.diagnose(error));
        } else {
            self.diagnose(diagnostic);
        }
        located(&error.diagnostic, self.sources)
    }

    /// An error that has no form of its own in TLC's output.
    pub fn error(&self, error: &eval::Error) {
        let reason = self.explain(error);
        let status = match &error.kind {
            ErrorKind::Assertion(value) => return self.journal.fail(Error::AssertionFailed { value: value.clone() }),
            ErrorKind::Tautology => return self.journal.fail(Error::TemporalTautology),
            ErrorKind::Configuration => ExitStatus::ConfigInvalid,
            ErrorKind::Evaluation | ErrorKind::Incomplete { .. } => ExitStatus::SpecEvaluation,
        };
        self.journal.fail(Error::Other { reason, status });
    }

    /// The expressions that an error arose in, outermost first.
    pub fn expression_stack(&self, error: &eval::Error) {
        let spans = error.chain.iter().rev().filter_map(|used| used.1).chain(error.diagnostic.span);
        self.journal.say(Event::ExpressionStack { locations: spans.map(|span| self.location(span)).collect() });
    }

    pub fn assumption(&self, Assumption { expr, error }: &Assumption) {
        let location = self.location_of(*expr);
        self.journal.fail(match error {
            Some(error) => Error::AssumptionFailed { location, reason: self.explain(error) },
            None => Error::AssumptionFalse { location },
        });
    }

    pub fn postcondition(&self, Unmet { name, expr, error }: Unmet) {
        let location = self.location_of(expr);
        self.journal.fail(match error {
            Some(error) => Error::PostconditionFailed { name, location, reason: self.explain(&error) },
            None => Error::PostconditionFalse { name, location },
        });
    }

    fn warn(&self, warning: eval::Warning) {
        self.journal.say(Event::Warning(match warning {
            eval::Warning::SymmetryIgnored(span) => {
                let message = "SYMMETRY is not used, since it can hide violations of temporal properties";
                let diagnostic =
                    Diagnostic::warning("symmetry-ignored", span, message).with_help("`--as-tlc` uses it, as TLC does");
                return self.journal.diagnose(diagnostic, self.sources);
            }
            eval::Warning::SmallSymmetrySets(sets) => {
                let name = |(span, replaced): (Span, Option<_>)| replaced.unwrap_or(self.sources.text(span).to_owned());
                Warning::SmallSymmetrySets { names: sets.into_iter().map(name).collect() }
            }
            eval::Warning::LivenessWithSymmetry => Warning::LivenessWithSymmetry,
            eval::Warning::ExceptOutsideDomain(span) => {
                self.diagnose(self.adviser().update_outside_domain(span));
                Warning::ExceptOutsideDomain { location: self.location(span) }
            }
            eval::Warning::UnchangedButChanged { variable, span } => {
                let warning = self.adviser().changed_and_unchanged("an action", &variable, span);
                // The text alone may have shown it, and more precisely.
                if !self.journal.has_diagnosed(|earlier| earlier.help == warning.help) {
                    self.diagnose(warning);
                }
                Warning::UnchangedVariableChanged { variable, location: self.location(span) }
            }
            eval::Warning::SubscriptMisses(variable) => Warning::SubscriptMissesVariable { variable },
            eval::Warning::SubscriptUnknown => Warning::SubscriptUnknown,
            eval::Warning::StateLevelProperty(name) => {
                self.diagnose(self.adviser().state_level_property(&name));
                Warning::StateLevelProperty { name }
            }
            eval::Warning::ConstantInvariant(name) => Warning::ConstantInvariant { name, value: true },
            eval::Warning::PropertyIsFairness { property, specification } => Warning::PropertyIsFairness {
                property: property.0,
                location: self.location(property.1),
                specification: specification.0,
                specification_location: self.location(specification.1),
            },
        }));
    }
}

impl Listener for Narrator<'_, '_> {
    fn notice(&self, notice: Notice) {
        match notice {
            Notice::Print(values) => self.journal.say(Event::Print { values }),
            Notice::Warning(warning) => self.warn(warning),
        }
    }

    fn is_terse(&self) -> bool {
        self.options.is_terse
    }

    fn world(&self) -> &dyn eval::World {
        self
    }
}
