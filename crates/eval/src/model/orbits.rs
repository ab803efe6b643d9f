//! Verifies a declared SYMMETRY wherever evaluation could have broken it.
//!
//! Evaluation treats the members of a symmetry set alike unless it names one, depends on their order, or CHOOSEs among
//! several witnesses that hold them. The machine counts those events. If one happens while a state is expanded or
//! checked, the same is done for every image of that state, and must give the same answer up to symmetry. Generators
//! would not do: the search only ever sees one state of each orbit.
//!
//! The initial predicate need not be symmetric, since every state of an orbit then behaves alike.

use std::ops::ControlFlow;
use std::sync::Arc;

use primed_search::{CheckId, Sink, Successor, Worker as _};
use primed_value::{Items, Value};
use rustc_hash::FxHashSet;

use super::Worker;
use crate::Error;

/// The code of the error which says that the search must be done again without the symmetry.
pub const SYMMETRY_FAILS: &str = "symmetry-fails";

/// What is being asked about some states.
#[derive(Clone, Copy)]
pub(crate) enum Question {
    Successors,
    Invariants,
    InitialProperties,
    Step,
}

/// An answer in a form that a permutation does not change.
#[derive(Clone, PartialEq, Eq)]
enum Answer {
    /// Each one's symmetric fingerprint, and whether it is admitted.
    Successors(FxHashSet<(u64, bool)>),
    Verdict(Option<CheckId>),
    Error,
}

#[derive(Default)]
struct Gather(FxHashSet<(u64, bool)>);

impl Sink<Value> for Gather {
    fn accept(&mut self, successor: Successor<'_, Value>) -> ControlFlow<()> {
        self.0.insert((successor.fingerprint, successor.is_admitted));
        ControlFlow::Continue(())
    }

    fn repeat(&mut self, _: u64) {}
}

impl Worker<'_, '_> {
    /// To be called after answering the question for these states, end to end, if the answer was no fault.
    #[inline(always)]
    pub(super) fn verify_symmetry(&mut self, question: Question, states: [&[Value]; 2]) -> Result<(), Error> {
        if self.machine.suspicion.is_due() { self.check_orbit(question, states) } else { Ok(()) }
    }

    #[cold]
    fn check_orbit(&mut self, question: Question, states: [&[Value]; 2]) -> Result<(), Error> {
        let (model, cause) = (self.model, self.machine.suspicion.settle());
        let Some(symmetry) = self.identity.symmetry() else { return Ok(()) };
        // Images are evaluated apart, so that their effects and warnings go nowhere.
        let mirror = self.mirror.get_or_insert_with(|| {
            let mut mirror = Box::new(Worker::new(model));
            mirror.machine.runtime = Arc::new(model.runtime.fork(model.muted));
            mirror.machine.suspicion.ignore();
            mirror.identity.drop_view();
            mirror
        });
        mirror.machine.situation = self.machine.situation.clone();
        let (both, mut images, mut own) = (states.concat(), FxHashSet::default(), None);
        for permutation in 0..symmetry.order() {
            let image = both.iter().map(|&value| symmetry.image(&mut self.machine.heap, value, permutation));
            let image: Items = image.collect::<Result<_, _>>().map_err(|error| Error::evaluation(&error, None))?;
            if !images.insert(image.clone()) {
                continue;
            }
            let answer = mirror.answer(question, image.split_at(states[0].len()).into())?;
            if *own.get_or_insert_with(|| answer.clone()) != answer {
                return Err(Error::symmetry_fails(question, cause));
            }
        }
        Ok(())
    }

    /// Fails only to ask for search order.
    fn answer(&mut self, question: Question, [state, next]: [&[Value]; 2]) -> Result<Answer, Error> {
        let mut successors = Gather::default();
        let answer = match question {
            Question::Successors => self.successors(state, &mut successors).map(|()| Answer::Successors(successors.0)),
            Question::Invariants => self.check_state(state).map(Answer::Verdict),
            Question::InitialProperties => self.check_initial(state).map(Answer::Verdict),
            Question::Step => self.check_step(state, next).map(Answer::Verdict),
        };
        answer.or_else(|error| {
            if primed_search::Model::needs_order(self.model, &error) { Err(error) } else { Ok(Answer::Error) }
        })
    }
}

impl Error {
    fn symmetry_fails(question: Question, cause: Option<(primed_syntax::Span, &str)>) -> Self {
        let what = match question {
            Question::Successors => "lead to different states",
            Question::Invariants => "differ on an invariant",
            Question::InitialProperties | Question::Step => "differ on a property",
        };
        let because = cause.map_or(String::new(), |cause| format!(", since this {}", cause.1));
        let message = format!("the SYMMETRY is false: states that it takes for the same {what}{because}");
        Self::configuration(SYMMETRY_FAILS, cause.map(|cause| cause.0), message)
    }
}
