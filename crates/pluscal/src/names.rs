//! Gives each label, routine and variable a name that no other has, since TLA+ puts them all in one scope.

use primed_syntax::Diagnostic;
use rustc_hash::FxHashMap;

use crate::ast::{AfterCall, Algorithm, Binding, Block, Kind, Name, Routine, Statement, sort_assignments};
use crate::expr::{Expr, Token};
use crate::parser::DEFAULT_VALUE;
use crate::{Result, error};

/// Of two things with one name, the earlier sort is renamed. A global never is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    Global,
    Label,
    Procedure,
    Process,
    ProcessVariable,
    ProcedureVariable,
    Parameter,
}

impl Sort {
    fn title(self) -> &'static str {
        match self {
            Self::Global => "Global variable",
            Self::Label => "Label",
            Self::Procedure => "Procedure",
            Self::Process => "Process",
            Self::ProcessVariable => "Process variable",
            Self::ProcedureVariable => "Procedure variable",
            Self::Parameter => "Parameter",
        }
    }

    /// Variables and parameters share one.
    fn namespace(self) -> u8 {
        self.min(Self::ProcessVariable) as u8
    }
}

struct Symbol {
    sort: Sort,
    name: Name,
    /// The kind and the name of the routine that it belongs to.
    owner: (&'static str, String),
    unique: String,
}

#[derive(Default)]
struct Symbols {
    all: Vec<Symbol>,
    /// By namespace, owner and name.
    index: FxHashMap<(u8, String, String), usize>,
}

const NO_OWNER: (&str, &str) = ("", "");

/// Gives a comment for each name that changed.
pub fn make_unique(algorithm: &mut Algorithm, warnings: &mut Vec<Diagnostic>) -> Result<Vec<String>> {
    let mut symbols = Symbols::of(algorithm)?;
    if let Some(symbol) = symbols.all.iter().find(|it| algorithm.uses.default_value && it.name.text == DEFAULT_VALUE) {
        return Err(error("pluscal-duplicate", symbol.name.place.span, format!("`{DEFAULT_VALUE}` is reserved")));
    }
    let comments = symbols.disambiguate();
    let procedures = algorithm.procedures.len();
    for (index, routine) in algorithm.routines_mut().enumerate() {
        let sort = if index < procedures { Sort::Procedure } else { Sort::Process };
        Scope { symbols: &symbols, owner: routine.name.text.clone(), warnings }.routine(routine, sort)?;
    }
    Ok(comments)
}

impl Symbols {
    fn of(algorithm: &Algorithm) -> Result<Self> {
        let mut symbols = Self::default();
        for text in ["pc"].into_iter().chain(algorithm.procedures.first().map(|_| "stack")) {
            symbols.add(Sort::Global, &Name { text: text.into(), ..Name::default() }, NO_OWNER)?;
        }
        symbols.add_variables(Sort::Global, &algorithm.globals, NO_OWNER)?;
        for Routine { name, parameters, locals, body, .. } in &algorithm.procedures {
            let owner = ("procedure", &*name.text);
            symbols.add(Sort::Procedure, name, NO_OWNER)?;
            symbols.add_variables(Sort::ProcedureVariable, locals, owner)?;
            symbols.add_variables(Sort::Parameter, parameters, owner)?;
            symbols.add_labels(body, owner)?;
        }
        for Routine { name, locals, body, .. } in algorithm.processes.iter().map(|process| &process.routine) {
            let owner = ("process", &*name.text);
            symbols.add(Sort::Process, name, NO_OWNER)?;
            symbols.add_variables(Sort::ProcessVariable, locals, owner)?;
            symbols.add_labels(body, owner)?;
        }
        algorithm.main.iter().try_for_each(|main| symbols.add_labels(&main.body, NO_OWNER))?;
        Ok(symbols)
    }

