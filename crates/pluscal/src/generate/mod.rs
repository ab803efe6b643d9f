//! Writes the TLA+ of an algorithm, in the layout of `pcal.trans`.

mod actions;
mod declarations;
mod operands;
mod specification;

use primed_syntax::Diagnostic;
use rustc_hash::FxHashMap;

use crate::ast::{Algorithm, Binding, Name, Step};
use crate::control::Control;
use crate::expr::{Expr, Token};
use crate::layout::Page;
use crate::{Options, Result, error};

struct Variable {
    name: Name,
    /// Whether it holds a function, with a value for each process.
    is_per_process: bool,
}

/// For each variable, whether the step has assigned it so far.
type Changed = Vec<bool>;

struct Generator<'g> {
    algorithm: &'g Algorithm,
    control: &'g Control,
    options: &'g Options,
    /// The globals come first.
    variables: Vec<Variable>,
    globals: usize,
    index: FxHashMap<String, usize>,
    /// `[self]` or the like, for the process being written. Empty if there are no processes.
    subscript: Expr,
    /// The column that lines should end before.
    width: usize,
    page: Page,
    warnings: &'g mut Vec<Diagnostic>,
}

/// `comments` open the text.
pub fn generate(
    algorithm: &Algorithm,
    control: &Control,
    options: &Options,
    comments: &[String],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Page> {
    let (variables, globals) = variables(algorithm, control);
    if variables.is_empty() {
        return Err(error("pluscal-no-variables", algorithm.name.place.span, "the algorithm has no variables"));
    }
    let index = variables.iter().enumerate().map(|(index, it)| (it.name.text.clone(), index)).collect();
    let (subscript, page) = Default::default();
    let width = options.line_width;
    let mut generator =
        Generator { algorithm, control, options, variables, globals, index, subscript, width, page, warnings };
    for comment in comments {
        generator.page.put(comment).line(0);
    }
    generator.declarations();
    generator.init();
    generator.routines()?;
    generator.specification();
    Ok(generator.page)
}

/// All variables, and how many are global.
fn variables(algorithm: &Algorithm, control: &Control) -> (Vec<Variable>, usize) {
    let has_processes = algorithm.main.is_none();
    let declared = |is_per_process| move |it: &Binding| Variable { name: it.name.clone(), is_per_process };
    let own =
        |text: &str| Variable { name: Name { text: text.into(), ..Name::default() }, is_per_process: has_processes };
    let mut variables = Vec::from_iter(control.has_pc.then(|| own("pc")));
    variables.extend(algorithm.globals.iter().map(declared(false)));
    variables.extend(algorithm.procedures.first().map(|_| own("stack")));
    let globals = variables.len();
    for procedure in &algorithm.procedures {
        variables.extend(procedure.parameters.iter().chain(&procedure.locals).map(declared(has_processes)));
    }
    for process in &algorithm.processes {
        variables.extend(process.routine.locals.iter().map(declared(process.is_set)));
    }
    (variables, globals)
}

fn own_subscript() -> Expr {
    Expr::of(["[", "self", "]"])
}

impl Generator<'_> {
    fn has_processes(&self) -> bool {
        self.algorithm.main.is_none()
    }

    fn routines(&mut self) -> Result<()> {
        let algorithm = self.algorithm;
        for (index, (routine, actions)) in algorithm.routines().zip(&self.control.actions).enumerate() {
            let process = index.checked_sub(algorithm.procedures.len()).and_then(|it| algorithm.processes.get(it));
            let parameter;
            (self.subscript, parameter) = match process {
                Some(process) if !process.is_set => (process.id.bracketed(), ""),
                _ if self.has_processes() => (own_subscript(), "(self)"),
                _ => (Expr::default(), ""),
            };
            let name = &routine.name.text;
            for action in actions {
                let whole = if name.is_empty() { "Next" } else { name };
                self.action(if self.control.has_pc { &action.label.text } else { whole }, parameter, action)?;
            }
            if self.control.has_pc && !name.is_empty() {
                self.any_of(&routine.name, parameter, actions);
            }
        }
        Ok(())
    }

    fn any_of(&mut self, name: &Name, parameter: &str, actions: &[Step]) {
        let start = self.page.text.len();
        let indent = self.page.put(&name.text).put(parameter).put(" == ").column() + 2;
        for (index, Step { label, .. }) in actions.iter().enumerate() {
            if index > 0 {
                if self.page.column() + 7 + label.text.len() + parameter.len() > self.width {
                    self.page.line(indent);
                }
                self.page.put(" \\/ ");
            }
            self.page.token(&format!("{}{parameter}", label.text), Some(label.place.span));
        }
        self.page.attribute(start, name.place.span);
        self.page.end_paragraph();
    }

    /// With a prime on each variable that has changed, and `subscript` on each that is per process.
    fn in_context(&self, expression: &Expr, subscript: &Expr, changed: &[bool]) -> Expr {
        expression.substituted(false, |token| {
            let &index = self.index.get(&token.text)?;
            // The algorithm's own `pc` and `stack` are the whole functions; the translator's are one process's.
            let is_added = index < self.globals && token.origin.is_none();
            let is_primed = changed.get(index) == Some(&true) && !is_added;
            let mut new = Expr { lines: vec![vec![Token { column: 0, ..token.clone() }]] };
            if is_primed {
                new = new.then(0, &Expr::of(["'"]));
            }
            if self.variables[index].is_per_process && (is_added || index >= self.globals) {
                new = new.then(0, subscript);
            }
            new.lines.iter_mut().flatten().for_each(|it| it.origin = token.origin);
            Some(new)
        })
    }
}
