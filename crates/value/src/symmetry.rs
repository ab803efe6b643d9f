//! Groups of permutations of model values, and what states look like under them.

use indexmap::IndexSet;

use crate::heap::{Cached, cache_index};
use crate::node::flags;
use crate::{Error, Heap, Items, Kind, Result, Value, with_stack};

/// Every state is hashed under each permutation, so a larger group could not pay.
const MOST_PERMUTATIONS: usize = 1 << 19;
/// The words that one thread's cache of orbits may take.
const ORBIT_CACHE_WORDS: usize = 1 << 19;
const SINGLES_LOG: u32 = 13;
/// Once no more than one in this many permutations is left, a new value is hashed under just those.
const FEW: usize = 3;
/// A value with no more items than this is likely to recur, so its whole orbit is worth keeping.
const SMALL_NODE: usize = 4;

/// A group of permutations, and one thread's cache of values' hashes under all of them.
pub struct Symmetry {
    /// The model values that move.
    members: Vec<Value>,
    /// For each member, its image under each permutation. The first permutation is the identity.
    images: Vec<Vec<Value>>,
    order: usize,
    /// Direct-mapped by handle: whose orbit each row of `orbits` is.
    owners: Vec<Value>,
    orbits: Vec<u64>,
    /// Rows under construction.
    scratch: Vec<u64>,
    /// Direct-mapped: a large value and one permutation, and the hash of that image.
    singles: Vec<([Value; 2], u64)>,
    candidates: Vec<u32>,
}

/// The copy has empty caches.
impl Clone for Symmetry {
    fn clone(&self) -> Self {
        Self::with_caches(self.members.clone(), self.images.clone(), self.order)
    }
}

/// Gives the least hash, and leaves the permutations that give it.
#[inline(always)]
fn keep_least(candidates: &mut Vec<u32>, hashes: impl Iterator<Item = (u64, u32)> + Clone) -> u64 {
    let least = hashes.clone().fold(u64::MAX, |least, (hash, _)| least.min(hash));
    candidates.resize(hashes.size_hint().0, 0);
    let mut kept = 0;
    for (hash, permutation) in hashes {
        candidates[kept] = permutation;
        kept += usize::from(hash == least);
    }
    candidates.truncate(kept);
    least
}

impl Symmetry {
    /// The group that these functions generate.
    pub fn generated_by(heap: &Heap<'_>, generators: &[Value]) -> Result<Self> {
        let mut members = IndexSet::new();
        let mut moves = Vec::new();
        for &generator in generators {
            let pairs = heap.explicit_function(generator).map(|node| heap.pairs(node));
            let is_on_model_values =
                |pairs: &Vec<(Value, Value)>| pairs.iter().all(|(a, b)| a.is_model_value() && b.is_model_value());
            let pairs = pairs
                .filter(is_on_model_values)
                .ok_or_else(|| heap.wrong_kind("a permutation of model values", generator))?;
            let moved = pairs.into_iter().filter(|(from, to)| from != to);
            moves.push(
                moved.map(|(from, to)| (members.insert_full(from).0, members.insert_full(to).0)).collect::<Vec<_>>(),
            );
        }
        let group = close(members.len(), &moves)?;
        let images = (0..members.len()).map(|from| group.iter().map(|image| members[image[from]]).collect()).collect();
        let (members, order) = (members.into_iter().collect(), group.len());
        Ok(Self::with_caches(members, images, order))
    }

    fn with_caches(members: Vec<Value>, images: Vec<Vec<Value>>, order: usize) -> Self {
        let rows = (ORBIT_CACHE_WORDS / order).next_power_of_two().clamp(16, 1 << 15);
        let (owners, orbits, singles) =
            (bytemuck::zeroed_vec(rows), vec![0; rows * order], bytemuck::zeroed_vec(1 << SINGLES_LOG));
        Self { members, images, order, owners, orbits, singles, scratch: Vec::new(), candidates: Vec::new() }
    }

    pub fn members(&self) -> &[Value] {
        &self.members
    }

    /// The number of permutations.
    pub fn order(&self) -> usize {
        self.order
    }

    fn images(&self, atom: Value) -> Option<&[Value]> {
        Some(&self.images[self.members.iter().position(|&member| member == atom)?])
    }

