//! Uses of definitions and arguments: inlined, shared, or called as routines.

use primed_resolve::{Binder, DefId, ExprId, ExprKind, Symbol};
use primed_value::{Error, Value};

use super::env::{Binding, Deferred, Env, EnvId, Lowered, Scope};
use super::{Context, Lowerer, Mode, Target, builtins};
use crate::ir::{Kind, Lambda, Lazy, LazyId, Node, NodeId, Use};
use crate::natives::{Native, language};

/// Definitions up to this size are inlined at each use; larger ones share code where they can.
const SMALL_DEFINITION: u32 = 24;
const LARGEST_INLINED: u32 = 20_000;
/// Past this many nodes, only small definitions are inlined.
const NODE_BUDGET: usize = 400_000;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum SharedKey {
    Def(DefId, EnvId, Vec<Value>),
    Name(u32),
}

impl<'s> Lowerer<'s> {
    pub(super) fn lower_binding(
        &mut self,
        binding: &Binding<'s>,
        expr: ExprId,
        at: Context<'s>,
    ) -> Result<NodeId, Error> {
        Ok(match binding {
            Binding::Value(value) | Binding::Generic(value) => self.constant(*value, expr, at),
            Binding::Asymmetric(value) => {
                let constant = self.constant(*value, expr, at);
                self.add(Kind::Native(&language::ASYMMETRIC, vec![constant], Vec::new()), expr, at)
            }
            Binding::Local(slot) => self.add(Kind::Local(*slot), expr, at),
            Binding::Param { slot, mode, .. } if *mode == at.mode => self.add(Kind::Param(*slot), expr, at),
            Binding::Constant(slot) => self.add(Kind::Param(*slot), expr, at),
            Binding::Param { owner, .. } => {
                self.primed_params.insert(*owner);
                return Err(Error::new(
                    "unsupported",
                    "primed cannot prime an argument that grows with each recursive call",
                ));
            }
            Binding::Name(argument, env, deferred) => self.lower_deferred(*argument, env, deferred, expr, at),
            Binding::Operator(..) => return Err(Error::new("no-value", "an operator is not a value")),
        })
    }

    fn lower_deferred(
        &mut self,
        argument: ExprId,
        env: &Env<'s>,
        deferred: &Deferred<'s>,
        expr: ExprId,
        at: Context<'s>,
    ) -> NodeId {
        let Some(scope) = &deferred.scope else {
            return self.share(SharedKey::Name(deferred.id), expr, at, |this| {
                this.lower(argument, env, Context { within: None, ..at.in_loop() })
            });
        };
        let known = scope.lowered.borrow().get(&(deferred.id, at.mode)).copied();
        let lowered = known.unwrap_or_else(|| {
            let is_passed_in =
                at.mode.is_passed_in || scope.holds_arguments && scope.context.mode.enabling != at.mode.enabling;
            let body = self.lower(argument, env, scope.context.in_mode(Mode { is_passed_in, ..at.mode }));
            let lowered = if self.is_trivial(body) {
                Lowered::Trivial(body)
            } else {
                let (slot, lazy) =
                    (self.program.new_slot(scope.context.routine), LazyId(self.program.lazies.len() as u32));
                self.program.lazies.push(Lazy { slot, body, uses: 0, is_argument: scope.holds_arguments });
                scope.lazies.borrow_mut().push(lazy);
                Lowered::Lazy(lazy)
            };
            scope.lowered.borrow_mut().entry((deferred.id, at.mode)).or_insert(lowered);
            lowered
        });
        match lowered {
            Lowered::Trivial(body) => self.add(self.program[body].kind.clone(), expr, at),
            Lowered::Lazy(lazy) => {
                let is_repeated = at.loops > scope.context.loops || at.routine != scope.context.routine;
                self.program.lazies[lazy.0 as usize].uses += 1 + u32::from(is_repeated);
                self.add(Kind::Lazy(lazy), expr, at)
            }
        }
    }

    fn is_trivial(&self, node: NodeId) -> bool {
        matches!(self.program[node].kind, Kind::Const(_) | Kind::Var(_) | Kind::Local(_) | Kind::Param(_))
    }

    pub(super) fn close_scope(&mut self, scope: &Scope<'s>, body: NodeId) -> NodeId {
        let lazies = scope.lazies.take();
        if lazies.is_empty() || self.is_trivial(body) {
            return body;
        }
        let Node { site, routine, .. } = self.program[body];
        self.program.add(Node { kind: Kind::Scope(lazies, body), site, routine })
    }

    fn share(
        &mut self,
        key: SharedKey,
        expr: ExprId,
        at: Context<'s>,
        lower: impl FnOnce(&mut Self) -> NodeId,
    ) -> NodeId {
        let key = (key, at.mode, at.routine);
        let body = self.shared.get(&key).copied().unwrap_or_else(|| lower(self));
        self.shared.insert(key, body);
        let kind = if self.is_trivial(body) { self.program[body].kind.clone() } else { Kind::Shared(body) };
        self.add(kind, expr, at)
    }

