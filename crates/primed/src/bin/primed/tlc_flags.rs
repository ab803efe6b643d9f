//! TLC's flags for output, traces and storage, and its way of spelling flags.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Arg, Args, Command};
use primed::{Options, SavedTrace, Style, TraceFormat};

/// TLC's flags that primed cannot honour, each with the reason.
const REFUSED: [(&str, &str); 1] = [("-debugger", "primed has no debugger")];

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print one JSON object in place of TLC's text
    #[arg(long, conflicts_with = "tool")]
    pub json: bool,
    /// Also write the result, the trace and the source as one web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Frame each message with its code, for editors
    #[arg(long)]
    pub tool: bool,
    /// Print a module's errors on standard output in SANY's layout, as -tool does
    #[arg(long)]
    sany_layout: bool,
    /// Show only the variables that each step of a safety trace changes
    #[arg(long)]
    difftrace: bool,
    /// Show states through the configuration's VIEW
    #[arg(long)]
    view: bool,
    /// Do not list the elements of sets such as SUBSET S in Print and PrintT
    #[arg(long)]
    terse: bool,
    /// Send what Print and PrintT print to this file
    #[arg(long = "userFile", value_name = "FILE")]
    pub user_file: Option<PathBuf>,
    /// Do not print TLC's warnings
    #[arg(long)]
    nowarning: bool,
    /// Do not print the messages with these codes
    #[arg(long = "suppressMessages", value_name = "CODES", value_delimiter = ',', value_parser = code)]
    pub suppressed: Vec<u16>,
    /// Fail on the warnings with these codes
    #[arg(long = "messagesAsErrors", value_name = "CODES", value_delimiter = ',', value_parser = code)]
    escalated: Vec<u16>,
    /// Where values are wrapped
    #[arg(long, value_name = "COLUMNS", default_value_t = Style::default().width)]
    width: usize,
    /// The time between progress lines [default: 60]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    progress_interval: Option<Duration>,
    /// Save a counterexample as tlc, json, itf, dot, tla, tlcplain, tlcTESpec or tlcaction
    #[arg(long = "dumpTrace", num_args = 2, value_names = ["FORMAT", "FILE"])]
    dump_trace: Vec<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct Bounds {
    /// Stop after this long, as in 90 or 5m, and exit 152
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub time_limit: Option<Duration>,
    /// Check only the steps of a trace that was saved as tlc, json or itf
    #[arg(long = "loadTrace", num_args = 2, value_names = ["FORMAT", "FILE"], action = clap::ArgAction::Set)]
    #[arg(conflicts_with_all = ["simulate", "dfid", "continues", "dump"])]
    load_trace: Vec<PathBuf>,
    /// Reseed all hashes, to rule out a collision
    #[arg(long, value_name = "N")]
    fp: Option<u64>,
    /// The most elements that a set of functions, records or tuples may be listed to [default: 1000000]
    #[arg(long = "maxSetSize", value_name = "N")]
    max_set_size: Option<usize>,
}

impl Output {
    pub fn style(&self) -> Style {
        Style {
            is_tool: self.tool,
            shows_findings: self.tool || self.sany_layout,
            shows_warnings: !self.nowarning,
            shows_only_changes: self.difftrace,
            width: self.width,
        }
    }

    pub fn apply(&self, options: &mut Options) -> Result<(), String> {
        (options.shows_view, options.is_terse) = (self.view, self.terse);
        options.escalated.clone_from(&self.escalated);
        options.progress_interval = self.progress_interval.unwrap_or(options.progress_interval);
        for [format, path] in self.dump_trace.as_chunks().0 {
            let format = format.to_string_lossy().parse().map_err(|reason| format!("-dumpTrace: {reason}"))?;
            options.trace_files.push((format, path.clone()));
        }
        Ok(())
    }
}

impl Bounds {
    pub fn apply(&self, options: &mut Options) -> Result<(), String> {
        options.store.seed = self.fp.unwrap_or(options.store.seed);
        options.store.max_set_size = self.max_set_size.unwrap_or(options.store.max_set_size);
        if let [format, path] = &*self.load_trace {
            let load = || {
                let format: TraceFormat = format.to_string_lossy().parse()?;
                let bytes = primed::read_data(path.as_ref()).map_err(|error| error.to_string())?;
                SavedTrace::read(format, primed::decode(&bytes).as_bytes())
            };
            options.replay = Some(load().map_err(|why| format!("cannot load the trace {}: {why}", path.display()))?);
        }
        Ok(())
    }
}

/// Adds the flags that tune the JVM, TLC's storage or its trace specs, which have no effect.
pub fn with_ignored(command: Command) -> Command {
    let switches =
        ["modelcheck", "cleanup", "gzip", "debug", "noGenerateSpecTE", "noTE", "noGenerateSpecTEBin", "noTEBin"];
    let settings = ["fpbits", "fpmem", "teSpecOutDir"];
    let flag = |name: &'static str| Arg::new(name).long(name).hide(true);
    command
        .args(switches.into_iter().chain(["generateSpecTE"]).map(|name| flag(name).action(clap::ArgAction::SetTrue)))
        .args(settings.map(|name| flag(name).value_parser(clap::value_parser!(OsString))))
}

/// Spells TLC's flags as clap expects them: with two dashes, and in one case. Fails on a flag that is refused.
pub fn respell(command: &Command, words: impl IntoIterator<Item = OsString>) -> Result<Vec<OsString>, String> {
    let mut respelt: Vec<OsString> = Vec::new();
    for word in words {
        let text = word.to_str().unwrap_or_default();
        let flag = text.strip_prefix("--").or(text.strip_prefix('-')).unwrap_or_default();
        if let Some((name, reason)) = REFUSED.iter().find(|refused| refused.0[1..].eq_ignore_ascii_case(flag)) {
            return Err(format!("{name} is not supported: {reason}"));
        }
        let known = command.get_arguments().filter_map(Arg::get_long).find(|long| long.eq_ignore_ascii_case(flag));
        let is_word = flag.len() > 1
            && flag.starts_with(|letter: char| letter.is_ascii_lowercase())
            && flag.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '-');
        if text != "nomonolith" || respelt.last().is_none_or(|last| last != "--generateSpecTE") {
            respelt.push(known.or(is_word.then_some(flag)).map_or(word.clone(), |flag| format!("--{flag}").into()));
        }
    }
    Ok(respelt)
}

fn code(text: &str) -> Result<u16, std::num::ParseIntError> {
    text.trim().parse()
}

pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let duration = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => text.parse::<jiff::SignedDuration>().ok().and_then(|signed| signed.try_into().ok()),
    };
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive time, such as 90, 90s, 5m or 2h")
}
