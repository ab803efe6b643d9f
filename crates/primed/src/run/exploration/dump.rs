//! Writes the states of a search to a file, as they arrive.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};

use primed_eval::{Model, Worker};
use primed_report::{DEFAULT_WIDTH, Dot, Label, NodeKind, State, conjunct, write_listed_state};
use primed_search::{Arrival, Model as _, Welcome};
use primed_value::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Dump;

const BUFFER_BYTES: usize = 1 << 18;
const MOST_KEPT_LINES: usize = 1 << 16;

pub struct Dumper<'a, 's> {
    settings: &'a Dump,
    out: BufWriter<File>,
    texts: Texts<'a, 's>,
    has_alias: bool,
    dot: Option<Dot>,
    /// The fingerprint and the level of each distinct state.
    nodes: Vec<(u64, usize)>,
    refused: FxHashSet<u64>,
    /// How many nodes there are when the next snapshot is due.
    next_snapshot: usize,
}

impl<'a, 's> Dumper<'a, 's> {
    pub fn create(settings: &'a Dump, model: &'a Model<'s>, actions: &[Label], has_alias: bool) -> io::Result<Self> {
        settings.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, File::create(&settings.path)?);
        let dot = settings.dot.map(|options| Dot::start(&mut out, options, actions)).transpose()?;
        let texts = Texts {
            model,
            worker: model.worker(),
            is_dot: dot.is_some(),
            lines: FxHashMap::default(),
            text: String::new(),
        };
        Ok(Self {
            settings,
            out,
            texts,
            has_alias,
            dot,
            nodes: Vec::new(),
            refused: FxHashSet::default(),
            next_snapshot: 1,
        })
    }

    pub fn add(&mut self, Arrival { from, state, fingerprint, welcome }: Arrival<'_, Value>) -> io::Result<()> {
        let from = from.map(|(number, action)| (self.nodes[number as usize - 1], action));
        let level = from.map_or(0, |((_, level), _)| level + 1);
        let is_new = welcome == Welcome::New;
        self.nodes.extend(is_new.then_some((fingerprint, level)));
        let out = &mut self.out;
        let Some((dot, options)) = self.dot.as_mut().zip(self.settings.dot) else {
            return if is_new {
                write_listed_state(out, self.nodes.len() as u64, self.texts.of(state))
            } else {
                Ok(())
            };
        };
        if welcome == Welcome::Refused && !options.shows_refused {
            return Ok(());
        }
        from.map_or(Ok(()), |((parent, _), action)| dot.edge(out, parent, fingerprint, action.0 as usize))?;
        let kind = match welcome {
            Welcome::New if from.is_none() => NodeKind::Initial,
            Welcome::New => NodeKind::Successor,
            Welcome::Refused if self.refused.insert(fingerprint) => NodeKind::Refused,
            Welcome::Refused | Welcome::Seen => return Ok(()),
        };
        let alias = self.has_alias.then(|| described(&mut self.texts.worker, state, state).text(DEFAULT_WIDTH));
        let alias = alias.as_deref().map(Dot::escaped);
        dot.node(out, (fingerprint, level, kind), self.texts.of(state), alias.as_deref())?;
        if is_new && options.shows_stuttering && self.texts.model.temporal().is_some() {
            dot.stuttering(out, fingerprint)?;
        }
        if self.nodes.len() >= self.next_snapshot { self.snapshot() } else { Ok(()) }
    }

    /// Whenever the graph has grown by half, so that all the copies cost a few times as much as the graph.
    fn snapshot(&mut self) -> io::Result<()> {
        self.next_snapshot += self.next_snapshot.div_ceil(2);
        let Some((dot, path)) = self.dot.as_ref().zip(self.settings.snapshot.as_ref()) else { return Ok(()) };
        self.out.flush()?;
        fs::copy(&self.settings.path, path)?;
        let mut copy = BufWriter::new(File::options().append(true).open(path)?);
        dot.finish(&mut copy)?;
        copy.flush()
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.snapshot()?;
        self.dot.map_or(Ok(()), |dot| dot.finish(&mut self.out))?;
        self.out.flush()
    }
}

fn described(worker: &mut Worker<'_, '_>, state: &[Value], next: &[Value]) -> State {
    worker.describe(state, next).into_iter().map(|(name, value)| (name, worker.text(value))).collect()
}

/// States share most of their values, so each variable's line is kept by its value.
struct Texts<'a, 's> {
    model: &'a Model<'s>,
    worker: Worker<'a, 's>,
    is_dot: bool,
    lines: FxHashMap<(usize, Value), String>,
    text: String,
}

impl Texts<'_, '_> {
    fn of(&mut self, state: &[Value]) -> &str {
        self.text.clear();
        if self.lines.len() > MOST_KEPT_LINES {
            self.lines.clear();
        }
        for (position, (&name, &value)) in self.model.variables().iter().zip(state).enumerate() {
            self.text += self.lines.entry((position, value)).or_insert_with(|| {
                let line = conjunct(name, self.worker.text(value), state.len() == 1);
                if self.is_dot { Dot::escaped(&line) } else { line }
            });
        }
        &self.text
    }
}
