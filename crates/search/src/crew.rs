//! The threads of a search, each with a worker of its own. The calling thread leads; the others start on first use.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Model;
use crate::liveness::Recorder;
use crate::simulation::Walker;
use crate::tray::Tray;

/// The stack size of the threads that a search starts. The calling thread evaluates too, so it needs as much.
pub const STACK_BYTES: usize = 256 << 20;

/// Some tens of microseconds, which is about what it costs to sleep and be woken.
const MOST_SPINS: usize = 2000;

const UNPOISONED: &str = "a panic ends the search";

/// What a thread keeps for the whole search.
#[repr(align(128))]
pub(crate) struct Kit<'m, M: Model + 'm> {
    pub worker: M::Worker<'m>,
    pub tray: Tray<M::Word>,
    pub recorder: Recorder<M::Word>,
}

/// A thread's kit, which is made when first needed.
pub(crate) struct Seat<'m, M: Model + 'm> {
    model: &'m M,
    kit: Option<Box<Kit<'m, M>>>,
    walker: Option<Box<Walker<'m, M>>>,
}

impl<'m, M: Model> Seat<'m, M> {
    fn new(model: &'m M) -> Self {
        Self { model, kit: None, walker: None }
    }

    /// A simulation has this in place of a kit.
    pub fn walker(&mut self) -> &mut Walker<'m, M> {
        self.walker.get_or_insert_with(|| Box::new(Walker::new(self.model)))
    }

    fn new_kit(model: &'m M) -> Box<Kit<'m, M>> {
        Box::new(Kit { worker: model.worker(), tray: Tray::new(), recorder: Recorder::new() })
    }

    pub fn kit(&mut self) -> &mut Kit<'m, M> {
        self.kit.get_or_insert_with(|| Self::new_kit(self.model))
    }
}

pub(crate) struct Crew<'m, M: Model + 'm> {
    size: usize,
    pub lead: Seat<'m, M>,
    /// Stands in for the lead's kit while that is lent.
    spare: Option<Box<Kit<'m, M>>>,
    pool: Option<ThreadPool>,
    /// By index in the pool. Each is only ever locked by its own thread.
    helpers: Vec<Mutex<Seat<'m, M>>>,
}

impl<'m, M: Model> Crew<'m, M> {
    pub fn new(model: &'m M, size: usize) -> Self {
        Self { size, lead: Seat::new(model), spare: None, pool: None, helpers: Vec::new() }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Starts the helpers if need be. If the system refuses threads, the lead carries on alone.
    pub fn muster(&mut self) -> bool {
        if self.size > 1 && self.pool.is_none() {
            self.pool = ThreadPoolBuilder::new().num_threads(self.size - 1).stack_size(STACK_BYTES).build().ok();
            self.size = 1 + self.pool.as_ref().map_or(0, ThreadPool::current_num_threads);
            self.helpers.resize_with(self.size - 1, || Mutex::new(Seat::new(self.lead.model)));
        }
        self.size > 1
    }

    /// Takes the lead's kit, so that the crew can check states while that kit is producing them.
    pub fn lend(&mut self) -> Box<Kit<'m, M>> {
        let kit = std::mem::replace(&mut self.lead.kit, self.spare.take());
        kit.unwrap_or_else(|| Seat::new_kit(self.lead.model))
    }

    pub fn take_back(&mut self, kit: Box<Kit<'m, M>>) {
        self.spare = self.lead.kit.replace(kit);
    }

    /// Must be called when successors are thrown away unsettled.
    pub fn forget_recent(&mut self) {
        let helpers = self.helpers.iter_mut().map(|seat| &mut seat.get_mut().expect(UNPOISONED).kit);
        for kit in helpers.chain([&mut self.lead.kit, &mut self.spare]).flatten() {
            kit.tray.forget_recent();
        }
    }

    /// Works on the items with all mustered threads, each taking them in ascending order. Returns the lowest index at
    /// which the work broke: all items before it are done, and any after it may be.
    pub fn share<T: Send>(
        &mut self,
        items: &mut [T],
        work: impl Fn(&mut Seat<'m, M>, usize, &mut T) -> ControlFlow<()> + Sync,
    ) -> Option<usize> {
        let helpers = self.helpers.len().min(items.len().saturating_sub(1));
        let job = Job::new(items);
        let unfinished_helpers = AtomicUsize::new(helpers);
        self.lead.model.set_concurrent(true);
        let mut lead = || job.take_part(|index, item| work(&mut self.lead, index, item));
        match &self.pool {
            None => lead(),
            Some(pool) => pool.in_place_scope(|scope| {
                for _ in 0..helpers {
                    scope.spawn(|_| {
                        let seat = &self.helpers[pool.current_thread_index().expect("tasks run in the pool")];
                        // Poisoned if this thread's last task panicked, which the scope is about to report.
                        if let Ok(mut seat) = seat.lock() {
                            job.take_part(|index, item| work(&mut seat, index, item));
                        }
                        spin_until_zero(&job.busy);
                        unfinished_helpers.fetch_sub(1, Relaxed);
                    });
                }
                lead();
                spin_until_zero(&unfinished_helpers);
            }),
        }
        self.lead.model.set_concurrent(false);
        Some(job.first_break.into_inner()).filter(|&index| index != usize::MAX)
    }
}

/// Threads finish a job within moments of each other, and the next job follows at once, so it pays to stay awake.
fn spin_until_zero(count: &AtomicUsize) {
    (0..MOST_SPINS).take_while(|_| count.load(Relaxed) > 0).for_each(|_| std::hint::spin_loop());
}

struct Job<'a, T> {
    /// Each is locked once, by the thread that drew its index.
    items: Vec<Mutex<&'a mut T>>,
    next: AtomicUsize,
    first_break: AtomicUsize,
    busy: AtomicUsize,
}

impl<'a, T> Job<'a, T> {
    fn new(items: &'a mut [T]) -> Self {
        let items = items.iter_mut().map(Mutex::new).collect();
        Self { items, next: 0.into(), first_break: usize::MAX.into(), busy: 0.into() }
    }

    fn take_part(&self, mut work: impl FnMut(usize, &mut T) -> ControlFlow<()>) {
        self.busy.fetch_add(1, Relaxed);
        let _leaving = Leaving(self);
        loop {
            let index = self.next.fetch_add(1, Relaxed);
            let Some(item) = self.items.get(index) else { return };
            if work(index, &mut item.lock().expect(UNPOISONED)).is_break() {
                self.first_break.fetch_min(index, Relaxed);
                return;
            }
        }
    }
}

/// However a thread leaves a job, by a break or a panic too, no further item is started.
struct Leaving<'j, 'a, T>(&'j Job<'a, T>);

impl<T> Drop for Leaving<'_, '_, T> {
    fn drop(&mut self) {
        self.0.next.store(self.0.items.len(), Relaxed);
        self.0.busy.fetch_sub(1, Relaxed);
    }
}
