//! What a model has learnt during a search, in a form that a new model of the same spec can take over.
//!
//! That is how the store of values is reclaimed, and how a checkpoint is resumed.

use primed_search::Packer;
use primed_value::{Heap, Value};
use serde::{Deserialize, Serialize};

use super::builder::Builder;
use super::sightings::SavedSightings;
use super::{Model, Workspace};
use crate::Warning;
use crate::natives::SavedEffects;

#[derive(Serialize, Deserialize)]
pub struct Keepsake {
    /// Strings and model values, in their order.
    pub texts: Vec<String>,
    outline: Outline,
    constants: Vec<(String, u64)>,
    hashing_order: Option<Vec<usize>>,
    sightings: SavedSightings,
    effects: SavedEffects,
    /// A resumed run may well say these again.
    #[serde(skip)]
    warned: Vec<Warning>,
}

/// What the search's own records depend on.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Outline {
    variables: Vec<String>,
    actions: usize,
    /// Of states, and of steps.
    atoms: Option<[usize; 2]>,
}

impl Workspace {
    /// Must come before a model is compiled here that is to [take over](Model::take_over) the keepsake.
    pub fn prepare_for(&self, keepsake: &Keepsake) {
        self.store.add_texts(&keepsake.texts);
    }
}

impl Packer<Value> for Model<'_> {
    fn pack(&self, states: &[Value], count: usize, most_words: usize) -> (Vec<u32>, usize) {
        self.runtime.store.pack(states, count, most_words)
    }

    fn bytes_used(&self) -> usize {
        self.runtime.store.bytes_used()
    }

    fn unpack(&self, words: &[u32]) -> Option<Vec<Value>> {
        Heap::new(self.runtime.store).unpack(words)
    }
}

impl Builder<'_> {
    /// The name and the hash of each of the spec's own constant definitions that has an explicit value.
    pub(super) fn constant_hashes(&self) -> Vec<(String, u64)> {
        let (spec, heap) = (self.spec, &self.lowerer.machine.heap);
        let own =
            self.lowerer.evaluated.iter().filter(|it| !spec[spec[*it.0].module].is_built_in && heap.is_settled(*it.1));
        own.map(|(&def, &value)| (spec[def].name.clone(), heap.hash(value))).collect()
    }
}

impl Model<'_> {
    /// Whether compiling it again would repeat nothing that shows outside.
    pub fn is_repeatable(&self) -> bool {
        self.is_repeatable
    }

    fn outline(&self) -> Outline {
        Outline {
            variables: self.variables().iter().map(|&name| name.to_owned()).collect(),
            actions: self.labels.len(),
            atoms: self.temporal.as_ref().map(|it| [it.state_atoms, it.step_atoms]),
        }
    }

    pub fn keepsake(&self) -> Keepsake {
        Keepsake {
            texts: self.runtime.store.texts(),
            outline: self.outline(),
            constants: self.constants.clone(),
            hashing_order: self.identity.hashing_order(),
            sightings: self.sightings.save(),
            effects: self.runtime.effects().save(self.runtime.store),
            warned: self.runtime.warned().iter().cloned().collect(),
        }
    }

    /// Fails, and says why, if this is not the same model after all.
    pub fn take_over(&self, keepsake: Keepsake) -> Result<(), String> {
        let names: rustc_hash::FxHashSet<_> = self.constants.iter().map(|it| &it.0).collect();
        let constants: rustc_hash::FxHashSet<_> = self.constants.iter().collect();
        if let Some((name, _)) = keepsake.constants.iter().find(|it| names.contains(&it.0) && !constants.contains(it)) {
            return Err(format!("`{name}` has another value now"));
        }
        if keepsake.outline != self.outline() {
            return Err("the model has other variables, actions or properties now".into());
        }
        self.identity.keep_hashing_order(keepsake.hashing_order);
        self.sightings.restore(&keepsake.sightings);
        self.runtime.warned().extend(keepsake.warned);
        let mut effects = self.runtime.effects();
        effects.restore(&keepsake.effects, self.runtime.store).ok_or_else(|| "its registers are damaged".into())
    }
}
