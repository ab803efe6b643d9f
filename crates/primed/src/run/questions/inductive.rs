//! Whether an invariant is inductive: an ordinary search that starts in all its states, and so ends after one step.

use primed_eval::inspect::Moment;
use primed_eval::{self as eval, ErrorKind};
use primed_report::ExitStatus;
use primed_search::{self as search, Counts, Failure, Fault, Model as _, Stage, Step, Verdict, Worker as _};
use primed_syntax::Diagnostic;
use primed_syntax::config::Config;
use primed_value::Value;

use super::{Asker, Compiled, error_after, refuted};
use crate::run::explanation::Explainer;

pub fn answer(asker: Asker<'_, '_>, text: &str) -> Option<()> {
    let name = asker.subject(text)?;
    let config = Config { invariants: vec![name.clone()], ..asker.bare_config() };
    let mut plain = asker.compile(&config)?;
    let counts = Counts::default();
    match initial_failure(&mut plain) {
        Some(Failure { fault: fault @ Fault::Violation { .. }, trace }) => {
            return refute(asker, &mut plain, (text, "an initial state violates it"), (&fault, &trace.steps), &counts);
        }
        Some(failure) => return asker.failed(&mut plain, failure, &counts),
        None => {}
    }
    let mut induction = asker.compile_again(&Config { start: Some(name), ..config })?;
    let mut watch = asker.watch();
    let search::Outcome { verdict, counts, .. } =
        search::search(&induction.model, &asker.search_settings(), &mut watch);
    match verdict {
        Verdict::Complete if !induction.model.has_exited() => {
            let states = counts.distinct;
            let answer =
                format!("{text} is inductive: it holds initially, and every step from its {states} states keeps it.");
            plain.inspector.stand_at(Moment::default());
            let is_vacuous = plain.inspector.moves(&plain.model, 1).is_ok_and(|initial| initial.is_empty());
            asker.yes(answer, is_vacuous.then(|| "No state satisfies the initial predicate.".into()), &counts)
        }
        Verdict::Complete | Verdict::Incomplete => asker.stopped(watch.interruption, &counts),
        Verdict::Failed(Failure { fault: fault @ Fault::Violation { .. }, trace }) => {
            let why = "this step breaks it. Its first state need not be reachable; if it is not, rule it out with another conjunct";
            refute(asker, &mut induction, (text, why), (&fault, &trace.steps), &counts)
        }
        Verdict::Failed(Failure { fault: Fault::Error { stage: Stage::InitialStates, error }, .. }) => {
            unbounded(asker, &induction, text, &error)
        }
        Verdict::Failed(failure) => asker.failed(&mut induction, failure, &counts),
    }
}

fn initial_failure(Compiled { model, inspector }: &mut Compiled<'_>) -> Option<Failure<Value, eval::Error>> {
    inspector.stand_at(Moment::default());
    let initial = match inspector.moves(model, usize::MAX) {
        Ok(moves) => moves,
        Err(error) => return Some(error_after(Vec::new(), Stage::InitialStates, error)),
    };
    let (mut worker, stage) = (model.worker(), Stage::InitialInvariant);
    worker.stand_at(1, 0);
    initial.into_iter().find_map(|initial| {
        let fault = match worker.check_state(&initial.state) {
            Ok(check) => Fault::Violation { stage, check: check? },
            Err(error) => Fault::Error { stage, error },
        };
        let steps = vec![Step { action: None, state: initial.state }];
        Some(Failure { fault, trace: search::Trace { steps, is_whole: true } })
    })
}

fn refute<'s>(
    asker: Asker<'s, '_>,
    Compiled { model, inspector }: &mut Compiled<'s>,
    (text, why): (&str, &str),
    (fault, steps): (&Fault<eval::Error>, &[Step<Value>]),
    counts: &Counts,
) -> Option<()> {
    let reason = format!("{text} is not inductive: {why}.");
    asker.no(model, refuted(Some(text), reason, ExitStatus::SafetyViolated), steps, counts);
    asker.narrator.diagnose(Explainer { narrator: asker.narrator, model, inspector }.fault(fault, steps)?);
    None
}

/// The invariant cannot serve as an initial predicate.
fn unbounded(asker: Asker<'_, '_>, on: &Compiled<'_>, text: &str, error: &eval::Error) -> Option<()> {
    let problem = match &error.kind {
        ErrorKind::Incomplete { values, .. } => {
            let missing = on.model.variables().iter().zip(values).filter(|pair| pair.1.is_none());
            format!("it does not bound {}", missing.map(|pair| *pair.0).collect::<Vec<_>>().join(", "))
        }
        _ => error.diagnostic.message.clone(),
    };
    let help = "Its first conjuncts must give each variable a finite set, as `x \\in 0..3` does.\n\
                Put a type invariant first, as in `--inductive 'TypeOK /\\ Inv'`, with finite sets for Nat, Int and Seq(S).";
    let message = format!("the states of `{text}` cannot be listed: {problem}");
    asker.narrator.diagnose(Diagnostic::error("unbounded-invariant", error.diagnostic.span, message).with_help(help));
    asker.give_up(format!("The states of {text} cannot be listed: {problem}."), ExitStatus::SpecEvaluation)
}
