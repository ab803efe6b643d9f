//! A set or a function as it lies in the store.

use crate::Value;
use crate::handle::equal_lanes;

/// The most elements that an explicit set or function can have.
pub const MAX_LEN: usize = (1 << 23) - 1;

/// What a node is. Those from `Interval` on are symbolic: descriptions that have not been enumerated.
///
/// Their numbers go into hashes and checkpoints, so a new kind comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Kind {
    /// An integer too large for a handle; the one item holds its bits.
    WideInt,
    /// Items in ascending order. `extra` is the symbolic set that it prints as, if any.
    Set,
    /// A function on `1..n`, the empty one too.
    Tuple,
    /// Any other function, records too. `extra` is the domain.
    Function,
    Interval,
    Powerset,
    FunctionSet,
    /// `extra` is the set of field names.
    RecordSet,
    Product,
    Cup,
    Cap,
    Minus,
    Union,
    Seq,
    Nat,
    Int,
    Real,
    Strings,
    Any,
    /// Elements in the order, and with the repeats, in which TLC would produce them.
    Listed,
    /// `extra` is the base set; the items are for the host.
    Filter,
    /// `extra` is the domain; the items are for the host.
    Lambda,
    /// A symbolic function, a key, and the value that it has there instead.
    Patched,
}

impl Kind {
    const ALL: [Self; 23] = {
        use Kind::*;
        [
            WideInt,
            Set,
            Tuple,
            Function,
            Interval,
            Powerset,
            FunctionSet,
            RecordSet,
            Product,
            Cup,
            Cap,
            Minus,
            Union,
            Seq,
            Nat,
            Int,
            Real,
            Strings,
            Any,
            Listed,
            Filter,
            Lambda,
            Patched,
        ]
    };

    #[inline]
    pub fn is_symbolic(self) -> bool {
        self >= Self::Interval
    }

    pub fn is_function(self) -> bool {
        matches!(self, Self::Tuple | Self::Function | Self::Lambda | Self::Patched)
    }

    pub fn is_set(self) -> bool {
        self != Self::WideInt && !self.is_function()
    }
}

/// Facts that a node shares with all that holds it, apart from `ITEM_FORM`.
pub(crate) mod flags {
    /// It prints differently from an equal value (`1..2` and `{1, 2}`), so that other handles may be equal to it.
    pub(crate) const FORM: u32 = 1 << 5;
    /// Some item has `FORM`.
    pub(crate) const ITEM_FORM: u32 = 1 << 6;
    /// It is or holds a symbolic value, or a set whose elements cannot be compared.
    pub(crate) const UNSETTLED: u32 = 1 << 7;
    pub(crate) const MODEL_VALUES: u32 = 1 << 8;
}

const KIND_BITS: u32 = 0x1f;
const LEN_SHIFT: u32 = 9;

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Header {
    pub hash: u64,
    /// Length, flags and kind.
    pub shape: u32,
    pub extra: Value,
}

impl Header {
    #[inline]
    pub fn new(hash: u64, kind: Kind, flags: u32, extra: Value, len: usize) -> Self {
        debug_assert!(len <= MAX_LEN);
        Self { hash, shape: (len as u32) << LEN_SHIFT | flags | kind as u32, extra }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        (self.shape >> LEN_SHIFT) as usize
    }

    pub fn known_kind(&self) -> Option<Kind> {
        Kind::ALL.get((self.shape & KIND_BITS) as usize).copied()
    }

    #[inline(always)]
    pub fn flags(&self) -> u32 {
        self.shape & ((1 << LEN_SHIFT) - 1) & !KIND_BITS
    }
}

#[derive(Clone, Copy)]
pub struct Node<'s> {
    pub(crate) header: &'s Header,
    pub items: &'s [Value],
    /// The items again, padded with `Value::NONE` to one or more groups of four.
    pub(crate) cells: &'s [[Value; 4]],
}

impl Node<'_> {
    #[inline]
    pub fn kind(self) -> Kind {
        Kind::ALL[(self.header.shape & KIND_BITS) as usize]
    }

    #[inline(always)]
    pub fn is(self, kind: Kind) -> bool {
        self.header.shape & KIND_BITS == kind as u32
    }

    #[inline(always)]
    pub(crate) fn is_explicit_function(self) -> bool {
        const { assert!(Kind::Tuple as u32 | 1 == Kind::Function as u32) };
        self.header.shape & KIND_BITS | 1 == Kind::Function as u32
    }

    /// Of this kind, with none of these flags.
    #[inline(always)]
    pub(crate) fn is_without(self, kind: Kind, flags: u32) -> bool {
        self.header.shape & (KIND_BITS | flags) == kind as u32
    }

    #[inline(always)]
    pub(crate) fn has(self, flags: u32) -> bool {
        self.header.shape & flags != 0
    }

    #[inline(always)]
    pub fn extra(self) -> Value {
        self.header.extra
    }

    /// Whether this very handle is among the items.
    #[inline(always)]
    pub(crate) fn holds(self, item: Value) -> bool {
        self.cells.iter().fold(0, |lanes, &cell| lanes | equal_lanes(cell, [item; 4])) != 0
    }

    /// Where this very handle is among the items.
    #[inline(always)]
    pub(crate) fn scan(self, item: Value) -> Option<usize> {
        self.cells.iter().enumerate().find_map(|(index, &cell)| match equal_lanes(cell, [item; 4]) {
            0 => None,
            lanes => Some(4 * index + lanes.trailing_zeros() as usize),
        })
    }
}

/// A value taken apart, for code that shows or exports it.
#[derive(Clone, Debug)]
pub enum View<'s> {
    Bool(bool),
    Int(i32),
    String(std::sync::Arc<str>),
    ModelValue(std::sync::Arc<str>),
    Set(&'s [Value]),
    Tuple(&'s [Value]),
    Function { keys: &'s [Value], values: &'s [Value] },
    Symbolic,
}
