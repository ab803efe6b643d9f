//! The variables, the definitions and the initial predicate.

use std::ops::Range;

use super::{Generator, own_subscript};
use crate::ast::{Binding, Process, Routine};
use crate::expr::Expr;
use crate::layout::Page;
use crate::parser::DEFAULT_VALUE;

const INIT: &str = "Init == ";

impl Generator<'_> {
    pub(super) fn declarations(&mut self) {
        let (algorithm, count) = (self.algorithm, self.variables.len());
        if algorithm.uses.default_value {
            self.page.put("CONSTANT ").put(DEFAULT_VALUE).line(0);
        }
        if algorithm.definitions.is_empty() {
            self.declare(0..count);
        } else {
            self.declare(0..self.globals);
            self.page.line(0).put("(* define statement *)").line(0).expression(&algorithm.definitions).end_paragraph();
            self.declare(self.globals..count);
        }
        self.page.line(0).put("vars == << ");
        self.list(0..count);
        if self.page.column() + " >>".len() >= self.width {
            self.page.line("vars ==".len());
        }
        self.page.put(" >>").end_paragraph();
        for (index, Process { is_set, id, .. }) in algorithm.processes.iter().enumerate() {
            let (open, close) = if *is_set { ("(", ")") } else { ("{", "}") };
            self.page.put(if index == 0 { "ProcSet == " } else { " \\cup " }).put(open).expression(id).put(close);
        }
        if self.has_processes() {
            self.page.end_paragraph();
        }
    }

    fn declare(&mut self, variables: Range<usize>) {
        if !variables.is_empty() {
            self.page.put(if variables.len() == 1 { "VARIABLE " } else { "VARIABLES " });
            self.list(variables);
            self.page.line(0);
        }
    }

    fn list(&mut self, variables: Range<usize>) {
        let margin = self.page.column();
        for (index, variable) in self.variables[variables].iter().enumerate() {
            if self.page.put(if index > 0 { ", " } else { "" }).column() + variable.name.text.len() >= self.width {
                self.page.line(margin);
            }
            self.page.token(&variable.name.text, Some(variable.name.place.span));
        }
    }

    pub(super) fn init(&mut self) {
        let algorithm = self.algorithm;
        self.page.put(INIT);
        self.initialise("Global variables", &algorithm.globals, Self::plain_value);
        for Routine { name, parameters, locals, .. } in &algorithm.procedures {
            let value = if self.has_processes() { Self::procedure_value } else { Self::plain_value };
            self.initialise(&format!("Procedure {}", name.text), &[&parameters[..], locals].concat(), value);
        }
        for process in &algorithm.processes {
            let Routine { name, locals, .. } = &process.routine;
            self.initialise(&format!("Process {}", name.text), locals, |this, it| this.process_value(process, it));
        }
        if !algorithm.procedures.is_empty() {
            let empty = if self.has_processes() { "[self \\in ProcSet |-> << >>]" } else { "<< >>" };
            self.init_line().put("/\\ stack = ").put(empty);
        }
        if self.control.has_pc {
            self.first_labels();
        }
        self.page.end_paragraph();
    }

    fn init_line(&mut self) -> &mut Page {
        if self.page.column() == INIT.len() { &mut self.page } else { self.page.line(INIT.len()) }
    }

    fn initialise(&mut self, title: &str, variables: &[Binding], value: impl Fn(&mut Self, &Binding)) {
        if !variables.is_empty() {
            self.init_line().put("(* ").put(title).put(" *)");
        }
        for variable in variables {
            let start = self.init_line().put("/\\ ").text.len();
            self.page.put(&variable.name.text).put(if variable.is_choice { " \\in " } else { " = " });
            value(self, variable);
            let (name, last) = (variable.name.place.span, variable.value.tokens().last().and_then(|it| it.origin));
            self.page.attribute(start, name.to(last.unwrap_or(name)));
        }
    }

    fn plain_value(&mut self, variable: &Binding) {
        self.operand(&variable.value);
    }

    fn procedure_value(&mut self, variable: &Binding) {
        let value = self.in_context(&variable.value, &own_subscript(), &[]);
        self.page.put("[ self \\in ProcSet |-> ").expression(&value).put("]");
    }

    fn process_value(&mut self, process: &Process, variable: &Binding) {
        if !process.is_set {
            return self.bare_operand(&variable.value);
        }
        let (open, arrow, subscript) = if variable.is_choice {
            let any = Expr::of(["[", "CHOOSE", " ", "self", " ", "\\in"]).then(2, &process.id);
            ("[", " -> ", any.then(1, &Expr::of([":", " ", "TRUE", "]"])))
        } else {
            ("[self \\in ", " |-> ", own_subscript())
        };
        let value = self.in_context(&variable.value, &subscript, &[]);
        self.page.put(open).expression(&process.id).put(arrow).expression(&value).put("]");
    }

    fn first_labels(&mut self) {
        let algorithm = self.algorithm;
        let first = |routine: &Routine| format!("\"{}\"", routine.body.steps[0].label.text);
        let page = self.init_line().put("/\\ pc = ");
        if let Some(main) = &algorithm.main {
            page.put(&first(main));
            return;
        }
        let column = page.put("[self \\in ProcSet |-> ").column();
        for (index, Process { routine, is_set, id, .. }) in algorithm.processes.iter().enumerate() {
            if algorithm.processes.len() > 1 {
                if index == 0 {
                    page.put("CASE ")
                } else {
                    page.line(column + 2).put("[] ")
                };
                page.put(if *is_set { "self \\in " } else { "self = " }).expression(id).put(" -> ");
            }
            page.put(&first(routine));
        }
        page.put("]");
    }
}
