//! What the explorer's page asks of a model, and the answers, as JSON. `web/page/protocol.d.ts` gives their shapes.
//!
//! It knows no transport, and keeps nothing between requests: the page holds the path, and each request follows it in
//! a [`Session`]. So the local server, a browser's worker and the report all show the same thing.

mod files;
mod graph;
mod outcome;
mod page;
mod stepping;

use std::ops::ControlFlow;
use std::time::Duration;

use primed_syntax::Sources;
use serde_json::{Value as Json, json};

use self::files::Files;
pub use self::page::page_file;
use super::journal::Journal;
use super::session::{Likeness, Reply, Session, StepKey};
use crate::check::on_large_stack;
use crate::{Check, Report};

/// A model, as the explorer's page sees it.
pub struct Explorer<'c>(pub &'c Check);

impl Explorer<'_> {
    /// Fails only on a request that the page would not make. What is wrong with the spec is part of the answer.
    pub fn answer(&self, request: &Json) -> Result<Json, String> {
        let session = || {
            let likeness = if request["edited"] == true { Likeness::SameStateOrAction } else { Likeness::SameState };
            Ok::<_, &str>(Session::along(self.0, path(&request["path"]).ok_or("the path is malformed")?, likeness))
        };
        let count = |name: &str| request[name].as_u64().and_then(|it| it.try_into().ok()).ok_or(format!("no {name}"));
        let reply = match request["ask"].as_str().unwrap_or_default() {
            "read" => return Ok(self.read()),
            "look" => {
                let (known, most) = (count("known")?, count("most")?);
                session()?.ask(None, |view| Ok(stepping::look(view, known, most)))
            }
            "watch" => {
                let expression = request["expression"].as_str().ok_or("no expression")?;
                session()?.with_usual_modules().ask(Some(expression), |view| Ok(stepping::watch(view)))
            }
            "graph" => session()?.ask(None, |view| Ok(graph::draw(view, request["tryWhole"] == true))),
            other => return Err(format!("unknown request `{other}`")),
        };
        let Reply { answer, diagnostics, sources, .. } = reply;
        Ok(json!({"answer": answer, "problems": Files::of(&sources).problems(&diagnostics)}))
    }

    /// Runs the check. `progress` is given the counts so far, and breaks to stop it.
    pub fn check(&self, progress: &mut (dyn FnMut(Json) -> ControlFlow<()> + Send)) -> Json {
        let mut check = self.0.clone();
        check.options.modes.coverage = Some(Duration::ZERO);
        let mut follower = outcome::Follower::new(progress);
        let report = check.run_with(&mut follower);
        follower.add_to(outcome::describe(&check, &report))
    }

    /// One page that needs no other file, of a run of this check.
    pub fn html(&self, report: &Report) -> String {
        let model = Files::of(&report.sources).model(self.0, &[]);
        page::with_data(&json!({"model": model, "outcome": outcome::describe(self.0, report)}))
    }

    /// The model's files, and what is wrong with their text.
    fn read(&self) -> Json {
        let report = on_large_stack(|| {
            let (mut nobody, mut sources) = ((), Sources::default());
            let journal = Journal::new(&mut nobody, &[]);
            super::read(self.0, &mut sources, &journal);
            journal.finish(sources)
        });
        Files::of(&report.sources).model(self.0, &report.diagnostics)
    }
}

fn path(json: &Json) -> Option<Vec<StepKey>> {
    let key = |key: &Json| {
        let state = u64::from_str_radix(key["state"].as_str()?, 16).ok()?;
        Some(StepKey { action: key["action"].as_str()?.into(), state })
    };
    json.as_array()?.iter().map(key).collect()
}

/// A JavaScript number has too few bits for a digest.
fn key_json(key: &StepKey) -> Json {
    json!({"action": key.action, "state": format!("{:x}", key.state)})
}
