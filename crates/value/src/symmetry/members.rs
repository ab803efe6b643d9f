//! The model values that a symmetry moves, and where they occur.

use crate::node::flags;
use crate::{Heap, Kind, Symmetry, Value, with_stack};

/// The members of a symmetry's sets.
#[derive(Clone, Copy)]
pub struct Members<'a>(pub &'a [Value]);

impl Members<'_> {
    /// Quick, and true whenever [`Self::occur_in`] is.
    #[inline]
    pub fn may_occur_in(self, heap: &Heap<'_>, value: Value) -> bool {
        heap.flags(value) & flags::MODEL_VALUES != 0
    }

    pub fn occur_in(self, heap: &Heap<'_>, value: Value) -> bool {
        match heap.node(value) {
            Some(node) if node.has(flags::MODEL_VALUES) => {
                with_stack(|| node.items.iter().chain([&node.extra()]).any(|&part| self.occur_in(heap, part)))
            }
            Some(_) => false,
            None => self.0.contains(&value),
        }
    }
}

impl Symmetry {
    /// Whether a constant is the same under every permutation, as far as its parts show. Nothing if it holds code.
    pub fn leaves_alone(&mut self, heap: &Heap<'_>, value: Value) -> Option<bool> {
        let Some(node) = heap.node(value).filter(|_| !heap.is_settled(value)) else {
            return Some(self.is_fixed(heap, value));
        };
        if matches!(node.kind(), Kind::Filter | Kind::Lambda) {
            return None;
        }
        // A function's values must not differ from one member to the next.
        let is_uniform = !node.is(Kind::Function)
            || !Members(self.members()).occur_in(heap, node.extra())
            || node.items.iter().all(|&item| item == node.items[0]);
        let mut parts = node.items.iter().copied().chain([node.extra()]).filter(|&part| part != Value::NONE);
        parts.try_fold(is_uniform, |is_fixed, part| Some(is_fixed & with_stack(|| self.leaves_alone(heap, part))?))
    }
}
