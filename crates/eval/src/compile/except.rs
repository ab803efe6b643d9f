//! `[f EXCEPT ![a][b] = e]`

use primed_value::{Items, Value, symbolic};

use super::{Compiler, at};
use crate::ir::{NodeId, Site, Update};
use crate::machine::{Code, Eval, Machine};
use crate::notice::Warning;

#[derive(Clone, Copy)]
struct Clause<'s> {
    path: &'s [Code<'s>],
    /// The slot of `@`.
    old: u32,
    value: Code<'s>,
    /// Of the function.
    site: &'s Site<'s>,
}

impl<'s> Compiler<'_, 's> {
    pub(super) fn except(&mut self, base: NodeId, updates: &[Update]) -> Code<'s> {
        let (function, site) = (self.value(base), self.site(base));
        let clauses = self.slice(updates, |this, update| Clause {
            path: this.values(&update.path),
            old: update.old.index,
            value: this.value(update.value),
            site,
        });
        match *clauses {
            [clause @ Clause { path: &[key], .. }] => self.code(move |machine| {
                let (function, key) = (function.run(machine)?, key.run(machine)?);
                clause.at_key(machine, function, key, |machine, old| clause.new_value(machine, old))
            }),
            [clause @ Clause { path: &[outer, inner], .. }] => self.code(move |machine| {
                let (function, outer, inner) = (function.run(machine)?, outer.run(machine)?, inner.run(machine)?);
                clause.at_key(
                    machine,
                    function,
                    outer,
                    #[inline(always)]
                    |machine, old| clause.at_key(machine, old, inner, |machine, old| clause.new_value(machine, old)),
                )
            }),
            _ if self.shortcuts.specialise => self.code(move |machine| {
                function.run(machine).and_then(|function| apply_together(clauses, machine, function))
            }),
            _ => self.code(move |machine| {
                function.run(machine).and_then(|function| apply_in_turn(clauses, machine, function))
            }),
        }
    }
}

fn apply_in_turn<'s>(clauses: &[Clause<'s>], machine: &mut Machine<'s>, function: Value) -> Eval<Value> {
    clauses.iter().try_fold(function, |function, clause| {
        let keys = clause.keys(machine)?;
        clause.at_path(machine, function, &keys)
    })
}

/// Makes only the last of the functions that the clauses give one after another.
fn apply_together<'s>(clauses: &[Clause<'s>], machine: &mut Machine<'s>, function: Value) -> Eval<Value> {
    let Some(node) = machine.heap.explicit_function(function) else { return apply_in_turn(clauses, machine, function) };
    let mut changes = smallvec::SmallVec::<[(usize, Value); 8]>::new();
    for (done, clause) in clauses.iter().enumerate() {
        let keys = clause.keys(machine)?;
        let Some(index) = machine.heap.quick_position(node, keys[0]) else {
            let function = machine.heap.replace_all(function, &changes);
            let function = clause.at_path(machine, function, &keys)?;
            return apply_in_turn(&clauses[done + 1..], machine, function);
        };
        let earlier = changes.iter().position(|change| change.0 == index).map(|place| changes.swap_remove(place).1);
        changes.push((index, clause.below(machine, earlier.unwrap_or(node.items[index]), &keys[1..])?));
    }
    Ok(machine.heap.replace_all(function, &changes))
}

impl<'s> Clause<'s> {
    #[inline(always)]
    fn keys(&self, machine: &mut Machine<'s>) -> Eval<Items> {
        let mut keys = Items::new();
        for key in self.path {
            keys.push(key.run(machine)?);
        }
        Ok(keys)
    }

    #[inline(always)]
    fn new_value(&self, machine: &mut Machine<'s>, old: Value) -> Eval<Value> {
        machine.write(self.old, old);
        let value = self.value.run(machine)?;
        Ok(at!(machine, self.site, symbolic::seal(machine, value)))
    }

    #[inline(always)]
    fn below(&self, machine: &mut Machine<'s>, old: Value, keys: &[Value]) -> Eval<Value> {
        if keys.is_empty() { self.new_value(machine, old) } else { self.at_path(machine, old, keys) }
    }

    fn at_path(&self, machine: &mut Machine<'s>, function: Value, keys: &[Value]) -> Eval<Value> {
        self.at_key(machine, function, keys[0], |machine, old| self.below(machine, old, &keys[1..]))
    }

    #[inline(always)]
    fn at_key(
        &self,
        machine: &mut Machine<'s>,
        function: Value,
        key: Value,
        change: impl Fn(&mut Machine<'s>, Value) -> Eval<Value>,
    ) -> Eval<Value> {
        let heap = &machine.heap;
        match heap.node(function).and_then(|node| Some((node, heap.quick_position(node, key)?))) {
            Some((node, index)) => {
                let new = change(machine, node.items[index])?;
                Ok(machine.heap.replace(function, index, new))
            }
            None => self.at_key_slowly(machine, function, key, &change),
        }
    }

    #[inline(never)]
    fn at_key_slowly(
        &self,
        machine: &mut Machine<'s>,
        function: Value,
        key: Value,
        change: &dyn Fn(&mut Machine<'s>, Value) -> Eval<Value>,
    ) -> Eval<Value> {
        let Some(old) = at!(machine, self.site, symbolic::select(machine, function, key)) else {
            machine.warn(self.site, || Warning::ExceptOutsideDomain(self.site.span))?;
            return Ok(function);
        };
        let new = change(machine, old)?;
        Ok(at!(machine, self.site, symbolic::update(machine, function, key, new)))
    }
}
