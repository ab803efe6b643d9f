//! The little that changes during evaluation and is not one thread's own.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};

use primed_value::{Store, Value};
use rustc_hash::FxHashSet;

use super::Closure;
use crate::natives::Effects;
use crate::natives::reflection::Landmarks;
use crate::{Listener, Notice, Warning};

/// What the machines of one model share.
pub(crate) struct Runtime<'s> {
    pub store: &'s Store,
    pub listener: &'s dyn Listener,
    effects: Mutex<Effects>,
    pub landmarks: Arc<OnceLock<Landmarks>>,
    /// For operators that draw at random.
    pub seed: u64,
    closures: RwLock<Vec<&'s Closure<'s>>>,
    warned: Mutex<FxHashSet<Warning>>,
}

impl<'s> Runtime<'s> {
    pub fn new(store: &'s Store, listener: &'s dyn Listener, seed: u64) -> Self {
        let (effects, landmarks, closures, warned) = Default::default();
        Self { store, listener, effects, landmarks, seed, closures, warned }
    }

    /// Runs the same code, but has its own listener and its own copy of the registers.
    pub fn fork(&self, listener: &'s dyn Listener) -> Self {
        Self {
            effects: Mutex::new(self.effects().copy()),
            landmarks: self.landmarks.clone(),
            closures: RwLock::new(self.closures.read().unwrap_or_else(PoisonError::into_inner).clone()),
            ..Self::new(self.store, listener, self.seed)
        }
    }

    /// Gives the number by which values name the closure.
    pub fn register(&self, closure: &'s Closure<'s>) -> Value {
        let mut closures = self.closures.write().unwrap_or_else(PoisonError::into_inner);
        closures.push(closure);
        Value::count(closures.len() - 1)
    }

    pub(super) fn closure(&self, number: Value) -> &'s Closure<'s> {
        self.closures.read().unwrap_or_else(PoisonError::into_inner)[number.as_count()]
    }

    pub fn effects(&self) -> MutexGuard<'_, Effects> {
        self.effects.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn warned(&self) -> MutexGuard<'_, FxHashSet<Warning>> {
        self.warned.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Each warning is given once, and only in search order.
    pub fn warn(&self, warning: Warning) -> primed_value::Result<()> {
        let mut warned = self.warned();
        if !warned.contains(&warning) {
            self.store.require_order()?;
            warned.insert(warning.clone());
            self.listener.notice(Notice::Warning(warning));
        }
        Ok(())
    }
}
