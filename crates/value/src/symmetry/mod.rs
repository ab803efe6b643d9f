//! Groups of permutations of model values, and what states look like under them.

mod hashing;
mod members;

use indexmap::IndexSet;

pub use self::members::Members;
use crate::heap::Cached;
use crate::node::flags;
use crate::{Error, Heap, Items, Kind, Result, Value, with_stack};

/// Every state is hashed under each permutation, so a larger group could not pay.
const MOST_PERMUTATIONS: usize = 1 << 19;
/// The words that one thread's cache of orbits may take.
const ORBIT_CACHE_WORDS: usize = 1 << 19;
const SINGLES_LOG: u32 = 13;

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
    /// The permutations that are still in the running for a fingerprint. Kept for its memory.
    candidates: Vec<u32>,
}

/// The copy has empty caches.
impl Clone for Symmetry {
    fn clone(&self) -> Self {
        Self::with_caches(self.members.clone(), self.images.clone(), self.order)
    }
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
