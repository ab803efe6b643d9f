//! TLC's order of values.
//!
//! TLC refuses to compare values of different kinds. Here the order is total, and such a comparison is noted as a
//! clash, which the caller turns into an error where TLC would have met it.

use std::cmp::Ordering;

use crate::heap::{RECENT_ORDERS_LOG, cache_index};
use crate::{Error, Heap, Kind, Node, Result, Value, with_stack};

/// The first two parts of a comparison that TLC could not have compared.
pub(crate) type Clash = Option<(Value, Value)>;

/// Nesting below this depth needs no look at the stack.
const SHALLOW: u32 = 32;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    ModelValue,
    Bool,
    Int,
    String,
    Set,
    Function,
    Symbolic,
}

impl Heap<'_> {
    /// Fails where TLC's comparison does.
    pub fn compare(&self, left: Value, right: Value) -> Result<Ordering> {
        let mut clash = None;
        let ordering = self.order(left, right, &mut clash);
        self.refuse(clash).map(|()| ordering)
    }

    pub(crate) fn refuse(&self, clash: Clash) -> Result<()> {
        clash.map_or(Ok(()), |(left, right)| Err(self.incomparable(left, right)))
    }

    #[cold]
    pub(crate) fn incomparable(&self, left: Value, right: Value) -> Error {
        Error::new("incomparable", format!("cannot compare {} with {}", self.describe(left), self.describe(right)))
    }

    #[inline(always)]
    pub(crate) fn order(&self, left: Value, right: Value, clash: &mut Clash) -> Ordering {
        if (left.0 | right.0) & 1 != 0 || left == right {
            return self.order_at(left, right, clash, 0);
        }
        // The elements of sets, such as messages, meet again and again.
        let pair = |lesser: Value, greater: Value| u64::from(lesser.0) << 32 | u64::from(greater.0);
        let recent =
            &self.recent_orders[cache_index(Value(left.0.min(right.0)), Value(left.0.max(right.0)), RECENT_ORDERS_LOG)];
        let (is_less, is_greater) = (recent.get() == pair(left, right), recent.get() == pair(right, left));
        if is_less | is_greater {
            return is_greater.cmp(&is_less);
        }
        let ordering = self.order_unlike(left, right, clash, 0);
        if clash.is_none() && ordering.is_ne() {
            recent.set(if ordering.is_lt() { pair(left, right) } else { pair(right, left) });
        }
        ordering
    }

    #[inline(always)]
    fn order_at(&self, left: Value, right: Value, clash: &mut Clash, depth: u32) -> Ordering {
        if left == right || left.is_like(right) {
            (left.0 as i32).cmp(&(right.0 as i32))
        } else {
            self.order_unlike(left, right, clash, depth)
        }
    }

    fn order_unlike(&self, left: Value, right: Value, clash: &mut Clash, depth: u32) -> Ordering {
        let (Some(a), Some(b)) = (self.node(left), self.node(right)) else {
            return self.order_classes(left, right, clash);
        };
        let are_sets = a.is(Kind::Set) && b.is(Kind::Set);
        let is_function = Node::is_explicit_function;
        if !(are_sets || is_function(a) && is_function(b)) {
            return self.order_classes(left, right, clash);
        }
        if a.items.len() != b.items.len() {
            return a.items.len().cmp(&b.items.len());
        }
        if depth == SHALLOW {
            return with_stack(|| self.order_unlike(left, right, clash, 0));
        }
        if !are_sets && a.extra() != b.extra() {
            let by_key = |index| self.order_at(self.key(a, index), self.key(b, index), clash, depth + 1);
            if let Some(ordering) = (0..a.items.len()).map(by_key).find(|ordering| ordering.is_ne()) {
                return ordering;
            }
        }
        for (&x, &y) in a.items.iter().zip(b.items) {
            if x != y {
                let ordering = self.order_at(x, y, clash, depth + 1);
                if ordering.is_ne() {
                    return ordering;
                }
            }
        }
        Ordering::Equal
    }

    fn order_classes(&self, left: Value, right: Value, clash: &mut Clash) -> Ordering {
        if let (Some(a), Some(b)) = (self.as_int(left), self.as_int(right)) {
            return a.cmp(&b);
        }
        match (self.kind(left), self.kind(right)) {
            (Some(a @ (Kind::Nat | Kind::Int)), Some(b @ (Kind::Nat | Kind::Int))) => return a.cmp(&b),
            (Some(Kind::Seq), Some(Kind::Seq)) => {
                return self.order(self.at(left).items[0], self.at(right).items[0], clash);
            }
            _ => {}
        }
        if !left.is_plainly_comparable(right) {
            clash.get_or_insert((left, right));
        }
        self.class(left).cmp(&self.class(right)).then_with(|| self.hash(left).cmp(&self.hash(right)))
    }

    fn class(&self, value: Value) -> Class {
        match self.kind(value) {
            Some(Kind::WideInt) => Class::Int,
            Some(Kind::Set) => Class::Set,
            Some(Kind::Tuple | Kind::Function) => Class::Function,
            Some(_) => Class::Symbolic,
            None if value.is_model_value() => Class::ModelValue,
            None if value.is_string() => Class::String,
            None if value.as_bool().is_some() => Class::Bool,
            None => Class::Int,
        }
    }
}
