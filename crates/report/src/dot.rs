//! The state graph in DOT, as `-dump dot` writes it.

use std::collections::HashSet;
use std::io::{self, Write};

use crate::Label;

/// DOT's `paired12` scheme numbers its colours from 1.
const COLOURS: usize = 12;

/// The options of TLC's `-dump dot`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DotOptions {
    pub labels_actions: bool,
    pub colours_actions: bool,
    /// Shows the states outside the constraints too.
    pub shows_refused: bool,
    /// At most one edge from one state to another.
    pub is_strict: bool,
    /// Shows the stuttering steps of a check of temporal properties.
    pub shows_stuttering: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Initial,
    Successor,
    Refused,
}

/// Writes a graph as it is found. Nodes are named by their fingerprints.
pub struct Dot {
    options: DotOptions,
    /// For each action, what follows the ends of its edges.
    attributes: Vec<String>,
    /// The distinct names of the actions, in the order of their colours.
    names: Vec<String>,
    ranks: Vec<Vec<i64>>,
    /// The node whose edges are being written, and their targets.
    fan: (u64, HashSet<u64>),
}

impl Dot {
    pub fn start(out: &mut impl Write, options: DotOptions, actions: &[Label]) -> io::Result<Self> {
        let scheme = if options.colours_actions { "edge [colorscheme=\"paired12\"]\n" } else { "" };
        write!(out, "strict digraph DiskGraph {{\nnode [shape=box,style=rounded]\n{scheme}nodesep=0.35;\n")?;
        write!(out, "subgraph cluster_graph {{\ncolor=\"white\";\n")?;
        let mut dot =
            Self { options, attributes: Vec::new(), names: Vec::new(), ranks: Vec::new(), fan: Default::default() };
        dot.attributes = actions.iter().map(|action| dot.attributes_of(action)).collect();
        Ok(dot)
    }

    /// Graphviz reads entities such as `&lt;` even within quotes.
    pub fn escaped(text: &str) -> String {
        let mut escaped = String::with_capacity(text.len() + text.len() / 4);
        for letter in text.chars() {
            match letter {
                '\\' | '"' => escaped.extend(['\\', letter]),
                '\n' => escaped.push_str("\\n"),
                '&' => escaped.push_str("&amp;"),
                _ => escaped.push(letter),
            }
        }
        escaped
    }

    fn attributes_of(&mut self, action: &Label) -> String {
        let Label::Action { name, arguments, .. } = action else { return String::new() };
        let index = self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.clone());
            self.names.len() - 1
        });
        let colour = if self.options.colours_actions { colour(index).to_string() } else { "black".into() };
        let label = match arguments[..] {
            _ if !self.options.labels_actions => String::new(),
            [] => Self::escaped(name),
            _ => Self::escaped(&format!("{name}({})", arguments.join(","))),
        };
        format!(" [label=\"{label}\",color=\"{colour}\",fontcolor=\"{colour}\"]")
    }

    /// `level` counts from 0. The `alias`, if any, is shown in place of the state's `text`. Both are
    /// [escaped](Self::escaped) lines.
    pub fn node(
        &mut self,
        out: &mut impl Write,
        (id, level, kind): (u64, usize, NodeKind),
        text: &str,
        alias: Option<&str>,
    ) -> io::Result<()> {
        let [label, text] = [alias.unwrap_or(text), text].map(|lines| lines.strip_suffix("\\n").unwrap_or(lines));
        let id = id.cast_signed();
        self.ranks.resize_with(self.ranks.len().max(level + 1), Vec::new);
        self.ranks[level].push(id);
        match kind {
            NodeKind::Initial => writeln!(out, "{id} [label=\"{label}\",style = filled]"),
            NodeKind::Successor => writeln!(out, "{id} [label=\"{label}\",tooltip=\"{text}\"];"),
            NodeKind::Refused => {
                writeln!(out, "{id} [label=\"{label}\",tooltip=\"{text}\",style = filled, fillcolor=lightyellow];")
            }
        }
    }

    /// A node's edges must come together.
    pub fn edge(&mut self, out: &mut impl Write, from: u64, to: u64, action: usize) -> io::Result<()> {
        if self.options.is_strict {
            if std::mem::replace(&mut self.fan.0, from) != from {
                self.fan.1.clear();
            }
            if !self.fan.1.insert(to) {
                return Ok(());
            }
        }
        writeln!(out, "{} -> {}{};", from.cast_signed(), to.cast_signed(), self.attributes[action])
    }

    pub fn stuttering(&self, out: &mut impl Write, id: u64) -> io::Result<()> {
        writeln!(out, "{0} -> {0} [style=\"dashed\",color=\"lightgray\"];", id.cast_signed())
    }

    /// Makes what was written so far a whole graph.
    pub fn finish(&self, out: &mut impl Write) -> io::Result<()> {
        for rank in &self.ranks {
            write!(out, "{{rank = same; ")?;
            rank.iter().try_for_each(|id| write!(out, "{id};"))?;
            writeln!(out, "}}")?;
        }
        writeln!(out, "}}")?;
        if self.options.colours_actions && self.names.len() > 1 {
            writeln!(
                out,
                "subgraph cluster_legend {{graph[style=bold];label = \"Next State Actions\" style=\"solid\""
            )?;
            writeln!(out, "node [ labeljust=\"l\",colorscheme=\"paired12\",style=filled,shape=box ]")?;
            for (index, name) in self.names.iter().enumerate() {
                writeln!(out, "action{index} [label=\"{}\",fillcolor={}]", Self::escaped(name), colour(index))?;
            }
            write!(out, "}}")?;
        }
        writeln!(out, "}}")
    }
}

/// TLC starts at the second.
fn colour(index: usize) -> usize {
    (index + 1) % COLOURS + 1
}
