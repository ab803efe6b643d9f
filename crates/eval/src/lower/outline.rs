//! What can be told of an expression before it is lowered, once the configuration has had its say.

use primed_resolve::{Binder, Builtin, DeclId, DefId, ExprId, ExprKind, Level, Spec, Symbol};
use primed_value::with_stack;

use super::{Binding, Env, Lowerer};
use crate::meanings::Meaning;

#[derive(Clone, Copy)]
pub(crate) struct Outline {
    pub level: Level,
    /// Roughly the nodes that it lowers to, with everything inlined.
    pub size: u32,
    /// Whether it depends on a constant or a variable, which INSTANCE could replace.
    pub has_declarations: bool,
    /// The level that it would have if its variables were constants.
    own_level: Level,
    /// A bit for each variable that it reads. Those past the last bit share it.
    variables: u64,
}

impl Outline {
    const LEAF: Self =
        Self { level: Level::Constant, size: 1, has_declarations: false, own_level: Level::Constant, variables: 0 };

    fn of_level(level: Level) -> Self {
        Self { level, own_level: level, ..Self::LEAF }
    }

    fn and(self, other: Self) -> Self {
        Self {
            level: self.level.max(other.level),
            size: self.size.saturating_add(other.size),
            has_declarations: self.has_declarations || other.has_declarations,
            own_level: self.own_level.max(other.own_level),
            variables: self.variables | other.variables,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct DefOutline {
    is_open: bool,
    /// Overrides can close a cycle that the text does not have.
    in_cycle: bool,
}

impl<'s> Lowerer<'s> {
    pub fn outline(&mut self, expr: ExprId) -> Outline {
        if let Some(known) = self.outlines[expr.0 as usize] {
            return known;
        }
        let mut outline = match self.spec[expr].kind {
            ExprKind::Apply(symbol, _) | ExprKind::Operator(symbol) => self.symbol_outline(symbol),
            ExprKind::Unbounded(Binder::TemporalForall | Binder::TemporalExists, ..) => {
                Outline::of_level(Level::Temporal)
            }
            _ => Outline::LEAF,
        };
        for child in children(self.spec, expr) {
            outline = outline.and(with_stack(|| self.outline(child)));
        }
        if let ExprKind::Apply(Symbol::Builtin(Builtin::Enabled), _) = self.spec[expr].kind {
            (outline.level, outline.own_level) = (Level::State, Level::State);
        }
        // An instantiated variable may be replaced by a constant.
        if let ExprKind::Instance { replacements, body } = &self.spec[expr].kind {
            let of_body = self.outline(*body).variables;
            outline.variables =
                replacements.iter().fold(of_body, |rest, pair| rest & (!self.variable_bit(pair.0) | 1 << 63));
            for &(decl, replacement) in replacements {
                if !self.spec[decl].is_variable || of_body & self.variable_bit(decl) != 0 {
                    outline.variables |= self.outline(replacement).variables;
                }
            }
            outline.level = outline.own_level.max(if outline.variables == 0 { Level::Constant } else { Level::State });
        }
        self.outlines[expr.0 as usize] = Some(outline);
        outline
    }

    fn variable_bit(&self, decl: DeclId) -> u64 {
        self.variables.get(&decl).map_or(0, |&index| 1 << index.min(63))
    }

    pub fn symbol_outline(&mut self, symbol: Symbol) -> Outline {
        let meaning = match symbol {
            Symbol::Decl(decl) => self.meanings.of_decl(decl),
            Symbol::Def(def) => self.meanings.of_def(def),
            Symbol::Param(_) => None,
            Symbol::Builtin(builtin) => return Outline::of_level(builtin_level(builtin)),
        };
        let outline = match (meaning, symbol) {
            (Some(&Meaning::Redirect(Symbol::Def(def))), _) if self.meanings.of_def(def).is_none() => {
                self.def_outline(def)
            }
            (Some(Meaning::Native(native)), _) => Outline::of_level(native.level),
            (None, Symbol::Def(def)) => self.def_outline(def),
            (None, Symbol::Decl(decl)) if self.spec[decl].is_variable => {
                Outline { level: Level::State, variables: self.variable_bit(decl), ..Outline::LEAF }
            }
            _ => Outline::LEAF,
        };
        Outline { has_declarations: outline.has_declarations || matches!(symbol, Symbol::Decl(_)), ..outline }
    }

    fn def_outline(&mut self, def: DefId) -> Outline {
        let (index, body) = (def.0 as usize, self.spec[def].body);
        if self.def_outlines[index].is_open {
            self.def_outlines[index].in_cycle = true;
            return Outline { has_declarations: true, ..Outline::of_level(self.spec[body].level) };
        }
        self.def_outlines[index].is_open = true;
        let outline = self.outline(body);
        self.def_outlines[index].is_open = false;
        outline
    }

    pub fn is_recursive(&mut self, def: DefId) -> bool {
        self.def_outline(def);
        self.spec[def].is_recursive && self.spec[def].instance_of.is_none()
            || self.def_outlines[def.0 as usize].in_cycle
    }

    /// The level, counting that of the arguments that it mentions.
    pub fn level(&mut self, expr: ExprId, env: &Env<'s>) -> Level {
        let mut level = self.outline(expr).level;
        if level == Level::Temporal {
            return level;
        }
        for symbol in self.mentions(expr) {
            let binding = match symbol {
                Symbol::Param(param) => env.param(param),
                Symbol::Decl(decl) => env.replacement(decl).map(|replacement| &replacement.binding),
                Symbol::Def(_) | Symbol::Builtin(_) => None,
            };
            level = level.max(match binding {
                Some(Binding::Name(argument, env, deferred)) => match self.argument_levels.get(&deferred.id) {
                    Some(&known) => known,
                    None => {
                        let level = with_stack(|| self.level(*argument, env));
                        *self.argument_levels.entry(deferred.id).or_insert(level)
                    }
                },
                Some(Binding::Operator(symbol, _)) => self.symbol_outline(*symbol).level,
                _ => Level::Constant,
            });
        }
        level
    }

    /// The names in an expression and in the nested definitions that it uses, outside ENABLED too.
    pub fn mentions(&self, expr: ExprId) -> Vec<Symbol> {
        let (mut found, mut pending) = (indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::default(), vec![expr]);
        while let Some(expr) = pending.pop() {
            pending.extend(children(self.spec, expr));
            if let ExprKind::Apply(symbol, _) | ExprKind::Operator(symbol) = self.spec[expr].kind
                && found.insert(symbol)
                && let Symbol::Def(def) = symbol
                && self.spec[def].is_nested
            {
                pending.push(self.spec[def].body);
            }
        }
        found.into_iter().collect()
    }
}

fn builtin_level(builtin: Builtin) -> Level {
    use Builtin::*;
    match builtin {
        Prime | Unchanged | Compose | BoxAction | AngleAction => Level::Action,
        WeakFair | StrongFair | Always | Eventually | LeadsTo | WhilePlus => Level::Temporal,
        _ => Level::Constant,
    }
}

/// The expressions directly inside, apart from the bodies of LET definitions.
pub fn children(spec: &Spec, expr: ExprId) -> Vec<ExprId> {
    match &spec[expr].kind {
        ExprKind::Int(_) | ExprKind::HugeInt(_) | ExprKind::Decimal(_) | ExprKind::String(_) => Vec::new(),
        ExprKind::Operator(_) | ExprKind::Proof => Vec::new(),
        ExprKind::Apply(_, args) => args.clone(),
        ExprKind::Bounded(_, bounds, body) => bounds.iter().map(|bound| bound.set).chain([*body]).collect(),
        ExprKind::Unbounded(_, _, only) | ExprKind::Field(only, _) | ExprKind::Let(_, only) => vec![*only],
        ExprKind::Record(fields) | ExprKind::RecordSet(fields) => fields.iter().map(|field| field.1).collect(),
        ExprKind::Except(base, updates) => {
            let parts = updates.iter().flat_map(|update| update.path.iter().copied().chain([update.value]));
            parts.chain([*base]).collect()
        }
        ExprKind::Case { arms, other } => arms.iter().flat_map(|&(guard, arm)| [guard, arm]).chain(*other).collect(),
        ExprKind::Instance { replacements, body } => replacements.iter().map(|pair| pair.1).chain([*body]).collect(),
    }
}
