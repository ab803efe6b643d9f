//! Actions that leave a variable out, or whose updates do nothing.

use primed_eval::ActionLabel;
use primed_resolve::{Builtin, DeclId, ExprId, ExprKind, Level, Symbol, did_you_mean};
use primed_syntax::config::Replacement;
use primed_syntax::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use super::{Adviser, listed};

impl<'a> Adviser<'a> {
    /// The actions that never speak of some variable's next value, and so fail if they are ever taken.
    pub fn incomplete_actions(self, actions: &[ActionLabel]) -> Vec<Diagnostic> {
        let replacements = self.config.overrides.iter().filter_map(|entry| match &entry.replacement {
            Replacement::Definition(name) => Some(self.spec[self.definition_named(&name.text)?].body),
            Replacement::Value { .. } => None,
        });
        // Any action may use a replacement without showing it.
        let Some(replaced) = self.primed(replacements) else { return Vec::new() };
        let warning = |action: ExprId| {
            let primed = self.primed([action]).filter(|primed| !primed.is_empty())?;
            let is_missing = |variable: &DeclId| !primed.contains(variable) && !replaced.contains(variable);
            let missing: Vec<_> = self.spec.variables.iter().copied().filter(is_missing).collect();
            let warning = Diagnostic::warning("unassigned", self.spec[action].span, "");
            (!missing.is_empty()).then(|| self.left_out(warning, action, &missing))
        };
        self.bodies(actions).into_iter().filter_map(warning).collect()
    }

    /// Each once, and without those that are seen through an INSTANCE.
    fn bodies(self, actions: &[ActionLabel]) -> Vec<ExprId> {
        let plain = actions.iter().filter(|action| self.spec[action.location].span == action.span);
        let mut seen = FxHashSet::default();
        plain.map(|action| action.location).filter(|&body| seen.insert(body)).collect()
    }

    fn action_parts(self, roots: impl IntoIterator<Item = ExprId>) -> Vec<ExprId> {
        self.reach(roots, |expr| self.spec[expr].level >= Level::Action)
    }

    /// The variables whose next values these speak of, if the text alone tells.
    fn primed(self, roots: impl IntoIterator<Item = ExprId>) -> Option<FxHashSet<DeclId>> {
        let mut operands = Vec::new();
        for part in self.action_parts(roots) {
            match self.builtin(part) {
                Some((Builtin::Prime | Builtin::Unchanged, &[operand]))
                | Some((Builtin::BoxAction | Builtin::AngleAction, &[_, operand])) => operands.push(operand),
                _ if matches!(self.spec[part].kind, ExprKind::Instance { .. }) => return None,
                _ => {}
            }
        }
        let parts = self.reach(operands, |_| true);
        let variables: FxHashSet<_> = self.spec.variables.iter().collect();
        let is_opaque = |&part: &ExprId| match self.spec[part].kind {
            ExprKind::Apply(Symbol::Param(_), _) | ExprKind::Instance { .. } => true,
            ExprKind::Apply(Symbol::Decl(decl), _) => !variables.contains(&decl),
            ExprKind::Apply(Symbol::Def(def), _) => self.is_overridden(&self.spec[def].name),
            _ => false,
        };
        (!parts.iter().any(is_opaque)).then(|| parts.into_iter().filter_map(|part| self.variable(part)).collect())
    }

    /// Words the error or warning for an action that gives no value to `missing`.
    pub(super) fn left_out(self, mut diagnostic: Diagnostic, action: ExprId, missing: &[DeclId]) -> Diagnostic {
        let names: Vec<_> = missing.iter().map(|&variable| &*self.spec[variable].name).collect();
        diagnostic.message = format!("{} gives no next value to {}", self.subject(action), listed(&names));
        let parts = self.action_parts([action]);
        if let Some((place, reading, meant)) = parts.iter().find_map(|&part| self.loose_disjunct(part, missing)) {
            return diagnostic
                .with_related(place, format!("this reads as `{reading}`"))
                .with_help(format!("`=` binds tighter than `\\/`; add parentheses: `{meant}`"));
        }
        let branch = parts.iter().find_map(|&part| self.silent_branch(part, missing[0]));
        diagnostic
            .related
            .extend(branch.map(|it| (self.spec[it].span, format!("this branch leaves `{}` out", names[0]))));
        let kept = if let [only] = names[..] { only.to_owned() } else { format!("<<{}>>", names.join(", ")) };
        diagnostic
            .with_help(format!("a step must set every variable; to keep the old value, add `/\\ UNCHANGED {kept}`"))
    }

    /// The name of the definition that an action is, or is part of.
    fn subject(self, action: ExprId) -> String {
        match self.definition_around(self.spec[action].span) {
            Some(def) if def.body == action => format!("`{}`", def.name),
            Some(def) => format!("this part of `{}`", def.name),
            None => "this action".into(),
        }
    }

