//! The parser, through its public interface.

mod config;
mod errors;
mod expressions;
mod limits;
mod modules;
mod places;
mod shape;

use primed_syntax::ast::{Definition, DefinitionKind, Expr, Module, Unit};
use primed_syntax::{Diagnostic, FileId, parse_modules};

fn in_module(body: &str) -> String {
    format!("---- MODULE M ----\n{body}\n====\n")
}

fn try_parse(text: &str) -> Result<Module, Diagnostic> {
    parse_modules(FileId(0), text).map(|mut file| file.modules.remove(0).module)
}

fn parse(body: &str) -> Module {
    try_parse(&in_module(body)).unwrap()
}

fn first_body(module: &Module) -> &Expr {
    match &module.units[0] {
        Unit::Definition(Definition { kind: DefinitionKind::Operator { body, .. }, .. }) => body,
        other => panic!("not an operator definition: {other:?}"),
    }
}
