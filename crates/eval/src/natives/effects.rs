//! What operators know beyond their arguments: [`Effects`] for a whole model, a [`Situation`] for each thread.

use std::sync::MutexGuard;

use indexmap::IndexMap;
use itertools::Itertools;
use primed_search::{ActionId, Position};
use primed_value::{Error, Heap, Items, Result, Store, Value, View, symbolic};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::sequence;
use super::tlc::checked_text;
use crate::ir::Bank;
use crate::machine::Machine;
use crate::{World, WorldError, WriteMode};

/// The code of an error that asks for a permission.
pub(crate) const NOT_ALLOWED: &str = "not-allowed";

#[derive(Default)]
pub(crate) struct Effects {
    pub position: Position,
    pub initial_states: u64,
    /// The spec asked for the search to end.
    pub has_exited: bool,
    /// The spec wrote a file or ran a command.
    pub has_reached_out: bool,
    pub(super) registers: IndexMap<Value, Value, FxBuildHasher>,
    /// What `TLCEval` and `TLCCache` keep, by expression and key.
    pub(super) kept: FxHashMap<(Value, Value), Value>,
    /// Files that were parsed since the spec last wrote any, by format and name.
    parsed: FxHashMap<(&'static str, Value), Value>,
    pub(super) history: super::history::History,
}

/// Each list is packed.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct SavedEffects {
    initial_states: u64,
    registers: Vec<u32>,
    kept: Vec<u32>,
    paths: Vec<u32>,
}

impl Effects {
    /// Between two expansions.
    pub fn save(&self, store: &Store) -> SavedEffects {
        let pack = |values: Vec<Value>| store.pack(&values, 1, 0).0;
        SavedEffects {
            initial_states: self.initial_states,
            registers: pack(self.registers.iter().flat_map(|(&key, &value)| [key, value]).collect()),
            kept: pack(self.kept.iter().flat_map(|(&(place, key), &value)| [place, key, value]).collect()),
            paths: pack(self.history.paths.iter().flat_map(|(&state, &path)| [state, path]).collect()),
        }
    }

    pub fn restore(&mut self, saved: &SavedEffects, store: &Store) -> Option<()> {
        let mut heap = Heap::new(store);
        self.initial_states = saved.initial_states;
        self.registers = heap.unpack(&saved.registers)?.into_iter().tuples().collect();
        self.kept =
            heap.unpack(&saved.kept)?.into_iter().tuples().map(|(place, key, value)| ((place, key), value)).collect();
        self.history.paths = heap.unpack(&saved.paths)?.into_iter().tuples().collect();
        Some(())
    }
    /// Without the caches and the paths, which may be large.
    pub fn copy(&self) -> Self {
        let (position, initial_states) = (self.position, self.initial_states);
        Self { position, initial_states, registers: self.registers.clone(), ..Self::default() }
    }
}

/// Where one thread stands.
#[derive(Clone, Default)]
pub(crate) struct Situation {
    /// Of the current state, from 1; 0 while there is none.
    pub level: u32,
    /// Tells apart the random streams of one run.
    stream: u64,
    random: Option<fastrand::Rng>,
    /// While a trace is told: the states so far, and the actions that lead to this state and to the next.
    pub told: Option<(Value, [Option<ActionId>; 2])>,
    pub counterexample: Option<Value>,
}

impl Situation {
    #[inline(always)]
    pub fn move_to(&mut self, level: u32, stream: u64) {
        (self.level, self.stream, self.random) = (level, stream, None);
    }
}

