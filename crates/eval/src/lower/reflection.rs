//! Native operators whose meaning depends on where they stand, or on what their argument is known to be.

use primed_resolve::{Binder, ExprId, ExprKind, Level, Symbol};
use primed_value::Value;

use super::{Context, Env, EnvId, Lowerer};
use crate::ir::{Bank, Kind, Node, NodeId};
use crate::natives::{Native, json, registers, tlc_ext};

/// What a spec asks about itself, which is prepared only then.
#[derive(Clone, Copy, Default)]
pub(crate) struct Curiosity {
    pub about_landmarks: bool,
    pub about_paths: bool,
}

impl<'s> Lowerer<'s> {
    /// `None` if the operator is applied like any other.
    pub(super) fn lower_reflective(
        &mut self,
        native: &'static Native,
        args: &[ExprId],
        expr: ExprId,
        env: &Env<'s>,
        at: Context<'s>,
    ) -> Option<NodeId> {
        let is_primed = at.mode.unprimed.filter(|_| !at.mode.is_initial).map(|bank| bank != Bank::CURRENT);
        Some(match (native.name, args) {
            ("TLCGet", &[key]) => {
                let key = self.lower(key, env, at);
                let name = self.known_text(key);
                self.curiosity.about_landmarks |= name.as_deref() != Some("level");
                let primed = is_primed.map(|is_primed| self.constant(Value::bool(is_primed), expr, at));
                self.native(registers::getter(name.as_deref()), [key].into_iter().chain(primed).collect(), expr, at)
            }
            ("Trace", []) => {
                self.curiosity = Curiosity { about_landmarks: true, about_paths: true };
                let is_next = at.mode.unprimed == Some(Bank::NEXT);
                self.native(if is_next { &tlc_ext::NEXT_TRACE } else { native }, Vec::new(), expr, at)
            }
            ("TLCEval", &[value]) if env.id() == EnvId::default() && self.level(value, env) == Level::Constant => {
                let (value, key) = (self.lower(value, env, at), self.constant(Value::TRUE, expr, at));
                match self.program.constant(value) {
                    Some(_) => self.native(native, vec![value], expr, at),
                    None => self.once(value, key, expr, at),
                }
            }
            ("TLCCache", &[value, key]) if self.spec[value].level == Level::Constant && !env.is_instantiated() => {
                let (value, key) = (self.lower(value, env, at), self.lower(key, env, at));
                self.once(value, key, expr, at)
            }
            ("TLCCache", &[value, _]) => self.lower(value, env, at),
            // Only a sequence that is not written as a function becomes an object.
            ("ToJsonObject", &[value]) if matches!(self.spec[value].kind, ExprKind::Bounded(Binder::Function, ..)) => {
                let value = self.lower(value, env, at);
                self.native(&json::FUNCTION_TO_JSON, vec![value], expr, at)
            }
            ("TLCEvalDefinition", &[name]) => {
                let name = self.lower(name, env, at);
                let spec = self.spec;
                match self.known_text(name).and_then(|name| spec[spec.root].scope.get(&*name)) {
                    Some(&Symbol::Def(def)) if spec[def].params.is_empty() => {
                        // Not inlined, since the definition may lead back here.
                        self.lower_routine_call(def, &Env::default(), Vec::new(), expr, at)
                    }
                    _ => self.native(native, vec![name], expr, at),
                }
            }
            _ => return None,
        })
    }

    fn known_text(&self, node: NodeId) -> Option<std::sync::Arc<str>> {
        self.machine.heap.expect_string(self.program.constant(node)?).ok()
    }

    fn once(&mut self, value: NodeId, key: NodeId, expr: ExprId, at: Context<'s>) -> NodeId {
        // A checkpoint keeps this, so it must not depend on how expressions are numbered.
        let span = self.spec[expr].span;
        let place = [span.file.0, span.start, span.end].map(|number| Value::count(number as usize));
        let place = self.machine.heap.tuple(&place).expect("three items fit in a tuple");
        let place = self.constant(place, expr, at);
        self.add(Kind::Native(&tlc_ext::ONCE, vec![value, place, key], Vec::new()), expr, at)
    }

    /// A constraint that admits everything, and counts how often the predicate with this name holds.
    pub fn witness(&mut self, name: Value, predicate: NodeId) -> NodeId {
        let Node { site, routine, .. } = self.program[predicate];
        let name = self.program.add(Node { kind: Kind::Const(name), site, routine });
        let kind = Kind::Native(&registers::WITNESS, vec![name, predicate], Vec::new());
        self.program.add(Node { kind, site, routine })
    }
}
