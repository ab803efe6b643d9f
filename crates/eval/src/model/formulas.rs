//! Takes the specification and the properties apart, as TLC does.

use primed_resolve::{Binder, Builtin, DefId, ExprId, ExprKind, Level, Symbol};
use primed_syntax::Span;
use primed_syntax::config::{Config, Name};
use primed_value::{Value, with_stack};

use super::CheckName;
use super::builder::Builder;
use crate::lower::{Binding, Target, Term, children};
use crate::{Error, Warning};

/// A formula, with the definition that holds it.
#[derive(Clone)]
pub(crate) struct Part<'s> {
    pub term: Term<'s>,
    pub def: Option<DefId>,
}

pub(crate) struct Check<'s> {
    pub name: CheckName,
    pub part: Part<'s>,
}

#[derive(Default)]
pub(crate) struct Formulas<'s> {
    pub initial: Vec<Part<'s>>,
    pub next: Option<Part<'s>>,
    /// Whether Next is seen through an INSTANCE, and so is not split; if so, where.
    pub next_instance: Option<ExprId>,
    pub fairness: Vec<Part<'s>>,
    /// The definitions that lead to each fairness condition, unless it starts with `[]`.
    fairness_paths: Vec<Vec<DefId>>,
    pub invariants: Vec<Check<'s>>,
    pub initial_properties: Vec<Check<'s>>,
    pub action_properties: Vec<Check<'s>>,
    /// Each with the name that the configuration gives.
    pub temporal_properties: Vec<Check<'s>>,
}

/// A conjunct on its way down.
#[derive(Clone)]
struct Conjunct<'s> {
    part: Part<'s>,
    /// The outermost INSTANCE that it is seen through.
    instance: Option<ExprId>,
    /// The definitions that were entered.
    path: Vec<DefId>,
}

impl<'s> Conjunct<'s> {
    fn of(def: DefId, term: Term<'s>) -> Self {
        Self { part: Part { term, def: Some(def) }, instance: None, path: Vec::new() }
    }

    fn at(&self, expr: ExprId) -> Self {
        self.within(self.part.term.at(expr), None)
    }

    fn within(&self, term: Term<'s>, def: Option<DefId>) -> Self {
        Self {
            part: Part { term, def: def.or(self.part.def) },
            instance: self.instance,
            path: self.path.iter().copied().chain(def).collect(),
        }
    }
}

/// Where a conjunct leads, one level down.
enum Step<'s> {
    /// With the definition that was entered, if one was.
    Into(Conjunct<'s>, Option<DefId>),
    True,
    Stop,
}

