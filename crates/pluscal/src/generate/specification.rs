//! `Next`, `Spec` with its fairness conditions, and `Termination`.

use itertools::Itertools;

use super::Generator;
use crate::ast::{Liveness, Process};
use crate::layout::Page;
use crate::options::Fairness;

const OR: &str = " \\/ ";
const AND: &str = " /\\ ";
const NEXT: &str = "Next == ";
const ANY_PROCESS: &str = "(\\E self \\in ProcSet: ";

/// A routine's fairness, and the strong fairness of its `:+` labels.
struct Condition {
    whole: String,
    labels: Option<String>,
}

impl Condition {
    fn on_one_line(&self) -> String {
        [&self.whole].into_iter().chain(&self.labels).join(AND)
    }
}

impl Generator<'_> {
    pub(super) fn specification(&mut self) {
        let done = if self.has_processes() { "\\A self \\in ProcSet: pc[self] = \"Done\"" } else { "pc = \"Done\"" };
        let stutters = self.control.can_finish && self.options.done_disjunct;
        if stutters {
            self.page.put("(* Allow infinite stuttering to prevent deadlock on termination. *)").line(0);
            let column = self.page.put("Terminating == ").column();
            match self.has_processes() {
                true => self.page.put("/\\ ").put(done).line(column),
                false => self.page.put(done).put(" "),
            };
            self.page.put("/\\ UNCHANGED vars").end_paragraph();
        }
        if self.control.has_pc || self.has_processes() {
            self.next(stutters);
        }
        self.spec();
        if self.control.can_finish {
            self.page.put("Termination == <>(").put(done).put(")").end_paragraph();
        }
    }

    fn next(&mut self, stutters: bool) {
        let (algorithm, column) = (self.algorithm, NEXT.len() + 2);
        let procedures = algorithm.procedures.iter().map(|it| it.name.text.clone());
        let (sets, singles): (Vec<_>, Vec<_>) = algorithm.processes.iter().partition(|process| process.is_set);
        let (plain, shared) = if self.has_processes() {
            let singles = singles.iter().map(|it| it.routine.name.text.clone());
            (singles.collect_vec(), procedures.map(|name| name + "(self)").collect())
        } else {
            let main = self.control.actions.last().into_iter().flatten().map(|it| it.label.text.clone());
            (procedures.chain(main).collect(), Vec::new())
        };
        let page = self.page.put(NEXT);
        let joint = |page: &mut Page| {
            if page.column() != NEXT.len() {
                page.line(column).put(OR);
            }
        };
        let room = self.width - "Next == \\/ ".len();
        for line in filled(&plain, room) {
            joint(page);
            page.put(&line);
        }
        if !shared.is_empty() {
            joint(page);
            let lines = filled(&shared, room - ANY_PROCESS.len() - "\\/ ".len());
            let inner = page.put(ANY_PROCESS).column();
            page.put(if lines.len() > 1 { OR } else { "" }).put(&lines[0]);
            lines[1..].iter().for_each(|line| _ = page.line(inner).put(OR).put(line));
            page.put(")");
        }
        for Process { routine, id, .. } in sets {
            joint(page);
            page.put("(\\E self \\in ").expression(id).put(": ").put(&routine.name.text).put("(self))");
        }
        if stutters {
            joint(page);
            page.put("Terminating");
        }
        page.end_paragraph();
    }

    fn spec(&mut self) {
        const SAFETY: &str = "Init /\\ [][Next]_vars";
        let algorithm = self.algorithm;
        let is_fair_body = algorithm.uses.fair_body || algorithm.is_fair && !self.has_processes();
        let option = if is_fair_body { Some(Fairness::Weak) } else { self.options.fairness() };
        let is_next_fair =
            algorithm.is_fair || option == Some(Fairness::WeakNext) || option.is_some() && !self.has_processes();
        let fair = algorithm.processes.iter().filter(|process| process.fairness.is_some()).collect_vec();
        let column = self.page.put("Spec == ").column();
        if option == Some(Fairness::None) || !is_next_fair && fair.is_empty() {
            return self.page.put(SAFETY).end_paragraph();
        }
        self.page.put("/\\ ").put(SAFETY);
        if is_next_fair {
            self.page.line(column).put("/\\ WF_vars(Next)");
        }
        for process in fair {
            let start = self.page.line(column).put("/\\ ").text.len();
            self.fairness(process);
            self.page.attribute(start, process.routine.name.place.span);
        }
        self.page.end_paragraph();
    }

    fn fairness(&mut self, process: &Process) {
        let (column, id) = (self.page.column(), process.id.texts());
        let is_bound = process.is_set || id.len() > 1;
        let conditions = self.conditions(process, if is_bound { "self" } else { &id[0] });
        if process.is_set {
            self.page.put("\\A self \\in ").expression(&process.id).put(" : ");
        } else if is_bound {
            self.page.put("LET self == ").expression(&process.id).line(column).put("IN ");
        }
        let (own, margin) = (&conditions[0], self.page.column());
        // `pcal.trans` counts neither a prefix of one line nor the outer conjunction signs.
        let length = own.whole.len() + own.labels.as_ref().map_or(0, String::len);
        let length = length + conditions[1..].iter().map(|it| it.on_one_line().len()).sum::<usize>();
        if length + if id.len() > 1 { margin } else { column } <= self.width
            || own.labels.is_none() && conditions.len() == 1
        {
            self.page.put(&conditions.iter().map(Condition::on_one_line).join(AND));
            return;
        }
        let mut follows_whole_line = true;
        for (index, condition) in conditions.iter().enumerate() {
            match index {
                0 => {}
                _ if index == 1 || follows_whole_line => _ = self.page.line(margin),
                _ => _ = self.page.put(&" ".repeat(margin)),
            }
            let line = condition.on_one_line();
            follows_whole_line = margin + "/\\ ".len() + line.len() <= self.width;
            self.page.put("/\\ ").put(if follows_whole_line { &line } else { &condition.whole });
            if let Some(labels) = condition.labels.as_ref().filter(|_| !follows_whole_line) {
                self.page.line(margin).put("/\\ ").put(labels);
            }
        }
    }

    /// The process's own, then those of the procedures that it calls.
    fn conditions(&self, process: &Process, id: &str) -> Vec<Condition> {
        let is_weak = process.fairness == Some(Fairness::Weak);
        let condition = |name: &str, argument: &str, Liveness { strong, unfair, .. }: &Liveness| {
            let guard = match &unfair[..] {
                [] => String::new(),
                [label] => format!("(pc[{id}] # \"{label}\"){AND}"),
                labels => format!("(pc[{id}] \\notin {{\"{}\"}}){AND}", labels.join("\", \"")),
            };
            let labels = strong.iter().map(|label| format!("SF_vars({label}{argument})")).join(AND);
            Condition {
                whole: format!("{}F_vars({guard}{name}{argument})", if is_weak { 'W' } else { 'S' }),
                labels: (is_weak && !strong.is_empty()).then_some(labels),
            }
        };
        let routine = &process.routine;
        let own = condition(&routine.name.text, if process.is_set { "(self)" } else { "" }, &routine.liveness);
        let named = |name: &String| self.algorithm.procedures.iter().find(|it| it.name.text == *name);
        let callees = routine.liveness.callees.iter().filter_map(named);
        [own].into_iter().chain(callees.map(|it| condition(&it.name.text, &format!("({id})"), &it.liveness))).collect()
    }
}

/// Disjunctions of as many actions as fit in `room`.
fn filled(actions: &[String], room: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for action in actions {
        match lines.last_mut().filter(|line| line.len() + OR.len() + action.len() <= room) {
            Some(line) => line.extend([OR, action]),
            None => lines.push(action.clone()),
        }
    }
    lines
}
