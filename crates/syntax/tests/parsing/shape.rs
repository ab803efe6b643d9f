//! Writes a tree as nested lists, so that tests can state its shape.

use primed_syntax::ast::{Bound, Expr, ExprKind, Key, Name, Selector, SelectorKind, Update};

pub fn shape(expr: &Expr) -> String {
    match &expr.kind {
        ExprKind::Int(value) => value.to_string(),
        ExprKind::HugeInt(text) => format!("huge:{text}"),
        ExprKind::Decimal(text) => text.clone(),
        ExprKind::String(text) => format!("{text:?}"),
        ExprKind::Name(name, arguments) => call(name, arguments),
        ExprKind::Path(path) => join(path.iter().map(selector), "!"),
        ExprKind::Operation(name, operands) => list(&name.text, operands),
        ExprKind::Product(factors) => list("product", factors),
        ExprKind::Bullets(junction, items) => list(&format!("{junction:?}"), items),
        ExprKind::Parenthesized(inner) => shape(inner),
        ExprKind::Label { name, params, body } => list(&format!("{}[{}]::", name.text, names(params)), [&**body]),
        ExprKind::Lambda(params, body) => list(&format!("lambda {}", names(params)), [&**body]),
        ExprKind::Bounded(binder, bounds, body) => {
            list(&format!("{binder:?} {}", join(bounds.iter().map(bound), " ")), [&**body])
        }
        ExprKind::Unbounded { binder, names: all, body, .. } => list(&format!("{binder:?} {}", names(all)), [&**body]),
        ExprKind::Set(items) => list("set", items),
        ExprKind::Tuple(items) => list("tuple", items),
        ExprKind::Record(all) => format!("(record {})", fields(all)),
        ExprKind::RecordSet(all) => format!("(records {})", fields(all)),
        ExprKind::FunctionSet(from, to) => list("->", [&**from, to]),
        ExprKind::Index(function, keys) => list("index", std::iter::once(&**function).chain(keys)),
        ExprKind::Field(record, name) => format!("{}.{}", shape(record), name.text),
        ExprKind::Except(base, all) => format!("(except {} {})", shape(base), join(all.iter().map(update), " ")),
        ExprKind::If { condition, then, otherwise } => list("if", [&**condition, then, otherwise]),
        ExprKind::Case { arms, other } => {
            list("case", arms.iter().flat_map(|(condition, value)| [condition, value]).chain(other.as_deref()))
        }
        ExprKind::Let(units, body) => list(&format!("let:{}", units.len()), [&**body]),
        ExprKind::Subscripted { form, action, subscript } => list(&format!("{form:?}"), [&**action, subscript]),
        ExprKind::AssumeProve(sequent) => list(&format!("assume:{}", sequent.hypotheses.len()), [&sequent.goal]),
    }
}

fn join(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts.into_iter().collect::<Vec<_>>().join(separator)
}

fn list<'a>(head: &str, items: impl IntoIterator<Item = &'a Expr>) -> String {
    format!("({})", join(std::iter::once(head.to_owned()).chain(items.into_iter().map(shape)), " "))
}

fn call(name: &Name, arguments: &[Expr]) -> String {
    if arguments.is_empty() { name.text.clone() } else { list(&name.text, arguments) }
}

fn names(names: &[Name]) -> String {
    join(names.iter().map(|name| name.text.clone()), ",")
}

fn bound(bound: &Bound) -> String {
    let (names, set) = (names(&bound.names), shape(&bound.set));
    if bound.is_tuple { format!("<{names}>:{set}") } else { format!("{names}:{set}") }
}

fn fields(fields: &[(Name, Expr)]) -> String {
    join(fields.iter().map(|(name, value)| format!("{}:{}", name.text, shape(value))), " ")
}

fn update(update: &Update) -> String {
    let keys = update.path.iter().map(|key| match key {
        Key::Field(name) => format!(".{}", name.text),
        Key::Index(keys, _) => list("at", keys),
    });
    format!("{}={}", join(keys, ""), shape(&update.value))
}

fn selector(selector: &Selector) -> String {
    match &selector.kind {
        SelectorKind::Name(name, arguments) => call(name, arguments),
        SelectorKind::Arguments(arguments) => list("arguments", arguments),
        other => format!("{other:?}"),
    }
}
