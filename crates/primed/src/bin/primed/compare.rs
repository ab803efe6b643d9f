//! `primed compare`

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::{ArgGroup, Args};
use itertools::Itertools;
use primed::{Aspect, Check, ExitStatus, TlcRun};
use signal_hook::consts::SIGINT;

use crate::model::ModelArguments;
use crate::terminal::{refuse, say, show};

/// How many of the last lines to show of an output that cannot be compared.
const QUOTED_LINES: usize = 10;

#[derive(Args)]
#[command(group = ArgGroup::new("reference").required(true))]
pub struct CompareArguments {
    #[command(flatten)]
    model: ModelArguments,
    /// How to start TLC, such as 'java -cp tla2tools.jar tlc2.TLC'
    #[arg(long, value_name = "COMMAND", group = "reference")]
    tlc: Option<String>,
    /// What TLC printed for this model earlier
    #[arg(long, value_name = "FILE", group = "reference")]
    saved: Option<PathBuf>,
    /// Give TLC's verdict even where TLC passes a spec that is wrong
    #[arg(long)]
    as_tlc: bool,
}

pub fn run(arguments: &CompareArguments) -> Result<ExitStatus, ExitStatus> {
    let mut check = arguments.model.check()?;
    check.options.as_tlc = arguments.as_tlc;
    check.config.as_ref().map_err(|reason| refuse(reason.clone()))?;
    let tlc = match &arguments.saved {
        Some(path) => primed::read(path)
            .map(|saved| TlcRun { output: saved.text, ..TlcRun::default() })
            .map_err(|error| format!("cannot read {}: {error}", path.display())),
        None => start(arguments.tlc.as_deref().unwrap_or_default(), &check),
    };
    let tlc = tlc.map_err(refuse)?;
    let comparison = primed::compare(&check, &tlc).map_err(|reason| {
        refuse(format!("{reason}. It ends:\n{}", tlc.output.lines().tail(QUOTED_LINES).join("\n")))
    })?;
    comparison.aspects.iter().for_each(|aspect| say(&text(aspect)));
    comparison.caveats.iter().for_each(|caveat| say(&format!("{caveat}\n")));
    let (theirs, ours) = (comparison.tlc_time.as_deref().unwrap_or_default(), comparison.elapsed);
    let (verb, status) =
        if comparison.agrees() { ("agree", ExitStatus::Success) } else { ("DIFFER", ExitStatus::Unmet) };
    say(&format!("They {verb}. TLC took {theirs}, and primed {ours:.2?}.\n"));
    if !comparison.aspects.iter().take(1).all(Aspect::agrees) {
        // Where primed departs from TLC on purpose, these say so.
        comparison.report.diagnostics.iter().for_each(|diagnostic| show(diagnostic, &comparison.report.sources));
    }
    Ok(status)
}

fn start(command: &str, check: &Check) -> Result<TlcRun, String> {
    let words = shlex::split(command).ok_or("the command after --tlc has an unclosed quote")?;
    // Ctrl-C reaches TLC too. Outliving it lets the copy of the model be removed.
    let has_ended = Arc::new(AtomicBool::new(false));
    let _ = signal_hook::flag::register_conditional_shutdown(
        SIGINT,
        ExitStatus::Incomplete.code().into(),
        has_ended.clone(),
    );
    let _ = signal_hook::flag::register(SIGINT, has_ended.clone());
    let run = TlcRun::start(&words, check).map_err(|error| format!("cannot run `{command}`: {error}"));
    if has_ended.swap(true, Ordering::SeqCst) { Err("TLC was interrupted".into()) } else { run }
}

fn text(aspect @ Aspect { name, tlc, primed }: &Aspect) -> String {
    let [tlc, primed] = [tlc, primed].map(|text| text.replace('\n', "\n            "));
    match aspect.agrees() {
        true => format!("same {name}: {tlc}\n"),
        false => format!("DIFFERENT {name}:\n    TLC:    {tlc}\n    primed: {primed}\n"),
    }
}
