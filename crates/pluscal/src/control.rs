//! Makes control flow explicit: each step becomes an action that tests `pc` and sets it.
//!
//! The branches of compound statements are rewritten in the algorithm's own tree, while a step's outermost statements
//! are rewritten in a copy. The checksum of `pcal.trans` is taken of a tree in just that state.

use crate::ast::{
    AfterCall, Algorithm, Assignment, Binding, Block, Kind, Name, Place, Routine, Statement, Step, sort_assignments,
};
use crate::expr::{Expr, Token};
use crate::macros::check_arity;
use crate::options::{FAIRNESS_VERSION, Options};
use crate::{Result, error};

pub struct Control {
    /// An algorithm whose every body is one endless step needs no `pc`.
    pub has_pc: bool,
    pub can_finish: bool,
    /// For each of the algorithm's routines.
    pub actions: Vec<Vec<Step>>,
}

struct Signature {
    name: String,
    entry: String,
    parameters: Vec<Binding>,
    locals: Vec<Binding>,
}

impl Signature {
    /// What a call saves on the stack.
    fn saved(&self) -> impl Iterator<Item = &str> {
        self.locals.iter().chain(&self.parameters).map(|variable| &*variable.name.text)
    }
}

struct Lowering<'l> {
    has_pc: bool,
    procedures: &'l [Signature],
    current: Option<&'l Signature>,
}

pub fn lower(algorithm: &mut Algorithm, options: &Options) -> Result<Control> {
    let (has_pc, can_finish) = needs(algorithm, options);
    let signature = |it: &Routine| Signature {
        name: it.name.text.clone(),
        entry: it.body.steps[0].label.text.clone(),
        parameters: it.parameters.clone(),
        locals: it.locals.clone(),
    };
    let procedures: Vec<_> = algorithm.procedures.iter().map(signature).collect();
    let actions = algorithm.routines_mut().enumerate().map(|(index, routine)| {
        let lowering = Lowering { has_pc, procedures: &procedures, current: procedures.get(index) };
        lowering.steps(&mut routine.body.steps, if lowering.current.is_some() { "Error" } else { "Done" })
    });
    let actions = actions.collect::<Result<_>>()?;
    if algorithm.main.is_none() {
        add_indirect_callees(algorithm);
    }
    Ok(Control { has_pc, can_finish, actions })
}

/// Whether the translation has a `pc`, and whether all processes can finish.
fn needs(algorithm: &Algorithm, options: &Options) -> (bool, bool) {
    let bodies = algorithm.routines().skip(algorithm.procedures.len());
    let loops: Vec<_> = bodies.map(|routine| endless_loop(&routine.body)).collect();
    let is_one_step = |it: &Option<&Statement>| it.is_some_and(|it| !it.has_steps);
    let (uses, is_old) = (&algorithm.uses, options.version < FAIRNESS_VERSION);
    let jumps = uses.goto || uses.label_fairness || !algorithm.procedures.is_empty();
    let can_finish = uses.goto_done || loops.iter().all(Option::is_none) || is_old && algorithm.main.is_some();
    (is_old || jumps || !loops.iter().all(is_one_step), can_finish)
}

fn endless_loop(body: &Block) -> Option<&Statement> {
    let [Step { body, .. }] = &body.steps[..] else { return None };
    matches!(&body[..], [Statement { kind: Kind::While(test, _), .. }] if test.is(&["TRUE"])).then(|| &body[0])
}

/// A fair process is fair in every procedure that it can reach.
fn add_indirect_callees(algorithm: &mut Algorithm) {
    let names: Vec<_> = algorithm.procedures.iter().map(|it| it.name.text.clone()).collect();
    let index = |name: &String| names.iter().position(|it| it == name);
    let direct: Vec<Vec<_>> =
        algorithm.procedures.iter().map(|it| it.liveness.callees.iter().filter_map(index).collect()).collect();
    for (procedure, callees) in algorithm.procedures.iter_mut().zip(&direct) {
        let (mut is_reached, mut pending) = (vec![false; names.len()], callees.clone());
        while let Some(callee) = pending.pop() {
            if !std::mem::replace(&mut is_reached[callee], true) {
                pending.extend(&direct[callee]);
            }
        }
        procedure.liveness.callees = names.iter().zip(is_reached).filter(|it| it.1).map(|it| it.0.clone()).collect();
    }
    for process in &mut algorithm.processes {
        let callees = &mut process.routine.liveness.callees;
        for callee in callees.clone().iter().filter_map(index) {
            for further in &algorithm.procedures[callee].liveness.callees {
                if !callees.contains(further) {
                    callees.push(further.clone());
                }
            }
        }
    }
}

