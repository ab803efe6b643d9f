//! Searches on a shelf in memory, with pauses, stops and failures at random moments.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::{Arc, Mutex};

use fastrand::Rng;

use crate::audience::Onlooker;
use crate::pace::Tuning;
use crate::{
    Audience, Counts, Event, Expedition, Leg, Model, Observer, Options, Outcome, Packer, Parcel, Shelf, Shortage,
};

pub fn search_with<M: Model>(
    model: &M,
    options: &Options,
    tuning: Tuning,
    observer: &mut dyn Observer,
) -> Outcome<M::Word, M::Error> {
    let mut expedition = Expedition::in_memory(model, options);
    expedition.tuning = tuning;
    expedition.finish(model, options, &mut Onlooker(observer))
}

#[derive(Clone, Default)]
pub struct Parcels {
    by_number: BTreeMap<u64, Vec<u8>>,
    pub puts: u64,
    /// How many more calls succeed.
    pub lifetime: Option<u64>,
}

impl Parcels {
    fn wear(&mut self) -> io::Result<()> {
        self.lifetime = self.lifetime.map(|left| left.checked_sub(1).ok_or(io::ErrorKind::StorageFull)).transpose()?;
        Ok(())
    }
}

impl Shelf for Mutex<Parcels> {
    fn put(&self, bytes: &[u8]) -> io::Result<Parcel> {
        let parcels = &mut *self.lock().unwrap();
        parcels.wear()?;
        parcels.puts += 1;
        parcels.by_number.insert(parcels.puts, bytes.to_vec());
        Ok(Parcel { number: parcels.puts, bytes: bytes.len() })
    }

    fn read(&self, parcel: Parcel, offset: usize, buffer: &mut [u8]) -> io::Result<()> {
        let parcels = &mut *self.lock().unwrap();
        parcels.wear()?;
        buffer.copy_from_slice(&parcels.by_number[&parcel.number][offset..][..buffer.len()]);
        Ok(())
    }

    fn discard(&self, parcel: Parcel) {
        assert!(self.lock().unwrap().by_number.remove(&parcel.number).is_some(), "a parcel was discarded twice");
    }
}

struct Plain;

impl Packer<u32> for Plain {
    fn pack(&self, states: &[u32], count: usize, most_words: usize) -> (Vec<u32>, usize) {
        let width = states.len() / count;
        let taken = count.min(1 + most_words / width.max(1));
        (states[..taken * width].to_vec(), taken)
    }

    fn unpack(&self, words: &[u32]) -> Option<Vec<u32>> {
        Some(words.to_vec())
    }
}

/// Wants a pause, or a stop, one time in so many.
struct Fickle<'a> {
    events: &'a mut Vec<Event>,
    rarity: u32,
    seed: Cell<u64>,
    may_stop: bool,
}

impl Fickle<'_> {
    fn whim(&self) -> bool {
        self.seed.update(|seed| Rng::with_seed(seed).u64(..));
        self.seed.get().is_multiple_of(self.rarity.into())
    }
}

impl Observer for Fickle<'_> {
    fn event(&mut self, event: Event) {
        self.may_stop |= matches!(event, Event::InitialStatesDone { .. });
        self.events.push(event);
    }

    fn progress(&mut self, _counts: &Counts) -> ControlFlow<()> {
        if self.may_stop && self.whim() && self.whim() { Break(()) } else { Continue(()) }
    }
}

impl<E> Audience<u32, E> for Fickle<'_> {
    fn wants_pause(&self) -> bool {
        self.whim()
    }
}

/// What a search under ever different small budgets came to.
pub struct Journey<E> {
    pub outcome: Outcome<u32, E>,
    pub shortage: Option<Shortage>,
    pub events: Vec<Event>,
}

/// After each stop and some pauses, it goes on from a snapshot with another budget and number of workers.
pub fn travel<M: Model<Word = u32>>(
    model: &M,
    options: &Options,
    tuning: Tuning,
    seed: u64,
    lifetime: Option<u64>,
) -> Journey<M::Error> {
    let (mut rng, mut events) = (Rng::with_seed(seed), Vec::new());
    let rarity = if lifetime.is_some() { u32::MAX } else { [4, 12, u32::MAX][rng.usize(..3)] };
    let mut audience = Fickle { events: &mut events, rarity, seed: seed.into(), may_stop: false };
    let start = |parcels: Parcels, rng: &mut Rng| {
        let (shelf, options) = (Arc::new(Mutex::new(parcels)), Options { workers: rng.usize(1..4), ..*options });
        let mut expedition = Expedition::new(model, &options, shelf.clone(), 1 << rng.u32(8..18));
        expedition.tuning = tuning;
        (shelf, options, expedition)
    };
    let (mut shelf, mut options, mut expedition) = start(Parcels { lifetime, ..Parcels::default() }, &mut rng);
    loop {
        let leg;
        (expedition, leg) = expedition.advance(model, &Plain, &options, &mut audience);
        match leg {
            Leg::Over(outcome, shortage) => return Journey { outcome, shortage, events },
            Leg::Paused if rng.bool() => drop(expedition.save(&Plain).unwrap()),
            Leg::Paused | Leg::Stopped(..) => {
                let snapshot = expedition.save(&Plain).unwrap();
                let parcels = shelf.lock().unwrap().clone();
                (shelf, options, expedition) = start(parcels, &mut rng);
                expedition.restore(&snapshot).unwrap();
            }
        }
    }
}
