//! States as a trace shows them.

use primed_search::Step;
use primed_value::{Value, View, symbolic};

use super::{Alias, Worker};
use crate::ir::Bank;
use crate::natives::{history, text_of};

impl<'s> Worker<'_, 's> {
    /// A value as TLC writes it, on one line.
    pub fn text(&mut self, value: Value) -> String {
        text_of(&mut self.machine, value)
    }

    pub fn view(&self, value: Value) -> View<'s> {
        self.machine.heap.view(value)
    }

    /// The value with its elements listed, if it has few enough.
    pub fn listed(&mut self, value: Value) -> Value {
        symbolic::settle(&mut self.machine, value).unwrap_or(value)
    }

    /// Whether a function with these keys is written as a record.
    pub fn are_field_names(&self, keys: &[Value]) -> bool {
        self.machine.heap.are_field_names(keys)
    }

    /// [`Self::describe`] for a state of a trace, whose last state is followed by that at `after_last`.
    pub fn describe_step(&mut self, steps: &[Step<Value>], index: usize, after_last: usize) -> Vec<(String, Value)> {
        let (step, next) = (&steps[index], steps.get(index + 1).unwrap_or(&steps[after_last]));
        let machine = &mut self.machine;
        let so_far = if self.model.tells_paths { &steps[..=index] } else { &[] };
        let records: Result<Vec<_>, _> = so_far.iter().map(|step| history::record(machine, &step.state)).collect();
        let path = records.and_then(|records| machine.heap.tuple(&records));
        machine.situation.told = path.ok().map(|path| (path, [step.action, next.action]));
        machine.situation.move_to(index as u32 + 1, 0);
        self.describe(&step.state, &next.state)
    }

    /// The names and values to show for a state: those of the ALIAS if there is one, which may read the next state.
    pub fn describe(&mut self, state: &[Value], next: &[Value]) -> Vec<(String, Value)> {
        let mut variables: Vec<_> =
            self.model.variables().iter().map(|&name| name.to_owned()).zip(state.iter().copied()).collect();
        let Some(Alias { record: alias, fields: written }) = &self.model.alias else { return variables };
        let machine = &mut self.machine;
        machine.load(Bank::CURRENT, state);
        machine.load(Bank::NEXT, next);
        let Ok(record) = alias.run(machine) else {
            let reason = machine.take_error().to_string();
            variables
                .extend(machine.heap.store().string(&reason).ok().map(|reason| ("_ALIASEvalError".to_owned(), reason)));
            return variables;
        };
        let mut fields =
            symbolic::function_node(machine, record).map(|node| machine.heap.pairs(node)).unwrap_or_default();
        if fields.is_empty() || !fields.iter().all(|field| field.0.is_string()) {
            return variables;
        }
        fields.sort_by_key(|field| written.iter().position(|&name| name == field.0));
        fields.into_iter().map(|(name, value)| (machine.heap.store().text(name).to_string(), value)).collect()
    }
}