impl Lowering<'_> {
    /// `next` is the label that follows the last step.
    fn steps(&self, steps: &mut [Step], next: &str) -> Result<Vec<Step>> {
        let mut actions = Vec::new();
        for index in 0..steps.len() {
            let next = entry(&steps[index + 1..], next);
            let Step { label, body } = &mut steps[index];
            let mut inner = Vec::new();
            let mut lowered = self.step(label, body, &next, &mut inner)?;
            if self.has_pc {
                let guard = Expr::of(["pc", " ", "=", " ", &quoted(&label.text)]);
                lowered.insert(0, Statement::new(label.place, Kind::Await(guard)));
            }
            actions.push(Step { label: label.clone(), body: lowered });
            actions.append(&mut inner);
        }
        Ok(actions)
    }

    fn step(&self, label: &Name, body: &mut [Statement], next: &str, inner: &mut Vec<Step>) -> Result<Vec<Statement>> {
        let [Statement { kind: Kind::While(test, repeated), place, .. }, rest @ ..] = body else {
            return self.outermost(body, label.place, next, inner);
        };
        inner.extend(self.steps(&mut repeated.steps, &label.text)?);
        let again = self.outermost(&mut repeated.head, label.place, &entry(&repeated.steps, &label.text), inner)?;
        if test.is(&["TRUE"]) || test.is(&["(", "TRUE", ")"]) {
            return self.outermost(rest, label.place, next, &mut Vec::new()).map(|_| again);
        }
        let leave = self.outermost(rest, label.place, next, inner)?;
        Ok(vec![Statement::new(*place, Kind::If(test.clone(), [again.into(), leave.into()]))])
    }

    fn outermost(
        &self,
        body: &mut [Statement],
        at: Place,
        next: &str,
        inner: &mut Vec<Step>,
    ) -> Result<Vec<Statement>> {
        let compound = body.last_mut().filter(|last| !last.blocks().is_empty());
        let falls_through = compound.map(|last| self.compound(last, next, inner)).transpose()?;
        let mut copy = body.to_vec();
        if falls_through.map_or_else(|| self.tail(&mut copy, next, inner), Ok)? {
            self.jump(&mut copy, at, next);
        }
        Ok(copy)
    }

    /// Only the last statement can leave a step. Says whether `pc` is still to be set.
    fn tail(&self, body: &mut Vec<Statement>, next: &str, inner: &mut Vec<Step>) -> Result<bool> {
        let Some(last) = body.last_mut() else { return Ok(true) };
        let replacement = match &last.kind {
            Kind::Goto(label) => vec![set_pc(last.place, &label.text)],
            Kind::Return => self.leave(last.place)?,
            Kind::Call(callee, arguments, after) => self.call(last.place, callee, arguments, after, next)?,
            _ if last.blocks().is_empty() => return Ok(true),
            _ => {
                let falls_through = self.compound(last, next, inner);
                last.has_steps = false;
                return falls_through;
            }
        };
        body.pop();
        body.extend(replacement);
        Ok(false)
    }

    fn compound(&self, statement: &mut Statement, next: &str, inner: &mut Vec<Step>) -> Result<bool> {
        let (place, has_steps, is_if) = (statement.place, statement.has_steps, matches!(statement.kind, Kind::If(..)));
        let (mut open, mut deeper) = (Vec::new(), Vec::new());
        let count = statement.blocks().len();
        for branch in statement.blocks_mut() {
            branch.is_head_added = branch.head.is_empty();
            let entry = entry(&branch.steps, next);
            // An `if` lists the steps inside its branches' heads last, and an `either` lists them first.
            let falls_through = self.tail(&mut branch.head, &entry, if is_if { &mut deeper } else { inner })?;
            inner.extend(self.steps(&mut branch.steps, next)?);
            open.extend(falls_through.then_some((&mut branch.head, entry)));
        }
        inner.append(&mut deeper);
        if open.len() == count && !has_steps {
            return Ok(true);
        }
        open.into_iter().for_each(|(head, entry)| self.jump(head, place, &entry));
        Ok(false)
    }

    fn jump(&self, body: &mut Vec<Statement>, place: Place, label: &str) {
        body.extend(self.has_pc.then(|| set_pc(place, label)));
    }

    fn current(&self, place: Place) -> Result<&Signature> {
        self.current.ok_or_else(|| error("pluscal-return", place.span, "`return` is only for procedures"))
    }

    fn leave(&self, place: Place) -> Result<Vec<Statement>> {
        let restored = ["pc"].into_iter().chain(self.current(place)?.saved()).map(|name| (name, top(name)));
        Ok(restored.chain([("stack", popped())]).map(|assignment| assign(place, [assignment])).collect())
    }

    fn call(
        &self,
        at: Place,
        name: &Name,
        arguments: &[Expr],
        after: &AfterCall,
        next: &str,
    ) -> Result<Vec<Statement>> {
        let Some(callee) = self.procedures.iter().find(|it| it.name == name.text) else {
            return Err(error(
                "pluscal-unknown-name",
                name.place.span,
                format!("there is no procedure `{}`", name.text),
            ));
        };
        check_arity(name, callee.parameters.len(), arguments.len())?;
        let returning_to = |label| vec![("stack", pushed(callee, &Expr::of([&*quoted(label)]), &Expr::of(["stack"])))];
        let mut first = match after {
            AfterCall::Continue => returning_to(next),
            AfterCall::Goto(label) => returning_to(&label.text),
            // A call of itself in tail position keeps its frame.
            AfterCall::Return if self.current(at)?.name == callee.name => Vec::new(),
            AfterCall::Return => {
                let restored = self.current(at)?.locals.iter().map(|it| (&*it.name.text, top(&it.name.text)));
                restored.chain([("stack", pushed(callee, &top("pc"), &popped()))]).collect()
            }
        };
        first.extend(callee.parameters.iter().map(|it| &*it.name.text).zip(arguments.iter().cloned()));
        let locals = callee.locals.iter().map(|it| assign(at, [(&*it.name.text, it.value.clone())]));
        Ok([assign(at, first)].into_iter().chain(locals).chain([set_pc(at, &callee.entry)]).collect())
    }
}

