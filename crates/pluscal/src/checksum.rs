//! The checksums that follow `BEGIN TRANSLATION`.
//!
//! That of an algorithm is the CRC-32 of its tree written as a TLA+ record. Every space below is part of that format.

use itertools::Itertools;

use crate::ast::{AfterCall, Algorithm, Assignment, Binding, Block, Kind, Liveness, Process, Routine, Statement, Step};
use crate::expr::{Expr, Token};
use crate::options::{FAIRNESS_VERSION, Fairness, Options};

pub fn of_translation(text: &str) -> String {
    let mut hasher = crc32fast::Hasher::new();
    text.split(['\n', '\r']).for_each(|line| hasher.update(line.as_bytes()));
    format!("{:x}", hasher.finalize())
}

/// All `--fair` algorithms have the same one, so it cannot tell whether they have changed.
pub fn of_algorithm(algorithm: &Algorithm, options: &Options) -> String {
    let has_fairness = options.version >= FAIRNESS_VERSION;
    let mut digest = Digest { hasher: crc32fast::Hasher::new(), indent: 0, has_fairness, procedure: "" };
    if algorithm.is_fair {
        digest.put("fair");
    } else {
        digest.algorithm(algorithm);
    }
    format!("{:x}", digest.hasher.finalize())
}

struct Digest<'a> {
    hasher: crc32fast::Hasher,
    indent: usize,
    has_fairness: bool,
    procedure: &'a str,
}

