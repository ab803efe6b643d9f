//! A large block of address space, which costs memory only where it is used.
#![allow(unsafe_code)]

pub(crate) use platform::Reservation;

#[cfg(not(target_family = "wasm"))]
mod platform {
    use memmap2::{MmapOptions, MmapRaw};

    /// Small runs stay below this, and so do not pay for clearing a huge page.
    #[cfg(target_os = "linux")]
    const HUGE_PAGES_FROM: usize = 2 << 20;

    pub(crate) struct Reservation(MmapRaw);

    impl Reservation {
        pub fn new(bytes: usize) -> std::io::Result<Self> {
            let memory = MmapRaw::from(MmapOptions::new().len(bytes).no_reserve_swap().map_anon()?);
            // Only a hint: a kernel without huge pages refuses it, and all else works.
            #[cfg(target_os = "linux")]
            let _ = memory.advise_range(memmap2::Advice::HugePage, HUGE_PAGES_FROM, bytes - HUGE_PAGES_FROM);
            Ok(Self(memory))
        }

        #[inline(always)]
        pub fn base(&self) -> *mut u8 {
            self.0.as_mut_ptr()
        }

        /// Sees to it that the bytes are zero, which those of a new mapping are.
        ///
        /// # Safety
        /// They must be inside the reservation, and not in use.
        pub unsafe fn begin_using(&self, _start: usize, _bytes: usize) {}
    }
}

/// WebAssembly maps no memory, and clearing a whole allocation would take longer than most runs.
#[cfg(target_family = "wasm")]
mod platform {
    use std::cell::UnsafeCell;
    use std::mem::MaybeUninit;

    pub(crate) struct Reservation(Vec<UnsafeCell<MaybeUninit<u128>>>);

    // SAFETY: it only gives out a pointer, whose users answer for what they do with it.
    unsafe impl Sync for Reservation {}

    impl Reservation {
        pub fn new(bytes: usize) -> std::io::Result<Self> {
            let mut memory = Vec::new();
            memory.try_reserve_exact(bytes.div_ceil(size_of::<u128>()))?;
            Ok(Self(memory))
        }

        #[inline(always)]
        pub fn base(&self) -> *mut u8 {
            UnsafeCell::raw_get(self.0.as_ptr()).cast()
        }

        /// Sees to it that the bytes are zero.
        ///
        /// # Safety
        /// They must be inside the reservation, and not in use.
        pub unsafe fn begin_using(&self, start: usize, bytes: usize) {
            // SAFETY: the caller's promise.
            unsafe { self.base().add(start).write_bytes(0, bytes) }
        }
    }
}