fn entry(steps: &[Step], otherwise: &str) -> String {
    steps.first().map_or(otherwise, |step| &step.label.text).to_owned()
}

fn quoted(text: &str) -> String {
    format!("\"{text}\"")
}

fn assign<'n>(place: Place, values: impl IntoIterator<Item = (&'n str, Expr)>) -> Statement {
    let assignment = |(name, value): (&str, Expr)| Assignment {
        variable: Name { text: name.into(), place },
        path: Expr::default(),
        value,
    };
    let mut assignments: Vec<_> = values.into_iter().map(assignment).collect();
    sort_assignments(&mut assignments);
    Statement::new(place, Kind::Assign(assignments))
}

fn set_pc(place: Place, label: &str) -> Statement {
    assign(place, [("pc", Expr::of([&*quoted(label)]))])
}

fn top(field: &str) -> Expr {
    Expr::of(["Head", "(", "stack", ")", ".", field])
}

fn popped() -> Expr {
    Expr::of(["Tail", "(", "stack", ")"])
}

/// `stack` under a new frame, whose fields stand one to a line with their arrows aligned.
fn pushed(callee: &Signature, return_to: &Expr, stack: &Expr) -> Expr {
    let field = |name: &str, value: &Expr| {
        Expr::of(["     ", name, &" ".repeat(10usize.saturating_sub(name.len()).max(1)), "|->"]).then(2, value)
    };
    let mut fields = vec![field("procedure", &Expr::of([&*quoted(&callee.name)])), field("pc", return_to)];
    fields.extend(callee.saved().map(|name| field(name, &Expr::of([name]))));
    let (last, comma, end) = (fields.len() - 1, Expr::of([","]), Expr::of([" ", "]", " ", ">>"]));
    let closed =
        fields.into_iter().enumerate().map(|(index, it)| it.then(0, if index == last { &end } else { &comma }));
    let mut lines: Vec<Vec<Token>> = closed.flat_map(|field| field.lines).collect();
    lines[0].splice(..0, Expr::of(["<<", " ", "["]).lines.concat());
    lines.extend(Expr::of([" ", "\\o"]).then(1, stack).lines);
    Expr { lines }
}
