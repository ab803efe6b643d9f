//! Sets primed's answer beside TLC's.

mod answer;
mod tlc;

use std::time::{Duration, Instant};

use self::answer::{Answer, ERROR};
pub use self::tlc::TlcRun;
use crate::{Check, Event, Printer, Report, Reporter, Style};

#[derive(Clone, Debug)]
pub struct Comparison {
    /// The verdict first. Of a trace's states, only the first that differs.
    pub aspects: Vec<Aspect>,
    /// What was not compared, and why.
    pub caveats: Vec<&'static str>,
    /// As measured, or else as TLC's output says.
    pub tlc_time: Option<String>,
    pub elapsed: Duration,
    /// primed's.
    pub report: Report,
}

/// One thing that both were asked, and what each said.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aspect {
    pub name: String,
    pub tlc: String,
    pub primed: String,
}

impl Aspect {
    fn new(name: &str, [tlc, primed]: [Option<String>; 2]) -> Option<Self> {
        let said = |text: Option<String>| text.unwrap_or_else(|| "(none)".into());
        (tlc.is_some() || primed.is_some()).then(|| Self { name: name.into(), tlc: said(tlc), primed: said(primed) })
    }

    pub fn agrees(&self) -> bool {
        self.tlc == self.primed
    }
}

impl Comparison {
    pub fn agrees(&self) -> bool {
        self.aspects.iter().all(Aspect::agrees)
    }
}

/// Runs the check as it is: primed gives TLC's verdict on a wrong spec only if the options ask for that.
///
/// # Errors
/// If the output is not that of a finished run of TLC.
pub fn compare(check: &Check, tlc: &TlcRun) -> Result<Comparison, &'static str> {
    if tlc.output.lines().any(|line| line.starts_with("primed ")) {
        return Err("the output is primed's own, not TLC's");
    }
    let theirs = Answer::read(&tlc.output);
    // Java's own complaints start with `Error:` too, but only TLC says that it has finished.
    if theirs.verdict.is_none() || theirs.time.is_none() {
        return Err("the output is not that of a finished run of TLC");
    }
    let (mut transcript, start) = (Transcript(Printer::new(Vec::new(), Style::default())), Instant::now());
    let report = check.run_with(&mut transcript);
    let elapsed = start.elapsed();
    let ours = Answer::read(&String::from_utf8_lossy(&transcript.0.into_inner()));

    let both = [&theirs, &ours];
    let status = tlc.status.map(|status| [status, report.status.code().into()].map(|it| Some(it.to_string())));
    let mut aspects = vec![Aspect::new("verdict", both.map(|it| it.verdict.clone()))];
    aspects.push(status.and_then(|status| Aspect::new("exit status", status)));
    let mut caveats = Vec::new();
    if both.iter().all(|answer| answer.verdict.as_deref() == Some(ERROR)) {
        caveats.push("Neither could check the model. Their reasons were not compared.");
    }
    let counts = Aspect::new("counts", both.map(|it| it.counts.clone()));
    if both.iter().all(|answer| answer.is_temporal()) {
        // TLC looks for a loop by the clock, and which one it finds depends on its fingerprints.
        let is_whole = both.iter().all(|it| it.counts.as_ref().is_some_and(|it| it.contains(", 0 states left")));
        aspects.push(counts.filter(|_| is_whole));
        caveats.push("The traces were not compared: any of many loops may show that a temporal property fails.");
    } else if !theirs.has_several_workers {
        aspects.extend([counts, Aspect::new("depth", both.map(|it| it.depth.clone()))]);
        aspects.extend(traces(both));
    } else if report.failure.is_none() {
        aspects.push(counts);
    } else {
        caveats.push("Counts and traces were not compared: with several workers, TLC's differ from run to run.");
    }
    let tlc_time = tlc.elapsed.map(|elapsed| format!("{elapsed:.2?}")).or(theirs.time);
    Ok(Comparison { aspects: aspects.into_iter().flatten().collect(), caveats, tlc_time, elapsed, report })
}

fn traces(both: [&Answer; 2]) -> [Option<Aspect>; 2] {
    let length = |answer: &Answer| (!answer.trace.is_empty()).then(|| answer.trace.len().to_string());
    let mut pairs = both[0].trace.iter().zip(&both[1].trace).zip(1..);
    let first = pairs.find(|((tlc, primed), _)| tlc.join(" ") != primed.join(" "));
    let state = first.and_then(|((tlc, primed), number)| {
        Aspect::new(&format!("state {number}"), [tlc, primed].map(|lines| Some(lines.join("\n"))))
    });
    [Aspect::new("trace length", both.map(length)), state]
}

struct Transcript(Printer<Vec<u8>>);

impl Reporter for Transcript {
    fn event(&mut self, event: &Event) {
        self.0.print(event).expect("writing to memory succeeds");
    }
}