    /// A fingerprint that two rows share exactly if a permutation maps one to the other.
    ///
    /// It is that of the image whose hashes are least, value by value. Images are never built: a value's hash under a
    /// permutation follows from its items' hashes. Each value leaves fewer permutations in the running, so those that
    /// are often new should come last.
    pub fn fingerprint(&mut self, heap: &Heap<'_>, row: impl IntoIterator<Item = Value>) -> u64 {
        let (mut candidates, mut is_whole_group) = (std::mem::take(&mut self.candidates), true);
        let mut sum = 0u64;
        for (position, value) in row.into_iter().enumerate() {
            let least = if heap.flags(value) & flags::MODEL_VALUES == 0 {
                heap.hash(value)
            } else if std::mem::take(&mut is_whole_group) {
                let orbit = self.orbit(heap, value);
                keep_least(&mut candidates, self.orbits[orbit..][..self.order].iter().copied().zip(0..))
            } else if let [only] = candidates[..] {
                self.image_hash(heap, value, only as usize)
            } else {
                let running = smallvec::SmallVec::<[u32; 32]>::from_slice(&candidates);
                if running.len() * FEW <= self.order && !self.has_orbit(value) {
                    let hashes: smallvec::SmallVec<[_; 16]> =
                        running.iter().map(|&each| (self.image_hash(heap, value, each as usize), each)).collect();
                    keep_least(&mut candidates, hashes.iter().copied())
                } else {
                    let orbit = self.orbit(heap, value);
                    keep_least(&mut candidates, running.iter().map(|&each| (self.orbits[orbit + each as usize], each)))
                }
            };
            sum = sum.wrapping_add(heap.hashed_term(position, least));
        }
        self.candidates = candidates;
        sum
    }

    #[inline]
    fn row_of(&self, value: Value) -> usize {
        cache_index(value, value, 16) & (self.owners.len() - 1)
    }

    #[inline]
    fn has_orbit(&self, value: Value) -> bool {
        self.owners[self.row_of(value)] == value
    }

    /// Adds a term for each image of the value to the scratch row at `sums`.
    #[inline]
    fn add_terms(&mut self, heap: &Heap<'_>, sums: usize, value: Value, term: impl Fn(u64) -> u64) {
        let orbit = self.orbit(heap, value);
        for (sum, &hash) in self.scratch[sums..][..self.order].iter_mut().zip(&self.orbits[orbit..]) {
            *sum = sum.wrapping_add(term(hash));
        }
    }

    /// Where in `orbits` the hashes of the value's images are, until the next call.
    #[inline(always)]
    fn orbit(&mut self, heap: &Heap<'_>, value: Value) -> usize {
        if !self.has_orbit(value) {
            self.add_orbit(heap, value);
        }
        self.row_of(value) * self.order
    }

    #[inline(never)]
    fn add_orbit(&mut self, heap: &Heap<'_>, value: Value) {
        let (start, row) = (self.scratch.len(), self.row_of(value));
        with_stack(|| self.push_orbit(heap, value));
        self.orbits[row * self.order..][..self.order].copy_from_slice(&self.scratch[start..]);
        self.scratch.truncate(start);
        self.owners[row] = value;
    }

    fn push_orbit(&mut self, heap: &Heap<'_>, value: Value) {
        let (start, hasher) = (self.scratch.len(), heap.hasher);
        let Some(node) = heap.node(value).filter(|node| node.has(flags::MODEL_VALUES)) else {
            match self.members.iter().position(|&member| member == value) {
                Some(member) => self.scratch.extend(self.images[member].iter().map(|&image| heap.hash(image))),
                None => self.scratch.resize(start + self.order, heap.hash(value)),
            }
            return;
        };
        self.scratch.resize(start + self.order, hasher.empty(node.kind()));
        for (index, &item) in node.items.iter().enumerate() {
            match node.kind() {
                Kind::Set => self.add_terms(heap, start, item, |hash| hasher.element(hash)),
                Kind::Tuple => self.add_terms(heap, start, item, |hash| hasher.entry(index as u64, hash)),
                _ => self.add_entries(heap, start, heap.key(node, index), item),
            }
        }
    }

    fn add_entries(&mut self, heap: &Heap<'_>, sums: usize, key: Value, item: Value) {
        if heap.flags(key) & flags::MODEL_VALUES == 0 {
            let key = heap.hash(key);
            return self.add_terms(heap, sums, item, |hash| heap.hasher.entry(key, hash));
        }
        let (keys, orbit) = (self.scratch.len(), self.orbit(heap, key));
        self.scratch.extend_from_slice(&self.orbits[orbit..][..self.order]);
        let orbit = self.orbit(heap, item);
        let (below, key_hashes) = self.scratch.split_at_mut(keys);
        for ((sum, &key), &item) in below[sums..].iter_mut().zip(&*key_hashes).zip(&self.orbits[orbit..]) {
            *sum = sum.wrapping_add(heap.hasher.entry(key, item));
        }
        self.scratch.truncate(keys);
    }

    /// Whether every permutation leaves the value as it is.
    pub fn is_fixed(&mut self, heap: &Heap<'_>, value: Value) -> bool {
        heap.flags(value) & flags::MODEL_VALUES == 0 || {
            let orbit = self.orbit(heap, value);
            self.orbits[orbit..][..self.order].iter().all(|&hash| hash == heap.hash(value))
        }
    }

