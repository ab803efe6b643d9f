//! Expressions, definitions and steps, one at a time: what a REPL does, without the terminal.
//!
//! A session keeps only text and the path taken. Each request compiles a module that extends the spec, and replays
//! that path, so an answer is always the checker's own.

mod input;
mod path;
mod view;

use std::ops::Range;
use std::path::Path;

use primed_eval::inspect::{Inspector, Muted};
use primed_eval::{self as eval, Workspace};
use primed_report::{Behaviour, Event, Snapshot};
use primed_resolve::Symbol;
use primed_syntax::config::Name;
use primed_syntax::{Diagnostic, FileId, Severity, Sources, Span};

pub use self::input::Input;
pub(super) use self::path::{Likeness, StepKey};
pub(super) use self::view::View;
use super::explanation::Explainer;
use super::journal::Journal;
use super::narrator::Narrator;
use crate::check::on_large_stack;
use crate::{Check, Folders, Options, Report, Reporter, Source};

const ROOT: &str = "_Session";
/// It has a parameter so that it is not evaluated along with the constants.
const QUESTION: &str = "_question";
const USUAL_MODULES: [&str; 6] = ["Integers", "Sequences", "FiniteSets", "TLC", "Bags", "Randomization"];
/// No more steps than this are offered from one state.
pub(super) const MOST_MOVES: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Session {
    /// The spec's file, and its configuration if it has one.
    spec: Option<(String, Option<Source>)>,
    modules: Vec<(String, String)>,
    folders: Folders,
    options: Options,
    extends: Vec<String>,
    /// Each with the names that it defines.
    definitions: Vec<(Vec<String>, String)>,
    path: Vec<StepKey>,
    likeness: Likeness,
}

/// The answer to a request, and what was said on the way.
#[derive(Clone, Debug)]
pub struct Reply<T> {
    /// `None` if the request failed.
    pub answer: Option<T>,
    /// What the spec printed.
    pub printed: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    pub sources: Sources,
}

impl Session {
    /// `spec` is a module's file and its configuration. Without one, `Spec`, or `Init` and `Next`, are used.
    ///
    /// The usual standard modules are in scope too, but for those that clash with the spec.
    pub fn open(spec: Option<(String, Option<Source>)>, folders: Folders, options: Options) -> Reply<Self> {
        let session = Self::new(spec, folders, options).with_usual_modules();
        if session.spec.is_none() {
            return Reply {
                answer: Some(session),
                printed: Vec::new(),
                diagnostics: Vec::new(),
                sources: Sources::default(),
            };
        }
        let reply = session.ask(None, |view| Ok(view.only_initial_state()));
        reply.map(|start| Self { path: start.into_iter().collect(), ..session })
    }

    /// Of a check's model, as far along the path as its steps can be taken.
    pub(super) fn along(check: &Check, path: Vec<StepKey>, likeness: Likeness) -> Self {
        let spec = (check.spec.name.clone(), check.config.clone().ok());
        let root = (check.spec.module_name().to_owned(), check.spec.text.clone());
        let modules = [root].into_iter().chain(check.modules.iter().cloned()).collect();
        Self { modules, path, likeness, ..Self::new(Some(spec), check.folders.clone(), check.options.clone()) }
    }

    fn new(spec: Option<(String, Option<Source>)>, folders: Folders, options: Options) -> Self {
        let extends = Vec::from_iter(spec.as_ref().map(|spec| crate::check::module_name(&spec.0).to_owned()));
        let (modules, definitions, path) = Default::default();
        Self { spec, modules, folders, options, extends, definitions, path, likeness: Likeness::SameState }
    }

    pub(super) fn with_usual_modules(mut self) -> Self {
        let own = self.extends.len();
        self.extends.extend(USUAL_MODULES.map(String::from));
        if self.spec.is_some() && self.findings() > 0 {
            let usual = self.extends.split_off(own);
            let own_findings = self.findings();
            for module in usual {
                self.extends.push(module);
                if self.findings() > own_findings {
                    self.extends.pop();
                }
            }
        }
        self
    }