    /// `b' = p \/ q`, with how it is read and what was meant.
    fn loose_disjunct(self, expr: ExprId, missing: &[DeclId]) -> Option<(Span, String, String)> {
        let (Builtin::Or, &[first, second]) = self.builtin(expr)? else { return None };
        let (variable, value) = self.assignment(first).filter(|found| missing.contains(&found.0))?;
        let is_infix = self.spec[first].span.start == self.spec[expr].span.start;
        (is_infix && self.spec[second].level < Level::Action).then(|| {
            let [first, second, value] = [first, second, value].map(|part| self.quote(part));
            let meant = format!("{}' = ({value} \\/ {second})", self.spec[variable].name);
            (self.spec[expr].span, format!("({first}) \\/ ({second})"), meant)
        })
    }

    /// A branch that says nothing of the variable, beside one that does.
    fn silent_branch(self, expr: ExprId, variable: DeclId) -> Option<ExprId> {
        let branches = match (self.builtin(expr), &self.spec[expr].kind) {
            (Some((Builtin::Or, branches) | (Builtin::If, [_, branches @ ..])), _) => branches.to_vec(),
            (_, ExprKind::Case { arms, other }) => arms.iter().map(|arm| arm.1).chain(*other).collect(),
            _ => return None,
        };
        let sets = |&branch: &ExprId| self.primed([branch]).is_none_or(|primed| primed.contains(&variable));
        branches.iter().copied().find(|branch| !sets(branch)).filter(|_| branches.iter().any(sets))
    }

    /// The conjunctions that both assign a variable and list it as UNCHANGED.
    pub fn contradictions(self, actions: &[ActionLabel]) -> Vec<Diagnostic> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        for part in self.action_parts(self.bodies(actions)) {
            let conjuncts = self.conjuncts(part, &mut seen);
            let changes = conjuncts.iter().filter_map(|&conjunct| {
                let (variable, value) = self.assignment(conjunct)?;
                (self.variable(value) != Some(variable)).then_some((variable, conjunct))
            });
            let changes: Vec<_> = changes.collect();
            for &conjunct in &conjuncts {
                let Some((Builtin::Unchanged, &[kept])) = self.builtin(conjunct) else { continue };
                let kept = self.components(kept);
                found.extend(changes.iter().find(|change| kept.contains(&change.0)).map(|&(variable, change)| {
                    self.changed_and_unchanged(&self.subject(part), &self.spec[variable].name, self.spec[conjunct].span)
                        .with_related(self.spec[change].span, "it is changed here")
                }));
            }
        }
        found
    }

    /// Those that are not `seen` yet.
    fn conjuncts(self, expr: ExprId, seen: &mut FxHashSet<ExprId>) -> Vec<ExprId> {
        let (mut pending, mut found) = (vec![expr], Vec::new());
        while let Some(expr) = pending.pop() {
            match self.builtin(expr) {
                Some((Builtin::And, operands)) if seen.insert(expr) => pending.extend(operands),
                _ => found.push(expr),
            }
        }
        found
    }

    /// The variables of a tuple, through tuples and names.
    fn components(self, tuple: ExprId) -> Vec<DeclId> {
        let is_plain = |expr: ExprId| match &self.spec[expr].kind {
            ExprKind::Apply(symbol, operands) => operands.is_empty() || *symbol == Symbol::Builtin(Builtin::Tuple),
            _ => false,
        };
        self.reach([tuple], is_plain).into_iter().filter_map(|part| self.variable(part)).collect()
    }

    pub fn changed_and_unchanged(self, action: &str, variable: &str, span: Span) -> Diagnostic {
        let message = format!("{action} changes `{variable}` and also lists it as UNCHANGED");
        Diagnostic::warning("changed-and-unchanged", span, message)
            .with_help(format!("no step can do both, so the change never happens; take `{variable}` out of UNCHANGED"))
    }

    /// `function` is the place of what comes before the EXCEPT.
    pub fn update_outside_domain(self, function: Span) -> Diagnostic {
        let warning = |span, message: String| Diagnostic::warning("update-ignored", span, message);
        let updates = self.written().filter_map(|(_, expr)| match &expr.kind {
            ExprKind::Except(base, updates) if self.spec[*base].span == function => Some(updates),
            _ => None,
        });
        let fields = self.fields();
        for &key in updates.flatten().flat_map(|update| &update.path) {
            if let ExprKind::String(name) = &self.spec[key].kind
                && !fields.contains(&&**name)
                && let Some(help) = did_you_mean(name, fields.iter().copied())
            {
                let message = format!("there is no field `{name}`, so this EXCEPT changes nothing");
                return warning(self.spec[key].span, message).with_help(help);
            }
        }
        warning(function, "this EXCEPT changes nothing when its key is outside the domain, as happened here".into())
            .with_help("EXCEPT only replaces an entry that exists; `(key :> value) @@ f` adds one")
    }

    /// Of every record that is written out.
    pub(super) fn fields(self) -> Vec<&'a str> {
        let records = self.written().filter_map(|(_, expr)| match &expr.kind {
            ExprKind::Record(fields) | ExprKind::RecordSet(fields) => Some(fields),
            _ => None,
        });
        records.flatten().map(|field| &*field.0).collect()
    }
}
