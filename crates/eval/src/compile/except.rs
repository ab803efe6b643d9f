//! `[f EXCEPT ![a][b] = e]`

use primed_value::{Items, Value, symbolic};

use super::{Compiler, at};
use crate::ir::{NodeId, Site, Update};
use crate::machine::{Code, Eval, Machine};
use crate::notice::Warning;

/// The right side of one clause.
#[derive(Clone, Copy)]
struct Clause<'s> {
    /// The slot of `@`.
    old: u32,
    value: Code<'s>,
    /// Of the function.
    site: &'s Site<'s>,
}

impl<'s> Compiler<'_, 's> {
    pub(super) fn except(&mut self, base: NodeId, updates: &[Update]) -> Code<'s> {
        let site = self.site(base);
        updates.iter().fold(self.value(base), |function, update| {
            let path = self.values(&update.path);
            let clause = Clause { old: update.old.index, value: self.value(update.value), site };
            match *path {
                [key] => self.code(move |machine| {
                    let (function, key) = (function.run(machine)?, key.run(machine)?);
                    clause.at_key(machine, function, key, |machine, old| clause.new_value(machine, old))
                }),
                _ => self.code(move |machine| {
                    let (function, mut keys) = (function.run(machine)?, Items::new());
                    for key in path {
                        keys.push(key.run(machine)?);
                    }
                    clause.at_path(machine, function, &keys)
                }),
            }
        })
    }
}

impl<'s> Clause<'s> {
    #[inline(always)]
    fn new_value(&self, machine: &mut Machine<'s>, old: Value) -> Eval<Value> {
        machine.write(self.old, old);
        let value = self.value.run(machine)?;
        Ok(at!(machine, self.site, symbolic::seal(machine, value)))
    }

    fn at_path(&self, machine: &mut Machine<'s>, function: Value, keys: &[Value]) -> Eval<Value> {
        self.at_key(machine, function, keys[0], |machine, old| match keys[1..] {
            [] => self.new_value(machine, old),
            ref rest => self.at_path(machine, old, rest),
        })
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
