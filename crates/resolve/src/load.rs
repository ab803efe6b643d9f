//! Reads the modules that a root needs, in TLC's order, which decides how strings rank.
//!
//! Everything that is extended is read before the next thing that is instantiated.

use primed_syntax::ast::{Module, Name, ParsedFile, ParsedModule, Unit};
use primed_syntax::{Diagnostic, FileId, Sources, parse_modules};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::imports::instantiated_modules;
use crate::library::{self, LibraryModule};
use crate::{Loader, did_you_mean, with_stack};

pub(crate) struct Loaded {
    /// In the order of reading, so the root is first.
    pub files: Vec<File>,
    /// Indexes of `files`, each after those that it depends on, so the root is last.
    pub dependency_order: Vec<usize>,
}

/// A top-level module.
pub(crate) struct File {
    pub parsed: ParsedModule,
    pub library: Option<&'static LibraryModule>,
    /// Its own node.
    node: usize,
    /// The files that it needs, indexed by [`Link`].
    needs: [Vec<(usize, Name)>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    Extends,
    Instance,
}

/// A top-level or nested module, in the graph of what names what.
struct Node {
    name: String,
    file: usize,
    parent: Option<usize>,
    nested: Vec<usize>,
    /// The names still to follow, indexed by [`Link`].
    unfollowed: [Vec<Name>; 2],
    /// The nodes that the others led to.
    followed: [Vec<usize>; 2],
    is_visited: [bool; 2],
}

struct Reader<'a> {
    sources: &'a mut Sources,
    loader: &'a mut dyn Loader,
    /// The later modules of the root's file.
    bundled: ParsedFile,
    files: Vec<File>,
    /// `None` for a module whose failure has been reported.
    by_name: FxHashMap<String, Option<usize>>,
    nodes: Vec<Node>,
    errors: Vec<Diagnostic>,
}

pub(crate) fn load(
    sources: &mut Sources,
    root: FileId,
    root_name: &str,
    loader: &mut dyn Loader,
) -> Result<Loaded, Vec<Diagnostic>> {
    let (parsed, bundled) = parse(sources, root, root_name).map_err(|error| vec![*error])?;
    let by_name = FxHashMap::from_iter([(root_name.to_owned(), Some(0))]);
    let mut reader =
        Reader { sources, loader, bundled, files: Vec::new(), by_name, nodes: Vec::new(), errors: Vec::new() };
    reader.add_file(parsed, None);
    reader.visit(0, Link::Extends);
    reader.visit(0, Link::Instance);
    let mut dependency_order = Vec::new();
    reader.sort(0, &mut Vec::new(), &mut vec![false; reader.files.len()], &mut dependency_order);
    if reader.errors.is_empty() { Ok(Loaded { files: reader.files, dependency_order }) } else { Err(reader.errors) }
}

/// A file's first module, and the rest.
fn parse(sources: &Sources, file: FileId, name: &str) -> Result<(ParsedModule, ParsedFile), Box<Diagnostic>> {
    let mut rest = parse_modules(file, &sources.file(file).text)?;
    let first = rest.modules.remove(0);
    let Name { text: found, span } = &first.module.name;
    if found != name {
        let error = Diagnostic::error("module-name", *span, format!("the file of module `{name}` holds `{found}`"));
        return Err(error.with_help(format!("call the module `{name}`, or the file `{found}.tla`")).into());
    }
    Ok((first, rest))
}

