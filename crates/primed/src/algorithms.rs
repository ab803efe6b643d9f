//! Reads a spec whose modules may hold PlusCal, so that what is checked is what the algorithms say.

use std::sync::{Arc, LazyLock};

use primed_pluscal::{Document, Options, Standing, Translation};
use primed_report::{Divergence, Event};
use primed_resolve::{Loader, Resolved, Spec, resolve};
use primed_syntax::{Diagnostic, FileId, Severity, Sources, Span};

use crate::Source;
use crate::check::module_name;

pub struct Reading {
    pub root: FileId,
    pub resolved: Result<Resolved, Vec<Diagnostic>>,
    /// TLC's warning about checksums.
    pub checksums: Option<Event>,
    /// About translations that are not current.
    pub notes: Vec<Diagnostic>,
    /// Whether a translation differs from its algorithm with nothing to tell which of them was changed.
    pub has_doubt: bool,
}

/// What to go by where a translation and its algorithm differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    Translation,
    /// The algorithm, if the translation is missing or known to be out of date.
    Evidence,
    /// Also where there is doubt.
    Algorithm,
}

/// Which algorithms are translated in memory, if their translations are not current.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Translate {
    All,
    /// Those in a module with `BEGIN TRANSLATION`.
    Marked,
    None,
}

/// A module with an algorithm. Its spans are in no particular file until it has been added to the sources.
struct Module {
    name: String,
    /// As it is in the file.
    text: Arc<str>,
    has_markers: bool,
    is_translated: bool,
    is_doubtful: bool,
    divergence: [bool; 2],
    diagnostics: Vec<Diagnostic>,
}

struct Translator<'t> {
    loader: &'t mut dyn Loader,
    translate: Translate,
    trust: Trust,
    modules: Vec<Module>,
}

pub fn read(sources: &mut Sources, spec: &Source, loader: &mut dyn Loader, trust: Trust) -> Reading {
    let as_it_stands = trust == Trust::Translation;
    let before = sources.clone();
    let (reading, has_unmarked) =
        attempt(sources, spec, loader, if as_it_stands { Translate::None } else { Translate::All }, trust);
    if has_unmarked && !as_it_stands {
        // A spec that is whole without the algorithm has it only as a comment.
        let mut plain = before;
        let (other, _) = attempt(&mut plain, spec, loader, Translate::Marked, trust);
        if other.resolved.as_ref().is_ok_and(|resolved| !resolved.spec.variables.is_empty()) {
            *sources = plain;
            return other;
        }
    }
    reading
}

/// Also says whether a module has an algorithm and no markers.
fn attempt(
    sources: &mut Sources,
    spec: &Source,
    loader: &mut dyn Loader,
    translate: Translate,
    trust: Trust,
) -> (Reading, bool) {
    let mut translator = Translator { loader, translate, trust, modules: Vec::new() };
    let root = sources.add(&*spec.name, translator.text(&spec.name, spec.text.clone()));
    let resolved = resolve(sources, root, spec.module_name(), &mut translator);
    let modules = translator.modules;
    let diagnostics = modules.iter().flat_map(|module| module.register(sources));
    let (errors, notes): (Vec<_>, _) = diagnostics.partition(|it| it.severity == Severity::Error);
    let divergence = |module: &Module| {
        let (name, [algorithm, translation]) = (module_name(&module.name), module.divergence);
        let is_checked = resolved.as_ref().map_or(true, |resolved| is_root_or_extended(&resolved.spec, name));
        (is_checked && (algorithm || translation)).then(|| Divergence { module: name.into(), algorithm, translation })
    };
    let divergent: Vec<_> = modules.iter().filter_map(divergence).collect();
    let checksums =
        (!divergent.is_empty()).then(|| Event::ChecksumsDiffer { root: spec.module_name().into(), modules: divergent });
    let resolved = if errors.is_empty() { resolved } else { Err(errors) };
    let has_doubt = trust == Trust::Evidence && modules.iter().any(|module| module.is_doubtful);
    (Reading { root, resolved, checksums, notes, has_doubt }, modules.iter().any(|module| !module.has_markers))
}

/// TLC does not look at the checksums of a module that is only instantiated.
fn is_root_or_extended(spec: &Spec, name: &str) -> bool {
    let extended = spec.modules.iter().flat_map(|module| module.extends.iter().copied());
    extended.chain([spec.root]).any(|module| spec[module].name == name)
}

impl Loader for Translator<'_> {
    fn load(&mut self, module: &str) -> Result<Option<(String, String)>, String> {
        Ok(self.loader.load(module)?.map(|(name, text)| (name.clone(), self.text(&name, text))))
    }
}

