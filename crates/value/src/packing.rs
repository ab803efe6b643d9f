//! Rows of values as words that mean the same to any store with the same texts.
//!
//! The words are a count of node words, the nodes, and the rows. A node comes once, after all that it holds: its shape,
//! its `extra` and its items. An atom is its handle, and a node is twice its number, counting from 1. Checkpoints keep
//! these words, so they are part of that format.

use rustc_hash::FxHashMap;

use crate::arena::Reader;
use crate::node::{Header, flags};
use crate::{Heap, Items, Kind, Store, Value, with_stack};

struct Packing<'s> {
    reader: Reader<'s>,
    numbers: FxHashMap<Value, u32>,
    words: Vec<u32>,
}

impl Store {
    /// Takes the first of `count` rows, and more until it has about `most_words`. Also says how many it took.
    pub fn pack(&self, rows: &[Value], count: usize, most_words: usize) -> (Vec<u32>, usize) {
        let mut packing = Packing { reader: self.arena.reader(), numbers: FxHashMap::default(), words: vec![0] };
        let (width, mut taken) = (rows.len() / count.max(1), 0);
        let mut packed: Vec<u32> = Vec::with_capacity(rows.len());
        while taken < count && (taken == 0 || packing.words.len() + packed.len() < most_words) {
            for index in taken * width..(taken + 1) * width {
                rows.get(index + 4 * width).inspect(|&&later| packing.reader.prefetch(later));
                // Neighbours in the queue share most of their values.
                let above = index.checked_sub(width).filter(|&above| rows[above] == rows[index]);
                packed.push(above.map_or_else(|| packing.word(rows[index]), |above| packed[above]));
            }
            taken += 1;
        }
        packing.words[0] = packing.words.len() as u32 - 1;
        packing.words.append(&mut packed);
        (packing.words, taken)
    }
}

impl Packing<'_> {
    #[inline]
    fn word(&mut self, value: Value) -> u32 {
        if !value.is_node() || value == Value::NONE {
            return value.0;
        }
        self.numbers.get(&value).copied().unwrap_or_else(|| with_stack(|| self.add(value)))
    }

    fn add(&mut self, value: Value) -> u32 {
        let node = self.reader.node(value);
        let extra = self.word(node.extra());
        let is_wide = node.is(Kind::WideInt);
        let items: Items = node.items.iter().map(|&item| if is_wide { item } else { Value(self.word(item)) }).collect();
        self.words.extend([node.header.shape, extra]);
        self.words.extend_from_slice(bytemuck::cast_slice(&items));
        let word = 2 * (self.numbers.len() as u32 + 1);
        self.numbers.insert(value, word);
        word
    }
}

impl Heap<'_> {
    /// The rows, end to end. `None` if the words did not come from [`Store::pack`].
    pub fn unpack(&mut self, words: &[u32]) -> Option<Vec<Value>> {
        let (&node_words, words) = words.split_first()?;
        let (mut rest, rows) = words.split_at_checked(node_words as usize)?;
        let value = |nodes: &[Value], word: u32| {
            if Value(word).is_node() { nodes.get(word as usize / 2).copied() } else { Some(Value(word)) }
        };
        let (mut nodes, mut items) = (vec![Value::NONE], Vec::new());
        while let Some((&[shape, extra], after)) = rest.split_first_chunk() {
            let header = Header { hash: 0, shape, extra: value(&nodes, extra)? };
            let (kind, (own, after)) = (header.known_kind()?, after.split_at_checked(header.len())?);
            rest = after;
            if kind == Kind::WideInt {
                nodes.push(self.int(own.first()?.cast_signed()));
                continue;
            }
            items.clear();
            for &word in own {
                items.push(value(&nodes, word)?);
            }
            let hash = self.content_hash(kind, header.extra, &items).0;
            nodes.push(self.make_hashed(hash, kind, header.extra, &items, header.flags() & flags::UNSETTLED));
        }
        let mut values = Vec::with_capacity(rows.len());
        for &word in rows {
            values.push(value(&nodes, word)?);
        }
        Some(values)
    }
}
