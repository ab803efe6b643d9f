//! Labels: `name(x) :: body` lets `Op!name(e)` stand for the body.

use std::rc::Rc;

use primed_syntax::Diagnostic;
use primed_syntax::ast::{self, Name};
use rustc_hash::FxHashMap;

use super::Resolver;
use super::scope::Meaning;
use crate::{DefId, ExprId, ParamId};

pub(super) type Labels = FxHashMap<String, Label>;

pub(super) struct Label {
    pub params: Vec<ParamId>,
    pub body: ExprId,
    /// The definitions of the LETs between it and the label or definition around it, which its body may use.
    pub lets: Vec<DefId>,
    /// The ASSUME/PROVE whose NEW names its body may use.
    pub declaring_sequent: Option<ExprId>,
    pub inner: Rc<Labels>,
}

/// What has been passed since the start of the innermost definition or label.
#[derive(Default)]
pub(super) struct LabelFrame {
    labels: Labels,
    bound: Vec<ParamId>,
    lets: Vec<DefId>,
}

impl Resolver<'_> {
    /// Runs `work` as the body of something that can own labels, and returns its outermost ones too.
    pub(super) fn labelling<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Labels) {
        let outer = self.label_frame.replace(LabelFrame::default());
        let result = work(self);
        (result, std::mem::replace(&mut self.label_frame, outer).unwrap_or_default().labels)
    }

    pub(super) fn labelling_if<T>(&mut self, is_named: bool, work: impl FnOnce(&mut Self) -> T) -> (T, Labels) {
        if is_named { self.labelling(work) } else { (work(self), Labels::default()) }
    }

    /// Resolves the body of a construct that binds `names`.
    pub(super) fn expr_under(&mut self, names: &[ParamId], body: &ast::Expr) -> ExprId {
        self.passing(names, |frame| &mut frame.bound, |this| this.expr(body))
    }

    pub(super) fn inside_let(&mut self, defs: &[DefId], body: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        self.passing(defs, |frame| &mut frame.lets, body)
    }

    fn passing<T: Copy>(
        &mut self,
        items: &[T],
        list: fn(&mut LabelFrame) -> &mut Vec<T>,
        body: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        if let Some(list) = self.label_frame.as_mut().map(list) {
            list.extend(items);
        }
        let body = body(self);
        if let Some(list) = self.label_frame.as_mut().map(list) {
            list.truncate(list.len() - items.len());
        }
        body
    }

    pub(super) fn label(&mut self, name: &Name, params: &[Name], body: &ast::Expr) -> ExprId {
        let declaring_sequent = self.sequent.declaring;
        let (body, inner) = self.labelling(|this| this.expr(body));
        self.notes.labelled.insert(body);
        let misplaced = |place: &str| Diagnostic::error("misplaced-label", name.span, format!("a label {place}"));
        let Some(mut frame) = self.label_frame.take() else {
            self.report(misplaced("must be inside a definition, or a theorem, assumption or step with a name"));
            return body;
        };
        if self.at.is_some() {
            self.report(misplaced("cannot be inside an EXCEPT clause"));
        } else if self.sequent.is_after_nested_new {
            self.report(misplaced("cannot follow NEW in a nested ASSUME/PROVE"));
        } else if frame.labels.contains_key(&name.text) {
            let message = format!("the label `{}` is used twice", name.text);
            self.report(Diagnostic::error("duplicate-label", name.span, message));
        } else {
            let params = self.label_params(name, params, &frame.bound);
            let (lets, inner) = (frame.lets.clone(), inner.into());
            frame.labels.insert(name.text.clone(), Label { params, body, lets, declaring_sequent, inner });
        }
        self.label_frame = Some(frame);
        body
    }

    /// A label's parameters must be exactly the names bound since the label or definition around it.
    fn label_params(&mut self, label: &Name, written: &[Name], bound: &[ParamId]) -> Vec<ParamId> {
        let param = |name: &Name| match self.scope.get(&name.text) {
            Some(Meaning::Param(param)) => Some(param),
            _ => None,
        };
        let params: Vec<_> = written.iter().filter_map(param).collect();
        if written.len() == bound.len() && bound.iter().all(|name| params.contains(name)) {
            return params;
        }
        let names: Vec<_> = bound.iter().map(|&name| &*self.spec[name].name).collect();
        let list = if names.is_empty() { String::new() } else { format!("({})", names.join(", ")) };
        let message = format!("the parameters of the label `{}` must be the names bound around it", label.text);
        let error = Diagnostic::error("label-parameters", label.span, message);
        self.report(error.with_help(format!("write `{}{list} ::`", label.text)));
        bound.to_vec()
    }
}