impl<'s> Machine<'s> {
    pub fn effects(&self) -> MutexGuard<'_, Effects> {
        self.runtime.effects()
    }

    pub(super) fn world(&self) -> &'s dyn World {
        self.runtime.listener.world()
    }

    /// Starts afresh at each state, so that any thread, and a replay, draws the same.
    pub(super) fn random(&mut self) -> &mut fastrand::Rng {
        let fresh = self.situation.random.is_none().then(|| {
            let state = if self.situation.level == 0 { &[] } else { self.state(Bank::CURRENT) };
            let parts = state.iter().map(|&value| self.heap.hash(value)).chain([self.situation.stream]);
            parts.fold(self.runtime.seed, |seed, part| fastrand::Rng::with_seed(seed).u64(..) ^ part)
        });
        self.situation.random.get_or_insert_with(|| fastrand::Rng::with_seed(fresh.unwrap_or_default()))
    }

    pub(super) fn string(&self, text: &str) -> Result<Value> {
        self.heap.store().string(text)
    }

    /// Counts stop at the largest integer.
    pub(super) fn count(&mut self, count: u64) -> Value {
        self.heap.int(count.try_into().unwrap_or(i32::MAX))
    }

    /// A string without its quotes, and any other value as it prints.
    pub(super) fn unquoted(&mut self, value: Value) -> Result<String> {
        match self.heap.view(value) {
            View::String(text) => Ok(text.to_string()),
            _ => checked_text(self, value),
        }
    }

    pub(super) fn strings(&mut self, value: Value) -> Result<Vec<String>> {
        sequence(self, value)?.items.iter().map(|&item| Ok(self.heap.expect_string(item)?.to_string())).collect()
    }

    pub(super) fn fields(&mut self, record: Value) -> Result<Vec<(String, Value)>> {
        let node = symbolic::function_node(self, record)?;
        let named = |(name, value)| Ok((self.heap.expect_string(name)?.to_string(), value));
        self.heap.pairs(node).into_iter().map(named).collect()
    }

    pub(super) fn set_of<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut value: impl FnMut(&mut Self, T) -> Result<Value>,
    ) -> Result<Value> {
        let mut elements = items.into_iter().map(|item| value(self, item)).collect::<Result<Items>>()?;
        self.heap.set(&mut elements)
    }

    /// Parses a file once, however often the spec asks for it.
    pub(super) fn parse_file(
        &mut self,
        file: Value,
        format: &'static str,
        parse: impl FnOnce(&mut Self, &[u8]) -> std::result::Result<Value, String>,
    ) -> Result<Value> {
        if let Some(&known) = self.effects().parsed.get(&(format, file)) {
            return Ok(known);
        }
        self.heap.store().require_order()?;
        let name = self.heap.expect_string(file)?;
        let bytes = self.world().read(&name).map_err(|error| unreadable(&name, &error))?;
        let value = parse(self, &bytes)
            .map_err(|reason| Error::new("malformed-file", format!("cannot read {name} as {format}: {reason}")))?;
        self.effects().parsed.insert((format, file), value);
        Ok(value)
    }

    /// For what may change files.
    pub(super) fn changing_world(&self) -> &'s dyn World {
        let mut effects = self.effects();
        effects.parsed.clear();
        effects.has_reached_out = true;
        self.world()
    }

    pub(super) fn write_file(&self, file: Value, bytes: &[u8], mode: WriteMode) -> Result<Value> {
        let name = self.heap.expect_string(file)?;
        let written = self.changing_world().write(&name, bytes, mode);
        written.map(|()| Value::TRUE).map_err(|error| failed(&format!("write {name}"), &error))
    }
}

pub(super) fn unreadable(file: &str, error: &std::io::Error) -> Error {
    Error::new("io", format!("cannot read {file}: {error}"))
}

pub(super) fn failed(deed: &str, error: &WorldError) -> Error {
    let code = if let WorldError::Refused(_) = error { NOT_ALLOWED } else { "io" };
    Error::new(code, format!("cannot {deed}: {error}"))
}

pub(super) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes)
}

/// Fills in `%s`, `%2$s`, `%n` and `%%`.
pub(super) fn fill(template: &str, arguments: &[String]) -> Result<String> {
    let wrong = |why: &str| Error::new("bad-template", format!("the template {template:?} {why}"));
    let (mut text, mut rest, mut in_turn) = (String::new(), template, 0..);
    while let Some((before, after)) = rest.split_once('%') {
        text += before;
        let end = after.find(['s', 'n', '%']).ok_or_else(|| wrong("has a `%` that starts no placeholder"))?;
        let number = |place: &str| place.strip_suffix("$s")?.parse::<usize>().ok()?.checked_sub(1);
        let argument = |index| arguments.get(index).ok_or_else(|| wrong("needs more arguments"));
        text += match &after[..=end] {
            "%" => "%",
            "n" => "\n",
            "s" => argument(in_turn.next().unwrap_or_default())?,
            place => argument(number(place).ok_or_else(|| wrong("has a placeholder other than `%s` or `%1$s`"))?)?,
        };
        rest = &after[end + 1..];
    }
    Ok(text + rest)
}
