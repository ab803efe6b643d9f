//! Lowers, compiles and runs code while the model is being put together.

use std::sync::Arc;

use bumpalo::Bump;
use primed_resolve::{DeclId, DefId, ExprId, ExprKind, Level, ModuleId, Spec, Symbol};
use primed_syntax::config::{Config, Name};
use primed_value::{Heap, Value};
use rustc_hash::FxHashSet;

use super::inspect::Subjects;
use super::{CONSTANTS, Options, Workspace};
use crate::compile::{Compiled, Compiler};
use crate::ir::{NodeId, RoutineId};
use crate::lower::{Binding, Env, Lowerer, MOST_INSTANCES, Mode, Target, Term, children};
use crate::machine::{Layout, Machine, Runtime};
use crate::meanings::{Meaning, Meanings, lookup};
use crate::{Error, Listener, Warning};

pub(crate) struct Builder<'s> {
    pub spec: &'s Spec,
    pub arena: &'s Bump,
    pub lowerer: Lowerer<'s>,
    pub compiled: Compiled<'s>,
    pub names: &'s [&'s str],
    pub(super) subjects: Subjects<'s>,
    /// How many parts the specification and the properties have come to so far.
    parts: usize,
}

/// What a name in the configuration file turns out to be.
pub(crate) enum Named<'s> {
    Def(DefId, Term<'s>),
    Value(Value),
}

impl<'s> Builder<'s> {
    pub fn new(
        workspace: &'s Workspace,
        spec: &'s Spec,
        config: &Config,
        options: &Options,
        listener: &'s dyn Listener,
    ) -> Result<Self, Error> {
        let arena = &workspace.arena;
        let meanings = Meanings::new(spec, config, &mut Heap::new(&workspace.store))?;
        let is_instantiated = |decl: &DeclId| spec[*decl].is_variable && !spec.variables.contains(decl);
        let others = (0..spec.decls.len() as u32).map(DeclId).filter(is_instantiated);
        let variables: Vec<_> = spec.variables.iter().copied().chain(others).collect();
        let runtime = Arc::new(Runtime::new(&workspace.store, listener, options.seed));
        let mut machine = Machine::new(runtime, Layout::new(spec.variables.len(), variables.len()), options.shortcuts);
        machine.situation.move_to(0, CONSTANTS);
        let names = arena.alloc_slice_fill_iter(variables.iter().map(|&decl| spec[decl].name.as_str()));
        let lowerer = Lowerer::new(spec, meanings, &variables, machine, arena);
        Ok(Self { spec, arena, lowerer, compiled: Compiled::default(), names, subjects: Subjects::default(), parts: 0 })
    }

    pub fn compiler(&mut self) -> Compiler<'_, 's> {
        Compiler::new(&self.lowerer.program, &mut self.compiled, &self.lowerer.machine, self.names, self.arena)
    }

    pub fn root_frame(&self) -> u32 {
        self.lowerer.program[RoutineId::ROOT].frame_size.get()
    }

    pub fn evaluate(&mut self, term: &Term<'s>, name: Option<&'s str>) -> Result<Value, Error> {
        let node = self.lowerer.lower_root(term, name, Mode::CONSTANT);
        self.run(node)
    }

    pub fn run(&mut self, node: NodeId) -> Result<Value, Error> {
        if let Some(value) = self.lowerer.program.constant(node) {
            return Ok(value);
        }
        let code = self.prepare(|compiler| compiler.value(node));
        let machine = &mut self.lowerer.machine;
        code.run(machine).map_err(|_| machine.take_error())
    }

    /// Compiles code that is to run on the builder's own machine.
    pub fn prepare<T>(&mut self, compile: impl FnOnce(&mut Compiler<'_, 's>) -> T) -> T {
        let (code, frame) = (compile(&mut self.compiler()), self.root_frame());
        self.lowerer.machine.reserve(frame, &self.compiled.needs);
        code
    }

    /// Counts parts of the specification or a property. Through definitions there can be exponentially many.
    pub fn count_parts(&mut self, count: usize, term: &Term<'s>) -> Result<(), Error> {
        self.parts += count;
        if self.parts > MOST_INSTANCES {
            let message = format!(
                "with their definitions and quantifiers written out, the temporal formulas have over {MOST_INSTANCES} parts"
            );
            return Err(Error::configuration("formula-too-large", self.span(term), message));
        }
        Ok(())
    }

    pub fn warn(&self, warning: Warning) {
        self.lowerer.machine.runtime.warn(warning).expect("no search is running yet");
    }