    fn add_variables(&mut self, sort: Sort, variables: &[Binding], owner: (&'static str, &str)) -> Result<()> {
        variables.iter().try_for_each(|variable| self.add(sort, &variable.name, owner))
    }

    fn add_labels(&mut self, block: &Block, owner: (&'static str, &str)) -> Result<()> {
        let steps = block.steps.iter().map(|step| (Some(&step.label), &step.body));
        for (label, statements) in [(None, &block.head)].into_iter().chain(steps) {
            label.map(|label| self.add(Sort::Label, label, owner)).transpose()?;
            statements.iter().flat_map(Statement::blocks).try_for_each(|inner| self.add_labels(inner, owner))?;
        }
        Ok(())
    }

    fn add(&mut self, sort: Sort, name: &Name, owner: (&'static str, &str)) -> Result<()> {
        let global = self.find(Sort::Global, "", &name.text).filter(|_| sort >= Sort::ProcessVariable);
        if let Some(first) = global.or(self.find(sort, owner.1, &name.text)).map(|it| it.name.place) {
            let duplicate = |why| error("pluscal-duplicate", name.place.span, format!("`{}` is {why}", name.text));
            return Err(match first.line {
                0 => duplicate("a variable of the translation"),
                _ => Box::new(duplicate("already declared").with_related(first.span, "first here")),
            });
        }
        self.index.insert((sort.namespace(), owner.1.into(), name.text.clone()), self.all.len());
        self.all.push(Symbol { sort, name: name.clone(), owner: (owner.0, owner.1.into()), unique: name.text.clone() });
        Ok(())
    }

    fn find(&self, sort: Sort, owner: &str, name: &str) -> Option<&Symbol> {
        self.index.get(&(sort.namespace(), owner.into(), name.into())).map(|&at| &self.all[at])
    }

    /// A name grows by `_`, then by its owner's letters, then by digits, until it is alone.
    fn disambiguate(&mut self) -> Vec<String> {
        let mut users: FxHashMap<String, usize> = FxHashMap::default();
        self.all.iter().for_each(|symbol| *users.entry(symbol.unique.clone()).or_default() += 1);
        let mut renamable: Vec<_> = self.all.iter_mut().filter(|symbol| symbol.sort != Sort::Global).collect();
        renamable.sort_by_key(|symbol| symbol.sort);
        let mut comments = Vec::new();
        for Symbol { sort, name: Name { text, place }, owner: (kind, owner), unique } in renamable {
            let Some(count) = users.get_mut(text).filter(|count| **count > 1) else { continue };
            *count -= 1;
            let mut suffix =
                ['_'].into_iter().chain(owner.chars()).chain(std::iter::repeat((b'0' + *sort as u8).into()));
            while users.contains_key(unique) {
                unique.extend(suffix.next());
            }
            users.insert(unique.clone(), 1);
            let of = if owner.is_empty() { String::new() } else { format!(" of {kind} {owner}") };
            let (title, line, column) = (sort.title(), place.line, place.column);
            comments.push(format!("\\* {title} {text}{of} at line {line} col {column} changed to {unique}"));
        }
        comments
    }
}

struct Scope<'s> {
    symbols: &'s Symbols,
    owner: String,
    warnings: &'s mut Vec<Diagnostic>,
}

impl Scope<'_> {
    /// Says whether there is such a name.
    fn rename(&self, sort: Sort, name: &mut String) -> bool {
        let owner = if matches!(sort, Sort::Procedure | Sort::Process) { "" } else { &self.owner };
        self.symbols.find(sort, owner, name).map(|symbol| name.clone_from(&symbol.unique)).is_some()
    }

    fn routine(&mut self, routine: &mut Routine, sort: Sort) -> Result<()> {
        self.rename(sort, &mut routine.name.text);
        for variable in routine.parameters.iter_mut().chain(&mut routine.locals) {
            self.rename(Sort::ProcessVariable, &mut variable.name.text);
            self.expression(&mut variable.value);
        }
        for label in routine.liveness.strong.iter_mut().chain(&mut routine.liveness.unfair) {
            self.rename(Sort::Label, label);
        }
        for callee in &mut routine.liveness.callees {
            self.rename(Sort::Procedure, callee);
        }
        self.block(&mut routine.body)
    }

    fn block(&mut self, block: &mut Block) -> Result<()> {
        block.head.iter_mut().try_for_each(|statement| self.statement(statement))?;
        for step in &mut block.steps {
            self.rename(Sort::Label, &mut step.label.text);
            step.body.iter_mut().try_for_each(|statement| self.statement(statement))?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &mut Statement) -> Result<()> {
        statement.expressions_mut().into_iter().for_each(|expression| self.expression(expression));
        match &mut statement.kind {
            Kind::Assign(assignments) => {
                for assignment in &mut *assignments {
                    self.rename(Sort::ProcessVariable, &mut assignment.variable.text);
                }
                sort_assignments(assignments);
            }
            Kind::Goto(label) => self.target(label)?,
            Kind::Call(callee, _, after) => {
                self.rename(Sort::Procedure, &mut callee.text);
                if let AfterCall::Goto(label) = after {
                    self.check_target_after_call(label)?;
                }
            }
            _ => {}
        }
        statement.blocks_mut().iter_mut().try_for_each(|inner| self.block(inner))
    }

    fn target(&self, label: &mut Name) -> Result<()> {
        if label.text == "Done" || self.rename(Sort::Label, &mut label.text) {
            return Ok(());
        }
        Err(error("pluscal-unknown-name", label.place.span, format!("there is no label `{}` in this body", label.text)))
    }

    /// `pcal.trans` does not rename this label, so it may come to name no step of this body.
    fn check_target_after_call(&mut self, label: &Name) -> Result<()> {
        let mut renamed = label.clone();
        self.target(&mut renamed)?;
        if renamed.text != label.text {
            let message = format!("this jump never arrives: the translation calls the label `{}`", renamed.text);
            let warning = Diagnostic::warning("pluscal-lost-jump", label.place.span, message);
            self.warnings.push(warning.with_help(format!("give `{}` a name that nothing else has", label.text)));
        }
        Ok(())
    }

    fn expression(&self, expression: &mut Expr) {
        let renamed = |token: &Token| {
            let symbol = self.symbols.find(Sort::ProcessVariable, &self.owner, &token.text)?;
            let new = || Expr { lines: vec![vec![Token { text: symbol.unique.clone(), ..token.clone() }]] };
            (symbol.unique != token.text).then(new)
        };
        if expression.tokens().any(|token| renamed(token).is_some()) {
            *expression = expression.substituted(false, renamed);
        }
    }
}
