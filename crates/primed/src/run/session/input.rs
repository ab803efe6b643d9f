//! Tells expressions from definitions, and finished ones from unfinished.

use primed_syntax::ast::Unit;
use primed_syntax::{FileId, parse_modules};

use super::{QUESTION, ROOT};

/// What a text is, by its syntax alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Expression,
    /// Of these names.
    Definitions(Vec<String>),
    Extends(Vec<String>),
}

impl Input {
    /// Also says whether the text ends too early. A wrong one is what it goes on being for longest.
    pub fn of(text: &str) -> (Self, bool) {
        let parse = |before: &str| {
            let head = format!("---- MODULE {ROOT} ----\n{before}");
            let parsed = parse_modules(FileId(0), &format!("{head}{text}\n====\n"));
            parsed.map_err(|error| (error.span.unwrap_or_default().start as usize).saturating_sub(head.len()))
        };
        let Err(as_expression) = parse(&format!("{QUESTION} ==\n")) else { return (Self::Expression, false) };
        match parse("") {
            Ok(parsed) => {
                let module = &parsed.modules[0].module;
                let name =
                    |unit: &Unit| if let Unit::Definition(it) = unit { Some(it.name.text.clone()) } else { None };
                let names: Vec<_> = module.units.iter().filter_map(name).collect();
                if module.units.is_empty() && !module.extends.is_empty() {
                    return (Self::Extends(module.extends.iter().map(|name| name.text.clone()).collect()), false);
                }
                let lacks_body = names.is_empty() && matches!(module.units.last(), Some(Unit::Recursive(_)));
                (Self::Definitions(names), lacks_body)
            }
            Err(as_unit) if as_unit > as_expression => (Self::Definitions(Vec::new()), as_unit >= text.len()),
            Err(_) => (Self::Expression, as_expression >= text.len()),
        }
    }
}
