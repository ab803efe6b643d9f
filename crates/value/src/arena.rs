//! The memory that nodes live in: one reservation of address space, filled from the front and never moved.
//!
//! This is the crate's only unsafe code. Its invariant: a node's cells are written once, by the one thread that owns
//! the region, before the node's handle exists; and a handle is only given to the arena that made it. Handles cross
//! threads through the store's index or through the search, both of which synchronise.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{io, slice};

use memmap2::{MmapOptions, MmapRaw};

use crate::Value;
use crate::node::{Header, MAX_LEN, Node};

/// The unit of allocation: a header, or four items.
type Cell = [Value; 4];

const MOST_CELLS: usize = 1 << (usize::BITS / 2 - 1);
const LEAST_CELLS: usize = 1 << 20;
const REGION_CELLS: usize = 1 << 10;
/// Lets the longest node be read at any place without leaving the mapping.
const SPARE_CELLS: usize = MAX_LEN.div_ceil(4) + 1;
/// Small runs stay below this, and so do not pay for clearing a huge page.
#[cfg(target_os = "linux")]
const HUGE_PAGES_FROM: usize = 2 << 20;

pub(crate) struct Arena {
    memory: MmapRaw,
    /// A power of two.
    cells: usize,
    used: AtomicUsize,
}

impl Arena {
    /// Reserves as much as handles can address, or as much as the process may.
    pub fn new() -> io::Result<Self> {
        let mut cells = MOST_CELLS;
        let memory = loop {
            match MmapOptions::new().len((cells + SPARE_CELLS) * size_of::<Cell>()).no_reserve_swap().map_anon() {
                Ok(memory) => break MmapRaw::from(memory),
                Err(error) if cells == LEAST_CELLS => return Err(error),
                Err(_) => cells /= 2,
            }
        };
        // Only a hint: a kernel without huge pages refuses it, and all else works.
        #[cfg(target_os = "linux")]
        let _ = memory.advise_range(memmap2::Advice::HugePage, HUGE_PAGES_FROM, memory.len() - HUGE_PAGES_FROM);
        // The first cells stay empty, for `Value::NONE`.
        Ok(Self { memory, cells, used: AtomicUsize::new(2) })
    }

    pub fn bytes_used(&self) -> usize {
        self.used.load(Ordering::Relaxed) * size_of::<Cell>()
    }

    pub fn reader(&self) -> Reader<'_> {
        Reader { base: self.memory.as_ptr().cast(), mask: self.cells - 1, arena: PhantomData }
    }

    pub fn writer(&self) -> Writer<'_> {
        Writer { arena: self, region: 0..0 }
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
            self.claim(cells.max(REGION_CELLS));
        }
        let place = self.region.start;
        self.region.start += cells;
        // SAFETY: `claim` gave these cells to this writer alone, inside the mapping, and no handle names them yet.
        unsafe {
            let first = self.arena.memory.as_mut_ptr().cast::<Cell>().add(place);
            first.cast::<Header>().write(header);
            first.add(1).cast::<Value>().copy_from_nonoverlapping(items.as_ptr(), items.len());
        }
        Value((place as u32) << 1)
    }

    #[cold]
    fn claim(&mut self, cells: usize) {
        let start = self.arena.used.fetch_add(cells, Ordering::Relaxed);
        assert!(start + cells <= self.arena.cells, "out of memory: the store of values is full");
        self.region = start..start + cells;
    }
}