impl<'a> Digest<'a> {
    /// A line break in `text` is followed by the current indent.
    fn put(&mut self, text: &str) -> &mut Self {
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.hasher.update(format!("\n{}", " ".repeat(self.indent)).as_bytes());
            }
            self.hasher.update(line.as_bytes());
        }
        self
    }

    /// What `inside` writes is indented by the width of `lead`.
    fn hang(&mut self, lead: &str, inside: impl FnOnce(&mut Self)) -> &mut Self {
        self.put(lead).indent += lead.len();
        inside(self);
        self.indent -= lead.len();
        self
    }

    fn list<T>(&mut self, lead: &str, items: &'a [T], item: impl Fn(&mut Self, &'a T)) -> &mut Self {
        self.hang(&format!("{lead}<<"), |this| this.items(items, item)).put(">>")
    }

    fn items<T>(&mut self, items: &'a [T], item: impl Fn(&mut Self, &'a T)) {
        for (index, it) in items.iter().enumerate() {
            item(self.put(if index > 0 { ", \n" } else { "" }), it);
        }
    }

    fn expression(&mut self, expression: &Expr) -> &mut Self {
        self.put("<< ");
        for (number, line) in expression.lines.iter().enumerate() {
            self.hasher.update(if number > 0 { b"\n" } else { b"" });
            for (index, token) in line.iter().enumerate() {
                self.put(if number + index > 0 { ", \"" } else { "\"" }).token(token).put("\"");
            }
        }
        self.put(" >>")
    }

    fn token(&mut self, Token { text, column, .. }: &Token) -> &mut Self {
        match text.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
            Some(contents) => self.put(r#"\"", ""#).put(contents).put(r#"", "\""#),
            None if text == "\\/" || text == "/\\" => self.put(&format!("(col{column}) {}", text.replace('\\', r"\\"))),
            None => self.put(if text.starts_with('\\') { "\\" } else { "" }).put(text),
        }
    }

    fn algorithm(&mut self, algorithm: &'a Algorithm) {
        let (kind, gap) = if algorithm.main.is_some() { ("uniprocess", " ") } else { ("multiprocess", "") };
        self.put(&format!("[type    {gap}|-> \"{kind}\", \n name  |-> \"{}\", \n", algorithm.name.text));
        self.list(&format!(" decls {gap}|-> "), &algorithm.globals, Self::variable);
        self.put(&format!(",\n defs  {gap}|-> ")).expression(&algorithm.definitions).put(",\n");
        self.list(&format!(" prcds {gap}|-> "), &algorithm.procedures, Self::procedure).put(",\n");
        match &algorithm.main {
            Some(main) => self.steps(" body  |-> ", &main.body),
            None => self.list(" procs |-> ", &algorithm.processes, Self::process),
        };
        self.put("]");
    }

    fn variable(&mut self, Binding { name, is_choice, value }: &Binding) {
        self.put(&format!("[var |-> \"{}\", eqOrIn |-> {}, val |-> ", name.text, relation(*is_choice)));
        self.expression(value).put("]");
    }

    fn procedure(&mut self, procedure: &'a Routine) {
        self.procedure = &procedure.name.text;
        self.put(&format!("[name   |-> \"{}\", \n", procedure.name.text));
        if self.has_fairness {
            self.liveness(&procedure.liveness);
        }
        self.list(" params |-> ", &procedure.parameters, Self::variable).put(",\n").code(procedure);
    }

    fn process(&mut self, Process { routine, is_set, id, fairness }: &'a Process) {
        self.put(&format!("[name   |-> \"{}\",", routine.name.text));
        if self.has_fairness {
            let fairness = fairness.map_or("unfair", |it| if it == Fairness::Weak { "wf" } else { "sf" });
            self.put(&format!("\n fairness |-> \"{fairness}\", ")).liveness(&routine.liveness);
        } else {
            self.put(" \n");
        }
        self.put(&format!(" eqOrIn |-> {},\n id     |-> ", relation(*is_set))).expression(id).put(",\n").code(routine);
    }

    fn liveness(&mut self, Liveness { strong, unfair, callees }: &Liveness) {
        let [unfair, strong, callees] =
            [unfair, strong, callees].map(|names| names.iter().map(|name| format!("\"{name}\"")).join(", "));
        self.put(&format!("minusLabels |-> <<{unfair}>>, plusLabels |-><<{strong}>>, "));
        self.put(&format!("proceduresCalled |-><<{callees}>>,\n"));
    }

    fn code(&mut self, routine: &'a Routine) {
        self.list(" decls  |-> ", &routine.locals, Self::variable).put(",\n");
        self.steps(" body   |-> ", &routine.body).put("]");
    }

    fn steps(&mut self, lead: &str, block: &'a Block) -> &mut Self {
        self.list(lead, &block.steps, |this, Step { label, body }| {
            this.put(&format!("[label |-> \"{}\",\n", label.text)).list(" stmts |-> ", body, Self::statement).put("]");
        })
    }

    fn head(&mut self, lead: &str, block: &'a Block) -> &mut Self {
        self.list(lead, &block.head, Self::statement)
    }

    fn written_head(&mut self, lead: &str, block: &'a Block) -> &mut Self {
        self.list(lead, if block.is_head_added { &[] } else { &block.head }, Self::statement)
    }

    fn statement(&mut self, statement: &'a Statement) {
        let procedure = self.procedure;
        match &statement.kind {
            Kind::Assign(all) => self.put("[type |-> \"assignment\",\n").list(" ass  |-> ", all, Self::assignment),
            Kind::If(test, [then, otherwise]) if statement.has_steps => {
                self.put("[type      |-> \"labelIf\",\n test      |-> ").expression(test).put(",\n");
                self.written_head(" unlabThen |-> ", then).put(",\n").steps(" labThen   |-> ", then).put(",\n");
                self.written_head(" unlabElse |-> ", otherwise)
                    .put(",\n")
                    .steps(" labElse   |-> ", otherwise)
                    .put("]\n");
                return;
            }
            Kind::If(test, [then, otherwise]) => {
                self.put("[type    |-> \"if\", \n test    |-> ").expression(test).put(",\n");
                self.head(" then |-> ", then).put(",\n").head(" else |-> ", otherwise)
            }
            Kind::Either(branches) if statement.has_steps => {
                self.put("[type    |-> \"labelEither\",\n").list(" clauses |-> ", branches, |this, branch| {
                    this.written_head("[unlabOr |-> ", branch).put(",\n").steps(" labOr   |-> ", branch).put("]\n");
                });
                self.put("]\n");
                return;
            }
            Kind::Either(branches) => {
                let all = |this: &mut Self| this.items(branches, |this, branch| _ = this.head("", branch));
                self.put("[type |-> \"either\", \n").hang(" ors  |-> << ", all).put(" >>")
            }
            Kind::While(test, body) => {
                self.put("[type    |-> \"while\", \n test    |-> ").expression(test).put(",\n");
                self.steps(" labDo   |-> ", body).put(",\n").head(" unlabDo |-> ", body)
            }
            Kind::With(Binding { name, is_choice, value }, body) => {
                self.put(&format!("[type   |-> \"with\", \n var    |-> \"{}\",\n", name.text));
                self.put(&format!(" eqOrIn |-> {},\n exp    |-> ", relation(*is_choice))).expression(value);
                self.put(",\n").head(" do     |-> ", body)
            }
            Kind::Await(it) => self.put("[type |-> \"when\", \n exp |-> ").expression(it),
            Kind::Print(it) => self.put("[type |-> \"print\", \n exp |-> ").expression(it),
            Kind::Assert(it) => self.put("[type |-> \"assert\", \n exp |-> ").expression(it),
            Kind::Skip | Kind::MacroCall(..) => self.put("[type |-> \"skip\""),
            Kind::Return => self.put(&format!("[type |-> \"return\", from |-> \"{procedure}\"")),
            Kind::Goto(label) => self.put(&format!("[type |-> \"goto\",  to |-> \"{}\"", label.text)),
            Kind::Call(callee, arguments, after) => {
                let (kind, field, value, lead) = match after {
                    AfterCall::Continue => ("call", "returnTo", "", " args     |-> "),
                    AfterCall::Return => ("callReturn", "from", procedure, "args     |-> "),
                    AfterCall::Goto(label) => ("callGoto", "after", &*label.text, "args     |-> "),
                };
                self.put(&format!("[type     |-> \"{kind}\",\n {field:<8} |-> \"{value}\",\n"));
                self.put(&format!(" to       |-> \"{}\",\n", callee.text));
                self.list(lead, arguments, |this, it| _ = this.expression(it)).put("]");
                if !matches!(after, AfterCall::Continue) {
                    self.put("\n").put(&" ".repeat(lead.len()));
                }
                return;
            }
        }
        .put("]");
    }

    fn assignment(&mut self, Assignment { variable, path, value }: &Assignment) {
        self.put(&format!("[lhs |-> [var |-> \"{}\", sub |-> ", variable.text)).expression(path);
        self.put("],\n rhs |-> ").expression(value).put("]");
    }
}

fn relation(is_choice: bool) -> &'static str {
    if is_choice { r#""\\in""# } else { "\"=\"" }
}
