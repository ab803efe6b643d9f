//! SVG and GraphViz.

use std::f64::consts::TAU;

use primed_value::{Items, Result, Value, symbolic, with_stack};

use super::graphs::{Edges, Graph};
use super::{field, int_field};
use crate::machine::{Callback, Machine};
use crate::natives::{Exposure, Native, Purity, native, sequence, text_of};

pub(crate) static SVG: [Native; 4] = [
    native!("SVGElemToString", |m, element| markup(m, element).and_then(|text| m.heap.store().string(&text)))
        .purity(Purity::BuildsString)
        .cost(2000),
    native!("NodeOfRingNetwork", |m, x, y, radius, index, count| {
        let number = |value| m.heap.expect_int(value).map(f64::from);
        let (x, y, radius, angle) = (number(x)?, number(y)?, number(radius)?, TAU / number(count)? * number(index)?);
        point(m, x + radius * angle.cos(), y + radius * angle.sin())
    })
    .cost(150),
    native!("PointOnLine", |m, from, to, parts| {
        let parts = f64::from(m.heap.expect_int(parts)?);
        let mut along = |axis| -> Result<f64> {
            let (from, to) = (f64::from(int_field(m, from, axis)?), f64::from(int_field(m, to, axis)?));
            Ok(from + (to - from) / parts)
        };
        let (x, y) = (along("x")?, along("y")?);
        point(m, x, y)
    })
    .cost(250),
    native!("NodesOfDirectedMultiGraph", |m, nodes, edges, options| layout(m, nodes, edges, options)).cost(2000),
];

pub(crate) static GRAPH_VIZ: [Native; 1] = [native!("DotDiGraph", |m, graph; node_label, edge_label| {
    dot(m, graph, node_label, edge_label).and_then(|text| m.heap.store().string(&text))
})
.exposure(Exposure::All)
.purity(Purity::BuildsString)
.cost(2000)];

/// Rounds towards zero.
fn point(machine: &mut Machine<'_>, x: f64, y: f64) -> Result<Value> {
    let fields = [("x", machine.heap.int(x as i32)), ("y", machine.heap.int(y as i32))];
    machine.heap.record(&fields)
}

/// As in TLC, a spec may put markup into its texts: only the brackets of tuples are escaped.
fn markup(machine: &mut Machine<'_>, element: Value) -> Result<String> {
    let [name, attributes, children, text] =
        ["name", "attrs", "children", "innerText"].map(|name| field(machine, element, name));
    let (name, text) = (machine.heap.expect_string(name?)?, machine.heap.expect_string(text?)?);
    let mut markup = format!("<{name}");
    let attributes = symbolic::function_node(machine, attributes?)?;
    for (key, value) in machine.heap.pairs(attributes) {
        let (key, value) = (machine.heap.expect_string(key)?, machine.heap.expect_string(value)?);
        markup += &format!(" {}='{value}'", key.replace('_', "-"));
    }
    markup += &format!(">{}", text.replace("<<", "&lt;&lt;").replace(">>", "&gt;&gt;"));
    for &child in symbolic::function_node(machine, children?)?.items {
        markup += &with_stack(|| self::markup(machine, child))?;
    }
    Ok(format!("{markup}</{name}>"))
}

/// Puts the nodes in rows by their distance from those that no edge enters, spread evenly over the view.
fn layout(machine: &mut Machine<'_>, nodes: Value, edges: Value, options: Value) -> Result<Value> {
    let graph = Graph::new(machine, nodes, edges, Edges::Pairs)?;
    let (width, height) = (int_field(machine, options, "view_width")?, int_field(machine, options, "view_height")?);
    let predecessors = graph.reversed().successors;
    let mut tops: Vec<_> = (0..graph.nodes.len()).filter(|&node| predecessors[node].is_empty()).collect();
    let rows: Vec<usize> = loop {
        let distances = graph.distances(tops.iter().copied());
        match distances.iter().position(Option::is_none) {
            Some(unreached) => tops.push(unreached),
            None => break distances.into_iter().flatten().collect(),
        }
    };
    let count = |rows: &[usize], row| rows.iter().filter(|&&other| other == row).count();
    let centre = |extent: i32, index: usize, count: usize| f64::from(extent) * (index as f64 + 0.5) / count as f64;
    let row_count = rows.iter().max().map_or(0, |last| last + 1);
    let points = rows.iter().enumerate().map(|(node, &row)| {
        point(machine, centre(width, count(&rows[..node], row), count(&rows, row)), centre(height, row, row_count))
    });
    let points = points.collect::<Result<Items>>()?;
    let nodes = machine.heap.sorted_set(graph.nodes);
    Ok(machine.heap.function(nodes, &points))
}

/// A node's name is its hash. TLC's is its fingerprint, which changes from run to run.
fn dot<'s>(
    machine: &mut Machine<'s>,
    graph: Value,
    node_label: &Callback<'s>,
    edge_label: &Callback<'s>,
) -> Result<String> {
    let graph = symbolic::settle(machine, graph)?;
    let (nodes, edges) = (field(machine, graph, "node")?, field(machine, graph, "edge")?);
    let mut dot = String::from("digraph MyGraph {");
    for &node in symbolic::elements(machine, nodes)? {
        let label = node_label.call(machine, &[node])?;
        dot += &format!("{}[label={}];", machine.heap.hash(node) as i64, text_of(machine, label));
    }
    for &edge in symbolic::elements(machine, edges)? {
        let &[from, to, ..] = sequence(machine, edge)?.items else {
            return Err(machine.heap.wrong_kind("a pair of nodes", edge));
        };
        let (label, [from, to]) =
            (edge_label.call(machine, &[edge])?, [from, to].map(|end| machine.heap.hash(end) as i64));
        dot += &format!("{from}->{to}[label={}];", text_of(machine, label));
    }
    Ok(dot + "}")
}