impl Reader<'_> {
    fn add_file(&mut self, parsed: ParsedModule, library: Option<&'static LibraryModule>) -> usize {
        let node = self.add_node(&parsed.module, None);
        self.files.push(File { parsed, library, node, needs: Default::default() });
        self.files.len() - 1
    }

    fn add_node(&mut self, module: &Module, parent: Option<usize>) -> usize {
        let node = self.nodes.len();
        self.nodes.push(Node {
            name: module.name.text.clone(),
            file: self.files.len(),
            parent,
            nested: Vec::new(),
            unfollowed: [module.extends.clone(), instantiated_modules(module)],
            followed: Default::default(),
            is_visited: [false; 2],
        });
        for unit in &module.units {
            if let Unit::Module(nested) = unit {
                let nested = with_stack(|| self.add_node(nested, Some(node)));
                self.nodes[node].nested.push(nested);
            }
        }
        node
    }

    /// Follows one kind of link from a module, and then from all that it reaches.
    fn visit(&mut self, node: usize, link: Link) {
        if std::mem::replace(&mut self.nodes[node].is_visited[link as usize], true) {
            return;
        }
        for name in std::mem::take(&mut self.nodes[node].unfollowed[link as usize]) {
            let Some(target) = self.follow(node, name, link) else { continue };
            self.nodes[node].followed[link as usize].push(target);
            if link == Link::Instance {
                self.visit(target, Link::Extends);
            }
        }
        let Node { followed: [extended, instantiated], nested, .. } = &self.nodes[node];
        for next in [&extended[..], instantiated, nested].concat() {
            with_stack(|| self.visit(next, link));
        }
    }

    fn follow(&mut self, node: usize, name: Name, link: Link) -> Option<usize> {
        if let Some(nested) = self.find_nested(node, &name.text, link) {
            return Some(nested);
        }
        if !self.by_name.contains_key(&name.text) {
            let file = self.read(&name).map_err(|error| self.errors.push(*error)).ok();
            self.by_name.insert(name.text.clone(), file);
        }
        let file = self.by_name[&name.text]?;
        self.files[self.nodes[node].file].needs[link as usize].push((file, name));
        Some(self.files[file].node)
    }

    /// A nested module that `from` can see: an earlier one of a module around it, or one of what those extend.
    fn find_nested(&self, from: usize, name: &str, link: Link) -> Option<usize> {
        let named = |node: usize| self.nodes[node].nested.iter().copied().find(|&it| self.nodes[it].name == name);
        let mut extended: Vec<usize> = Vec::new();
        for around in std::iter::successors(Some(from), |&node| self.nodes[node].parent) {
            let is_visible = |&found: &usize| if around == from { link == Link::Instance } else { found < from };
            if let Some(found) = named(around).filter(is_visible) {
                return Some(found);
            }
            extended.extend(&self.nodes[around].followed[Link::Extends as usize]);
        }
        let mut seen = FxHashSet::default();
        while let Some(node) = extended.pop() {
            if let Some(found) = named(node) {
                return Some(found);
            }
            extended.extend(self.nodes[node].followed[Link::Extends as usize].iter().filter(|&&it| seen.insert(it)));
        }
        None
    }

    fn read(&mut self, Name { text: name, span }: &Name) -> Result<usize, Box<Diagnostic>> {
        let unreadable =
            |reason| Diagnostic::error("unreadable-module", *span, format!("cannot read `{name}`: {reason}"));
        let (file, library) = if let Some((file_name, text)) = self.loader.load(name).map_err(unreadable)? {
            (self.sources.add(file_name, text), None)
        } else if let Some(module) = library::find(name) {
            (self.sources.add(format!("{name}.tla"), module.text), Some(module))
        } else if let Some(index) = self.bundled.modules.iter().position(|it| it.module.name.text == *name) {
            let parsed = self.bundled.modules.remove(index);
            return Ok(self.add_file(parsed, None));
        } else if let Some((_, error)) = self.bundled.broken.iter().find(|(broken, _)| broken == name) {
            return Err(error.clone().into());
        } else {
            let bundled = self.bundled.modules.iter().map(|it| &*it.module.name.text);
            let known = library::all().map(|it| it.name).chain(bundled);
            let help = did_you_mean(name, known)
                .unwrap_or_else(|| format!("put `{name}.tla` beside the spec, or add its folder to the search path"));
            let error = Diagnostic::error("unknown-module", *span, format!("cannot find the module `{name}`"));
            return Err(error.with_help(help).into());
        };
        let (parsed, _) = parse(self.sources, file, name)?;
        Ok(self.add_file(parsed, library))
    }

    /// Appends `file` to `order`, after what it needs. `path` holds the files that are waiting for it.
    fn sort(&mut self, file: usize, path: &mut Vec<usize>, is_done: &mut [bool], order: &mut Vec<usize>) {
        path.push(file);
        for (needed, name) in std::mem::take(&mut self.files[file].needs).into_iter().flatten() {
            if is_done[needed] {
                continue;
            }
            let Some(start) = path.iter().position(|&waiting| waiting == needed) else {
                with_stack(|| self.sort(needed, path, is_done, order));
                continue;
            };
            let cycle: Vec<_> = path[start..].iter().map(|&it| &*self.files[it].parsed.module.name.text).collect();
            let message = format!("module `{0}` depends on itself: {1} -> {0}", name.text, cycle.join(" -> "));
            let help = "move what these modules share into a new module that they extend";
            self.errors.push(Diagnostic::error("circular-modules", name.span, message).with_help(help));
        }
        path.pop();
        is_done[file] = true;
        order.push(file);
    }
}