impl<'s> Builder<'s> {
    pub fn formulas(&mut self, config: &Config) -> Result<Formulas<'s>, Error> {
        let mut formulas = Formulas::default();
        for name in &config.invariants {
            formulas.invariants.extend(self.invariant(name)?);
        }
        self.behaviour(config, &mut formulas)?;
        if let Some(name) = &config.start {
            let (def, term) = self.formula(name, "the initial predicate")?;
            formulas.initial = vec![Part { term, def: Some(def) }];
        }
        for name in &config.properties {
            let Some((def, term)) = self.condition(name, "a property")? else { continue };
            if self.spec[term.expr].level == Level::State {
                self.warn(Warning::StateLevelProperty(name.text.clone()));
            }
            let own_name = CheckName::Name(name.text.clone());
            self.property(Conjunct::of(def, term), own_name, name, &mut formulas)?;
        }
        self.warn_if_property_is_fairness(config, &formulas)?;
        let checks_steps = !(formulas.invariants.is_empty()
            && formulas.action_properties.is_empty()
            && formulas.temporal_properties.is_empty());
        let has_states = checks_steps || !formulas.initial_properties.is_empty() || !self.spec.variables.is_empty();
        let advice = "name a SPECIFICATION, or both an INIT and a NEXT";
        if formulas.initial.is_empty() && has_states {
            return Err(
                Error::configuration("no-init", None, "the configuration gives no initial predicate").with_help(advice)
            );
        }
        if formulas.next.is_none() && checks_steps {
            return Err(
                Error::configuration("no-next", None, "the configuration gives no next-state action").with_help(advice)
            );
        }
        Ok(formulas)
    }

    fn warn_if_property_is_fairness(&mut self, config: &Config, formulas: &Formulas<'s>) -> Result<(), Error> {
        let (Some(specification), [property], false) =
            (&config.specification, &config.properties[..], formulas.fairness.is_empty())
        else {
            return Ok(());
        };
        let Some((def, _)) = self.condition(property, "a property")? else { return Ok(()) };
        if formulas.fairness_paths.iter().all(|path| path.contains(&def))
            && formulas.fairness_paths.len() == formulas.fairness.len()
        {
            let whole = self.formula(specification, "the specification")?.0;
            let [property, specification] =
                [(property, def), (specification, whole)].map(|(name, def)| (name.text.clone(), self.spec[def].span));
            self.warn(Warning::PropertyIsFairness { property, specification });
        }
        Ok(())
    }

    fn invariant(&mut self, name: &Name) -> Result<Option<Check<'s>>, Error> {
        let Some((def, term)) = self.condition(name, "an invariant")? else {
            self.warn(Warning::ConstantInvariant(name.text.clone()));
            return Ok(None);
        };
        if self.spec[term.expr].level >= Level::Action {
            let message = format!(
                "the invariant `{}` is not a predicate on one state: it has primes or temporal operators",
                name.text
            );
            return Err(Error::configuration("not-a-state-predicate", self.spec[def].span, message)
                .with_help(format!("if it is a temporal formula such as `[]P`, list it as `PROPERTY {}`", name.text)));
        }
        Ok(Some(Check { name: CheckName::Name(name.text.clone()), part: Part { term, def: Some(def) } }))
    }

    fn behaviour(&mut self, config: &Config, formulas: &mut Formulas<'s>) -> Result<(), Error> {
        let Some(specification) = &config.specification else {
            let mut part = |name: &Option<Name>, role| {
                let found = name.as_ref().map(|name| self.formula(name, role)).transpose()?;
                Ok::<_, Error>(found.map(|(def, term)| Part { term, def: Some(def) }))
            };
            formulas.initial.extend(part(&config.init, "the initial predicate")?);
            formulas.next = part(&config.next, "the next-state action")?;
            return Ok(());
        };
        if let Some(other) = config.init.as_ref().or(config.next.as_ref()) {
            return Err(Error::configuration(
                "two-behaviours",
                other.span,
                "a configuration has either a SPECIFICATION, or an INIT and a NEXT",
            ));
        }
        let (def, term) = self.formula(specification, "the specification")?;
        self.specification(Conjunct::of(def, term), formulas)
    }

    /// Goes into a LET, an INSTANCE, an argument or a definition.
    fn step(&mut self, conjunct: &Conjunct<'s>) -> Result<Step<'s>, Error> {
        let (term, mut entered) = (&conjunct.part.term, None);
        self.count_parts(1, term)?;
        if let ExprKind::Apply(symbol, _) = &self.spec[term.expr].kind {
            match self.lowerer.target(*symbol, &term.env) {
                Target::Bound(Binding::Value(Value::TRUE)) | Target::Builtin(Builtin::True) => return Ok(Step::True),
                Target::Bound(Binding::Value(_)) | Target::Builtin(Builtin::False) => {
                    let message = "this conjunct is a constant other than TRUE, so the formula never holds";
                    return Err(Error::configuration("constant-conjunct", self.span(term), message));
                }
                Target::Def(def, _) => entered = Some(def),
                Target::Bound(_) => entered = if let Symbol::Def(def) = symbol { Some(*def) } else { None },
                _ => {}
            }
        }
        let Some(inner) = self.lowerer.unfold(term) else { return Ok(Step::Stop) };
        let is_instance = matches!(self.spec[term.expr].kind, ExprKind::Instance { .. });
        let instance = conjunct.instance.or(is_instance.then_some(term.expr));
        Ok(Step::Into(Conjunct { instance, ..conjunct.within(inner, entered) }, entered))
    }

    fn specification(&mut self, conjunct: Conjunct<'s>, formulas: &mut Formulas<'s>) -> Result<(), Error> {
        let term = &conjunct.part.term;
        let level = self.lowerer.level(term.expr, &term.env);
        match self.step(&conjunct)? {
            _ if level == Level::State => {
                formulas.initial.push(conjunct.part);
                return Ok(());
            }
            Step::Into(inner, _) => return with_stack(|| self.specification(inner, formulas)),
            Step::True => return Ok(()),
            Step::Stop => {}
        }
        let refuse = |this: &Self, message| Err(Error::configuration("unfit-specification", this.span(term), message));
        match (self.lowerer.as_builtin(term), level) {
            (Some((Builtin::And, args)), _) => {
                return args.iter().try_for_each(|&arg| with_stack(|| self.specification(conjunct.at(arg), formulas)));
            }
            (Some((Builtin::Always, &[body])), _) => match self.lowerer.as_builtin(&conjunct.at(body).part.term) {
                Some((Builtin::BoxAction, _)) if formulas.next.is_some() => {
                    return refuse(self, "a specification can have only one conjunct of the form `[][Next]_v`");
                }
                Some((Builtin::BoxAction, &[action, subscript])) => {
                    self.check_subscript(conjunct.at(subscript).part.term);
                    formulas.next = Some(Part { def: None, ..conjunct.at(action).part });
                    self.subjects.subscript = Some(subscript);
                    formulas.next_instance = conjunct.instance;
                }
                _ if self.spec[body].level <= Level::State => {
                    return refuse(
                        self,
                        "a specification cannot have a conjunct `[]P`; make P a CONSTRAINT or an INVARIANT",
                    );
                }
                _ => formulas.fairness.push(conjunct.part),
            },
            _ if matches!(
                self.spec[term.expr].kind,
                ExprKind::Unbounded(Binder::TemporalExists | Binder::TemporalForall, ..)
            ) =>
            {
                return refuse(self, "a specification with `\\EE` or `\\AA` cannot be checked");
            }
            (_, Level::Constant | Level::State) => formulas.initial.push(conjunct.part),
            (_, Level::Action) => {
                return refuse(self, "this conjunct of the specification is an action; write it as `[][A]_v`");
            }
            (_, Level::Temporal) => {
                formulas.fairness.push(conjunct.part);
                formulas.fairness_paths.push(conjunct.path);
            }
        }
        Ok(())
    }

    fn check_subscript(&mut self, subscript: Term<'s>) {
        let mut parts = Vec::new();
        self.lowerer.components(subscript.clone(), None, &mut parts);
        if parts.iter().any(|part| matches!(self.spec[part.expr].kind, ExprKind::Int(_) | ExprKind::String(_))) {
            return self.warn(Warning::SubscriptUnknown);
        }
        let listed = rustc_hash::FxHashSet::from_iter(self.variables_among(subscript));
        for &variable in self.spec.variables.iter().filter(|variable| !listed.contains(&Some(**variable))) {
            self.warn(Warning::SubscriptMisses(self.spec[variable].name.clone()));
        }
    }

    /// Where the components of a tuple are in a state, if all are variables.
    pub fn positions(&mut self, tuple: Term<'s>) -> Option<Vec<usize>> {
        let spec = self.spec;
        self.variables_among(tuple)
            .into_iter()
            .map(|decl| spec.variables.iter().position(|&variable| Some(variable) == decl))
            .collect()
    }

    /// For each component of a tuple, the variable that it is, if it is one.
    pub fn variables_among(&mut self, tuple: Term<'s>) -> Vec<Option<primed_resolve::DeclId>> {
        let mut parts = Vec::new();
        self.lowerer.components(tuple, None, &mut parts);
        let variable = |Term { expr, env }| match self.spec[expr].kind {
            ExprKind::Apply(symbol, _) if let Target::Variable(decl) = self.lowerer.target(symbol, &env) => Some(decl),
            _ => None,
        };
        parts.into_iter().map(variable).collect()
    }

    fn property(
        &mut self,
        conjunct: Conjunct<'s>,
        name: CheckName,
        listed: &Name,
        formulas: &mut Formulas<'s>,
    ) -> Result<(), Error> {
        let spec = self.spec;
        let term = &conjunct.part.term;
        let mut descend = |this: &mut Self, inner, name| with_stack(|| this.property(inner, name, listed, formulas));
        match self.step(&conjunct)? {
            // Behind an INSTANCE, TLC does not look into an operator that takes arguments.
            Step::Into(_, Some(def)) if conjunct.instance.is_some() && !spec[def].params.is_empty() => {}
            Step::Into(inner, entered) => {
                let applied = entered.and_then(|_| self.applied_name(term.expr));
                return descend(self, inner, applied.map_or(name, CheckName::Name));
            }
            Step::True => return Ok(()),
            Step::Stop => {}
        }
        if let ExprKind::Bounded(Binder::Forall, bounds, body) = &spec[term.expr].kind
            && let Some(envs) = self.bindings(bounds, &term.env, Binding::Value)
        {
            if envs.is_empty() {
                return Err(Error::tautology(self.span(term)));
            }
            return envs.into_iter().try_for_each(|env| {
                descend(self, conjunct.within(Term { expr: *body, env }, None), CheckName::At(*body))
            });
        }
        let (checks, name, part) = match (self.lowerer.as_builtin(term), self.lowerer.level(term.expr, &term.env)) {
            (Some((Builtin::And, args)), _) => {
                return args.iter().try_for_each(|&arg| descend(self, conjunct.at(arg), CheckName::At(arg)));
            }
            (Some((Builtin::Always, &[body])), _)
                if matches!(spec[body].kind, ExprKind::Apply(Symbol::Builtin(Builtin::BoxAction), _)) =>
            {
                (&mut formulas.action_properties, name, conjunct.at(body).part)
            }
            (Some((Builtin::Always, &[body])), _) if self.lowerer.level(body, &term.env) < Level::Action => {
                (&mut formulas.invariants, self.bare_name(body).map_or(name, CheckName::Name), conjunct.at(body).part)
            }
            (_, Level::Constant | Level::State) => (&mut formulas.initial_properties, name, conjunct.part),
            (_, Level::Temporal) => {
                (&mut formulas.temporal_properties, CheckName::Name(listed.text.clone()), conjunct.part)
            }
            (_, Level::Action) => {
                let message =
                    format!("the property `{}` is an action; write it as `[][A]_v` or `[]<><<A>>_v`", listed.text);
                return Err(Error::configuration("unfit-property", self.span(term), message));
            }
        };
        checks.push(Check { name, part });
        Ok(())
    }

    /// The name that an expression consists of.
    fn bare_name(&self, expr: ExprId) -> Option<String> {
        self.applied_name(expr).filter(|_| children(self.spec, expr).is_empty())
    }

    fn applied_name(&self, expr: ExprId) -> Option<String> {
        let spec = self.spec;
        match &spec[expr].kind {
            ExprKind::Apply(symbol, _) => Some(match *symbol {
                Symbol::Def(def) => spec[def].name.clone(),
                Symbol::Decl(decl) => spec[decl].name.clone(),
                Symbol::Param(param) => spec[param].name.clone(),
                Symbol::Builtin(builtin) => format!("{builtin:?}").to_uppercase(),
            }),
            _ => None,
        }
    }

    pub fn span(&self, term: &Term<'s>) -> Span {
        self.spec[term.expr].span
    }
}
