//! Lowers and compiles all that a configuration names.

use primed_resolve::{ExprKind, Symbol};
use primed_search::{CheckId, Temporal};
use primed_syntax::config::{Config, Name};
use primed_value::Value;

use super::actions::Action;
use super::builder::{Builder, Named};
use super::formulas::{Check, Part};
use super::inspect::Muted;
use super::labelling::conditions_by_action;
use super::temporal::{Atoms, Translator};
use super::{ActionLabel, CheckName, Constraint, Digests, Model, Options};
use crate::compile::{Compiler, Target};
use crate::ir::NodeId;
use crate::lower::{Env, Mode, Term};
use crate::machine::Test;
use crate::natives::Purity;
use crate::{Error, Warning};

impl<'s> Builder<'s> {
    pub fn assemble(&mut self, config: &Config, options: &Options) -> Result<Model<'s>, Error> {
        let spec = self.spec;
        let symmetry = self.declared_symmetry(config, options.as_tlc)?;
        let formulas = self.formulas(config)?;
        let groups = self.landmark_groups(config, &formulas);
        let initial = formulas.initial.iter().map(|part| self.lower(part, Mode::INITIAL)).collect();
        let initial = self.lowerer.conjunction(initial);
        initial
            .filter(|_| options.shortcuts.specialise)
            .into_iter()
            .for_each(|initial| self.lowerer.learn_domains(initial));
        let mut constraints = self.conditions(&config.constraints, "a constraint", Mode::NEW_STATE)?;
        let mut action_constraints =
            self.conditions(&config.action_constraints, "an action constraint", Mode::ACTION)?;
        self.subjects.next = formulas.next.as_ref().map(|next| next.term.expr);
        let actions = formulas.next.map(|next| self.split(next, formulas.next_instance)).unwrap_or_default();
        let label = |action: &Action<'s>| ActionLabel {
            name: action.def.map(|def| spec[def].name.clone()),
            arguments: action
                .arguments(self)
                .into_iter()
                .map(|(param, value)| (spec[param].name.clone(), value))
                .collect(),
            location: action.location,
            span: spec[action.term.expr].span,
            def: action.def,
        };
        let labels: Vec<_> = actions.iter().map(label).collect();
        let initial_label = formulas.initial.first().map(|&Part { ref term, def }| {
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
        });
        let mut check_names = Vec::new();
        let (temporal, atoms) =
            self.temporal(&formulas.fairness, formulas.temporal_properties, &actions, &mut check_names)?;
        let arena = self.arena;
        let lowered = self.lower_actions(&actions);
        self.subjects.actions = actions;
        let actions: Vec<_> =
            lowered.into_iter().map(|action| (action.node, &*arena.alloc_slice_copy(&action.arguments))).collect();

        let invariants = self.lower_checks(formulas.invariants, Mode::STATE, &mut check_names);
        let initial_properties = self.lower_checks(formulas.initial_properties, Mode::STATE, &mut check_names);
        let action_properties = self.lower_checks(formulas.action_properties, Mode::ACTION, &mut check_names);
        let checked = spec[spec.root].assumptions.iter().filter(|assumption| !assumption.is_axiom);
        let assumptions: Vec<_> = checked
            .map(|it| {
                (it.body, self.lowerer.lower_root(&Term { expr: it.body, env: Env::default() }, None, Mode::CONSTANT))
            })
            .collect();
        // What was evaluated while the spec was taken apart is built into the code of every state.
        let mut suspicion = self.lowerer.machine.suspicion;
        suspicion.last_if_raised(0);
        let is_hidden = self.hidden_variables(config)?;
        let (identity, view) = self.identity(config, symmetry.filter(|_| temporal.is_none() || options.as_tlc))?;
        if let (Some(_), Some(symmetry)) = (&temporal, &config.symmetry) {
            self.warn(if options.as_tlc {
                Warning::LivenessWithSymmetry
            } else {
                Warning::SymmetryIgnored(symmetry.span)
            });
        }
        let keeps_paths = self.lowerer.curiosity.about_paths;
        let postconditions = self.postconditions(config, (&mut constraints, &mut action_constraints))?;
        let alias = config.alias.as_ref().map(|name| self.alias(name)).transpose()?.flatten();
        let curiosity = self.lowerer.curiosity;
        if curiosity.about_landmarks || !postconditions.is_empty() {
            self.publish_landmarks(groups, &labels);
        }

        let checks = [&invariants, &initial_properties, &action_properties].into_iter().flatten().map(|check| check.1);
        let checks: Vec<_> = checks.chain(constraints.iter().chain(&action_constraints).copied()).collect();
        let steps = actions.iter().map(|action| action.0).chain(initial).chain(view);
        let searched: Vec<_> = steps.chain(checks.iter().copied()).collect();
        let (names, machine) = (self.names, &self.lowerer.machine);
        let (runtime, layout, shortcuts) = (machine.runtime.clone(), machine.layout, machine.shortcuts);
        let muted = self.arena.alloc(Muted(runtime.listener));
        let mut compiler = self.compiler();
        let (mut matters, watches_view) = (vec![false; is_hidden.len()], !options.as_tlc && is_hidden.contains(&true));
        let mut hidden_invariants = invariants.clone();
        hidden_invariants.retain(|check| {
            watches_view && compiler.facts(check.1).vars().any(|var| is_hidden.get(var.index as usize) == Some(&true))
        });
        if watches_view {
            checks.iter().for_each(|&check| compiler.note_hidden_reads(check, &is_hidden, &mut matters));
            actions.iter().for_each(|action| compiler.note_hidden_influence(action.0, &is_hidden, &mut matters));
        }
        let mut purity = searched.into_iter().map(|node| compiler.facts(node).purity).max().unwrap_or_default();
        let (atoms, of_atoms) = compiler.with_digest(|compiler| {
            atoms.map(|node| {
                purity = purity.max(compiler.facts(node).purity);
                if watches_view {
                    compiler.note_hidden_reads(node, &is_hidden, &mut matters);
                }
                compiler.test(node)
            })
        });
        if purity >= Purity::Chance {
            compiler.keep_every_way();
        }
        let (next, of_next) =
            compiler.with_digest(|compiler| (!actions.is_empty()).then(|| compiler.actions(&actions)));
        let ([invariants, hidden_invariants], of_invariants) =
            compiler.with_digest(|compiler| [invariants, hidden_invariants].map(|checks| tests(compiler, checks)));
        let (action_properties, of_steps) = compiler.with_digest(|compiler| tests(compiler, action_properties));
        Ok(Model {
            suspicion,
            muted,
            hidden_invariants,
            hidden: names.iter().zip(matters).filter(|pair| pair.1).map(|pair| *pair.0).collect(),
            runtime,
            layout,
            shortcuts,
            next,
            invariants,
            action_properties,
            digests: Digests { next: of_next, invariants: of_invariants, action_properties: of_steps, atoms: of_atoms },
            has_effects: purity == Purity::Effects,
            keeps_paths: keeps_paths && purity == Purity::Effects,
            tells_paths: curiosity.about_paths,
            postconditions: postconditions.into_iter().map(|it| it.map(|node| compiler.test(node))).collect(),
            names,
            labels,
            initial_label,
            check_names,
            sightings: Default::default(),
            identity,
            temporal,
            has_fairness: !formulas.fairness.is_empty(),
            reads_successors: purity < Purity::Situated
                && atoms.fairness.iter().any(|fairness| fairness.among_next.is_some()),
            conditions_by_action: conditions_by_action(&atoms, actions.len()),
            atoms,
            assumptions: tests(&mut compiler, assumptions),
            initial: initial.map(|node| compiler.action(node, Target::INITIAL_STATES)),

            constraints: constraints
                .into_iter()
                .flat_map(|node| compiler.conjuncts_with_reads(node))
                .map(|(test, reads)| Constraint { test, reads })
                .collect(),
            action_constraints: action_constraints.into_iter().map(|node| compiler.test(node)).collect(),

            initial_properties: tests(&mut compiler, initial_properties),

            alias: alias.map(|(node, fields)| (compiler.value(node), fields)),
            root_frame: self.root_frame(),
            needs: self.compiled.needs.clone(),
            constants: Vec::new(),
            is_repeatable: true,
            memo_budget: usize::MAX,
        })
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

    /// With the field names in their written order, if it is a record that is written out.
    fn alias(&mut self, name: &Name) -> Result<Option<(NodeId, Vec<Value>)>, Error> {
        // A constant shows nothing of a state. TLC too checks such a model, and fails only if it prints a trace.
        let Named::Def(def, term) = self.named(name, "the alias")? else { return Ok(None) };
        let node = self.lower(&Part { term: term.clone(), def: Some(def) }, Mode::ACTION);
        let innermost = std::iter::successors(Some(term), |term| self.lowerer.unfold(term)).last();
        let fields = match innermost.map(|term| &self.spec[term.expr].kind) {
            Some(ExprKind::Record(fields)) => fields.as_slice(),
            _ => &[],
        };
        let store = self.lowerer.machine.heap.store();
        Ok(Some((node, fields.iter().filter_map(|field| store.string(&field.0).ok()).collect())))
    }
}

fn tests<'s, T>(compiler: &mut Compiler<'_, 's>, nodes: Vec<(T, NodeId)>) -> Vec<(T, Test<'s>)> {
    nodes.into_iter().map(|(key, node)| (key, compiler.test(node))).collect()
}