impl Translator<'_> {
    /// The text to check in place of a file's.
    fn text(&mut self, name: &str, text: String) -> String {
        let Some(document) = Document::find(FileId::default(), &text).filter(Document::is_plausible) else {
            return text;
        };
        let fresh = translation(&document);
        let (standing, has_markers) = (document.standing(fresh.as_ref().ok()), document.body().is_some());
        let divergence = document.divergence(fresh.as_ref().ok());
        let may_translate = self.translate == Translate::All || self.translate == Translate::Marked && has_markers;
        let (mut diagnostics, mut translated) = (Vec::new(), None);
        let is_doubtful = standing == Standing::Doubtful;
        let is_due =
            matches!(standing, Standing::Missing | Standing::Stale) || is_doubtful && self.trust == Trust::Algorithm;
        if may_translate && is_due {
            match fresh.and_then(|fresh| Ok((document.with(&fresh)?, fresh.warnings))) {
                Ok((text, warnings)) => (translated, diagnostics) = (Some(text), warnings),
                Err(error) => diagnostics.push(*error),
            }
        } else if let (Standing::Current, Ok(fresh)) = (standing, fresh) {
            diagnostics = fresh.warnings;
        }
        if self.translate != Translate::None && (translated.is_some() || diagnostics.is_empty()) {
            diagnostics.extend(note(standing, translated.is_some(), name, document.span()));
        }
        let is_translated = translated.is_some();
        let module = Module {
            name: name.into(),
            text: (*text).into(),
            has_markers,
            is_translated,
            is_doubtful,
            divergence,
            diagnostics,
        };
        self.modules.push(module);
        translated.unwrap_or(text)
    }
}

/// A current translation may have been made with `-label`, which the file does not record.
fn translation(document: &Document<'_>) -> Result<Translation, Box<Diagnostic>> {
    document.translate(&Options::default()).or_else(|error| {
        let labelled = document.translate(&Options { adds_labels: true, ..Options::default() });
        labelled.ok().filter(|it| document.standing(Some(it)) == Standing::Current).ok_or(error)
    })
}

fn note(standing: Standing, is_translated: bool, file: &str, span: Span) -> Option<Diagnostic> {
    let (code, message) = match standing {
        Standing::Missing if is_translated => {
            ("untranslated", "this algorithm has no translation, so it is translated in memory")
        }
        Standing::Missing => (
            "algorithm-ignored",
            "this algorithm is not checked: it has no translation, and the spec has variables without it",
        ),
        Standing::Stale => (
            "stale-translation",
            "the translation does not say what this algorithm says, so it is translated afresh in memory",
        ),
        Standing::Edited { has_algorithm_changed: true } => (
            "edited-translation",
            "this algorithm has changed, but its translation was edited by hand, so that is checked as it stands",
        ),
        Standing::Doubtful if is_translated => (
            "stale-translation",
            "this algorithm fails a check, and its translation says something else, so it is translated afresh in memory",
        ),
        Standing::Different | Standing::Doubtful => (
            "different-translation",
            "the translation is checked as it stands, though this algorithm now translates to something else",
        ),
        Standing::Optioned => (
            "different-translation",
            "the translation is checked as it stands: this algorithm translates to something else, but it may have \
             been given options such as `-wf`, which belong in a comment as `PlusCal options (wf)`",
        ),
        Standing::Edited { .. } | Standing::Current | Standing::Waived => return None,
    };
    let undo = if is_translated { "; `--as-tlc` checks the file as it stands" } else { "" };
    let help = format!("`primed translate {file}` writes a new translation into the file{undo}");
    Some(Diagnostic::warning(code, span, message).with_help(help))
}

impl Module {
    /// Tells the sources how the checked text maps to the algorithm, and gives the module's diagnostics.
    fn register(&self, sources: &mut Sources) -> Vec<Diagnostic> {
        let Some(checked) = sources.find(&self.name) else { return Vec::new() };
        let file = if self.is_translated { sources.add(&*self.name, self.text.clone()) } else { checked };
        let (written, text) = (self.text.clone(), sources.file(checked).text.clone());
        // Most runs show no place at all.
        let origins = LazyLock::new(move || origins((file, &written), (checked, &text)));
        sources.set_origins(checked, move |span| origins.as_ref()?(span));
        self.diagnostics.iter().map(|diagnostic| diagnostic.relocated(|span| Span { file, ..span })).collect()
    }
}

/// Takes spans of the text that is checked to the text that was written, which differ at most in the translation.
fn origins(
    (file, written): (FileId, &str),
    (checked, text): (FileId, &str),
) -> Option<impl Fn(Span) -> Option<Span> + use<>> {
    let (source, document) = (Document::find(file, written)?, Document::find(checked, text)?);
    let (algorithm, body) = (source.span(), document.body()?);
    let inside = document.origins(translation(&source).ok()?)?;
    // Translating also ends an unended last line.
    let [old_length, new_length] = [written, text].map(|text| text.trim_end().len() as u32);
    let after = move |offset: u32| (offset + old_length).saturating_sub(new_length);
    Some(move |span: Span| {
        if span.end as usize <= body.start {
            Some(Span { file, ..span })
        } else if span.start as usize >= body.end {
            Some(Span { file, start: after(span.start).min(old_length), end: after(span.end).min(old_length) })
        } else {
            inside(span).or((file != checked).then_some(algorithm))
        }
    })
}
