//! What the configuration file and the native operators make of a spec's names.

use std::rc::Rc;

use primed_resolve::{DeclId, DefId, ExprId, ExprKind, Module, Spec, Symbol};
use primed_syntax::config::{Config, Literal, Name, Override, Replacement};
use primed_value::{Heap, Items, Value};
use rustc_hash::FxHashMap;

use crate::Error;
use crate::natives::{self, Native};

#[derive(Clone)]
pub(crate) enum Meaning {
    Value(Value),
    /// `F(1) = 10`: rows of arguments and results.
    Table(Rc<Vec<(Vec<Value>, Value)>>),
    Redirect(Symbol),
    Native(&'static Native),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Decl(DeclId),
    /// Only uses of this very definition.
    Def(DefId),
    /// Every definition with this body, so those that INSTANCE makes too.
    Body(ExprId),
}

pub(crate) struct Meanings<'s> {
    spec: &'s Spec,
    table: FxHashMap<Subject, Meaning>,
}

impl<'s> Meanings<'s> {
    /// Also ranks the texts: the configuration's values first, then the spec's.
    pub fn new(spec: &'s Spec, config: &Config, heap: &mut Heap<'_>) -> Result<Self, Error> {
        let mut meanings = Self { spec, table: FxHashMap::default() };
        for module in &spec.modules {
            for native in natives::of_module(module) {
                if let Some(&Symbol::Def(def)) = module.scope.get(native.name)
                    && spec[def].params.len() == native.arity
                {
                    meanings.table.insert(Subject::Body(spec[def].body), Meaning::Native(native));
                }
            }
        }
        for entry in &config.overrides {
            meanings.assign(entry, heap)?;
        }
        for entry in &config.overrides {
            meanings.redirect(entry, config)?;
        }
        for text in &spec.string_order {
            heap.store().string(text).map_err(|error| Error::evaluation(&error, None))?;
        }
        meanings.require_constants()?;
        Ok(meanings)
    }

    pub fn of_decl(&self, decl: DeclId) -> Option<&Meaning> {
        self.table.get(&Subject::Decl(decl))
    }

    pub fn of_def(&self, def: DefId) -> Option<&Meaning> {
        let inner = |&body: &ExprId| match self.spec[body].kind {
            ExprKind::Instance { body, .. } => Some(body),
            _ => None,
        };
        let mut bodies = std::iter::successors(Some(self.spec[def].body), inner);
        self.table.get(&Subject::Def(def)).or_else(|| bodies.find_map(|body| self.table.get(&Subject::Body(body))))
    }

    fn assign(&mut self, entry: &Override, heap: &mut Heap<'_>) -> Result<(), Error> {
        let Replacement::Value { arguments, value } = &entry.replacement else { return Ok(()) };
        let mut evaluate =
            |literal| literal_value(literal, heap).map_err(|error| Error::evaluation(&error, entry.span));
        let arguments = arguments.iter().map(&mut evaluate).collect::<Result<Vec<_>, _>>()?;
        let value = evaluate(value)?;
        // Like TLC, ignore a value for a name that the spec lacks: `a = a` often only declares a model value.
        let Ok((subject, arity)) = self.subject(entry) else { return Ok(()) };
        let meaning = match self.table.remove(&subject) {
            _ if arguments.is_empty() => Meaning::Value(value),
            _ if arguments.len() != arity => return Err(wrong_arity(entry, arity, arguments.len())),
            Some(Meaning::Table(rows)) => {
                Meaning::Table(Rc::new([Rc::unwrap_or_clone(rows), vec![(arguments, value)]].concat()))
            }
            _ => Meaning::Table(Rc::new(vec![(arguments, value)])),
        };
        self.table.insert(subject, meaning);
        Ok(())
    }

    fn redirect(&mut self, entry: &Override, config: &Config) -> Result<(), Error> {
        let Replacement::Definition(name) = &entry.replacement else { return Ok(()) };
        let (subject, arity) = self.subject(entry)?;
        let module = |entry: &Override| entry.module.as_ref().map(|module| module.text.clone());
        let redirects_name = |other: &Override| {
            other.name.text == name.text
                && module(other) == module(entry)
                && matches!(other.replacement, Replacement::Definition(_))
        };
        if config.overrides.iter().any(redirects_name) {
            let message = format!("`{}` replaces `{}`, but is itself replaced", name.text, entry.name.text);
            return Err(Error::configuration("replaced-twice", name.span, message));
        }
        let symbol = lookup(&self.spec[self.spec.root], name)?;
        if let Symbol::Def(def) = symbol
            && self.spec[def].params.len() != arity
        {
            return Err(wrong_arity(entry, arity, self.spec[def].params.len()));
        }
        // `Op <- [M] Op` keeps Op as it is.
        if !matches!(symbol, Symbol::Def(def) if subject == Subject::Body(self.spec[def].body)) {
            self.table.insert(subject, Meaning::Redirect(symbol));
        }
        Ok(())
    }

