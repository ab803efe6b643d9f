//! Lowers all that a configuration names.
//!
//! The order matters. The budgets for specialising go to what comes first, and strings are ranked, and warnings given,
//! as they are met.

use primed_resolve::{ExprId, ExprKind, Symbol};
use primed_search::{CheckId, Temporal};
use primed_syntax::config::{Config, Name};
use primed_value::Value;

use super::actions::Action;
use super::builder::{Builder, Named};
use super::formulas::{Check, Part};
use super::identity::Identity;
use super::postconditions::Postcondition;
use super::temporal::{Atoms, Translator};
use super::{ActionLabel, Alias, CheckName, Options};
use crate::compile::Hidden;
use crate::ir::NodeId;
use crate::lower::{Env, Mode, Term};
use crate::machine::Suspicion;
use crate::{Error, Warning};

/// The nodes that stand on their own. The fields that a [`Model`](super::Model) has too are described there.
pub(crate) struct Roots<'s> {
    pub initial: Option<NodeId>,
    /// Each with the values that it needs in the root's frame.
    pub actions: Vec<(NodeId, &'s [(u32, Value)])>,
    pub constraints: Constraints,
    pub invariants: Vec<(CheckId, NodeId)>,
    pub initial_properties: Vec<(CheckId, NodeId)>,
    pub action_properties: Vec<(CheckId, NodeId)>,
    pub atoms: Atoms<NodeId>,
    /// A VIEW that must be evaluated.
    pub view: Option<NodeId>,
    pub assumptions: Vec<(ExprId, NodeId)>,
    pub postconditions: Vec<Postcondition<NodeId>>,
    pub alias: Option<Alias<NodeId>>,
}

pub(crate) struct Constraints {
    pub on_states: Vec<NodeId>,
    pub on_steps: Vec<NodeId>,
}

/// What was learnt on the way, and needs no compiling.
pub(crate) struct Particulars<'s> {
    pub initial_label: Option<ActionLabel>,
    pub labels: Vec<ActionLabel>,
    pub check_names: Vec<CheckName>,
    pub temporal: Option<Temporal>,
    pub has_fairness: bool,
    pub identity: Identity<'s>,
    pub hidden: Hidden,
    pub suspicion: Suspicion,
    /// Whether `Trace` is used by more than the postconditions and the alias.
    pub search_reads_paths: bool,
}

impl Roots<'_> {
    /// Those that judge states and steps.
    pub fn checks(&self) -> impl Iterator<Item = NodeId> {
        let named = [&self.invariants, &self.initial_properties, &self.action_properties].into_iter().flatten();
        let constraints = self.constraints.on_states.iter().chain(&self.constraints.on_steps);
        named.map(|(_, node)| node).chain(constraints).chain(self.atoms.codes()).copied()
    }

    /// Those that a search evaluates.
    pub fn searched(&self) -> impl Iterator<Item = NodeId> {
        self.actions.iter().map(|&(node, _)| node).chain(self.initial).chain(self.view).chain(self.checks())
    }
}

impl<'s> Builder<'s> {
    pub fn roots(&mut self, config: &Config, options: &Options) -> Result<(Roots<'s>, Particulars<'s>), Error> {
        let symmetry = self.declared_symmetry(config, options.as_tlc)?;
        let formulas = self.formulas(config)?;
        let groups = self.landmark_groups(config, &formulas);

        let initial = self.lower_initial(&formulas.initial);
        let mut constraints = Constraints {
            on_states: self.conditions(&config.constraints, "a constraint", Mode::NEW_STATE)?,
            on_steps: self.conditions(&config.action_constraints, "an action constraint", Mode::ACTION)?,
        };
        self.subjects.next = formulas.next.as_ref().map(|next| next.term.expr);
        let split = formulas.next.map(|next| self.split(next, formulas.next_instance)).unwrap_or_default();
        let labels: Vec<_> = split.iter().map(|action| action.label(self.spec)).collect();

        let mut check_names = Vec::new();
        let (temporal, atoms) =
            self.temporal(&formulas.fairness, formulas.temporal_properties, &split, &mut check_names)?;
        let actions = self.lower_actions(&split);
        self.subjects.actions = split;
        let invariants = self.lower_checks(formulas.invariants, Mode::STATE, &mut check_names);
        let initial_properties = self.lower_checks(formulas.initial_properties, Mode::STATE, &mut check_names);
        let action_properties = self.lower_checks(formulas.action_properties, Mode::ACTION, &mut check_names);
        let assumptions = self.lower_assumptions();

        // What was evaluated while the spec was taken apart is built into the code of every state.
        let mut suspicion = self.lowerer.machine.suspicion;
        suspicion.last_if_raised(0);
        let hidden = Hidden::new(self.hidden_variables(config)?);
        let (identity, view) = self.identity(config, symmetry.filter(|_| temporal.is_none() || options.as_tlc))?;
        if let (Some(_), Some(name)) = (&temporal, &config.symmetry) {
            self.warn(if options.as_tlc { Warning::LivenessWithSymmetry } else { Warning::SymmetryIgnored(name.span) });
        }

        let search_reads_paths = self.lowerer.curiosity.about_paths;
        let postconditions = self.postconditions(config, &mut constraints)?;
        let alias = config.alias.as_ref().map(|name| self.alias(name)).transpose()?.flatten();
        if self.lowerer.curiosity.about_landmarks || !postconditions.is_empty() {
            self.publish_landmarks(groups, &labels);
        }

        let roots = Roots {
            initial,
            actions,
            constraints,
            invariants,
            initial_properties,
            action_properties,
            atoms,
            view,
            assumptions,
            postconditions,
            alias,
        };
        let particulars = Particulars {
            initial_label: formulas.initial.first().map(|part| self.initial_label(part)),
            labels,
            check_names,
            temporal,
            has_fairness: !formulas.fairness.is_empty(),
            identity,
            hidden,
            suspicion,
            search_reads_paths,
        };
        Ok((roots, particulars))
    }

