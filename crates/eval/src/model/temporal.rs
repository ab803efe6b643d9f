//! Turns fairness conditions and temporal properties into formulas over numbered atoms.

use primed_resolve::{Binder, Builtin, ExprId, ExprKind, Level};
use primed_search::Formula::{self, Always, And, Eventually, Not, Or};
use primed_value::with_stack;
use rustc_hash::FxHashMap;

use super::actions::{Action, TermKey};
use super::builder::Builder;
use super::formulas::Part;
use crate::Error;
use crate::ir::NodeId;
use crate::lower::{Binding, Mode, Term};

/// A predicate on states or on steps, with the number by which a formula names it.
pub(crate) struct Atom<T> {
    pub number: u32,
    pub code: T,
}

/// `WF_v(A)` and `SF_v(A)` speak of `ENABLED <<A>>_v` and of `<<A>>_v`, which are worked out together.
pub(crate) struct Fairness<T> {
    pub enabled: Atom<T>,
    pub taken: Atom<T>,
    /// If A is made of Next's own actions and v of variables, then both can be read off a state's successors.
    pub among_next: Option<AmongNext>,
}

pub(crate) struct AmongNext {
    pub actions: Vec<u32>,
    /// The positions of v's variables.
    pub variables: Vec<usize>,
}

pub(crate) struct Atoms<T> {
    pub states: Vec<Atom<T>>,
    pub steps: Vec<Atom<T>>,
    pub fairness: Vec<Fairness<T>>,
}

impl<T> Default for Atoms<T> {
    fn default() -> Self {
        Self { states: Vec::new(), steps: Vec::new(), fairness: Vec::new() }
    }
}

impl<T> Atoms<T> {
    pub fn state_count(&self) -> usize {
        self.states.len() + self.fairness.len()
    }

    pub fn step_count(&self) -> usize {
        self.steps.len() + self.fairness.len()
    }