    /// How many states lead here. It is 0 until an initial state is chosen.
    pub fn depth(&self) -> usize {
        self.path.len()
    }

    /// Gives the text of an expression's value in the present state. Definitions and `EXTENDS` are kept, and give none.
    pub fn enter(&mut self, text: &str) -> Reply<Option<String>> {
        let mut changed = self.clone();
        match Input::of(text).0 {
            Input::Expression => return self.ask(Some(text), |view| view.value().map(Some)),
            Input::Extends(modules) => changed.extends.extend(modules),
            Input::Definitions(names) => {
                let earlier = self.definitions.iter().position(|it| it.0.iter().any(|name| names.contains(name)));
                let place = earlier.map_or(self.definitions.len()..self.definitions.len(), |index| index..index + 1);
                changed.definitions.splice(place, [(names, text.to_owned())]);
            }
        }
        let reply = changed.ask(None, |_| Ok(None));
        if reply.answer.is_some() {
            *self = changed;
        }
        reply
    }

    /// The names that are in scope.
    pub fn names(&self) -> Vec<String> {
        let names = |view: &mut View<'_, '_, '_>| {
            let spec = view.explainer.narrator.spec;
            Ok(spec[spec.root].scope.keys().filter(|name| *name != QUESTION).cloned().collect())
        };
        self.ask(None, names).answer.unwrap_or_default()
    }

    /// The states that lead here.
    pub fn behaviour(&self) -> Reply<Behaviour> {
        self.ask(None, |view| Ok(Behaviour { states: view.snapshots(&view.path.clone()), lasso: None }))
    }

    /// The present state, if there is one, and those that can follow it.
    pub fn moves(&self) -> Reply<(Option<Snapshot>, Vec<Snapshot>)> {
        self.ask(None, |view| {
            let (moves, present) = (view.moves()?, view.path.last().cloned());
            Ok((present.map(|it| view.snapshot(&it)), view.snapshots(&moves)))
        })
    }

    /// Takes one of the [`moves`](Self::moves), if there is one with this index. A violated invariant is a diagnostic.
    pub fn take(&mut self, index: usize) -> Reply<bool> {
        self.ask(None, |view| view.take(index)).map(|step| step.map(|step| self.path.push(step)).is_some())
    }

    /// Says whether there was a step to undo.
    pub fn back(&mut self) -> bool {
        self.path.pop().is_some()
    }

    /// Says whether any action is disabled. A diagnostic has the guards that block them.
    pub fn blocked(&self) -> Reply<bool> {
        self.ask(None, |view| view.blocked())
    }

    /// How many errors and warnings the module has.
    fn findings(&self) -> usize {
        let (check, _) = self.check(None);
        crate::parse(&check.spec, Some(&mut crate::Modules::new(&self.modules, &self.folders))).0.len()
    }

    /// Also says where in the module's text each input lies.
    fn check(&self, question: Option<&str>) -> (Check, Vec<Range<usize>>) {
        let mut text = format!("---- MODULE {ROOT} ----\n");
        let (extends, mut inputs) = (format!("EXTENDS {}", self.extends.join(", ")), Vec::new());
        let units =
            [&extends].into_iter().chain(self.definitions.iter().map(|it| &it.1)).map(|it| (String::new(), &**it));
        for (head, input) in units.chain([(format!("{QUESTION}(_none) ==\n"), question.unwrap_or("TRUE"))]) {
            text += &head;
            inputs.push(text.len()..text.len() + input.len());
            text += &format!("{input}\n");
        }
        let (file, config) = self.spec.clone().unwrap_or_default();
        let name = Path::new(&file).with_file_name(format!("{ROOT}.tla")).display().to_string();
        let check = Check {
            spec: Source { name, text: text + "====\n" },
            config: Ok(config.unwrap_or(Source { name: format!("{ROOT}.cfg"), text: String::new() })),
            modules: self.modules.clone(),
            folders: self.folders.clone(),
            ..Check::new(ROOT, "", "").with_options(self.options.clone())
        };
        (check, inputs)
    }

    pub(super) fn ask<T: Send>(
        &self,
        question: Option<&str>,
        request: impl FnOnce(&mut View<'_, '_, '_>) -> Result<T, eval::Error> + Send,
    ) -> Reply<T> {
        let ((check, inputs), mut prints) = (self.check(question), Prints::default());
        let (answer, mut report) = on_large_stack(|| {
            let (journal, mut sources) = (Journal::new(&mut prints, &[]), Sources::default());
            (self.answer(&check, &mut sources, &journal, request), journal.finish(sources))
        });
        report.diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
        point_at_inputs(&mut report, &check.spec.text, &inputs);
        Reply { answer, printed: prints.0, diagnostics: report.diagnostics, sources: report.sources }
    }

    fn answer<T>(
        &self,
        check: &Check,
        sources: &mut Sources,
        journal: &Journal<'_>,
        request: impl FnOnce(&mut View<'_, '_, '_>) -> Result<T, eval::Error>,
    ) -> Option<T> {
        let (resolved, mut config) = super::read(check, sources, journal)?;
        let spec = &resolved.spec;
        if !spec[spec.root].scope.contains_key(QUESTION) {
            journal.diagnose(Diagnostic::error("syntax", None, "an input cannot end the module"), sources);
            return None;
        }
        (config.properties, config.symmetry, config.view) = (Vec::new(), None, None);
        if self.spec.as_ref().is_some_and(|spec| spec.1.is_none()) {
            let name = |text: &str| match spec[spec.root].scope.get(text)? {
                Symbol::Def(def) => Some(Name { text: text.into(), span: spec[*def].span }),
                _ => None,
            };
            config.specification = name("Spec");
            (config.init, config.next) = (name("Init"), name("Next"));
            if config.specification.is_some() {
                (config.init, config.next) = (None, None);
            }
        }
        let narrator = Narrator { spec, sources, journal, options: &check.options, config: &config };
        let unreserved = |error| journal.diagnose(Diagnostic::error("no-memory", None, format!("{error}")), sources);
        let (workspace, muted) = (Workspace::new(check.options.store).map_err(unreserved).ok()?, Muted(&narrator));
        let settings = eval::Options { shortcuts: check.options.shortcuts, seed: check.options.seed, as_tlc: false };
        let answer =
            Inspector::compile(&workspace, spec, &config, &settings, &muted).and_then(|(model, mut inspector)| {
                let mut view = View::new(Explainer { narrator: &narrator, model: &model, inspector: &mut inspector });
                view.follow(&self.path, self.likeness)?;
                view.explainer.inspector.report_to(&model, &narrator);
                request(&mut view)
            });
        answer.map_err(|error| narrator.explain(&error)).ok()
    }
}

impl<T> Reply<T> {
    fn map<U>(self, convert: impl FnOnce(T) -> U) -> Reply<U> {
        let Self { answer, printed, diagnostics, sources } = self;
        Reply { answer: answer.map(convert), printed, diagnostics, sources }
    }
}

#[derive(Default)]
struct Prints(Vec<String>);

impl Reporter for Prints {
    fn event(&mut self, event: &Event) {
        if let Event::Print { values } = event {
            self.0.push(values.join("  "));
        }
    }
}

/// Moves the places that are in the session's module to the inputs that it was made of.
fn point_at_inputs(report: &mut Report, text: &str, inputs: &[Range<usize>]) {
    let root = FileId(0);
    let files: Vec<_> = inputs.iter().map(|input| report.sources.add("input", &text[input.clone()])).collect();
    let spans = report
        .diagnostics
        .iter_mut()
        .flat_map(|it| it.span.iter_mut().chain(it.related.iter_mut().map(|it| &mut it.0)));
    for span in spans.filter(|span| span.file == root) {
        let index = inputs.iter().rposition(|input| input.start <= span.start as usize).unwrap_or(0);
        let within =
            |offset: u32| (offset as usize).clamp(inputs[index].start, inputs[index].end) - inputs[index].start;
        *span = Span { file: files[index], start: within(span.start) as u32, end: within(span.end) as u32 };
    }
}