    fn lower_initial(&mut self, conjuncts: &[Part<'s>]) -> Option<NodeId> {
        let conjuncts = conjuncts.iter().map(|part| self.lower(part, Mode::INITIAL)).collect();
        let initial = self.lowerer.conjunction(conjuncts)?;
        if self.lowerer.machine.shortcuts.specialise {
            self.lowerer.learn_domains(initial);
        }
        Some(initial)
    }

    fn initial_label(&self, &Part { ref term, def }: &Part<'s>) -> ActionLabel {
        let spec = self.spec;
        // The `Init` of `Init /\ [][Next]_v` goes by its own name.
        let (def, location) = match spec[term.expr].kind {
            ExprKind::Apply(Symbol::Def(named), ref arguments)
                if arguments.is_empty() && def.is_none_or(|def| spec[def].body != term.expr) =>
            {
                (Some(named), spec[named].body)
            }
            _ => (def, term.expr),
        };
        let name = def.map(|def| spec[def].name.clone());
        ActionLabel { name, arguments: Vec::new(), location, span: spec[location].span, def }
    }

    fn lower_assumptions(&mut self) -> Vec<(ExprId, NodeId)> {
        let checked = self.spec[self.spec.root].assumptions.iter().filter(|assumption| !assumption.is_axiom);
        let lower = |expr| (expr, self.lowerer.lower_root(&Term { expr, env: Env::default() }, None, Mode::CONSTANT));
        checked.map(|assumption| assumption.body).map(lower).collect()
    }

    fn temporal(
        &mut self,
        fairness: &[Part<'s>],
        properties: Vec<Check<'s>>,
        next: &[Action<'s>],
        names: &mut Vec<CheckName>,
    ) -> Result<(Option<Temporal>, Atoms<NodeId>), Error> {
        let Some(first) = properties.first().map(|property| self.span(&property.part.term)) else {
            return Ok((None, Atoms::default()));
        };
        let mut translator = Translator::new(self, next);
        let fairness = fairness.iter().map(|part| translator.translate(part)).collect::<Result<_, _>>()?;
        let mut conjuncts = Vec::new();
        let translate = |Check { name, part }| {
            // The conjuncts of one property follow one another.
            if names.last() != Some(&name) {
                names.push(name);
            }
            let check = CheckId(names.len() as u32 - 1);
            conjuncts.push((check, part.term.clone()));
            Ok((check, translator.translate(&part)?))
        };
        let properties = properties.into_iter().map(translate).collect::<Result<_, Error>>()?;
        let atoms = translator.atoms;
        self.subjects.checks.extend(conjuncts);
        let temporal =
            Temporal { state_atoms: atoms.state_count(), step_atoms: atoms.step_count(), fairness, properties };
        if temporal.is_tautology() {
            return Err(Error::tautology(first));
        }
        Ok((Some(temporal), atoms))
    }

    pub fn lower(&mut self, part: &Part<'s>, mode: Mode) -> NodeId {
        self.lowerer.lower_root(&part.term, part.def.map(|def| self.spec[def].name.as_str()), mode)
    }

    fn conditions(&mut self, names: &[Name], role: &str, mode: Mode) -> Result<Vec<NodeId>, Error> {
        let mut nodes = Vec::new();
        for name in names {
            nodes.extend(
                self.condition(name, role)?.map(|(def, term)| self.lower(&Part { term, def: Some(def) }, mode)),
            );
        }
        Ok(nodes)
    }

    fn lower_checks(
        &mut self,
        checks: Vec<Check<'s>>,
        mode: Mode,
        names: &mut Vec<CheckName>,
    ) -> Vec<(CheckId, NodeId)> {
        let lower = |check: Check<'s>| {
            names.push(check.name);
            let id = CheckId(names.len() as u32 - 1);
            self.subjects.checks.push((id, check.part.term.clone()));
            (id, self.lower(&check.part, mode))
        };
        checks.into_iter().map(lower).collect()
    }

    fn alias(&mut self, name: &Name) -> Result<Option<Alias<NodeId>>, Error> {
        // A constant shows nothing of a state. TLC too checks such a model, and fails only if it prints a trace.
        let Named::Def(def, term) = self.named(name, "the alias")? else { return Ok(None) };
        let node = self.lower(&Part { term: term.clone(), def: Some(def) }, Mode::ACTION);
        let innermost = std::iter::successors(Some(term), |term| self.lowerer.unfold(term)).last();
        let fields = match innermost.map(|term| &self.spec[term.expr].kind) {
            Some(ExprKind::Record(fields)) => fields.as_slice(),
            _ => &[],
        };
        let store = self.lowerer.machine.heap.store();
        Ok(Some(Alias {
            record: node,
            fields: fields.iter().filter_map(|(name, _)| store.string(name).ok()).collect(),
        }))
    }
}
