//! Operators that are called with a frame, since they are recursive or too large to inline.
//!
//! An argument that is an operator or an action, or that the body primes, cannot be passed as a value. It is compiled
//! into the routine, so an operator has a *version* for each such list of arguments.

use primed_resolve::{DefId, ExprId, ExprKind, Level, ParamId, Symbol};
use primed_value::Error;

use super::env::{Binding, Env, EnvId, Nesting};
use super::{Context, Lowerer, Mode};
use crate::ir::{Bank, Binder, Bound, Kind, Node, NodeId, Routine, RoutineId, Slot, Use};
use crate::natives::language;

/// How many versions of one operator may be open at a time, each for other arguments passed by name.
const MOST_VERSIONS: usize = 8;

/// A formula with this many nodes gets no further versions of its operators, of which there can be exponentially many.
const LARGEST_VERSIONED: usize = 1 << 20;

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct RoutineKey {
    def: DefId,
    mode: Mode,
    env: EnvId,
    by_name: Vec<Option<ArgumentKey>>,
}

#[derive(PartialEq, Eq, Hash)]
enum ArgumentKey {
    Expr { expr: ExprId, locals: u32, deferred: u32 },
    Operator(Symbol, EnvId),
}

/// An argument of a routine: compiled into it, or passed at run time.
enum Argument<'s> {
    ByName(Binding<'s>),
    Passed(NodeId),
}

/// What a routine is made from.
struct Callee<'a, 's> {
    def: DefId,
    /// The definition's own, or the bound names and the body of the recursive function that it defines.
    params: &'a [ParamId],
    body: ExprId,
    outer: &'a Env<'s>,
}

impl<'s> Lowerer<'s> {
    pub(super) fn lower_routine_call(
        &mut self,
        def: DefId,
        outer: &Env<'s>,
        bindings: Vec<Binding<'s>>,
        expr: ExprId,
        at: Context<'s>,
    ) -> NodeId {
        let definition = &self.spec[def];
        let versions = self.open_versions(def);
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
        self.call_routine(
            &Callee { def, params: &definition.params, body: definition.body, outer },
            arguments,
            expr,
            at,
        )
    }

    /// `f[x \in S] == body` is `[x \in S |-> F(x)]`, with a routine F for the body.
    pub(super) fn lower_recursive_function(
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
        let call = self.call_routine(&Callee { def, params: &names, body, outer }, arguments, expr, at);
        self.add(Kind::Bind(Binder::RecursiveFunction, vec![Bound { pattern, set }], call), expr, at)
    }

    fn call_routine(
        &mut self,
        callee: &Callee<'_, 's>,
        arguments: Vec<Argument<'s>>,
        expr: ExprId,
        at: Context<'s>,
    ) -> NodeId {
        let mut parent = callee.outer.nesting();
        let (mut by_name, mut passed) = (Vec::new(), Vec::new());
        for argument in &arguments {
            by_name.push(match argument {
                Argument::ByName(Binding::Name(expr, env, deferred)) => {
                    let scope = deferred.scope.as_ref().map_or(RoutineId::ROOT, |scope| scope.context.routine);
                    parent = parent.max(env.nesting()).max(self.nesting(scope));
                    Some(ArgumentKey::Expr { expr: *expr, locals: env.id().locals, deferred: deferred.id })
                }
                Argument::ByName(Binding::Operator(symbol, env)) => {
                    parent = parent.max(env.nesting());
                    Some(ArgumentKey::Operator(*symbol, env.id()))
                }
                Argument::ByName(_) => None,
                Argument::Passed(node) => {
                    passed.push(*node);
                    None
                }
            });
        }
        let key = RoutineKey { def: callee.def, mode: at.mode, env: callee.outer.id(), by_name };
        let routine = match self.routines.get(&key) {
            Some(&known) => known,
            None if self.has_too_many_versions() => return self.add(Kind::Fail(too_many_versions()), expr, at),
            None => {
                // It is known before its body is lowered, since that may call it.
                let routine = self.declare_routine(callee.def, parent, passed.len() as u32);
                self.routines.insert(key, routine);
                self.define_routine(routine, callee, arguments, at.mode);
                routine
            }
        };
        self.add(Kind::Call(routine, passed), expr, at)
    }

