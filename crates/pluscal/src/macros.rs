//! Replaces each macro call by the macro's body. A macro can call only those defined before it.

use crate::ast::{Algorithm, Assignment, Block, Kind, Macro, Name, Place, Statement};
use crate::expr::Expr;
use crate::lexer::is_name;
use crate::{MAX_DEPTH, Result, error};

/// Macros that call macros can double an algorithm's size with each line.
const MAX_TOKENS: usize = 1_000_000;

struct Expander {
    macros: Vec<Macro>,
    tokens_left: usize,
}

struct Call<'c> {
    parameters: &'c [Name],
    arguments: &'c [Expr],
    place: Place,
}

pub fn expand(algorithm: &mut Algorithm) -> Result<()> {
    let mut expander = Expander { macros: Vec::new(), tokens_left: MAX_TOKENS };
    for mut definition in std::mem::take(&mut algorithm.macros) {
        let Name { text, place } = &definition.name;
        if expander.macros.iter().any(|it| it.name.text == *text) {
            return Err(error("pluscal-duplicate", place.span, format!("the macro `{text}` is already defined")));
        }
        expander.block(&mut definition.body, 0)?;
        expander.macros.push(definition);
    }
    algorithm.routines_mut().try_for_each(|routine| expander.block(&mut routine.body, 0))
}

impl Expander {
    fn block(&mut self, block: &mut Block, depth: usize) -> Result<()> {
        for mut statement in std::mem::take(&mut block.head) {
            let Kind::MacroCall(name, arguments) = &statement.kind else {
                statement.blocks_mut().iter_mut().try_for_each(|inner| self.block(inner, depth + 1))?;
                block.head.push(statement);
                continue;
            };
            let Some(definition) = self.macros.iter().find(|it| it.name.text == name.text) else {
                let message = format!("no macro `{}` is defined above", name.text);
                let unknown = error("pluscal-unknown-name", name.place.span, message);
                return Err(Box::new(unknown.with_help("a procedure is called with `call`")));
            };
            check_arity(name, definition.parameters.len(), arguments.len())?;
            let mut body = definition.body.clone();
            let call = Call { parameters: &definition.parameters, arguments, place: statement.place };
            call.substitute(&mut body, depth, &mut self.tokens_left)?;
            body.head[0].label = statement.label;
            block.head.append(&mut body.head);
        }
        Ok(())
    }
}

pub fn check_arity(name: &Name, wanted: usize, given: usize) -> Result<()> {
    let plural = if wanted == 1 { "" } else { "s" };
    let message = || format!("`{}` takes {wanted} argument{plural}, but is given {given}", name.text);
    if wanted == given { Ok(()) } else { Err(error("pluscal-arguments", name.place.span, message())) }
}

impl Call<'_> {
    fn argument(&self, name: &str) -> Option<&Expr> {
        self.parameters.iter().position(|it| it.text == name).map(|index| &self.arguments[index])
    }

    fn substitute(&self, block: &mut Block, depth: usize, tokens_left: &mut usize) -> Result<()> {
        for statement in &mut block.head {
            let size = self.size_of(statement);
            *tokens_left = tokens_left.checked_sub(size).filter(|_| depth < MAX_DEPTH).ok_or_else(|| {
                error("pluscal-too-large", self.place.span, "this macro call expands to too large an algorithm")
            })?;
            statement.place.call = Some((self.place.line, self.place.column));
            for expression in statement.expressions_mut() {
                *expression = expression.substituted(true, |token| self.argument(&token.text).cloned());
            }
            if let Kind::Assign(assignments) = &mut statement.kind {
                assignments.iter_mut().try_for_each(|assignment| self.retarget(assignment))?;
            }
            statement.blocks_mut().iter_mut().try_for_each(|inner| self.substitute(inner, depth + 1, tokens_left))?;
        }
        Ok(())
    }

    /// About how many tokens a statement will have, without those inside it.
    fn size_of(&self, statement: &mut Statement) -> usize {
        let size = |text: &str| self.argument(text).map_or(1, |it| it.lines.len() + it.tokens().count());
        let targets = match &statement.kind {
            Kind::Assign(assignments) => assignments.iter().map(|it| size(&it.variable.text)).sum(),
            _ => 1,
        };
        let expressions = statement.expressions_mut();
        targets + expressions.iter().flat_map(|it| it.tokens()).map(|token| size(&token.text)).sum::<usize>()
    }

    /// An assignment to a parameter assigns to the argument, which may be a part of a variable.
    fn retarget(&self, assignment: &mut Assignment) -> Result<()> {
        let Some(mut path) = self.argument(&assignment.variable.text).cloned() else { return Ok(()) };
        let first = path.lines[0].remove(0);
        let span = first.origin.unwrap_or(self.place.span);
        if !is_name(&first.text) {
            let problem = error("pluscal-assignment", span, "the macro assigns to this argument, which is no variable");
            return Err(Box::new(problem.with_related(assignment.variable.place.span, "here")));
        }
        assignment.variable = Name { text: first.text, place: Place { span, ..self.place } };
        assignment.path = path.flush_left().then(0, &assignment.path);
        Ok(())
    }
}
