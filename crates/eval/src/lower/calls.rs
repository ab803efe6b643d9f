//! Uses of definitions and arguments: inlined, shared, or called as routines.

use primed_resolve::{Binder, DefId, ExprId, ExprKind, Level, Symbol};
use primed_value::{Error, Value};

use super::env::{Binding, Deferred, Env, EnvId, Lowered, Scope};
use super::{Context, Lowerer, Mode};
use crate::ir::{self, Bank, Bound, Kind, Lambda, Lazy, LazyId, Node, NodeId, Routine, RoutineId, Slot, Use};
use crate::natives::{Native, language};

/// Definitions up to this size are inlined at each use; larger ones share code where they can.
const SMALL_DEFINITION: u32 = 24;
const LARGEST_INLINED: u32 = 20_000;
/// Past this many nodes, only small definitions are inlined.
const NODE_BUDGET: usize = 400_000;
/// How many versions of one operator may be open at a time, each for other arguments passed by name.
const MOST_VERSIONS: usize = 8;
/// A formula with this many nodes gets no further versions of its operators, of which there can be exponentially many.
const LARGEST_VERSIONED: usize = 1 << 20;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum SharedKey {
    Def(DefId, EnvId, Vec<Value>),
    Name(u32),
}

#[derive(PartialEq, Eq, Hash)]
pub struct RoutineKey {
    def: DefId,
    mode: Mode,
    env: EnvId,
    by_name: Vec<Option<(ArgumentKey, EnvId)>>,
}

#[derive(PartialEq, Eq, Hash)]
enum ArgumentKey {
    Expr(ExprId),
    Operator(Symbol),
}