    /// What the left side of an entry names, and how many arguments that takes.
    fn subject(&self, entry: &Override) -> Result<(Subject, usize), Error> {
        let spec = self.spec;
        let module = match &entry.module {
            None => &spec[spec.root],
            Some(name) => spec.modules.iter().find(|module| module.name == name.text).ok_or_else(|| {
                Error::configuration("unknown-module", name.span, format!("the spec uses no module `{}`", name.text))
            })?,
        };
        match lookup(module, &entry.name)? {
            Symbol::Decl(decl) if !spec[decl].is_variable && entry.module.is_none() => {
                Ok((Subject::Decl(decl), spec[decl].arity))
            }
            Symbol::Def(def) if entry.module.is_some() => Ok((Subject::Body(spec[def].body), spec[def].params.len())),
            Symbol::Def(def) => Ok((Subject::Def(def), spec[def].params.len())),
            _ => {
                let message = format!("`{}` cannot be replaced: it is not a constant or a definition", entry.name.text);
                Err(Error::configuration("not-replaceable", entry.name.span, message))
            }
        }
    }

    fn require_constants(&self) -> Result<(), Error> {
        let spec = self.spec;
        let is_missing = |&decl: &DeclId| !spec[decl].is_variable && self.of_decl(decl).is_none();
        let declared = spec[spec.root]
            .scope
            .values()
            .filter_map(|symbol| if let Symbol::Decl(decl) = symbol { Some(*decl) } else { None });
        let missing: Vec<_> = declared.filter(is_missing).map(|decl| &spec[decl]).collect();
        let Some(first) = missing.first() else { return Ok(()) };
        let names: Vec<_> = missing.iter().map(|decl| format!("`{}`", decl.name)).collect();
        let message = format!("the configuration gives no value to {}", names.join(", "));
        Err(Error::configuration("constant-missing", first.span, message))
    }
}

/// What a name in the configuration file stands for.
pub fn lookup(module: &Module, name: &Name) -> Result<Symbol, Error> {
    module.scope.get(&name.text).copied().ok_or_else(|| {
        let message = format!("module {} does not define `{}`", module.name, name.text);
        let error = Error::configuration("unknown-name", name.span, message);
        let definition = primed_resolve::did_you_mean(&name.text, module.scope.keys().map(String::as_str));
        // A misspelt keyword is read as one more name of the list before it.
        let keyword = primed_syntax::keyword_advice(&name.text).filter(|_| !name.text.contains(char::is_lowercase));
        match keyword.or(definition) {
            Some(advice) => error.with_help(advice),
            None => error,
        }
    })
}

fn wrong_arity(entry: &Override, expected: usize, given: usize) -> Error {
    let message = format!("`{}` takes {expected} arguments, but its replacement takes {given}", entry.name.text);
    Error::configuration("wrong-arity", entry.span, message)
}

fn literal_value(literal: &Literal, heap: &mut Heap<'_>) -> primed_value::Result<Value> {
    match literal {
        Literal::Int(number) => Ok(heap.int(*number)),
        Literal::Bool(truth) => Ok(Value::bool(*truth)),
        Literal::String(text) => heap.store().string(text),
        Literal::ModelValue(name) => heap.store().model_value(name),
        Literal::Set(elements) => literal_values(elements, heap).and_then(|mut elements| heap.set(&mut elements)),
        Literal::Tuple(items) => literal_values(items, heap).and_then(|items| heap.tuple(&items)),
        Literal::Function(pairs) => {
            let pair = |(key, value): &_| Ok((literal_value(key, heap)?, literal_value(value, heap)?));
            let mut pairs = pairs.iter().map(pair).collect::<primed_value::Result<_>>()?;
            heap.function_of_pairs(&mut pairs)
        }
        Literal::Interval(low, high) => {
            let (low, high) = (heap.int(*low), heap.int(*high));
            heap.interval(low, high)
        }
    }
}

fn literal_values(literals: &[Literal], heap: &mut Heap<'_>) -> primed_value::Result<Items> {
    literals.iter().map(|literal| literal_value(literal, heap)).collect()
}
