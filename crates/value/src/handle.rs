//! The 32-bit handle that stands for a value.

use bytemuck::{Pod, Zeroable};
use wide::u32x4;

/// A TLA+ value. It means something only to the store that made it.
///
/// | Low bits | Meaning | High bits |
/// |---|---|---|
/// | `0` | a node of the store | its place |
/// | `01` | an integer of 30 bits | the integer |
/// | `0011` | a string | its rank |
/// | `0111` | a model value | its name's rank, then a byte for its type |
/// | `1011` | a model value with a type | likewise |
/// | `1111` | a Boolean, or a marker | which |
///
/// Atoms of one kind sort as their handles do, read as signed numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Value(pub(crate) u32);

const STRING: u32 = 0b0011;
const MODEL: u32 = 0b0111;
const TYPED_MODEL: u32 = 0b1011;
const SPECIAL: u32 = 0b1111;

impl Value {
    /// No value: an empty slot.
    pub const NONE: Self = Self(0);
    pub const FALSE: Self = Self(SPECIAL);
    pub const TRUE: Self = Self(0x10 | SPECIAL);
    /// No value either, but told apart from [`Self::NONE`]: a slot whose value must be computed from elsewhere.
    pub const DEFERRED: Self = Self(0x20 | SPECIAL);

    #[inline]
    pub const fn bool(truth: bool) -> Self {
        Self((truth as u32) << 4 | SPECIAL)
    }

    /// The integer, if it fits the handle. [`crate::Heap::int`] takes any.
    #[inline]
    pub const fn small_int(number: i32) -> Option<Self> {
        if number << 2 >> 2 == number { Some(Self((number << 2) as u32 | 1)) } else { None }
    }

    /// A length or a position, which always fits.
    #[inline]
    pub const fn count(count: usize) -> Self {
        debug_assert!(count < 1 << 29);
        Self((count as u32) << 2 | 1)
    }

    pub(crate) const fn string(rank: u32) -> Self {
        Self(rank << 4 | STRING)
    }

    pub(crate) const fn model(rank: u32, kind: Option<u8>) -> Self {
        match kind {
            None => Self(rank << 12 | MODEL),
            Some(kind) => Self(rank << 12 | (kind as u32) << 4 | TYPED_MODEL),
        }
    }

    /// The handle as a number: good for hashing in a cache, never for anything that a user sees.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub const fn as_bool(self) -> Option<bool> {
        if self.0 | 0x10 == Self::TRUE.0 { Some(self.0 == Self::TRUE.0) } else { None }
    }

    #[inline]
    pub const fn as_small_int(self) -> Option<i32> {
        if self.0 & 3 == 1 { Some(self.0 as i32 >> 2) } else { None }
    }

    /// What [`Self::count`] was given.
    #[inline]
    pub const fn as_count(self) -> usize {
        (self.0 >> 2) as usize
    }

    #[inline]
    pub const fn is_node(self) -> bool {
        self.0 & 1 == 0
    }

    #[inline]
    pub const fn is_string(self) -> bool {
        self.0 & 0xf == STRING
    }

    #[inline]
    pub(crate) const fn is_model_value(self) -> bool {
        matches!(self.0 & 0xf, MODEL | TYPED_MODEL)
    }

    /// Such a value may be compared with anything.
    #[inline]
    pub(crate) const fn is_untyped_model_value(self) -> bool {
        self.0 & 0xf == MODEL
    }

    /// The rank of a string, or of a model value's name.
    pub(crate) const fn rank(self) -> usize {
        (if self.is_string() { self.0 >> 4 } else { self.0 >> 12 }) as usize
    }

    /// Whether both are atoms of one kind, and so compare as their handles do.
    #[inline]
    pub(crate) const fn is_like(self, other: Self) -> bool {
        // The bits that must agree, by the lowest four. For a node none would do, so the lowest is made to differ.
        const TAGS: [u16; 16] = [1, 3, 1, 0xf, 1, 3, 1, 0xf, 1, 3, 1, 0xfff, 1, 3, 1, 0xf];
        (self.0 ^ other.0 | !self.0 & 1) & TAGS[self.0 as usize & 0xf] as u32 == 0
    }

    /// Whether the handles alone show that the two may be compared, so that different handles mean different values.
    #[inline]
    pub(crate) const fn is_plainly_comparable(self, other: Self) -> bool {
        self.is_like(other) | self.is_untyped_model_value() | other.is_untyped_model_value()
    }
}

/// One bit for each lane in which the two hold the same handle.
#[inline]
pub(crate) fn equal_lanes(left: [Value; 4], right: [Value; 4]) -> u32 {
    let lanes = bytemuck::cast::<_, u32x4>;
    lanes(left).simd_eq(lanes(right)).to_bitmask()
}