    pub fn codes(&self) -> impl Iterator<Item = &T> {
        let of_fairness = self.fairness.iter().flat_map(|fairness| [&fairness.enabled, &fairness.taken]);
        self.states.iter().chain(&self.steps).chain(of_fairness).map(|atom| &atom.code)
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Atoms<U> {
        let mut numbered = |Atom { number, code }| Atom { number, code: convert(code) };
        Atoms {
            states: self.states.into_iter().map(&mut numbered).collect(),
            steps: self.steps.into_iter().map(&mut numbered).collect(),
            fairness: self
                .fairness
                .into_iter()
                .map(|it| Fairness {
                    enabled: numbered(it.enabled),
                    taken: numbered(it.taken),
                    among_next: it.among_next,
                })
                .collect(),
        }
    }
}

pub(crate) struct Translator<'a, 's> {
    builder: &'a mut Builder<'s>,
    next: FxHashMap<TermKey, u32>,
    pub atoms: Atoms<NodeId>,
    known: FxHashMap<TermKey, Formula>,
    known_fairness: FxHashMap<(TermKey, TermKey), usize>,
    /// The definition that errors are said to be in.
    name: Option<&'s str>,
}

impl<'a, 's> Translator<'a, 's> {
    pub fn new(builder: &'a mut Builder<'s>, next: &[Action<'s>]) -> Self {
        let next =
            next.iter().zip(0..).filter_map(|(action, number)| Some((builder.key(&action.term)?, number))).collect();
        Self {
            builder,
            next,
            atoms: Atoms::default(),
            known: FxHashMap::default(),
            known_fairness: FxHashMap::default(),
            name: None,
        }
    }

    pub fn translate(&mut self, part: &Part<'s>) -> Result<Formula, Error> {
        self.name = part.def.map(|def| self.builder.spec[def].name.as_str());
        let formula = self.formula(&part.term)?;
        if !has_steps_only_in_limits(&formula) {
            return Err(self.refusal(&part.term, "an action in a temporal formula, other than under `[]<>` or `<>[]`"));
        }
        Ok(formula)
    }

    fn refusal(&self, term: &Term<'s>, what: &str) -> Error {
        Error::configuration("unfit-temporal-formula", self.builder.span(term), format!("cannot check {what}"))
    }

    fn formula(&mut self, term: &Term<'s>) -> Result<Formula, Error> {
        self.builder.count_parts(1, term)?;
        let level = self.builder.lowerer.level(term.expr, &term.env);
        if level < Level::Temporal {
            return self.atom(term, level);
        }
        if let Some(inner) = self.builder.lowerer.unfold(term) {
            return with_stack(|| self.formula(&inner));
        }
        let part = |this: &mut Self, expr| with_stack(|| this.formula(&term.at(expr)));
        match (&self.builder.spec[term.expr].kind, self.builder.lowerer.as_builtin(term)) {
            (ExprKind::Bounded(binder @ (Binder::Forall | Binder::Exists), bounds, body), _) => {
                let envs = self.builder.bindings(bounds, &term.env, Binding::Value);
                let envs = envs.ok_or_else(|| {
                    self.refusal(term, "a quantifier over a temporal formula, unless its set is constant and finite")
                })?;
                let parts =
                    envs.into_iter().map(|env| self.formula(&Term { expr: *body, env })).collect::<Result<_, _>>()?;
                Ok(if *binder == Binder::Forall { And(parts) } else { Or(parts) })
            }
            (ExprKind::Case { arms, other }, _) => {
                let last = other.map_or(Ok(Formula::Const(false)), |other| part(self, other))?;
                arms.iter()
                    .try_rfold(last, |rest, &(guard, arm)| Ok(choice(part(self, guard)?, part(self, arm)?, rest)))
            }
            (_, Some((builtin @ (Builtin::WeakFair | Builtin::StrongFair), &[action, subscript]))) => {
                let (disabled, taken) = self.fairness(term, action, subscript);
                Ok(match builtin {
                    Builtin::WeakFair => always(eventually(Or(vec![disabled, taken]))),
                    _ => Or(vec![eventually(always(disabled)), always(eventually(taken))]),
                })
            }
            (_, Some((Builtin::WhilePlus, _))) => Err(self.refusal(term, "a formula with `-+->`")),
            (_, Some((builtin, args))) => {
                let parts: Vec<_> = args.iter().map(|&arg| part(self, arg)).collect::<Result<_, _>>()?;
                if builtin == Builtin::Equiv {
                    // Each side is written out twice.
                    self.builder.count_parts(parts.iter().map(size).sum(), term)?;
                }
                connect(builtin, parts).ok_or_else(|| self.refusal(term, "this operator on temporal formulas"))
            }
            (ExprKind::Unbounded(Binder::TemporalExists | Binder::TemporalForall, ..), _) => {
                Err(self.refusal(term, "a formula with `\\EE` or `\\AA`"))
            }
            _ => Err(self.refusal(term, "a temporal formula of this form")),
        }
    }

    fn atom(&mut self, term: &Term<'s>, level: Level) -> Result<Formula, Error> {
        if level == Level::Constant {
            let value = self.builder.evaluate(term, self.name)?;
            let truth = self.builder.lowerer.machine.heap.expect_bool(value);
            return truth.map(Formula::Const).map_err(|error| Error::evaluation(&error, self.builder.span(term)));
        }
        let key = self.builder.key(term);
        if let Some(known) = key.as_ref().and_then(|key| self.known.get(key)) {
            return Ok(known.clone());
        }
        let (state, step) = (self.atoms.state_count() as u32, self.atoms.step_count() as u32);
        let (atoms, number, mode, formula) = match level {
            Level::State => (&mut self.atoms.states, state, Mode::STATE, Formula::State(state)),
            _ => (&mut self.atoms.steps, step, Mode::ACTION, Formula::Step(step)),
        };
        atoms.push(Atom { number, code: self.builder.lowerer.lower_root(term, self.name, mode) });
        self.known.extend(key.map(|key| (key, formula.clone())));
        Ok(formula)
    }

    /// That `<<A>>_v` is not enabled, and that it is taken.
    fn fairness(&mut self, term: &Term<'s>, action: ExprId, subscript: ExprId) -> (Formula, Formula) {
        let [action_term, subscript_term] = [action, subscript].map(|expr| term.at(expr));
        let key = self.builder.key(&action_term).zip(self.builder.key(&subscript_term));
        let index = key.as_ref().and_then(|key| self.known_fairness.get(key).copied()).unwrap_or_else(|| {
            let (enabled, taken) = self.builder.lowerer.lower_fairness(term, action, subscript, self.name);
            let among_next = self.among_next(action_term, subscript_term);
            let enabled = Atom { number: self.atoms.state_count() as u32, code: enabled };
            let taken = Atom { number: self.atoms.step_count() as u32, code: taken };
            self.atoms.fairness.push(Fairness { enabled, taken, among_next });
            self.atoms.fairness.len() - 1
        });
        self.known_fairness.extend(key.map(|key| (key, index)));
        let Fairness { enabled, taken, .. } = &self.atoms.fairness[index];
        (not(Formula::State(enabled.number)), Formula::Step(taken.number))
    }

    fn among_next(&mut self, action: Term<'s>, subscript: Term<'s>) -> Option<AmongNext> {
        // Under an INSTANCE, ENABLED ranges over other variables than Next does.
        if !self.builder.lowerer.machine.shortcuts.specialise || action.env.is_instantiated() {
            return None;
        }
        let variables = self.builder.positions(subscript)?;
        let parts = self.builder.split(Part { term: action, def: None }, None);
        let actions =
            parts.iter().map(|part| self.next.get(&self.builder.key(&part.term)?).copied()).collect::<Option<_>>()?;
        Some(AmongNext { actions, variables })
    }
}

fn not(formula: Formula) -> Formula {
    Not(Box::new(formula))
}

fn always(formula: Formula) -> Formula {
    Always(Box::new(formula))
}

fn eventually(formula: Formula) -> Formula {
    Eventually(Box::new(formula))
}

fn choice(condition: Formula, then: Formula, otherwise: Formula) -> Formula {
    Or(vec![And(vec![condition.clone(), then]), And(vec![not(condition), otherwise])])
}

fn connect(builtin: Builtin, parts: Vec<Formula>) -> Option<Formula> {
    let mut operands = match builtin {
        Builtin::And => return Some(And(parts)),
        Builtin::Or => return Some(Or(parts)),
        _ => parts.into_iter(),
    };
    let first = operands.next()?;
    Some(match (builtin, operands.next()) {
        (Builtin::Not, _) => not(first),
        (Builtin::Always, _) => always(first),
        (Builtin::Eventually, _) => eventually(first),
        (Builtin::Implies, Some(second)) => Or(vec![not(first), second]),
        (Builtin::LeadsTo, Some(second)) => always(Or(vec![not(first), eventually(second)])),
        (Builtin::Equiv, Some(second)) => choice(first, second.clone(), not(second)),
        (Builtin::If, Some(second)) => choice(first, second, operands.next()?),
        _ => return None,
    })
}

fn parts(formula: &Formula) -> &[Formula] {
    match formula {
        Not(only) | Always(only) | Eventually(only) => std::slice::from_ref(only),
        And(all) | Or(all) => all,
        Formula::Const(_) | Formula::State(_) | Formula::Step(_) => &[],
    }
}

fn size(formula: &Formula) -> usize {
    1 + with_stack(|| parts(formula).iter().map(size).sum::<usize>())
}

/// Whether each step atom is under both a `[]` and a `<>`, as TLC requires. A negation swaps the two.
fn has_steps_only_in_limits(formula: &Formula) -> bool {
    #[derive(Clone, Copy, Default)]
    struct Above {
        is_negated: bool,
        has_always: bool,
        has_eventually: bool,
    }

    fn check(formula: &Formula, mut above: Above) -> bool {
        match (formula, above.is_negated) {
            (Formula::Step(_), _) => return above.has_always && above.has_eventually,
            (Not(_), _) => above.is_negated = !above.is_negated,
            (Always(_), false) | (Eventually(_), true) => above.has_always = true,
            (Always(_), true) | (Eventually(_), false) => above.has_eventually = true,
            _ => {}
        }
        parts(formula).iter().all(|part| with_stack(|| check(part, above)))
    }
    check(formula, Above::default())
}
