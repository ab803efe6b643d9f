//! The memory that nodes live in: one reservation of address space, filled from the front and never moved.
//!
//! The invariant of the unsafe code here: a node's cells are written once, by the one thread that owns
//! the region, before the node's handle exists; and a handle is only given to the arena that made it. Handles cross
//! threads through the store's index or through the search, both of which synchronise.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{io, slice};

use crate::Value;
use crate::node::{Header, MAX_LEN, Node};
use crate::reservation::Reservation;

/// The unit of allocation: a header, or four items.
type Cell = [Value; 4];

const MOST_CELLS: usize = 1 << if usize::BITS == 64 { 31 } else { 25 };
const LEAST_CELLS: usize = 1 << 20;
const REGION_CELLS: usize = 1 << 10;
/// Lets the longest node be read at any place without leaving the mapping.
const SPARE_CELLS: usize = MAX_LEN.div_ceil(4) + 1;

/// What a thread unwinds with when it makes a value for which there is no room. Too many places make values for each to
/// pass on an error.
pub struct StoreIsFull;

pub(crate) struct Arena {
    memory: Reservation,
    /// A power of two.
    cells: usize,
    used: AtomicUsize,
}

impl Arena {
    /// Reserves as much as handles can address, or half of what the process may.
    pub fn new() -> io::Result<Self> {
        let (mut memory, mut cells) = reserve_at_most(MOST_CELLS)?;
        if LEAST_CELLS < cells && cells < MOST_CELLS {
            // The rest of the process needs addresses too.
            drop(memory);
            (memory, cells) = reserve_at_most(cells / 2)?;
        }
        // The first cells stay empty, for `Value::NONE`.
        let arena = Self { memory, cells, used: AtomicUsize::new(0) };
        arena.claim(2);
        Ok(arena)
    }

    /// Zeroed cells that are the caller's alone.
    #[cold]
    fn claim(&self, cells: usize) -> Range<usize> {
        let start = self.used.fetch_add(cells, Ordering::Relaxed);
        if start + cells > self.cells {
            std::panic::resume_unwind(Box::new(StoreIsFull));
        }
        // SAFETY: the cells are inside the reservation, and nobody has had them before.
        unsafe { self.memory.begin_using(start * size_of::<Cell>(), cells * size_of::<Cell>()) };
        start..start + cells
    }

    pub fn bytes_used(&self) -> usize {
        self.used.load(Ordering::Relaxed) * size_of::<Cell>()
    }

    pub fn most_bytes(&self) -> usize {
        self.cells * size_of::<Cell>()
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { base: self.memory.base().cast(), mask: self.cells - 1, arena: PhantomData }
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer { arena: self, region: 0..0 }
    }
}

/// Halves the request until the system grants it, and says how many cells that came to.
fn reserve_at_most(mut cells: usize) -> io::Result<(Reservation, usize)> {
    loop {
        match Reservation::new((cells + SPARE_CELLS) * size_of::<Cell>()) {
            Ok(memory) => return Ok((memory, cells)),
            Err(error) if cells == LEAST_CELLS => return Err(error),
            Err(_) => cells /= 2,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Reader<'s> {
    base: *const Cell,
    mask: usize,
    arena: PhantomData<&'s Arena>,
}

// SAFETY: a reader only reads cells that no thread writes any more.
unsafe impl Send for Reader<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for Reader<'_> {}

impl<'s> Reader<'s> {
    /// Starts to bring a node into the processor's cache. Harmless for any handle.
    #[inline(always)]
    pub fn prefetch(self, value: Value) {
        // SAFETY: an empty slice reads nothing.
        let nothing = unsafe { slice::from_raw_parts(self.base, 0) };
        prefetch_index::prefetch_index(nothing, if value.is_node() { (value.0 >> 1) as usize } else { 0 });
    }
    #[inline(always)]
    pub fn node(self, value: Value) -> Node<'s> {
        debug_assert!(value.is_node());
        // SAFETY: the mask and the spare cells keep both reads inside the mapping, where any bits are valid for
        // these types; by the module's invariant nothing writes there any more.
        unsafe {
            let first = self.base.add((value.0 >> 1) as usize & self.mask);
            let header = &*first.cast::<Header>();
            let cells = slice::from_raw_parts(first.add(1), header.len().div_ceil(4).max(1));
            Node { header, items: slice::from_raw_parts(cells.as_ptr().cast(), header.len()), cells }
        }
    }
}

/// One thread's region of the arena.
pub(crate) struct Writer<'s> {
    arena: &'s Arena,
    region: Range<usize>,
}

impl Writer<'_> {
    /// Writes a node. The lanes after its last item stay `Value::NONE`.
    #[inline]
    pub fn write(&mut self, header: Header, items: &[Value]) -> Value {
        assert_eq!(header.len(), items.len());
        let cells = 1 + items.len().div_ceil(4).max(1);
        if self.region.len() < cells {
            self.region = self.arena.claim(cells.max(REGION_CELLS));
        }
        let place = self.region.start;
        self.region.start += cells;
        // SAFETY: `claim` gave these cells to this writer alone, inside the mapping, and no handle names them yet.
        unsafe {
            let first = self.arena.memory.base().cast::<Cell>().add(place);
            first.cast::<Header>().write(header);
            first.add(1).cast::<Value>().copy_from_nonoverlapping(items.as_ptr(), items.len());
        }
        Value((place as u32) << 1)
    }
}
