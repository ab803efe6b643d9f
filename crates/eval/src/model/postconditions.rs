//! What is checked when the search is over: POSTCONDITION and `_POSSIBLE`.

use primed_resolve::{ExprId, Level, Symbol};
use primed_search::{ActionId, Position, Step};
use primed_syntax::config::{Config, Name};
use primed_value::{Value, symbolic};

use super::builder::{Builder, Named};
use super::formulas::Part;
use super::roots::Constraints;
use super::{Model, POSTCONDITIONS, Worker};
use crate::ir::NodeId;
use crate::lower::{Env, Mode, Term};
use crate::machine::Test;
use crate::meanings::lookup;
use crate::natives::{reflection, registers, text_of};
use crate::{Error, Notice};

pub(crate) struct Postcondition<T> {
    pub name: String,
    pub expr: ExprId,
    /// Missing for a `_POSSIBLE` predicate, which needs a witness.
    pub test: Option<T>,
}

impl<T> Postcondition<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Postcondition<U> {
        Postcondition { name: self.name, expr: self.expr, test: self.test.map(convert) }
    }
}

/// A postcondition that is false, or that fails to evaluate.
#[derive(Debug)]
pub struct Unmet {
    pub name: String,
    pub expr: ExprId,
    pub error: Option<Error>,
}

impl<'s> Builder<'s> {
    /// Adds what counts the witnesses to the constraints on states and on steps.
    pub(super) fn postconditions(
        &mut self,
        config: &Config,
        constraints: &mut Constraints,
    ) -> Result<Vec<Postcondition<NodeId>>, Error> {
        for name in config.periodic.iter().chain(&config.reward) {
            self.named(name, "evaluated")?;
        }
        let mut postconditions = Vec::new();
        for name in &config.postconditions {
            if !matches!(self.named(name, "a postcondition")?, Named::Value(Value::TRUE)) {
                let part = self.predicate(name, "a postcondition")?;
                let test = Some(self.lower(&part, Mode::CONSTANT));
                postconditions.push(Postcondition { name: name.text.clone(), expr: part.term.expr, test });
            }
        }
        for name in &config.possible {
            let part = self.predicate(name, "possible")?;
            let is_on_states = self.lowerer.level(part.term.expr, &part.term.env) <= Level::State;
            let predicate = self.lower(&part, if is_on_states { Mode::NEW_STATE } else { Mode::ACTION });
            let key = self.lowerer.machine.heap.store().string(&name.text);
            let witness = self.lowerer.witness(key.map_err(|error| Error::evaluation(&error, name.span))?, predicate);
            if is_on_states { &mut constraints.on_states } else { &mut constraints.on_steps }.push(witness);
            postconditions.push(Postcondition { name: name.text.clone(), expr: part.term.expr, test: None });
        }
        Ok(postconditions)
    }

    /// A definition that is not temporal, even if it is constant.
    fn predicate(&mut self, name: &Name, role: &str) -> Result<Part<'s>, Error> {
        let spec = self.spec;
        let (def, term) = match (self.named(name, role)?, lookup(&spec[spec.root], name)?) {
            (Named::Value(_), Symbol::Def(def)) if self.lowerer.meanings.of_def(def).is_none() => {
                (def, Term { expr: spec[def].body, env: Env::default() })
            }
            _ => self.formula(name, role)?,
        };
        if spec[term.expr].level == Level::Temporal {
            let message = format!("`{}` cannot be {role}: it is a temporal formula", name.text);
            return Err(Error::configuration("unfit-name", name.span, message));
        }
        Ok(Part { term, def: Some(def) })
    }
}

impl Model<'_> {
    /// The first that does not hold. `steps` is the counterexample, if any; `back` the action and the step that close it.
    pub fn check_postconditions(
        &self,
        position: Position,
        steps: &[Step<Value>],
        back: Option<(Option<ActionId>, usize)>,
    ) -> Result<(), Unmet> {
        if self.postconditions.is_empty() {
            return Ok(());
        }
        let mut worker = Worker::new(self);
        // A failure here can only be for want of room, and is met again by a postcondition that needs the value.
        worker.machine.situation.counterexample = worker.counterexample(steps, back).ok();
        worker.machine.situation.told = None;
        worker.machine.situation.move_to(0, POSTCONDITIONS);
        worker.machine.effects().position = position;
        self.postconditions.iter().try_for_each(|postcondition| worker.meet(postcondition))
    }
}

impl<'s> Worker<'_, 's> {
    fn meet(&mut self, Postcondition { name, expr, test }: &Postcondition<Test<'s>>) -> Result<(), Unmet> {
        let holds = match test {
            Some(test) => test.holds(&mut self.machine).map_err(|_| self.machine.take_error()),
            None => self.is_witnessed(name).map_err(|error| Error::evaluation(&error, None)),
        };
        if holds == Ok(true) { Ok(()) } else { Err(Unmet { name: name.clone(), expr: *expr, error: holds.err() }) }
    }

    /// Prints all the counts if it is not.
    fn is_witnessed(&mut self, name: &str) -> primed_value::Result<bool> {
        let machine = &mut self.machine;
        let (counts, name) = (registers::witnesses(machine)?, machine.heap.store().string(name)?);
        let is_witnessed = symbolic::select(machine, counts, name)?.is_some_and(|count| count != Value::count(0));
        if !is_witnessed {
            let text = text_of(machine, counts);
            machine.runtime.listener.notice(Notice::Print(vec![text]));
        }
        Ok(is_witnessed)
    }

    /// A graph whose nodes are numbered states, as the ALIAS shows them.
    fn counterexample(
        &mut self,
        steps: &[Step<Value>],
        back: Option<(Option<ActionId>, usize)>,
    ) -> primed_value::Result<Value> {
        let mut nodes = Vec::new();
        for index in 0..steps.len() {
            let shown = self.describe_step(steps, index, back.map_or(index, |back| back.1));
            let fields: Vec<_> = shown.iter().map(|(name, value)| (name.as_str(), *value)).collect();
            let state = self.machine.heap.record(&fields)?;
            let state = symbolic::seal(&mut self.machine, state)?;
            nodes.push(self.machine.heap.pair(Value::count(index + 1), state));
        }
        let mut edges = primed_value::Items::new();
        let onward = steps.iter().enumerate().skip(1).map(|(index, step)| (step.action, index));
        for (&from, (action, to)) in nodes.iter().zip(onward.chain(back)) {
            let action = reflection::action(&mut self.machine, action)?;
            edges.push(self.machine.heap.tuple(&[from, action, nodes[to]])?);
        }
        let heap = &mut self.machine.heap;
        let fields = [("action", heap.set(&mut edges)?), ("state", heap.set(&mut nodes.into())?)];
        heap.record(&fields)
    }
}
