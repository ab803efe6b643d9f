//! What a node reads, may do, and costs.

use std::rc::Rc;

use primed_value::{Value, with_stack};

use crate::ir::{Bank, Binder, Kind, LazyId, NodeId, Program, RoutineId, Slot, Var};
use crate::natives::{Purity, language};

/// The guessed number of turns of a loop over a set that is not constant.
const TURNS: u32 = 5;
const CALL_COST: u32 = 150;
/// Of a function that is read at more keys than this, the whole is a cheaper thing to look at.
const MOST_ENTRIES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Input {
    Var(Var),
    /// `var[key]`, and nothing else of the variable.
    Entry(Var, Key),
    /// A bound name or a parameter.
    Local(Slot),
    /// One that keeps its value in a slot. Its own inputs are listed too.
    Lazy(LazyId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    /// The bits of a value.
    Const(u32),
    Local(Slot),
}

impl Input {
    pub fn var(self) -> Option<Var> {
        if let Self::Var(var) | Self::Entry(var, _) = self { Some(var) } else { None }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Facts {
    /// Sorted. A pure node's result depends on nothing else.
    pub inputs: Vec<Input>,
    /// Very roughly, in nanoseconds.
    pub cost: u32,
    pub has_effects: bool,
    /// Of the most demanding operator.
    pub purity: Purity,
    pub may_build_strings: bool,
    /// As an action, whether there may be several ways through it.
    pub branches: bool,
    /// As an action, a bit for each bank that it may assign to.
    pub assigns: u8,
}

impl Facts {
    pub fn may_assign(&self, bank: Bank) -> bool {
        self.assigns & 1 << bank.0 != 0
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.inputs.iter().filter_map(|input| input.var())
    }

    fn add_value(&mut self, part: &Self, times: u32) {
        self.inputs.extend(&part.inputs);
        self.cost = self.cost.saturating_add(part.cost.saturating_mul(times));
        self.has_effects |= part.has_effects;
        self.purity = self.purity.max(part.purity);
        self.may_build_strings |= part.may_build_strings;
    }

    fn add_action(&mut self, part: &Self) {
        self.branches |= part.branches;
        self.assigns |= part.assigns;
    }

    fn hide(&mut self, is_bound: impl Fn(Slot) -> bool) {
        self.inputs.retain_mut(|input| match *input {
            Input::Local(slot) => !is_bound(slot),
            Input::Entry(var, Key::Local(slot)) if is_bound(slot) => {
                *input = Input::Var(var);
                true
            }
            _ => true,
        });
    }

    fn normalise(&mut self) {
        self.inputs.sort_unstable();
        self.inputs.dedup();
        let is_same_variable =
            |a: &Input, b: &Input| matches!((a, b), (Input::Entry(a, _), Input::Entry(b, _)) if a == b);
        let mut whole: Vec<_> =
            self.inputs.iter().copied().take_while(|input| matches!(input, Input::Var(_))).collect();
        let crowded = self.inputs.chunk_by(is_same_variable).filter(|entries| entries.len() > MOST_ENTRIES);
        whole.extend(crowded.filter_map(|entries| entries[0].var().map(Input::Var)));
        whole.sort_unstable();
        for input in &mut self.inputs {
            *input = input.var().map(Input::Var).filter(|var| whole.binary_search(var).is_ok()).unwrap_or(*input);
        }
        self.inputs.sort_unstable();
        self.inputs.dedup();
    }
}

#[derive(Default)]
pub(crate) struct Analysis {
    nodes: Vec<Option<Rc<Facts>>>,
    /// As a caller sees them. The root has an entry too.
    routines: Vec<Rc<Facts>>,
    /// Nodes whose facts rest on routines that are still being worked out.
    provisional: Vec<NodeId>,
}

impl Analysis {
    /// Takes in what was lowered since the last call.
    pub fn extend(&mut self, program: &Program<'_>) {
        self.nodes.resize(program.nodes.len(), None);
        let first = self.routines.len().max(1);
        self.routines.resize_with(program.routines.len(), Rc::default);
        let mut is_changing = true;
        while std::mem::take(&mut is_changing) {
            self.provisional.clear();
            for (index, routine) in program.routines.iter().enumerate().skip(first).rev() {
                let mut facts = Facts { cost: CALL_COST, ..Facts::clone(&self.of(program, routine.body)) };
                facts.hide(|slot| slot.depth >= routine.depth);
                facts.inputs.extend(&self.routines[index].inputs);
                facts.normalise();
                is_changing |= facts != *self.routines[index];
                self.routines[index] = Rc::new(facts);
            }
            for node in self.provisional.drain(..) {
                self.nodes[node.0 as usize] = None;
            }
        }
    }

    pub fn of_routine(&self, routine: RoutineId) -> &Facts {
        &self.routines[routine.0 as usize]
    }

    pub fn of(&mut self, program: &Program<'_>, node: NodeId) -> Rc<Facts> {
        if let Some(known) = &self.nodes[node.0 as usize] {
            return known.clone();
        }
        let mut facts = with_stack(|| self.gather(program, node));
        facts.normalise();
        self.provisional.push(node);
        self.nodes[node.0 as usize].insert(Rc::new(facts)).clone()
    }

    fn gather(&mut self, program: &Program<'_>, node: NodeId) -> Facts {
        let kind = &program[node].kind;
        if let Some(entry) = as_entry(program, kind) {
            let key = if let Input::Entry(_, Key::Local(slot)) = entry { Some(Input::Local(slot)) } else { None };
            return Facts { inputs: [entry].into_iter().chain(key).collect(), cost: 3, ..Facts::default() };
        }
        let mut facts = Facts::default();
        let children = program.children(node);
        for (index, &child) in children.iter().enumerate() {
            let part = self.of(program, child);
            let (is_action, times) = match kind {
                Kind::And(_) | Kind::Each(_) | Kind::Or(_) | Kind::Scope(..) | Kind::Shared(_) | Kind::Compose(..) => {
                    (true, 1)
                }
                Kind::If(..) => (index > 0, 1),
                Kind::Select { .. } => (index == 2, 1),
                Kind::Bind(binder, bounds, _) if index == bounds.len() => {
                    (matches!(binder, Binder::Forall | Binder::Exists), TURNS.saturating_pow(bounds.len() as u32))
                }
                Kind::Native(_, args, _) if index >= args.len() => (false, TURNS),
                _ => (false, 1),
            };
            facts.add_value(&part, times);
            if is_action {
                facts.add_action(&part);
            }
        }
        self.add_own(program, kind, &mut facts);
        facts
    }

    fn add_own(&mut self, program: &Program<'_>, kind: &Kind, facts: &mut Facts) {
        let assigned = |node: NodeId| if let Kind::Var(var) = program[node].kind { 1 << var.bank.0 } else { 0 };
        let own_cost = match kind {
            Kind::Const(_) | Kind::Fail(_) | Kind::Shared(_) => 0,
            Kind::Var(var) => {
                facts.inputs.push(Input::Var(*var));
                0
            }
            Kind::Local(slot) | Kind::Param(slot) => {
                facts.inputs.push(Input::Local(*slot));
                0
            }
            Kind::Lazy(lazy) => {
                *facts = Facts::clone(&self.of(program, program[*lazy].body));
                facts.inputs.extend((program[*lazy].uses > 1).then_some(Input::Lazy(*lazy)));
                facts.cost /= program[*lazy].uses.clamp(1, 4);
                1
            }
            Kind::Scope(lazies, _) => {
                facts.inputs.retain(|input| !matches!(input, Input::Lazy(lazy) if lazies.contains(lazy)));
                1
            }
            Kind::Call(routine, _) => {
                facts.add_value(self.of_routine(*routine), 1);
                facts.add_action(self.of_routine(*routine));
                0
            }
            Kind::Native(native, args, _) => {
                facts.has_effects |= native.purity >= Purity::Situated;
                facts.purity = facts.purity.max(native.purity);
                facts.may_build_strings |= native.purity != Purity::Pure;
                if [&language::EQUAL, &language::IN, &language::SUBSETEQ].contains(native) {
                    facts.assigns = assigned(args[0]);
                }
                native.cost + args.len() as u32
            }
            Kind::And(all) => all.len() as u32,
            Kind::Each(all) => {
                // Effects show the order in which an action takes the bindings.
                facts.branches |= facts.has_effects;
                all.len() as u32
            }
            Kind::Or(all) => {
                facts.branches |= all.len() > 1;
                all.len() as u32
            }
            Kind::Not(_) | Kind::If(..) => 1,
            Kind::Bind(binder, bounds, _) => {
                let slots: Vec<_> = bounds.iter().flat_map(|bound| bound.pattern.slots()).collect();
                facts.hide(|slot| slots.contains(&slot));
                facts.branches |= *binder == Binder::Exists || *binder == Binder::Forall && facts.has_effects;
                if matches!(binder, Binder::Forall | Binder::Exists | Binder::Choose) { 10 } else { 30 }
            }
            Kind::Select { bound, key, .. } | Kind::Satisfies { bound, key, .. } => {
                let slots = bound.pattern.slots();
                facts.hide(|slot| slots.contains(&slot));
                facts.inputs.extend(&self.of(program, *key).inputs);
                6
            }
            Kind::Except(_, updates) => {
                facts.hide(|slot| updates.iter().any(|update| update.old == slot));
                updates.iter().map(|update| 9 * update.path.len() as u32).sum()
            }
            Kind::Unchanged(pairs) | Kind::Changed(pairs) => {
                if let Kind::Unchanged(_) = kind {
                    facts.assigns = pairs.iter().fold(0, |banks, pair| banks | assigned(pair.1));
                }
                pairs.len() as u32
            }
            Kind::Enabled(step, _) | Kind::Compose(step, ..) => {
                facts.inputs.retain(|input| input.var().is_none_or(|var| var.bank != step.to));
                if let Kind::Compose(..) = kind {
                    // It has no count of its own, so it always runs as an action.
                    facts.assigns = u8::MAX;
                }
                20
            }
        };
        facts.cost = facts.cost.saturating_add(own_cost);
    }
}

fn as_entry(program: &Program<'_>, kind: &Kind) -> Option<Input> {
    let Kind::Native(native, args, _) = kind else { return None };
    if *native != &language::INDEX {
        return None;
    }
    match (&program[args[0]].kind, &program[args[1]].kind) {
        (Kind::Var(var), Kind::Const(key)) => Some(Input::Entry(*var, Key::Const(Value::bits(*key)))),
        (Kind::Var(var), Kind::Local(slot)) => Some(Input::Entry(*var, Key::Local(*slot))),
        _ => None,
    }
}
