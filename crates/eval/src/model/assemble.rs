//! Compiles the roots, and puts the model together.

use primed_search::CheckId;
use primed_syntax::config::Config;

use super::builder::Builder;
use super::inspect::Muted;
use super::labelling::conditions_by_action;
use super::roots::{Particulars, Roots};
use super::{Alias, Constraint, Digests, Model, Options};
use crate::Error;
use crate::compile::{Compiler, Hidden, Target};
use crate::ir::NodeId;
use crate::machine::Test;
use crate::natives::Purity;

impl<'s> Builder<'s> {
    pub fn build(&mut self, config: &Config, options: &Options) -> Result<Model<'s>, Error> {
        self.refuse_odd_numbers()?;
        self.evaluate_constants()?;
        let (roots, particulars) = self.roots(config, options)?;
        let mut model = self.assemble(roots, particulars, options);
        model.sightings = self.sightings(&model);
        // Only now is all code compiled.
        (model.root_frame, model.needs) = (self.root_frame(), self.compiled.needs.clone());
        Ok(model)
    }

    fn assemble(&mut self, roots: Roots<'s>, mut known: Particulars<'s>, options: &Options) -> Model<'s> {
        let (names, machine) = (self.names, &self.lowerer.machine);
        let (runtime, layout, shortcuts) = (machine.runtime.clone(), machine.layout, machine.shortcuts);
        let (muted, tells_paths) = (self.arena.alloc(Muted(runtime.listener)), self.lowerer.curiosity.about_paths);
        let (constants, is_repeatable) = (self.constant_hashes(), !runtime.effects().has_reached_out);

        let compiler = &mut self.compiler();
        let purity = roots.searched().map(|node| compiler.facts(node).purity).max().unwrap_or_default();
        let watches_view = !options.as_tlc && known.hidden.hides_any();
        let hidden_invariants = if watches_view { watch_view(compiler, &roots, &mut known.hidden) } else { Vec::new() };

        let (atoms, of_atoms) = compiler.with_digest(|compiler| roots.atoms.map(|node| compiler.test(node)));
        if purity >= Purity::Chance {
            compiler.keep_every_way();
        }
        let (next, of_next) =
            compiler.with_digest(|compiler| (!roots.actions.is_empty()).then(|| compiler.actions(&roots.actions)));
        let ([invariants, hidden_invariants], of_invariants) =
            compiler.with_digest(|compiler| [roots.invariants, hidden_invariants].map(|all| tests(compiler, all)));
        let (action_properties, of_steps) = compiler.with_digest(|compiler| tests(compiler, roots.action_properties));

        Model {
            runtime,
            layout,
            shortcuts,
            root_frame: 0,
            needs: Default::default(),
            suspicion: known.suspicion,
            memo_budget: usize::MAX,
            muted,

            postconditions: roots.postconditions.into_iter().map(|it| it.map(|node| compiler.test(node))).collect(),
            assumptions: tests(compiler, roots.assumptions),
            initial: roots.initial.map(|node| compiler.action(node, Target::INITIAL_STATES)),
            next,
            constraints: constraints(compiler, roots.constraints.on_states),
            action_constraints: roots.constraints.on_steps.into_iter().map(|node| compiler.test(node)).collect(),
            invariants,
            hidden_invariants,
            initial_properties: tests(compiler, roots.initial_properties),
            action_properties,
            alias: roots.alias.map(|Alias { record, fields }| Alias { record: compiler.value(record), fields }),
            identity: known.identity,
            digests: Digests { next: of_next, invariants: of_invariants, action_properties: of_steps, atoms: of_atoms },

            temporal: known.temporal,
            has_fairness: known.has_fairness,
            reads_successors: purity < Purity::Situated && atoms.fairness.iter().any(|it| it.among_next.is_some()),
            conditions_by_action: conditions_by_action(&atoms, roots.actions.len()),
            atoms,

            has_effects: purity == Purity::Effects,
            keeps_paths: known.search_reads_paths && purity == Purity::Effects,
            tells_paths,
            is_repeatable,

            names,
            initial_label: known.initial_label,
            labels: known.labels,
            check_names: known.check_names,
            hidden: names
                .iter()
                .zip(known.hidden.matters)
                .filter_map(|(&name, matters)| matters.then_some(name))
                .collect(),
            constants,
            sightings: Default::default(),
        }
    }
}

/// Notes which hidden variables matter, and gives the invariants that read any.
fn watch_view(compiler: &mut Compiler<'_, '_>, roots: &Roots<'_>, hidden: &mut Hidden) -> Vec<(CheckId, NodeId)> {
    roots.checks().for_each(|check| compiler.note_hidden_reads(check, hidden));
    roots.actions.iter().for_each(|&(action, _)| compiler.note_hidden_influence(action, hidden));
    let reads_hidden = |&(_, node): &(CheckId, NodeId)| compiler.facts(node).vars().any(|var| hidden.hides(var));
    roots.invariants.iter().copied().filter(reads_hidden).collect()
}

fn constraints<'s>(compiler: &mut Compiler<'_, 's>, nodes: Vec<NodeId>) -> Vec<Constraint<'s>> {
    let conjuncts = nodes.into_iter().flat_map(|node| compiler.conjuncts_with_reads(node));
    conjuncts.map(|(test, reads)| Constraint { test, reads }).collect()
}

fn tests<'s, T>(compiler: &mut Compiler<'_, 's>, nodes: Vec<(T, NodeId)>) -> Vec<(T, Test<'s>)> {
    nodes.into_iter().map(|(key, node)| (key, compiler.test(node))).collect()
}
