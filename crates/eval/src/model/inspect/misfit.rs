//! Finds the very field or element that keeps a value out of a set.

use primed_syntax::Span;
use primed_value::{Kind, Node, Value, symbolic, with_stack};

use super::Inspector;
use crate::lower::{Mode, Term};
use crate::machine::Machine;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misfit {
    /// The expression whose value holds it.
    pub whole: Span,
    pub path: Vec<Access>,
    pub value: Value,
    pub expected: Expected,
}

/// One step into a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Key(Value),
    Field(Value),
    /// This element of a set.
    Element(Value),
    /// The domain of a function, or the field names of a record.
    Domain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    In(Value),
    Equal(Value),
    /// It should have kept this value.
    Unchanged(Value),
}

impl<'s> Inspector<'s> {
    /// Of a value that is not an element of the set, or else not a subset. `None` if no part is to blame.
    pub(super) fn misfit(&mut self, whole: Span, value: Value, set: Value, is_element: bool) -> Option<Misfit> {
        let machine = &mut self.builder.lowerer.machine;
        let mut misfit = Misfit { whole, path: Vec::new(), value, expected: Expected::In(set) };
        if !is_element {
            misfit.enter_element(machine, set)?;
        }
        while with_stack(|| misfit.narrow(machine)).is_some() {}
        (!misfit.path.is_empty()).then_some(misfit)
    }

    /// Of an expression that the present step changes.
    pub(super) fn change(&mut self, term: &Term<'s>) -> Option<Misfit> {
        let before = self.ask(term)?;
        let node = self.builder.lowerer.lower_root(term, None, Mode::NEW_STATE);
        let value = self.builder.run(node).ok().filter(|&after| after != before)?;
        Some(Misfit { whole: self.builder.span(term), path: Vec::new(), value, expected: Expected::Unchanged(before) })
    }
}

impl Misfit {
    /// Goes one level into the value.
    fn narrow(&mut self, machine: &mut Machine<'_>) -> Option<()> {
        let Expected::In(set) = self.expected else { return None };
        let set = described(machine, set)?;
        if set.is(Kind::Powerset) {
            return self.enter_element(machine, set.items[0]);
        }
        let function = machine.heap.explicit_function(self.value)?;
        let (domain, pairs) = (machine.heap.domain_of(function).ok()?, machine.heap.pairs(function));
        let wanted = match set.kind() {
            Kind::FunctionSet => set.items[0],
            Kind::RecordSet => set.extra(),
            Kind::Seq if function.is(Kind::Tuple) => domain,
            Kind::Product if function.is(Kind::Tuple) && pairs.len() == set.items.len() => domain,
            _ => return None,
        };
        if !symbolic::equal(machine, domain, wanted).ok()? {
            self.enter(Access::Domain, domain, Expected::Equal(wanted));
            return Some(());
        }
        let range = |index: usize| match set.kind() {
            Kind::FunctionSet => set.items[1],
            Kind::Seq => set.items[0],
            _ => set.items[index],
        };
        let index = (0..pairs.len()).find(|&index| is_outside(machine, range(index), pairs[index].1))?;
        let (key, value) = pairs[index];
        let access = if set.is(Kind::RecordSet) { Access::Field(key) } else { Access::Key(key) };
        self.enter(access, value, Expected::In(range(index)));
        Some(())
    }

    fn enter_element(&mut self, machine: &mut Machine<'_>, set: Value) -> Option<()> {
        let elements = symbolic::elements(machine, self.value).ok()?;
        let stray = *elements.iter().find(|&&element| is_outside(machine, set, element))?;
        self.enter(Access::Element(stray), stray, Expected::In(set));
        Some(())
    }

    fn enter(&mut self, access: Access, value: Value, expected: Expected) {
        self.path.push(access);
        (self.value, self.expected) = (value, expected);
    }
}

fn is_outside(machine: &mut Machine<'_>, set: Value, element: Value) -> bool {
    !symbolic::contains(machine, set, element).unwrap_or(false)
}

/// A set that was listed may remember how it was written.
fn described<'s>(machine: &Machine<'s>, set: Value) -> Option<Node<'s>> {
    let node = machine.heap.node(set)?;
    if node.is(Kind::Set) { machine.heap.node(node.extra()) } else { Some(node) }
}