    /// Like TLC, refuses numbers that it has no values for, even where they are never used.
    pub(super) fn refuse_odd_numbers(&self) -> Result<(), Error> {
        let spec = self.spec;
        let of_module = |module: &'s primed_resolve::Module| {
            let bodies =
                module.definitions.iter().filter(|&&def| spec[def].instance_of.is_none()).map(|&def| spec[def].body);
            bodies.chain(module.assumptions.iter().map(|assumption| assumption.body))
        };
        let is_odd = |kind: &ExprKind| matches!(kind, ExprKind::HugeInt(_) | ExprKind::Decimal(_));
        if !spec.exprs.iter().any(|expr| is_odd(&expr.kind)) {
            return Ok(());
        }
        let mut pending: Vec<ExprId> = spec.modules.iter().flat_map(of_module).collect();
        while let Some(expr) = pending.pop() {
            let message = match &spec[expr].kind {
                ExprKind::HugeInt(digits) => format!("{digits} is over {}, the largest integer", i32::MAX),
                ExprKind::Decimal(digits) => format!("{digits} is not an integer, and there is no arithmetic on reals"),
                kind => {
                    if let ExprKind::Let(defs, _) = kind {
                        pending.extend(defs.iter().map(|&def| spec[def].body));
                    }
                    pending.extend(children(spec, expr));
                    continue;
                }
            };
            return Err(Error::evaluation(&primed_value::Error::new("unsupported-number", message), spec[expr].span));
        }
        Ok(())
    }

    /// Evaluates each constant definition without parameters once, used or not. One that fails stays an expression.
    pub(super) fn evaluate_constants(&mut self) -> Result<(), Error> {
        let spec = self.spec;
        let extended = self.extended_modules();
        let is_wrapper = |def: &&primed_resolve::Def| matches!(spec[def.body].kind, ExprKind::Instance { .. });
        let instantiated: FxHashSet<_> =
            spec.defs.iter().filter(is_wrapper).filter_map(|def| Some(spec[def.instance_of?].module)).collect();
        for (id, module) in (0..).map(ModuleId).zip(&spec.modules) {
            for decl in (0..spec.decls.len() as u32)
                .map(DeclId)
                .filter(|&decl| spec[decl].module == id && spec[decl].arity == 0)
            {
                if let Some(&Meaning::Redirect(Symbol::Def(def))) = self.lowerer.meanings.of_decl(decl) {
                    self.evaluate_replacement(decl, def)?;
                }
            }
            for &def in &module.definitions {
                let is_usable = extended.contains(&id) || !instantiated.contains(&id);
                if is_usable && let Target::Def(def, _) = self.lowerer.target(Symbol::Def(def), &Env::default()) {
                    self.evaluate_constant(def);
                }
            }
        }
        self.lowerer.forget_lowered();
        Ok(())
    }

    fn extended_modules(&self) -> FxHashSet<ModuleId> {
        let (mut found, mut pending) = (FxHashSet::default(), vec![self.spec.root]);
        while let Some(module) = pending.pop() {
            if found.insert(module) {
                pending.extend(&self.spec[module].extends);
            }
        }
        found
    }

    fn evaluate_replacement(&mut self, decl: DeclId, def: DefId) -> Result<(), Error> {
        let (constant, definition) = (&self.spec[decl], &self.spec[def]);
        if self.lowerer.outline(definition.body).level == Level::Constant {
            self.evaluate_constant(def);
        } else if self.evaluate(&Term { expr: definition.body, env: Env::default() }, None).is_err() {
            let message =
                format!("the constant `{}` is replaced by `{}`, which is not constant", constant.name, definition.name);
            return Err(Error::configuration("not-constant", definition.span, message));
        }
        Ok(())
    }

    fn evaluate_constant(&mut self, def: DefId) {
        let definition = &self.spec[def];
        let is_due = definition.params.is_empty() && !self.lowerer.evaluated.contains_key(&def);
        if is_due && self.lowerer.outline(definition.body).level == Level::Constant {
            let node = self.lowerer.lower_constant(def);
            if let Ok(value) = self.run(node) {
                self.lowerer.evaluated.insert(def, value);
            }
        }
    }

    /// `role` is what the configuration wants it for, such as "an invariant".
    pub fn named(&mut self, name: &Name, role: &str) -> Result<Named<'s>, Error> {
        let symbol = lookup(&self.spec[self.spec.root], name)?;
        let unfit = |why: &str| {
            Error::configuration("unfit-name", name.span, format!("`{}` cannot be {role}: {why}", name.text))
        };
        match self.lowerer.target(symbol, &Env::default()) {
            Target::Bound(Binding::Value(value) | Binding::Asymmetric(value)) => Ok(Named::Value(value)),
            Target::Def(def, env) if self.spec[def].params.is_empty() => {
                Ok(Named::Def(def, Term { expr: self.spec[def].body, env }))
            }
            Target::Def(..) | Target::Table(_) => Err(unfit("it takes arguments")),
            _ => Err(unfit("it is not a definition")),
        }
    }

    /// A definition that is not constant.
    pub fn formula(&mut self, name: &Name, role: &str) -> Result<(DefId, Term<'s>), Error> {
        match self.named(name, role)? {
            Named::Def(def, term) => Ok((def, term)),
            Named::Value(value) => Err(self.unfit_constant(name, role, value)),
        }
    }

    /// Likewise, or nothing if it is simply TRUE.
    pub fn condition(&mut self, name: &Name, role: &str) -> Result<Option<(DefId, Term<'s>)>, Error> {
        match self.named(name, role)? {
            Named::Value(Value::TRUE) => Ok(None),
            _ => self.formula(name, role).map(Some),
        }
    }

    fn unfit_constant(&mut self, name: &Name, role: &str, value: Value) -> Error {
        let message =
            format!("`{}` cannot be {role}: it is the constant {}", name.text, self.lowerer.machine.heap.brief(value));
        Error::configuration("unfit-name", name.span, message)
    }
}
