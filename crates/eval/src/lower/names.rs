//! Following a name to what it stands for.

use std::rc::Rc;

use primed_resolve::{Builtin, DeclId, DefId, ExprId, ExprKind, Symbol};
use primed_value::{Error, Symmetry, Value, with_stack};

use super::env::{Binding, Deferred, Entries, Env, Replacement, Scope};
use super::{Context, Lowerer, Term};
use crate::ir::{Bank, Kind, NodeId, RoutineId, Var};
use crate::meanings::Meaning;
use crate::natives::Native;

/// Overrides that lead to one another are followed this far.
const MOST_REDIRECTS: usize = 64;
/// Of a subscript, this many tuples are taken apart. Through definitions there can be exponentially many.
const MOST_TUPLES: u32 = 50_000;

pub(crate) enum Target<'s> {
    /// Never an operator: that is followed further.
    Bound(Binding<'s>),
    Variable(DeclId),
    /// With the environment that its parameters are added to.
    Def(DefId, Env<'s>),
    Builtin(Builtin),
    Native(&'static Native),
    Table(Rc<Vec<(Vec<Value>, Value)>>),
    Unknown(&'s str),
}

impl<'s> Lowerer<'s> {
    pub fn target(&mut self, symbol: Symbol, env: &Env<'s>) -> Target<'s> {
        self.follow(symbol, env, 0)
    }

    fn follow(&mut self, symbol: Symbol, env: &Env<'s>, redirects: usize) -> Target<'s> {
        let spec = self.spec;
        let (binding, meaning, name) = match symbol {
            Symbol::Builtin(builtin) => return Target::Builtin(builtin),
            Symbol::Param(param) => (env.param(param), None, &spec[param].name),
            Symbol::Decl(decl) => {
                (env.replacement(decl).map(|found| &found.binding), self.meanings.of_decl(decl), &spec[decl].name)
            }
            Symbol::Def(def) => (None, self.meanings.of_def(def), &spec[def].name),
        };
        match (binding, meaning.cloned(), symbol) {
            (Some(Binding::Operator(symbol, env)), ..) => self.follow(*symbol, env, redirects),
            (Some(binding), ..) => Target::Bound(binding.clone()),
            (_, Some(Meaning::Value(value)), _) => Target::Bound(self.named_value(value)),
            (_, Some(Meaning::Table(rows)), _) => Target::Table(rows),
            (_, Some(Meaning::Native(native)), _) => Target::Native(native),
            (_, Some(Meaning::Redirect(symbol)), _) if redirects < MOST_REDIRECTS => {
                self.follow(symbol, &Env::default(), redirects + 1)
            }
            (_, None, Symbol::Decl(decl)) if spec[decl].is_variable => Target::Variable(decl),
            (_, None, Symbol::Def(def)) => self.def_target(def, env),
            _ => Target::Unknown(name),
        }
    }

    /// From now on, code raises suspicion where it may break this symmetry.
    pub fn watch(&mut self, symmetry: Symmetry) {
        self.symmetry = Some((symmetry, Default::default()));
        self.forget_lowered();
    }

    fn is_symmetric(&mut self, value: Value) -> Option<bool> {
        let Some((symmetry, known)) = &mut self.symmetry else { return Some(true) };
        *known.entry(value).or_insert_with(|| symmetry.leaves_alone(&self.machine.heap, value))
    }

    pub(super) fn named_value(&mut self, value: Value) -> Binding<'s> {
        if self.is_symmetric(value) == Some(true) { Binding::Value(value) } else { Binding::Asymmetric(value) }
    }

    fn def_target(&mut self, def: DefId, env: &Env<'s>) -> Target<'s> {
        let definition = &self.spec[def];
        if !definition.is_nested {
            let depends_on_instance = env.is_instantiated() && self.outline(definition.body).has_declarations;
            return match self.evaluated.get(&def).copied() {
                // Code inside a value was compiled before there was a symmetry to watch for.
                Some(value) if !depends_on_instance && self.is_symmetric(value).is_some() => {
                    Target::Bound(self.named_value(value))
                }
                _ => Target::Def(def, env.without_locals()),
            };
        }
        match env.local_def(def) {
            Some((env, deferred)) if definition.params.is_empty() && !self.is_recursive(def) => {
                Target::Bound(Binding::Name(definition.body, env, deferred))
            }
            Some((env, _)) => Target::Def(def, env),
            // A LAMBDA sees what the place where it is written sees.
            None => Target::Def(def, env.clone()),
        }
    }

    pub(super) fn lower_application(
        &mut self,
        symbol: Symbol,
        args: &[ExprId],
        expr: ExprId,
        env: &Env<'s>,
        at: Context<'s>,
    ) -> Result<NodeId, Error> {
        if let Symbol::Decl(decl) = symbol
            && self.is_freed_by_enabled(decl, env, at)
        {
            return self.lower_variable(decl, expr, at);
        }
        if let (Symbol::Param(param), Some(slots)) = (symbol, &mut self.generalised)
            && let Some(Binding::Generic(_)) = env.param(param)
        {
            let slot = *slots.entry(param).or_insert_with(|| self.program.new_slot(RoutineId::ROOT));
            return Ok(self.add(Kind::Local(slot), expr, at));
        }
        let target = self.target(symbol, env);
        match self.lower_long_chain(&target, expr, env, at) {
            Some(node) => Ok(node),
            None => self.lower_target(target, args, expr, env, at),
        }
    }

    pub(super) fn lower_target(
        &mut self,
        target: Target<'s>,
        args: &[ExprId],
        expr: ExprId,
        env: &Env<'s>,
        at: Context<'s>,
    ) -> Result<NodeId, Error> {
        match target {
            Target::Bound(binding) => self.lower_binding(&binding, expr, at),
            Target::Variable(decl) => self.lower_variable(decl, expr, at),
            Target::Def(def, outer) => self.lower_call(def, &outer, args, expr, env, at),
            Target::Builtin(builtin) => self.lower_builtin(builtin, args, expr, env, at),
            Target::Native(native) => {
                self.lower_native(native, &args[args.len().saturating_sub(native.arity)..], expr, env, at)
            }
            Target::Table(rows) => {
                let args = self.lower_all(args, env, at);
                self.lower_table(&rows, args, expr, at)
            }
            Target::Unknown(name) => Err(Error::new("no-value", format!("`{name}` has no value"))),
        }
    }

    /// ENABLED in an instantiated module ranges over that module's variables, whatever they are replaced with.
    fn is_freed_by_enabled(&self, decl: DeclId, env: &Env<'s>, at: Context<'s>) -> bool {
        // In an argument, TLC lets two variables that are replaced by the same one stay the same.
        let is_kept = |found: &Replacement<'s>| found.is_renaming || found.is_variable && at.mode.is_passed_in;
        let is_outside = |found: &Replacement<'s>| found.under != at.mode.enabling && !is_kept(found);
        at.mode.enabling.is_some()
            && at.mode.unprimed == at.mode.enabling
            && self.spec[decl].is_variable
            && env.replacement(decl).is_some_and(is_outside)
    }

    fn lower_variable(&mut self, decl: DeclId, expr: ExprId, at: Context<'s>) -> Result<NodeId, Error> {
        let Some(bank) = at.mode.unprimed else {
            let message = format!("the variable `{}` has no value here", self.spec[decl].name);
            return Err(Error::new("wrong-level", message));
        };
        Ok(self.add(Kind::Var(Var { bank, index: self.variables[&decl] }), expr, at))
    }

    pub fn enter_let(&mut self, defs: &[DefId], env: &Env<'s>, scope: Option<&Rc<Scope<'s>>>) -> Env<'s> {
        let routine = scope.map_or(RoutineId::ROOT, |scope| scope.context.routine);
        let mut entries: Vec<_> =
            defs.iter().map(|&def| (def, Deferred { id: self.new_id(), scope: scope.cloned() })).collect();
        entries.sort_by_key(|entry| entry.0);
        env.with(self.new_id(), self.nesting(routine), Entries::Let(entries))
    }

    /// All definitions of one INSTANCE get one environment where they can, so that they share lowered code.
    pub fn enter_instance(&mut self, replacements: &[(DeclId, ExprId)], env: &Env<'s>, under: Option<Bank>) -> Env<'s> {
        let Some(&(_, first)) = replacements.first() else { return env.clone() };
        if !self.closed_instances.contains_key(&first) {
            let is_local = |symbol| match symbol {
                Symbol::Param(param) => env.param(param).is_some(),
                Symbol::Def(def) => env.local_def(def).is_some(),
                Symbol::Decl(_) | Symbol::Builtin(_) => false,
            };
            let is_closed = !replacements.iter().flat_map(|&(_, expr)| self.mentions(expr)).any(is_local);
            self.closed_instances.insert(first, is_closed);
        }
        let outer = if self.closed_instances[&first] { env.without_locals() } else { env.clone() };
        if let Some(known) = self.instances.get(&(first, outer.id(), under)) {
            return env.with_instance_of(known);
        }
        let variables: Vec<_> = replacements.iter().map(|&(_, expr)| self.plain_variable(expr, &outer)).collect();
        let added = replacements.iter().zip(&variables).map(|(&(decl, expr), variable)| {
            let is_renaming = variable.is_some() && variables.iter().filter(|&other| other == variable).count() == 1;
            let binding = self.by_name(expr, &outer, None);
            (decl, Replacement { binding, under, is_renaming, is_variable: variable.is_some() })
        });
        let added = added.collect();
        let inner = outer.instantiated(self.new_id(), added);
        self.instances.insert((first, outer.id(), under), inner.clone());
        env.with_instance_of(&inner)
    }

    /// The declaration of the variable that an expression merely names.
    fn plain_variable(&self, expr: ExprId, env: &Env<'s>) -> Option<DeclId> {
        let ExprKind::Apply(Symbol::Decl(decl), _) = self.spec[expr].kind else { return None };
        (self.spec[decl].is_variable && env.replacement(decl).is_none_or(|found| found.is_renaming)).then_some(decl)
    }

    /// Binds an argument without lowering it.
    pub fn by_name(&mut self, expr: ExprId, env: &Env<'s>, scope: Option<&Rc<Scope<'s>>>) -> Binding<'s> {
        match self.spec[expr].kind {
            ExprKind::Operator(symbol) => return Binding::Operator(symbol, env.clone()),
            ExprKind::Int(number) if scope.is_some() => return Binding::Value(self.machine.heap.int(number)),
            // Recursion that passes a variable on must see the same argument each time.
            _ if self.is_variable(expr) => {
                let (fresh, env) = (self.new_id(), env.without_locals());
                let id = *self.variable_arguments.entry((expr, env.id())).or_insert(fresh);
                return Binding::Name(expr, env, Deferred { id, scope: None });
            }
            ExprKind::Apply(symbol, ref args) if args.is_empty() => match (self.target(symbol, env), symbol) {
                (Target::Bound(Binding::Generic(_)), _) if self.generalised.is_some() => {}
                (Target::Bound(binding @ Binding::Value(_)), _) | (Target::Bound(binding), Symbol::Param(_)) => {
                    return binding;
                }
                _ => {}
            },
            _ => {}
        }
        Binding::Name(expr, env.clone(), Deferred { id: self.new_id(), scope: scope.cloned() })
    }

    /// Whether it is `x` or `x'`.
    fn is_variable(&self, expr: ExprId) -> bool {
        match &self.spec[expr].kind {
            ExprKind::Apply(Symbol::Decl(decl), _) => self.spec[*decl].is_variable,
            ExprKind::Apply(Symbol::Builtin(Builtin::Prime), args) => self.is_variable(args[0]),
            _ => false,
        }
    }

    /// The body of a definition, with its arguments passed by name.
    pub fn enter_def(&mut self, def: DefId, outer: &Env<'s>, args: &[ExprId], env: &Env<'s>) -> Term<'s> {
        let definition = &self.spec[def];
        let params =
            definition.params.iter().zip(args).map(|(&param, &arg)| (param, self.by_name(arg, env, None))).collect();
        Term { expr: definition.body, env: self.bind(outer, env.nesting().routine, params) }
    }

    /// One step towards an operator of the language: into a LET, an INSTANCE, a definition or an argument.
    pub fn unfold(&mut self, term: &Term<'s>) -> Option<Term<'s>> {
        self.unfold_under(term, None)
    }

    pub(super) fn unfold_under(&mut self, Term { expr, env }: &Term<'s>, enabling: Option<Bank>) -> Option<Term<'s>> {
        match &self.spec[*expr].kind {
            ExprKind::Let(defs, body) => Some(Term { expr: *body, env: self.enter_let(defs, env, None) }),
            ExprKind::Instance { replacements, body } => {
                Some(Term { expr: *body, env: self.enter_instance(replacements, env, enabling) })
            }
            ExprKind::Apply(symbol, args) => match self.target(*symbol, env) {
                Target::Bound(Binding::Name(expr, env, _)) => Some(Term { expr, env }),
                Target::Def(def, outer) if !self.is_recursive(def) => Some(self.enter_def(def, &outer, args, env)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The operator of the language that a term applies, and its arguments.
    pub fn as_builtin(&mut self, term: &Term<'s>) -> Option<(Builtin, &'s [ExprId])> {
        let ExprKind::Apply(symbol, args) = &self.spec[term.expr].kind else { return None };
        if let Target::Builtin(builtin) = self.target(*symbol, &term.env) { Some((builtin, args)) } else { None }
    }

    /// The parts of `v` in `UNCHANGED v`: tuples are taken apart, through definitions too.
    pub fn components(&mut self, term: Term<'s>, enabling: Option<Bank>, found: &mut Vec<Term<'s>>) {
        self.some_components(term, enabling, found, &mut { MOST_TUPLES });
    }

    fn some_components(
        &mut self,
        term: Term<'s>,
        enabling: Option<Bank>,
        found: &mut Vec<Term<'s>>,
        tuples_left: &mut u32,
    ) {
        let mut inner = term.clone();
        loop {
            if let Some((Builtin::Tuple, items)) = self.as_builtin(&inner)
                && *tuples_left > 0
            {
                *tuples_left -= 1;
                for &expr in items {
                    with_stack(|| self.some_components(inner.at(expr), enabling, found, tuples_left));
                }
                return;
            }
            let is_freed = matches!(self.spec[inner.expr].kind, ExprKind::Apply(Symbol::Decl(decl), _)
                if inner.env.replacement(decl).is_some_and(|found| found.under != enabling));
            match self.unfold_under(&inner, enabling) {
                Some(next) if !(is_freed && enabling.is_some()) => inner = next,
                _ if matches!(
                    self.spec[inner.expr].kind,
                    ExprKind::Apply(Symbol::Decl(_), _) | ExprKind::Int(_) | ExprKind::String(_)
                ) =>
                {
                    return found.push(inner);
                }
                _ => return found.push(term),
            }
        }
    }
}