    /// The hash of a value's image.
    #[inline]
    pub fn image_hash(&mut self, heap: &Heap<'_>, value: Value, permutation: usize) -> u64 {
        let Some(node) = heap.node(value).filter(|node| node.items.len() > SMALL_NODE && node.has(flags::MODEL_VALUES))
        else {
            return self.item_hash(heap, value, permutation);
        };
        let (key, slot) =
            ([value, Value::count(permutation)], cache_index(value, Value::count(permutation), SINGLES_LOG));
        if self.singles[slot].0 != key {
            let hasher = heap.hasher;
            let terms = node.items.iter().enumerate().map(|(index, &item)| {
                match (node.kind(), self.item_hash(heap, item, permutation)) {
                    (Kind::Set, hash) => hasher.element(hash),
                    (Kind::Tuple, hash) => hasher.entry(index as u64, hash),
                    (_, hash) => hasher.entry(self.item_hash(heap, heap.key(node, index), permutation), hash),
                }
            });
            self.singles[slot] = (key, terms.fold(hasher.empty(node.kind()), u64::wrapping_add));
        }
        self.singles[slot].1
    }

    /// Likewise, for a value that is likely to be met under other permutations too.
    #[inline(always)]
    fn item_hash(&mut self, heap: &Heap<'_>, value: Value, permutation: usize) -> u64 {
        if !self.has_orbit(value) && heap.flags(value) & flags::MODEL_VALUES == 0 {
            return heap.hash(value);
        }
        let orbit = self.orbit(heap, value);
        self.orbits[orbit + permutation]
    }

    /// A permutation that gives the least image of a row, in TLC's order of values.
    pub fn least_permutation(&self, heap: &mut Heap<'_>, row: &[Value]) -> Result<usize> {
        let mut candidates: smallvec::SmallVec<[u32; 24]> = (0..self.order as u32).collect();
        for &value in row {
            if candidates.len() == 1 {
                break;
            }
            if heap.flags(value) & flags::MODEL_VALUES == 0 {
                continue;
            }
            let (mut least, mut kept) = (Value::NONE, 0);
            for index in 0..candidates.len() {
                let image = self.image(heap, value, candidates[index] as usize)?;
                let ordering = if kept == 0 { std::cmp::Ordering::Less } else { heap.compare(image, least)? };
                if ordering.is_lt() {
                    (least, kept) = (image, 0);
                }
                if ordering.is_le() {
                    candidates[kept] = candidates[index];
                    kept += 1;
                }
            }
            candidates.truncate(kept);
        }
        Ok(candidates[0] as usize)
    }

    /// A settled value with each model value replaced by its image.
    pub fn image(&self, heap: &mut Heap<'_>, value: Value, permutation: usize) -> Result<Value> {
        if permutation == 0 || heap.flags(value) & flags::MODEL_VALUES == 0 {
            return Ok(value);
        }
        let Some(node) = heap.node(value) else {
            return Ok(self.images(value).map_or(value, |images| images[permutation]));
        };
        if let Some(known) = heap.recall(Cached::Permute, value, Value::count(permutation)) {
            return Ok(known);
        }
        let mut images_of = |items: &[Value]| -> Result<Items> {
            with_stack(|| items.iter().map(|&item| self.image(heap, item, permutation)).collect())
        };
        let mut items = images_of(node.items)?;
        let image = match node.kind() {
            Kind::Set => heap.set(&mut items)?,
            Kind::Function if heap.has(node.extra(), flags::MODEL_VALUES) => {
                let keys = heap.at(node.extra()).items.iter().map(|&key| self.image(heap, key, permutation));
                let mut pairs = keys.zip(items).map(|(key, item)| Ok((key?, item))).collect::<Result<_>>()?;
                heap.function_of_pairs(&mut pairs)?
            }
            kind => heap.make(kind, node.extra(), &items),
        };
        Ok(heap.remember(Cached::Permute, value, Value::count(permutation), image))
    }
}

/// All products of the moves, each as the image of every member.
fn close(members: usize, moves: &[Vec<(usize, usize)>]) -> Result<IndexSet<Vec<usize>>> {
    let identity: Vec<usize> = (0..members).collect();
    let mut group = IndexSet::from([identity.clone()]);
    // `Permutations(S)` lists a whole group, of which a few elements generate the rest.
    let mut generators: Vec<Vec<usize>> = Vec::new();
    for moved in moves {
        let mut generator = identity.clone();
        moved.iter().for_each(|&(from, to)| generator[from] = to);
        if group.contains(&generator) {
            continue;
        }
        generators.push(generator);
        let mut next = 0;
        while let Some(known) = group.get_index(next).cloned() {
            group.extend(generators.iter().map(|generator| known.iter().map(|&image| generator[image]).collect()));
            if group.len() > MOST_PERMUTATIONS {
                return Err(Error::new("too-large", format!("the symmetry has over {MOST_PERMUTATIONS} permutations")));
            }
            next += 1;
        }
    }
    Ok(group)
}
