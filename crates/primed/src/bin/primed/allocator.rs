//! Turns an allocation that fails into an orderly end, where Rust would abort.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use primed::ExitStatus;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;
static HAS_FAILED: AtomicBool = AtomicBool::new(false);

struct Allocator;

pub fn has_failed() -> bool {
    HAS_FAILED.load(Relaxed)
}

#[inline(always)]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { give_up() } else { memory }
}

/// Allocates nothing. The thread that watches a check gets a moment to end it with its counts.
#[cold]
fn give_up() -> ! {
    HAS_FAILED.store(true, Relaxed);
    std::thread::sleep(Duration::from_millis(500));
    crate::terminal::complain("Error: out of memory.\n");
    std::process::exit(ExitStatus::Incomplete.code().into())
}

// SAFETY: each method passes its caller's promises on to the system's allocator, and gives what that gives or never
// returns.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        granted(unsafe { System.realloc(memory, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(memory, layout) }
    }
}
