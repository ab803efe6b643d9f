//! What name resolution learns beyond the [`Spec`](crate::Spec), for subexpression names and for level checking.

use primed_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Bound, DeclId, DefId, ExprId, Level, ModuleId, ParamId};

#[derive(Default)]
pub(crate) struct Notes {
    /// Each module's statements, indexed like the spec's modules.
    pub statements: Vec<Vec<Statement>>,
    /// The INSTANCE statements inside LETs.
    pub let_instances: Vec<Instantiation>,
    /// The module that each [`ExprKind::Instance`](crate::ExprKind::Instance) instantiates.
    pub instantiated: FxHashMap<ExprId, ModuleId>,
    /// The declarations that some INSTANCE replaces.
    pub replaced: FxHashSet<DeclId>,
    /// What each [`ExprKind::Proof`](crate::ExprKind::Proof) stands for.
    pub proof_forms: FxHashMap<ExprId, ProofForm>,
    /// The levels of the names that NEW declares.
    pub new_levels: FxHashMap<ParamId, Level>,
    /// The expressions that carry a label.
    pub labelled: FxHashSet<ExprId>,
    /// The named theorems, assumptions and proof steps.
    pub named_facts: FxHashSet<DefId>,
    /// The operators declared RECURSIVE in each recursive section. A section runs from a RECURSIVE statement until
    /// all that has been declared is defined.
    pub sections: Vec<Vec<DefId>>,
    /// The section of each definition that lies in one.
    pub section_of: FxHashMap<DefId, usize>,
}

/// A part of a module or of a proof that has levels to check.
pub(crate) enum Statement {
    Definition(DefId),
    Assumption(ExprId),
    /// A theorem or a proof step.
    Claim {
        claim: ExprId,
        proof: Vec<Statement>,
    },
    /// A fact after BY, USE or HIDE.
    Citation(ExprId),
    Instance(Instantiation),
}

pub(crate) struct Instantiation {
    pub module: ModuleId,
    pub params: Vec<ParamId>,
    pub replacements: Vec<(DeclId, ExprId)>,
    pub span: Span,
}

pub(crate) enum ProofForm {
    Sequent(Sequent),
    New { name: ParamId, set: Option<ExprId> },
    Step { keyword: StepKeyword, names: Vec<ParamId>, bounds: Vec<Bound>, operands: Vec<ExprId> },
}

/// `ASSUME ... PROVE ...`
#[derive(Default)]
pub(crate) struct Sequent {
    /// The hypotheses, and then the goal.
    pub clauses: Vec<ExprId>,
    pub first_new: Option<usize>,
    pub is_suffices: bool,
    /// Whether the text being resolved can see the names that its NEW clauses declare.
    pub is_in_scope: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum StepKeyword {
    Have,
    Take,
    Witness,
    Pick,
    Case,
    Suffices,
    Qed,
}

/// The sets of some bounds, with the one set of `x, y \in S` given once.
pub(crate) fn distinct_sets(bounds: &[Bound]) -> Vec<ExprId> {
    let mut sets: Vec<_> = bounds.iter().map(|bound| bound.set).collect();
    sets.dedup();
    sets
}

pub(crate) fn bound_names(bounds: &[Bound]) -> Vec<ParamId> {
    bounds.iter().flat_map(|bound| &bound.names).copied().collect()
}
