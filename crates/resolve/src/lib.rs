//! Name resolution and level checking for TLA+.
//!
//! [`resolve`] works in three passes. It loads the modules that the root needs, turns every name into an id, and
//! then checks levels. It accepts and rejects what SANY does.
//!
//! Texts come through a [`Loader`]. This crate knows nothing of files, configurations, PlusCal or values.

mod builtins;
mod imports;
mod levels;
mod library;
mod load;
mod names;
mod notes;
mod order;
mod spec;

pub use primed_syntax::did_you_mean;
use primed_syntax::{Diagnostic, FileId, Severity, Sources, with_stack};
pub use spec::*;

/// Where the modules that a spec names come from.
pub trait Loader {
    /// The file name and the text of a module, or `None` if there is no such file.
    ///
    /// # Errors
    /// The reason why a file that exists cannot be read.
    fn load(&mut self, module: &str) -> Result<Option<(String, String)>, String>;
}

#[derive(Debug)]
pub struct Resolved {
    pub spec: Spec,
    pub warnings: Vec<Diagnostic>,
    /// The top-level modules in the order in which TLC reads them, the root first.
    pub load_order: Vec<(String, FileId)>,
}

/// Resolves the first module of the file `root`, which must be called `root_name`.
///
/// Another module comes from `loader`, or else the built-in library, or else the rest of the root's file.
///
/// # Errors
/// Every error of the first pass that finds one.
pub fn resolve(
    sources: &mut Sources,
    root: FileId,
    root_name: &str,
    loader: &mut dyn Loader,
) -> Result<Resolved, Vec<Diagnostic>> {
    let loaded = load::load(sources, root, root_name, loader)?;
    let (mut spec, notes, diagnostics) = names::resolve_names(&loaded, sources);
    let (mut errors, warnings): (Vec<_>, _) = diagnostics.into_iter().partition(|it| it.severity == Severity::Error);
    if errors.is_empty() {
        errors = levels::check_levels(&mut spec, &notes);
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let modules = loaded.files.iter().map(|file| &file.parsed.module);
    let load_order = modules.map(|module| (module.name.text.clone(), module.span.file)).collect();
    Ok(Resolved { spec, warnings, load_order })
}

/// Whether this is the text of the module of this name that primed has built in.
pub fn is_built_in(module: &str, text: &str) -> bool {
    library::find(module).is_some_and(|built_in| built_in.text == text)
}

/// `1 argument`, `2 arguments`.
fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}
