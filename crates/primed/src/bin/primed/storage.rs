//! The flags for memory, disk and checkpoints.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use primed::Storage;

/// The program and one batch of states need about half of this.
pub const LEAST_MEMORY: usize = 128 << 20;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5 * 60);

#[derive(Args)]
#[command(next_help_heading = "Memory and checkpoints")]
pub struct StorageArguments {
    /// Use at most this much memory, as in 512M or 2G, and the disk beyond that [default: 70% of what there is]
    #[arg(long, value_name = "SIZE", value_parser = budget)]
    memory: Option<usize>,
    /// Keep states and checkpoints in a new folder in DIR [default: the folder for temporary files]
    #[arg(long, value_name = "DIR")]
    metadir: Option<PathBuf>,
    /// The most time between two checkpoints; 0 for none [default: 5]
    #[arg(long, value_name = "MINUTES", value_parser = minutes)]
    checkpoint: Option<Duration>,
    /// Go on from the checkpoint in DIR
    #[arg(long, value_name = "DIR")]
    #[arg(conflicts_with_all = ["simulate", "dfid", "depth_first", "dump", "load_trace", "inductive", "always_reachable"])]
    recover: Option<PathBuf>,
}

impl StorageArguments {
    /// A run with a time limit is meant to be cut short, and leaves nothing behind unasked.
    pub fn storage(&self, has_time_limit: bool) -> Storage {
        let is_wanted = !has_time_limit || self.metadir.is_some() || self.recover.is_some();
        let checkpoints = self.checkpoint.or(is_wanted.then_some(CHECKPOINT_INTERVAL)).filter(|it| !it.is_zero());
        Storage { memory: self.memory, folder: self.metadir.clone(), checkpoints, recover: self.recover.clone() }
    }
}

pub fn bytes(text: &str) -> Option<usize> {
    parse_size::Config::new().with_binary().parse_size(text).ok()?.try_into().ok()
}

fn budget(text: &str) -> Result<usize, &'static str> {
    bytes(text).filter(|&bytes| bytes >= LEAST_MEMORY).ok_or("expected a size of at least 128M, such as 512M or 2G")
}

fn minutes(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|minutes: f64| Duration::try_from_secs_f64(60.0 * minutes).ok());
    duration.ok_or("expected a number of minutes, such as 30 or 0.5")
}

/// Says how to go on from a checkpoint: with this command line, and that folder.
pub fn advice(checkpoint: &Path) -> String {
    let mut words: Vec<_> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let flag = |word: &str| word.trim_start_matches('-').to_ascii_lowercase();
    while let Some(at) = words.iter().position(|word| word.starts_with('-') && flag(word) == "recover") {
        words.drain(at..words.len().min(at + 2));
    }
    words.retain(|word| !(word.starts_with('-') && flag(word).starts_with("recover=")));
    words.extend(["-recover".into(), checkpoint.display().to_string()]);
    let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    format!(
        "A checkpoint is kept in {}. Remove that folder, or go on from it with:\n  {command}\n",
        checkpoint.display()
    )
}