/// An argument of a routine: compiled into it, or passed at run time.
enum Argument<'s> {
    ByName(Binding<'s>),
    Passed(NodeId),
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

    pub(super) fn lower_routine_call(
        &mut self,
        def: DefId,
        outer: &Env<'s>,
        bindings: Vec<Binding<'s>>,
        expr: ExprId,
        at: Context<'s>,
    ) -> NodeId {
        let definition = &self.spec[def];
        let versions = self.open_routines.iter().filter(|&&open| open == def).count();
        let mut arguments = Vec::new();
        for (index, binding) in bindings.into_iter().enumerate() {
            let must_be_named = match &binding {
                Binding::Operator(..) => true,
                Binding::Name(argument, ..) if versions < MOST_VERSIONS => {
                    // The initial predicate assigns unprimed variables, so it must see that an argument is one.
                    let is_assignable = at.mode.unprimed > Some(Bank::CURRENT)
                        && matches!(self.spec[*argument].kind, ExprKind::Apply(Symbol::Decl(_), _));
                    is_assignable
                        || self.outline(*argument).level >= Level::Action
                        || self.primed_params.contains(&(def, index))
                }
                _ => false,
            };
            arguments.push(match must_be_named {
                true => Argument::ByName(binding),
                false => Argument::Passed(
                    self.lower_binding(&binding, expr, at)
                        .unwrap_or_else(|error| self.add(Kind::Fail(error), expr, at)),
                ),
            });
        }
        self.call_routine(def, (&definition.params, definition.body), outer, arguments, expr, at)
    }

    /// `f[x \in S] == body` is `[x \in S |-> F(x)]`, with a routine F for the body.
    fn lower_recursive_function(
        &mut self,
        def: DefId,
        bounds: &[primed_resolve::Bound],
        body: ExprId,
        outer: &Env<'s>,
        expr: ExprId,
        at: Context<'s>,
    ) -> NodeId {
        let (lowered, _) = self.lower_bounds(bounds, outer, at);
        let Bound { pattern, set } = self.as_one_bound(lowered, expr, at);
        let arguments =
            pattern.slots().into_iter().map(|slot| Argument::Passed(self.add(Kind::Local(slot), expr, at))).collect();
        let names: Vec<_> = bounds.iter().flat_map(|bound| bound.names.iter().copied()).collect();
        let call = self.call_routine(def, (&names, body), outer, arguments, expr, at);
        self.add(Kind::Bind(ir::Binder::RecursiveFunction, vec![Bound { pattern, set }], call), expr, at)
    }

    fn call_routine(
        &mut self,
        def: DefId,
        (params, body): (&[primed_resolve::ParamId], ExprId),
        outer: &Env<'s>,
        arguments: Vec<Argument<'s>>,
        expr: ExprId,
        at: Context<'s>,
    ) -> NodeId {
        let mut parent = outer.routine();
        let (mut by_name, mut passed) = (Vec::new(), Vec::new());
        for argument in &arguments {
            by_name.push(match argument {
                Argument::ByName(Binding::Name(expr, env, deferred)) => {
                    let scope = deferred.scope.as_ref().map_or(RoutineId::ROOT, |scope| scope.context.routine);
                    parent = parent.max(env.routine()).max((self.program[scope].depth, scope));
                    Some((ArgumentKey::Expr(*expr), (env.id().0, deferred.id)))
                }
                Argument::ByName(Binding::Operator(symbol, env)) => {
                    parent = parent.max(env.routine());
                    Some((ArgumentKey::Operator(*symbol), env.id()))
                }
                Argument::ByName(_) => None,
                Argument::Passed(node) => {
                    passed.push(*node);
                    None
                }
            });
        }
        let key = RoutineKey { def, mode: at.mode, env: outer.id(), by_name };
        if self.has_too_many_versions() && !self.routines.contains_key(&key) {
            let message = format!(
                "with the operators and actions that it passes as arguments written out, this formula has over {LARGEST_VERSIONED} parts"
            );
            return self.add(Kind::Fail(Error::new("formula-too-large", message)), expr, at);
        }
        let routine = self.routines.get(&key).copied().unwrap_or_else(|| {
            let (routine, name, depth) =
                (RoutineId(self.program.routines.len() as u32), self.spec[def].name.as_str(), parent.0 + 1);
            let count = passed.len() as u32;
            self.program.routines.push(Routine {
                name,
                parent: parent.1,
                depth,
                params: count,
                frame_size: (1 + count).into(),
                body: NodeId(0),
            });
            self.routines.insert(key, routine);
            let mut slots = (1..).map(|index| Slot { depth, index });
            let is_function = params != self.spec[def].params;
            let bindings = arguments.into_iter().enumerate().map(|(index, argument)| match argument {
                Argument::ByName(binding) => binding,
                Argument::Passed(_) => {
                    let slot = slots.next().expect("the range has no end");
                    // Whatever is passed to a parameter known to be primed has no variables in it.
                    let is_constant = is_function
                        || self.primed_params.contains(&(def, index))
                            && self.open_routines.iter().filter(|&&open| open == def).count() < MOST_VERSIONS;
                    if is_constant {
                        Binding::Constant(slot)
                    } else {
                        Binding::Param { slot, mode: at.mode, owner: (def, index) }
                    }
                }
            });
            let bindings = params.iter().copied().zip(bindings).collect();
            let inner = self.bind(outer, routine, bindings);
            let within = Some(&*self.arena.alloc(Use { name, site: None }));
            self.open_routines.push(def);
            let first_node = self.program.nodes.len();
            self.program.routines[routine.0 as usize].body =
                self.lower(body, &inner, Context { mode: at.mode, routine, loops: 0, within });
            self.open_routines.pop();
            if is_function {
                self.keep_self_dependent_results_symbolic(routine, first_node);
            }
            routine
        });
        self.add(Kind::Call(routine, passed), expr, at)
    }

    fn has_too_many_versions(&self) -> bool {
        let (routines, nodes) = self.before_root;
        self.program.routines.len() - routines > self.spec.defs.len()
            && self.program.nodes.len() - nodes > LARGEST_VERSIONED
    }

    /// In `f[i \in S] == [j \in T |-> ... f[i][k] ...]`, building the inner function whole would never end.
    fn keep_self_dependent_results_symbolic(&mut self, routine: RoutineId, first_node: usize) {
        let program = &mut self.program;
        let is_own_key = |key: NodeId| {
            let is_param = |node: NodeId| matches!(program[node].kind, Kind::Param(_));
            is_param(key)
                || matches!(&program[key].kind, Kind::Native(native, items, _) if *native == &language::TUPLE && items.iter().all(|&item| is_param(item)))
        };
        let is_own_result = |node: &Node<'s>| {
            matches!(node.kind, Kind::Select { key, body, .. }
        if is_own_key(key) && matches!(program[body].kind, Kind::Call(callee, _) if callee == routine))
        };
        if !program.nodes[first_node..].iter().any(is_own_result) {
            return;
        }
        let mut results = vec![program[routine].body];
        while let Some(result) = results.pop() {
            match &mut program.nodes[result.0 as usize].kind {
                Kind::If(_, then, otherwise) => results.extend([*then, *otherwise]),
                Kind::Scope(_, body) => results.push(*body),
                Kind::Bind(binder @ ir::Binder::Function, _, body) => {
                    *binder = ir::Binder::RecursiveFunction;
                    results.push(*body);
                }
                _ => {}
            }
        }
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
            super::Target::Def(def, _) => self.spec[*def].params.len(),
            super::Target::Native(native) => native.arity,
            super::Target::Table(rows) => rows[0].0.len(),
            super::Target::Builtin(builtin) => super::builtins::arity(*builtin),
            _ => return Err(Error::new("no-value", "this is not an operator")),
        };
        let params: Vec<_> = (0..arity).map(|_| self.program.new_slot(at.routine)).collect();
        let args: Vec<_> = params.iter().map(|&slot| self.add(Kind::Local(slot), expr, at)).collect();
        let body = match target {
            super::Target::Def(def, outer) => {
                self.lower_bound_call(def, &outer, params.iter().map(|&slot| Binding::Local(slot)).collect(), expr, at)?
            }
            super::Target::Native(native) => self.native(native, args, expr, at),
            super::Target::Table(rows) => self.lower_table(&rows, args, expr, at)?,
            super::Target::Builtin(builtin) => self.combine(builtin, args, expr, at)?,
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
