//! Says why a check failed, as a diagnostic. The [`Inspector`] finds the reasons; this puts them into words.

mod deadlock;
mod inner;
mod liveness;
mod wording;

use primed_eval::inspect::{Inspector, Moment, Subject};
use primed_eval::{self as eval, Assumption, CheckName, Model};
use primed_search::{CheckId, Fault, Stage, Step};
use primed_syntax::Diagnostic;
use primed_value::Value;

use super::narrator::Narrator;

/// Of the alternatives that all fail, this many are told.
const MOST_REASONS: usize = 12;

pub struct Explainer<'a, 'r, 's> {
    pub narrator: &'a Narrator<'a, 'r>,
    pub model: &'a Model<'s>,
    pub inspector: &'a mut Inspector<'s>,
}

impl Explainer<'_, '_, '_> {
    /// Nothing for an error, which has its own diagnostic, or if the failure cannot be evaluated again.
    pub fn fault(&mut self, fault: &Fault<eval::Error>, steps: &[Step<Value>]) -> Option<Diagnostic> {
        self.inspector.mute(self.model);
        let is_step = matches!(fault, Fault::Violation { stage: Stage::Step, .. });
        let index = steps.len().checked_sub(1 + usize::from(is_step))?;
        let state = |index: usize| steps.get(index).map(|step| step.state.clone());
        self.inspector.stand_at(Moment { state: state(index), next: state(index + 1), level: index as u32 + 1 });
        match fault {
            Fault::Violation { check, .. } if is_step => {
                self.violation(*check, &format!("in the step from state {} to state {}", index + 1, index + 2))
            }
            Fault::Violation { check, .. } => self.violation(*check, &format!("in state {}", index + 1)),
            Fault::Deadlock => Some(self.deadlock(steps.len())),
            Fault::Temporal { checks, ending } => self.liveness(checks, steps, *ending),
            Fault::Error { .. } | Fault::Unconfirmed => None,
        }
    }

    /// Of a check that is false where the inspector stands.
    pub fn violation(&mut self, check: CheckId, place: &str) -> Option<Diagnostic> {
        self.falsehood(Subject::Check(check), format!("{} is false {place}", self.check_name(check)))
    }

    /// Reports an assumption that does not hold, and why.
    pub fn assumption(&mut self, assumption: &Assumption) {
        self.narrator.assumption(assumption);
        if assumption.error.is_none() {
            self.inspector.mute(self.model);
            self.inspector.stand_at(Moment::default());
            let explanation = self.falsehood(Subject::Expression(assumption.expr), "this assumption is false".into());
            explanation.into_iter().for_each(|explanation| self.narrator.diagnose(explanation));
        }
    }

    fn falsehood(&mut self, subject: Subject, message: String) -> Option<Diagnostic> {
        let reasons = self.inspector.why_false(subject);
        let mut diagnostic = Diagnostic::error("violated", reasons.first()?.span, message);
        let mut lines = Vec::new();
        if reasons.len() > 1 {
            let are_false = reasons.iter().all(|reason| !reason.holds);
            lines.push(if are_false { "no alternative holds:" } else { "these together make it false:" }.to_owned());
        }
        for reason in reasons.iter().take(MOST_REASONS) {
            let (sentence, facts) = (self.sentence(reason), self.facts(reason));
            if reasons.len() > 1 {
                lines.push(format!("- {}", wording::joined(sentence, &facts)));
            } else {
                lines.extend([sentence].into_iter().chain(facts.iter().map(|fact| format!("  {fact}"))));
            }
            wording::mark(&mut diagnostic, reason.span, wording::truth(reason.holds));
        }
        lines.extend(wording::remainder(reasons.len(), MOST_REASONS));
        Some(diagnostic.with_help(lines.join("\n")))
    }

    fn check_name(&self, check: CheckId) -> String {
        match self.model.check_name(check) {
            CheckName::Name(name) => format!("`{name}`"),
            CheckName::At(expr) => self.quote(self.narrator.spec[*expr].span),
        }
    }
}
