//! The flags that choose how a spec is explored, and what is shown of that.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZero;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use primed::{DotOptions, Dump, Modes, Simulation, Strategy};

use crate::files::with_extension;

#[derive(Args)]
#[command(next_help_heading = "Modes")]
pub struct ModeArguments {
    /// Check random behaviours; the settings are `num=N` and `file=PREFIX`, with commas between them
    #[arg(long, visible_alias = "generate", value_name = "SETTINGS")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "")]
    simulate: Option<Settings>,
    /// The most steps in a simulated behaviour; -1 for no limit
    #[arg(long, value_name = "N", default_value_t = 100, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(i64).range(-1..))]
    depth: i64,
    /// Repeat the simulation that printed this seed [default: random]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<i64>,
    /// Skip the first N behaviours of the simulation
    #[arg(long, value_name = "N", default_value_t = 0)]
    aril: u64,
    /// Search depth first with iterative deepening, up to level N
    #[arg(long, value_name = "N", conflicts_with = "simulate")]
    dfid: Option<u32>,
    /// Expand the newest state first, as validating a trace wants
    #[arg(long)]
    pub depth_first: bool,
    /// Go on after a violation of an invariant or an action property
    #[arg(long = "continue")]
    continues: bool,
    /// Print each action's distinct and generated states, every MIN minutes and at the end
    #[arg(long, value_name = "MIN")]
    coverage: Option<u32>,
    /// Write all states to FILE.dump; or, as `-dump dot[,OPTIONS] FILE`, their graph to FILE.dot
    #[arg(long, value_name = "FILE")]
    dump: Option<PathBuf>,
    #[arg(long, hide = true, value_name = "FORMAT")]
    dump_as: Option<Format>,
}

impl ModeArguments {
    pub fn modes(&self) -> Modes {
        Modes {
            strategy: self.strategy(),
            continues: self.continues,
            coverage: self.coverage.map(|minutes| Duration::from_secs(60 * u64::from(minutes))),
            dump: self.dump.as_ref().map(|path| {
                let path = with_extension(path, if self.dump_as.is_some() { "dot" } else { "dump" });
                let snapshot = self.dump_as.filter(|format| format.has_snapshot).map(|_| {
                    let mut stem = path.with_extension("").into_os_string();
                    stem.push("_snapshot.dot");
                    stem.into()
                });
                Dump { path, dot: self.dump_as.map(|format| format.options), snapshot }
            }),
            behaviour_files: self.simulate.as_ref().and_then(|settings| settings.file.clone()),
            ..Modes::default()
        }
    }

    fn strategy(&self) -> Strategy {
        match (&self.simulate, self.dfid) {
            (Some(settings), _) => Strategy::Simulation(Simulation {
                seed: self.seed.map_or_else(|| RandomState::new().hash_one(()), i64::cast_unsigned),
                first: self.aril,
                count: settings.count.map_or(u64::MAX, NonZero::get),
                depth: self.depth.cast_unsigned(),
            }),
            (None, Some(last_level)) => Strategy::Deepening { last_level },
            (None, None) if self.depth_first => Strategy::DepthFirst,
            (None, None) => Strategy::BreadthFirst,
        }
    }
}

/// TLC tells the optional values of `-simulate` and `-dump` by their looks. This binds them to their flags, which must
/// have two dashes by now.
pub fn bind_optional_values(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut bound: Vec<OsString> = Vec::new();
    for argument in arguments {
        let (flag, value) = (bound.last().and_then(|last| last.to_str()), argument.to_str().unwrap_or_default());
        let replacement = match flag {
            Some("--simulate" | "--generate")
                if value.contains('=') && !value.starts_with('-') && !value.ends_with(".tla") =>
            {
                vec![format!("--simulate={value}")]
            }
            Some("--dump") if matches!(value.split(',').next(), Some("dot" | "class")) => {
                vec![format!("--dump-as={value}"), "--dump".into()]
            }
            _ => {
                bound.push(argument);
                continue;
            }
        };
        bound.pop();
        bound.extend(replacement.into_iter().map(OsString::from));
    }
    bound
}

#[derive(Clone, Default)]
struct Settings {
    count: Option<NonZero<u64>>,
    file: Option<PathBuf>,
}

impl FromStr for Settings {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut settings = Self::default();
        for setting in text.split_terminator(',') {
            match setting.split_once('=') {
                Some(("num", count)) => {
                    settings.count = Some(count.parse().map_err(|_| "`num` must be a positive number")?)
                }
                Some(("file", path)) => settings.file = Some(path.into()),
                Some(("stats", "basic" | "full") | ("sched", "rl" | "rlaction")) => {}
                _ => {
                    return Err(format!(
                        "`{setting}` is none of num=N, file=F, stats=basic|full and sched=rl|rlaction"
                    ));
                }
            }
        }
        Ok(settings)
    }
}

#[derive(Clone, Copy, Default)]
struct Format {
    options: DotOptions,
    has_snapshot: bool,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut format = Self::default();
        for word in text.split_terminator(',') {
            *match word {
                "dot" => continue,
                "actionlabels" => &mut format.options.labels_actions,
                "colorize" => &mut format.options.colours_actions,
                "constrained" => &mut format.options.shows_refused,
                "strict" => &mut format.options.is_strict,
                "stuttering" => &mut format.options.shows_stuttering,
                "snapshot" => &mut format.has_snapshot,
                "class" => return Err("`-dump class` loads a Java class, which primed cannot do".into()),
                _ => {
                    return Err(format!(
                        "`{word}` is none of actionlabels, colorize, constrained, snapshot, strict and stuttering"
                    ));
                }
            } = true;
        }
        Ok(format)
    }
}
