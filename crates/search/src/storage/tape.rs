//! An array that only grows, and whose front can leave memory.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::Pod;

use super::{Depot, Parcel};

/// States that are near in the search are near on a tape, so a short read brings in its whole block.
const BLOCK_BYTES: usize = 16 << 10;

pub(crate) struct Tape<T> {
    /// The items from `tail_start` on. Push to it freely.
    pub tail: Vec<T>,
    tail_start: usize,
    /// Each with the index of its first item. They may overlap the tail.
    parcels: Vec<(usize, Parcel)>,
    written: usize,
    /// Without one, all stays in the tail.
    depot: Option<Arc<Depot>>,
    /// Direct-mapped blocks that were read lately, each with the index of its first item.
    blocks: Mutex<Vec<(usize, Vec<T>)>>,
}

impl<T: Pod> Tape<T> {
    pub fn new(depot: Option<Arc<Depot>>) -> Self {
        Self { tail: Vec::new(), tail_start: 0, parcels: Vec::new(), written: 0, depot, blocks: Mutex::default() }
    }

    /// With nothing in memory.
    pub fn restore(depot: &Arc<Depot>, parcels: &[Parcel]) -> Self {
        let mut tape = Self::new(Some(depot.clone()));
        parcels.iter().for_each(|&parcel| tape.add(parcel));
        tape.tail_start = tape.written;
        tape
    }

    pub fn depot(&self) -> Option<&Arc<Depot>> {
        self.depot.as_ref()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.tail_start + self.tail.len()
    }

    pub fn resident_bytes(&self) -> usize {
        size_of_val(&*self.tail)
    }

    fn add(&mut self, parcel: Parcel) {
        self.parcels.push((self.written, parcel));
        self.written += parcel.bytes / size_of::<T>();
    }

    /// Puts on the shelf all that is not there yet, and lists the parcels.
    pub fn save(&mut self) -> io::Result<Vec<Parcel>> {
        self.write()?;
        Ok(self.parcels.iter().map(|&(_, parcel)| parcel).collect())
    }

    fn write(&mut self) -> io::Result<()> {
        while let Some(depot) = self.depot.as_ref().filter(|_| self.written < self.len()) {
            let rest = &self.tail[self.written - self.tail_start..];
            let items = &rest[..rest.len().min(depot.shares.parcel.div_ceil(size_of::<T>()))];
            self.add(depot.shelf.put(bytemuck::cast_slice(items))?);
        }
        Ok(())
    }

    /// Empties the tail if it has more than so many bytes.
    #[inline]
    pub fn spill_over(&mut self, most_bytes: usize) -> io::Result<()> {
        if self.resident_bytes() > most_bytes && self.depot.is_some() {
            self.write()?;
            (self.tail, self.tail_start) = (Vec::new(), self.written);
        }
        Ok(())
    }

    /// Brings all items into the tail.
    pub fn load(&mut self) -> io::Result<()> {
        let mut items = Vec::new();
        self.read(0..self.len(), &mut items)?;
        (self.tail, self.tail_start) = (items, 0);
        Ok(())
    }

    /// Gives zeros if the shelf fails, and leaves the error with the depot.
    #[inline]
    pub fn get(&self, range: Range<usize>) -> Cow<'_, [T]> {
        match range.start.checked_sub(self.tail_start) {
            Some(start) => Cow::Borrowed(&self.tail[start..range.end - self.tail_start]),
            None => Cow::Owned(self.fetch(range)),
        }
    }

    #[cold]
    fn fetch(&self, range: Range<usize>) -> Vec<T> {
        let mut items = Vec::new();
        if let (Err(error), Some(depot)) = (self.read_by_block(range, &mut items), &self.depot) {
            depot.note_failure(error);
        }
        items
    }

    fn read_by_block(&self, range: Range<usize>, items: &mut Vec<T>) -> io::Result<()> {
        let bytes = self.depot.as_ref().map_or(BLOCK_BYTES, |depot| BLOCK_BYTES.min(depot.shares.parcel));
        let size = bytes / size_of::<T>();
        let first = range.start / size * size;
        let Some(depot) = self.depot.as_ref().filter(|_| range.end <= first + size && first + size <= self.len())
        else {
            return self.read(range, items);
        };
        let mut blocks = self.blocks.lock().unwrap_or_else(PoisonError::into_inner);
        blocks.resize_with(depot.shares.blocks / bytes + 1, || (usize::MAX, Vec::new()));
        let slot = first / size % blocks.len();
        let (start, block) = &mut blocks[slot];
        let mut result = Ok(());
        if *start != first {
            result = self.read(first..first + size, block);
            *start = if result.is_ok() { first } else { usize::MAX };
        }
        items.extend_from_slice(&block[range.start - first..range.end - first]);
        result
    }

    /// Harmless for any index.
    #[inline]
    pub fn prefetch(&self, index: usize) {
        prefetch_index::prefetch_index(&self.tail, index.wrapping_sub(self.tail_start));
    }

    /// Replaces the contents of `items`.
    pub fn read(&self, Range { mut start, end }: Range<usize>, items: &mut Vec<T>) -> io::Result<()> {
        items.resize(end - start, T::zeroed());
        let mut rest = &mut items[..];
        while let Some(depot) = self.depot.as_ref().filter(|_| start < end.min(self.tail_start)) {
            let (first, parcel) = self.parcels[self.parcels.partition_point(|parcel| parcel.0 <= start) - 1];
            let count = rest.len().min(first + parcel.bytes / size_of::<T>() - start);
            let (part, after) = rest.split_at_mut(count);
            depot.shelf.read(parcel, (start - first) * size_of::<T>(), bytemuck::cast_slice_mut(part))?;
            (rest, start) = (after, start + count);
        }
        rest.copy_from_slice(&self.tail[start.saturating_sub(self.tail_start)..][..rest.len()]);
        Ok(())
    }

    /// The items of each parcel in turn, as [`Tape::get`] gives them.
    pub fn pieces(&self) -> impl Iterator<Item = Vec<T>> {
        self.parcels.iter().map(|&(first, parcel)| self.fetch(first..first + parcel.bytes / size_of::<T>()))
    }
}

impl<T> Drop for Tape<T> {
    fn drop(&mut self) {
        if let Some(depot) = &self.depot {
            self.parcels.iter().for_each(|&(_, parcel)| depot.shelf.discard(parcel));
        }
    }
}