    fn declare_routine(&mut self, def: DefId, parent: Nesting, params: u32) -> RoutineId {
        self.program.routines.push(Routine {
            name: &self.spec[def].name,
            parent: parent.routine,
            depth: parent.depth + 1,
            params,
            frame_size: (1 + params).into(),
            body: NodeId(0),
        });
        RoutineId(self.program.routines.len() as u32 - 1)
    }

    fn define_routine(
        &mut self,
        routine: RoutineId,
        callee: &Callee<'_, 's>,
        arguments: Vec<Argument<'s>>,
        mode: Mode,
    ) {
        let (&Callee { def, params, body, outer }, &Routine { name, depth, .. }) = (callee, &self.program[routine]);
        let is_function = params != self.spec[def].params;
        let mut slots = (1..).map(|index| Slot { depth, index });
        let bindings = arguments.into_iter().enumerate().map(|(index, argument)| match argument {
            Argument::ByName(binding) => binding,
            Argument::Passed(_) => {
                let slot = slots.next().expect("the range has no end");
                // Whatever is passed to a parameter known to be primed has no variables in it.
                let is_constant = is_function
                    || self.primed_params.contains(&(def, index)) && self.open_versions(def) < MOST_VERSIONS;
                if is_constant { Binding::Constant(slot) } else { Binding::Param { slot, mode, owner: (def, index) } }
            }
        });
        let bindings = params.iter().copied().zip(bindings).collect();
        let inner = self.bind(outer, routine, bindings);

        let within = Some(&*self.arena.alloc(Use { name, site: None }));
        let first_node = self.program.nodes.len();
        self.open_routines.push(def);
        self.program.routines[routine.0 as usize].body =
            self.lower(body, &inner, Context { mode, routine, loops: 0, within });
        self.open_routines.pop();
        if is_function {
            self.keep_self_dependent_results_symbolic(routine, first_node);
        }
    }

    fn open_versions(&self, def: DefId) -> usize {
        self.open_routines.iter().filter(|&&open| open == def).count()
    }

    fn has_too_many_versions(&self) -> bool {
        let (routines, nodes) = self.before_root;
        self.program.routines.len() - routines > self.spec.defs.len()
            && self.program.nodes.len() - nodes > LARGEST_VERSIONED
    }

    /// In `f[i \in S] == [j \in T |-> ... f[i][k] ...]`, building the inner function whole would never end.
    fn keep_self_dependent_results_symbolic(&mut self, routine: RoutineId, first_node: usize) {
        let program = &mut self.program;
        let is_param = |&node: &NodeId| matches!(program[node].kind, Kind::Param(_));
        let is_own_key = |key: NodeId| match &program[key].kind {
            Kind::Native(native, items, _) if *native == &language::TUPLE => items.iter().all(is_param),
            _ => is_param(&key),
        };
        let is_own_result = |node: &Node<'s>| match node.kind {
            Kind::Select { key, body, .. } if let Kind::Call(callee, _) = program[body].kind => {
                callee == routine && is_own_key(key)
            }
            _ => false,
        };
        if !program.nodes[first_node..].iter().any(is_own_result) {
            return;
        }
        let mut results = vec![program[routine].body];
        while let Some(result) = results.pop() {
            match &mut program.nodes[result.0 as usize].kind {
                Kind::If(_, then, otherwise) => results.extend([*then, *otherwise]),
                Kind::Scope(_, body) => results.push(*body),
                Kind::Bind(binder @ Binder::Function, _, body) => {
                    *binder = Binder::RecursiveFunction;
                    results.push(*body);
                }
                _ => {}
            }
        }
    }
}

fn too_many_versions() -> Error {
    let cause = "with the operators and actions that it passes as arguments written out";
    Error::new("formula-too-large", format!("{cause}, this formula has over {LARGEST_VERSIONED} parts"))
}
