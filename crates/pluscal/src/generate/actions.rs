//! A step as an action: a list of conjuncts, in which a variable is primed once it has been assigned.

use itertools::Itertools;

use super::{Changed, Generator};
use crate::ast::{Assignment, Binding, Block, Kind, Statement, Step};
use crate::expr::Expr;
use crate::labels::assigned_twice;
use crate::{Result, error};

const BULLET: &str = "/\\ ";
/// One variable with a name no longer than this is kept by `x' = x`.
const SHORT_NAME: usize = 5;

impl Generator<'_> {
    pub(super) fn action(&mut self, name: &str, parameter: &str, step: &Step) -> Result<()> {
        let start = self.page.text.len();
        let column = self.page.put(name).put(parameter).put(" == ").column();
        let (mut changed, all) = (vec![false; self.variables.len()], vec![true; self.variables.len()]);
        match &step.body[..] {
            [only] if self.after(&step.body, changed.clone()) == all => {
                // Lines break where they would if the one conjunct had a bullet.
                self.width -= BULLET.len();
                self.statement(only, &mut changed)?;
                self.width += BULLET.len();
            }
            body => self.conjuncts(body, &mut changed)?,
        }
        self.unchanged(column, &changed, &all, true);
        self.page.attribute(start, step.label.place.span);
        self.page.end_paragraph();
        Ok(())
    }

    /// What may have changed once these statements have run.
    fn after(&self, statements: &[Statement], mut changed: Changed) -> Changed {
        for statement in statements {
            if let Kind::Assign(assignments) = &statement.kind {
                for &index in assignments.iter().filter_map(|it| self.index.get(&it.variable.text)) {
                    changed[index] = true;
                }
            }
            changed = statement.blocks().iter().fold(changed, |changed, block| self.after(&block.head, changed));
        }
        changed
    }

    fn conjuncts(&mut self, statements: &[Statement], changed: &mut Changed) -> Result<()> {
        let column = self.page.column();
        if statements.is_empty() {
            self.page.put(BULLET).put("TRUE");
        }
        for (index, statement) in statements.iter().enumerate() {
            if index > 0 {
                self.page.line(column);
            }
            self.page.put(BULLET);
            self.statement(statement, changed)?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement, changed: &mut Changed) -> Result<()> {
        let (start, column) = (self.page.text.len(), self.page.column());
        match &statement.kind {
            Kind::Assign(assignments) => self.assignments(assignments, changed)?,
            Kind::If(test, branches) => {
                self.framed("IF ", test, "", changed);
                self.page.line(column + 3);
                self.branches(["THEN ", "ELSE "], branches, changed)?;
            }
            Kind::Either(branches) => self.branches(["\\/ "; 2], branches, changed)?,
            Kind::With(binding, body) => self.with(binding, &body.head, changed)?,
            Kind::Await(condition) => self.framed("", condition, "", changed),
            Kind::Print(value) => self.framed("PrintT(", value, ")", changed),
            Kind::Assert(condition) => {
                self.framed("Assert(", condition, ", ", changed);
                let message = format!("\"Failure of assertion at {}.\")", statement.place);
                if self.page.column() + message.len() >= self.width {
                    self.page.line(column + "Assert(".len());
                }
                self.page.put(&message);
            }
            Kind::Skip => _ = self.page.put("TRUE"),
            Kind::While(..) | Kind::Call(..) | Kind::Return | Kind::Goto(_) | Kind::MacroCall(..) => {
                return Err(error("pluscal-label", statement.place.span, "a label must follow this statement"));
            }
        }
        self.page.attribute(start, statement.place.span);
        Ok(())
    }

    fn framed(&mut self, before: &str, expression: &Expr, after: &str, changed: &Changed) {
        let expression = self.in_context(expression, &self.subscript, changed);
        self.page.put(before).expression(&expression).put(after);
    }

    /// Each branch keeps what only the others change.
    fn branches(&mut self, [first, later]: [&str; 2], branches: &[Block], changed: &mut Changed) -> Result<()> {
        let column = self.page.column();
        let any = branches.iter().fold(changed.clone(), |any, branch| self.after(&branch.head, any));
        for (index, branch) in branches.iter().enumerate() {
            let inner = if index == 0 { self.page.put(first) } else { self.page.line(column).put(later) }.column();
            let mut own = changed.clone();
            self.conjuncts(&branch.head, &mut own)?;
            self.unchanged(inner, &own, &any, first != later);
        }
        *changed = any;
        Ok(())
    }

    fn with(&mut self, binding: &Binding, body: &[Statement], changed: &mut Changed) -> Result<()> {
        let column = self.page.column();
        let [open, relation, close] = if binding.is_choice { ["\\E ", " \\in ", ":"] } else { ["LET ", " == ", " IN"] };
        self.page.put(open).token(&binding.name.text, Some(binding.name.place.span));
        self.framed(relation, &binding.value, close, changed);
        self.page.line(column + 2);
        if let [only] = body { self.statement(only, changed) } else { self.conjuncts(body, changed) }
    }

    fn assignments(&mut self, assignments: &[Assignment], changed: &mut Changed) -> Result<()> {
        let (column, before) = (self.page.column(), changed.clone());
        let groups = assignments.chunk_by(|left, right| left.variable.text == right.variable.text).collect_vec();
        for (position, group) in groups.iter().enumerate() {
            let variable = &group[group.len() - 1].variable;
            let refuse = |message| Err(error("pluscal-assignment", variable.place.span, message));
            let Some(&index) = self.index.get(&variable.text) else {
                let advice = primed_syntax::did_you_mean(&variable.text, self.index.keys().map(|name| &**name));
                let advice = advice.map(|advice| format!("; {advice}")).unwrap_or_default();
                let name = &variable.text;
                return refuse(format!("`{name}` is assigned, but is not one of the algorithm's variables{advice}"));
            };
            if before[index] || group.len() > 1 && group.iter().any(|it| it.path.is_empty()) {
                return refuse(assigned_twice(&variable.text));
            }
            changed[index] = true;
            if position > 0 {
                self.page.line(column);
            }
            self.page.put(if groups.len() > 1 { BULLET } else { "" });
            self.update(group, self.variables[index].is_per_process, &before);
        }
        if groups.is_empty() {
            self.page.put("TRUE");
        }
        Ok(())
    }

    /// All of a statement's assignments to one variable.
    fn update(&mut self, group: &[Assignment], is_per_process: bool, changed: &Changed) {
        let Assignment { variable, path, value } = &group[0];
        self.page.put(&variable.text).put("' = ");
        if !is_per_process && path.is_empty() {
            return self.operand(&self.in_context(value, &self.subscript, changed));
        }
        let column = self.page.put("[").put(&variable.text).put(" EXCEPT ").column();
        for (index, Assignment { path, value, .. }) in group.iter().enumerate() {
            if index > 0 {
                self.page.put(",").line(column);
            }
            self.page.put("!");
            if is_per_process {
                self.page.expression(&self.subscript);
            }
            self.framed("", path, " = ", changed);
            self.framed("", value, "", changed);
        }
        self.page.put("]");
    }

    /// A conjunct in `column` for the variables of `wanted` that have not changed.
    fn unchanged(&mut self, column: usize, changed: &Changed, wanted: &Changed, wraps: bool) {
        let kept = self.variables.iter().enumerate().filter(|&(at, _)| wanted[at] && !changed[at]);
        let names = kept.map(|(_, variable)| &*variable.name.text).collect_vec();
        if names.is_empty() {
            return;
        }
        let page = self.page.line(column).put(BULLET);
        match names[..] {
            [name] if name.len() <= SHORT_NAME => page.put(name).put("' = ").put(name),
            [name] => page.put("UNCHANGED ").put(name),
            _ if !wraps => page.put("UNCHANGED <<").put(&names.join(", ")).put(">>"),
            _ => {
                let margin = page.put("UNCHANGED << ").column();
                page.put(names[0]);
                for name in &names[1..] {
                    if page.put(", ").column() + name.len() > self.width {
                        page.line(margin);
                    }
                    page.put(name);
                }
                page.put(" >>")
            }
        };
    }
}
