//! The rules about where a step must begin, and the cutting of statements into steps.

use rustc_hash::FxHashSet;

use crate::ast::{AfterCall, Algorithm, Block, Kind, Name, Place, Statement, Step};
use crate::{Options, Result, error};

/// A label that the algorithm lacked.
#[derive(Clone, Debug)]
pub struct AddedLabel {
    pub name: String,
    /// Such as `line 3, column 5`.
    pub place: String,
}

/// The variables that the current step may have assigned.
type Assigned = FxHashSet<String>;

struct Labeller<'l> {
    root: &'l str,
    taken: FxHashSet<String>,
    count: usize,
    /// Each with the rule that called for it.
    added: Vec<(Name, String)>,
    procedure: Option<String>,
    procedure_variables: Assigned,
}

pub fn cut_into_steps(algorithm: &mut Algorithm, options: &Options) -> Result<Vec<AddedLabel>> {
    let variables = algorithm.procedures.iter().flat_map(|it| it.parameters.iter().chain(&it.locals));
    let mut labeller = Labeller {
        root: &options.label_root,
        taken: algorithm.uses.labels.iter().cloned().collect(),
        count: 0,
        added: Vec::new(),
        procedure: None,
        procedure_variables: variables.map(|it| it.name.text.clone()).collect(),
    };
    for process in &mut algorithm.processes {
        labeller.body(&mut process.routine.body)?;
    }
    for procedure in &mut algorithm.procedures {
        labeller.procedure = Some(procedure.name.text.clone());
        labeller.body(&mut procedure.body)?;
    }
    if let Some(main) = &mut algorithm.main {
        labeller.body(&mut main.body)?;
    }
    let may_add = options.adds_labels || algorithm.main.is_some() && algorithm.uses.labels.is_empty();
    if let Some(((first, rule), others)) = labeller.added.split_first().filter(|_| !may_add) {
        let mut missing = error("pluscal-missing-label", first.place.span, format!("a label is needed here: {rule}"));
        missing.related = others.iter().map(|(it, rule)| (it.place.span, format!("and here: {rule}"))).collect();
        return Err(Box::new(
            missing.with_help("write `Name:` before the statement; each label begins an atomic step"),
        ));
    }
    Ok(labeller.added.into_iter().map(|(it, _)| AddedLabel { name: it.text, place: it.place.to_string() }).collect())
}

impl Labeller<'_> {
    fn body(&mut self, body: &mut Block) -> Result<()> {
        self.require(&mut body.head[0], false, "a body begins with a step")?;
        self.block(body, false, &Assigned::default())?;
        cut(body);
        Ok(())
    }

    /// Gives what is assigned at the block's end, and whether the statement after the block needs a label.
    fn block(&mut self, block: &mut Block, is_in_with: bool, before: &Assigned) -> Result<(Assigned, bool)> {
        let (mut assigned, mut leaves, mut has_label) = (before.clone(), false, false);
        for statement in &mut block.head {
            if let Some(label) = statement.label.as_ref().filter(|_| is_in_with) {
                return Err(error("pluscal-label", label.place.span, "a `with` cannot hold a label"));
            }
            if leaves {
                self.require(statement, is_in_with, "the statement before it holds a label, goto, call or return")?;
            }
            if matches!(statement.kind, Kind::While(..)) {
                self.require(statement, is_in_with, "a `while` begins a step")?;
            }
            if statement.label.is_some() {
                assigned.clear();
            }
            leaves = self.statement(statement, is_in_with, before, &mut assigned)?;
            has_label |= statement.label.is_some();
        }
        Ok((assigned, leaves || has_label))
    }

    /// Says whether the next statement needs a label.
    fn statement(
        &mut self,
        statement: &mut Statement,
        is_in_with: bool,
        before_block: &Assigned,
        assigned: &mut Assigned,
    ) -> Result<bool> {
        match &mut statement.kind {
            Kind::While(_, body) => self.block(body, false, assigned).map(|_| false),
            Kind::If(..) | Kind::Either(_) => {
                let (before, mut leaves) = (std::mem::take(assigned), false);
                for branch in statement.blocks_mut() {
                    let after = self.block(branch, is_in_with, &before)?;
                    assigned.extend(after.0);
                    leaves |= after.1;
                }
                Ok(leaves)
            }
            // As in `pcal.trans`, a `with` is compared only with what precedes its block. A second assignment that
            // this misses is refused when the step is written.
            Kind::With(_, body) => {
                let leaves;
                let none = Assigned::default();
                (*assigned, leaves) = self.block(body, true, if is_in_with { before_block } else { &none })?;
                if let Some(variable) = before_block.intersection(assigned).min().filter(|_| !is_in_with) {
                    self.require(statement, false, &assigned_twice(variable))?;
                    assigned.clear();
                }
                Ok(leaves)
            }
            kind => {
                let (targets, leaves) =
                    (self.targets(kind), matches!(kind, Kind::Call(..) | Kind::Return | Kind::Goto(_)));
                if let Some(variable) = assigned.intersection(&targets).min() {
                    self.require(statement, is_in_with, &assigned_twice(variable))?;
                    assigned.clear();
                }
                assigned.extend(targets);
                Ok(leaves)
            }
        }
    }

    fn targets(&self, kind: &Kind) -> Assigned {
        let frame = || self.procedure_variables.iter().cloned().chain(["stack".into()]).collect();
        match kind {
            Kind::Assign(assignments) => assignments.iter().map(|it| it.variable.text.clone()).collect(),
            Kind::Return | Kind::Call(_, _, AfterCall::Return) => frame(),
            Kind::Call(callee, ..) if self.procedure.as_ref() == Some(&callee.text) => frame(),
            Kind::Call(..) => Assigned::from_iter(["stack".into()]),
            _ => Assigned::default(),
        }
    }

    fn require(&mut self, statement: &mut Statement, is_in_with: bool, rule: &str) -> Result<()> {
        if is_in_with {
            let message = format!("this needs a label, which a `with` cannot hold: {rule}");
            return Err(error("pluscal-label", statement.place.span, message));
        }
        while statement.label.is_none() {
            self.count += 1;
            let text = format!("{}{}", self.root, self.count);
            if !self.taken.contains(&text) {
                let label = Name { text, place: statement.place };
                self.added.push((label.clone(), rule.into()));
                statement.label = Some(label);
            }
        }
        Ok(())
    }
}

pub fn assigned_twice(variable: &str) -> String {
    format!("`{variable}` is already assigned in this step")
}

/// Says whether a step begins anywhere in the block.
fn cut(block: &mut Block) -> bool {
    for mut statement in std::mem::take(&mut block.head) {
        statement.has_steps = statement.blocks_mut().iter_mut().map(cut).fold(false, |any, has| any | has);
        if let Some(Name { text, place }) = statement.label.take() {
            let label = Name { text, place: Place { span: place.span, ..statement.place } };
            block.steps.push(Step { label, body: Vec::new() });
        }
        block.steps.last_mut().map_or(&mut block.head, |step| &mut step.body).push(statement);
    }
    !block.steps.is_empty() || block.head.iter().any(|statement| statement.has_steps)
}
