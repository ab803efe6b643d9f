//! VectorClocks.

use indexmap::IndexMap;
use primed_value::{Error, Items, Result, Value, symbolic};
use rustc_hash::FxBuildHasher;

use crate::machine::{Callback, Machine};
use crate::natives::{Exposure, Native, native, sequence};

pub(crate) static OVERRIDES: [Native; 1] = [native!("CausalOrder", |m, log; clock, node, nodes| {
    let logs = logs_by_node(m, log, [clock, node, nodes])?;
    m.heap.tuple(&interleave(&logs)?)
})
.exposure(Exposure::All)
.cost(2000)];

struct Event {
    entry: Value,
    /// On its own node's clock.
    time: i32,
    /// The hashes of other nodes, each with how many of its events came before.
    seen: Vec<(u64, i32)>,
}

/// By the hash of each node, its events in order.
type Logs = IndexMap<u64, Vec<Event>, FxBuildHasher>;

fn logs_by_node<'s>(machine: &mut Machine<'s>, log: Value, operators: [&Callback<'s>; 3]) -> Result<Logs> {
    let [clock_of, node_of, nodes_of] = operators;
    let mut logs = Logs::default();
    for &entry in sequence(machine, log)?.items {
        let (node, clock) = (node_of.call(machine, &[entry])?, clock_of.call(machine, &[entry])?);
        let nodes = nodes_of.call(machine, &[clock])?;
        let nodes = symbolic::elements(machine, nodes)?;
        let mut read = |node| -> Result<(u64, i32)> {
            let (node, time) = (symbolic::settle(machine, node)?, symbolic::apply(machine, clock, node)?);
            Ok((machine.heap.hash(node), machine.heap.expect_int(time)?))
        };
        let (own, time) = read(node)?;
        let mut seen = nodes.iter().map(|&other| read(other)).collect::<Result<Vec<_>>>()?;
        seen.retain(|&(other, _)| other != own);
        logs.entry(own).or_default().push(Event { entry, time, seen });
    }
    logs.values_mut().for_each(|events| events.sort_by_key(|event| event.time));
    Ok(logs)
}

/// The nodes take turns, and each gives its next event once all that the event has seen are given.
fn interleave(logs: &Logs) -> Result<Items> {
    let (mut order, mut given) = (Items::new(), vec![0_usize; logs.len()]);
    while order.len() < logs.values().map(Vec::len).sum() {
        let before = order.len();
        for (node, events) in logs.values().enumerate() {
            let is_given = |&(other, time): &(u64, i32)| {
                i64::from(time) <= logs.get_index_of(&other).map_or(0, |other| given[other] as i64)
            };
            if let Some(event) = events.get(given[node]).filter(|event| event.seen.iter().all(is_given)) {
                order.push(event.entry);
                given[node] += 1;
            }
        }
        if order.len() == before {
            let message = "the log has no causal order: its clocks form a cycle, or count events that it lacks";
            return Err(Error::new("no-witness", message));
        }
    }
    Ok(order)
}