    pub(super) fn lower_call(
        &mut self,
        def: DefId,
        outer: &Env<'s>,
        args: &[ExprId],
        expr: ExprId,
        env: &Env<'s>,
        at: Context<'s>,
    ) -> Result<NodeId, Error> {
        let scope = Scope::new(at, true);
        let bindings = args.iter().map(|&arg| self.by_name(arg, env, Some(&scope))).collect();
        let body = self.lower_bound_call(def, outer, bindings, expr, at)?;
        Ok(self.close_scope(&scope, body))
    }

    fn lower_bound_call(
        &mut self,
        def: DefId,
        outer: &Env<'s>,
        bindings: Vec<Binding<'s>>,
        expr: ExprId,
        at: Context<'s>,
    ) -> Result<NodeId, Error> {
        let definition = &self.spec[def];
        let size = self.outline(definition.body).size;
        let is_affordable =
            size <= SMALL_DEFINITION || size <= LARGEST_INLINED && self.program.nodes.len() < NODE_BUDGET;
        if self.is_recursive(def) {
            return match &self.spec[definition.body].kind {
                ExprKind::Bounded(Binder::Function, bounds, body) if bindings.is_empty() => {
                    Ok(self.lower_recursive_function(def, bounds, *body, outer, expr, at))
                }
                _ => Ok(self.lower_routine_call(def, outer, bindings, expr, at)),
            };
        }
        let as_value = |binding: &Binding<'s>| match binding {
            Binding::Value(value) | Binding::Generic(value) => Some(*value),
            _ => None,
        };
        let values: Option<Vec<_>> = bindings.iter().map(as_value).collect();
        let shared_values = values.filter(|_| size > SMALL_DEFINITION && !definition.is_nested);
        if shared_values.is_none() && !is_affordable {
            return Ok(self.lower_routine_call(def, outer, bindings, expr, at));
        }
        let inner = self.bind(outer, at.routine, definition.params.iter().copied().zip(bindings).collect());
        let site = shared_values.is_none().then(|| self.site(expr, at));
        let inside = Context { within: Some(self.arena.alloc(Use { name: &definition.name, site })), ..at };
        let lower = |this: &mut Self| this.lower(definition.body, &inner, inside);
        Ok(match shared_values {
            Some(values) => self.share(SharedKey::Def(def, outer.id(), values), expr, at, lower),
            None => lower(self),
        })
    }

    pub(super) fn lower_native(
        &mut self,
        native: &'static Native,
        args: &[ExprId],
        expr: ExprId,
        env: &Env<'s>,
        at: Context<'s>,
    ) -> Result<NodeId, Error> {
        if let Some(node) = self.lower_reflective(native, args, expr, env, at) {
            return Ok(node);
        }
        let (mut values, mut lambdas) = (Vec::new(), Vec::new());
        for &arg in args {
            match self.spec[arg].kind {
                ExprKind::Operator(symbol) => lambdas.push(self.lower_lambda(symbol, arg, env, at.in_loop())?),
                _ => values.push(self.lower(arg, env, at)),
            }
        }
        Ok(if lambdas.is_empty() {
            self.native(native, values, expr, at)
        } else {
            self.add(Kind::Native(native, values, lambdas), expr, at)
        })
    }

    fn lower_lambda(&mut self, symbol: Symbol, expr: ExprId, env: &Env<'s>, at: Context<'s>) -> Result<Lambda, Error> {
        let target = self.target(symbol, env);
        let arity = match &target {
            Target::Def(def, _) => self.spec[*def].params.len(),
            Target::Native(native) => native.arity,
            Target::Table(rows) => rows[0].0.len(),
            Target::Builtin(builtin) => builtins::arity(*builtin),
            _ => return Err(Error::new("no-value", "this is not an operator")),
        };
        let params: Vec<_> = (0..arity).map(|_| self.program.new_slot(at.routine)).collect();
        let args: Vec<_> = params.iter().map(|&slot| self.add(Kind::Local(slot), expr, at)).collect();
        let body = match target {
            Target::Def(def, outer) => {
                self.lower_bound_call(def, &outer, params.iter().map(|&slot| Binding::Local(slot)).collect(), expr, at)?
            }
            Target::Native(native) => self.native(native, args, expr, at),
            Target::Table(rows) => self.lower_table(&rows, args, expr, at)?,
            Target::Builtin(builtin) => self.combine(builtin, args, expr, at)?,
            _ => return Err(Error::new("no-value", "this is not an operator")),
        };
        Ok(Lambda { params, body })
    }

    /// An operator that the configuration gives row by row is a function on tuples.
    pub(super) fn lower_table(
        &mut self,
        rows: &[(Vec<Value>, Value)],
        args: Vec<NodeId>,
        expr: ExprId,
        at: Context<'s>,
    ) -> Result<NodeId, Error> {
        let heap = &mut self.machine.heap;
        let mut pairs = rows.iter().map(|(key, value)| Ok((heap.tuple(key)?, *value))).collect::<Result<_, Error>>()?;
        let table = heap.function_of_pairs(&mut pairs)?;
        let table = self.named_value(table);
        let args = vec![self.lower_binding(&table, expr, at)?, self.native(&language::TUPLE, args, expr, at)];
        Ok(self.native(&language::INDEX, args, expr, at))
    }
}
