//! Times each command, each output format, the Java launcher and the library, on a small input and on a large one.
//!
//! `cargo bench -p primed --bench commands [-- WORD]` prints a table of the commands that contain `WORD`. The inputs
//! stay in `target/tmp/commands`, for a profiler.

mod inputs;

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use primed::Check;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A time is the median of up to this many runs; no further run starts after `PATIENCE`.
const MOST_RUNS: usize = 11;
const PATIENCE: Duration = Duration::from_secs(1);

/// Each with its exit status. They write what later commands read.
const PREPARATIONS: [(&str, i32); 2] = [
    ("primed setup-java launcher", 0),
    ("primed Courier -dumpTrace tlc t.tlc -dumpTrace json t.json -dumpTrace itf t.itf > saved.out", 12),
];

const COMMANDS: [(&str, i32); 41] = [
    ("primed Raft", 0),
    ("primed Raft -coverage 1", 0),
    ("primed Raft -dump out", 0),
    ("primed Raft -dump dot,actionlabels out", 0),
    ("primed Grid --inductive Inside", 0),
    ("primed Grid --always-reachable at[1]=0", 0),
    ("primed Courier", 12),
    ("primed Courier -tool", 12),
    ("primed Courier -difftrace", 12),
    ("primed Courier --json", 12),
    ("primed Courier --html out", 12),
    ("primed Courier -config Lasso", 13),
    ("primed Diary", 12),
    ("primed Courier -dumpTrace tlc out", 12),
    ("primed Courier -dumpTrace json out", 12),
    ("primed Courier -dumpTrace itf out", 12),
    ("primed Courier -dumpTrace dot out", 12),
    ("primed Courier -dumpTrace tla out", 12),
    ("primed Courier -dumpTrace tlcplain out", 12),
    ("primed Courier -dumpTrace tlcTESpec out", 12),
    ("primed Courier -dumpTrace tlcaction out", 12),
    ("primed Courier -loadTrace tlc t.tlc", 12),
    ("primed Courier -loadTrace json t.json", 12),
    ("primed replay t.tlc Courier", 0),
    ("primed replay t.json Courier", 0),
    ("primed replay t.itf Courier", 0),
    ("primed replay log.jsonl Courier -config Log", 0),
    ("primed compare Courier --saved saved.out", 0),
    ("primed mutate Raft -config Mutate", 2),
    ("primed test models --junit out", 0),
    ("primed Wide", 0),
    ("primed parse Wide", 0),
    ("primed parse Misspelt", 150),
    ("primed init Fresh", 0),
    ("primed Steps", 0),
    ("primed translate --stdout Steps", 0),
    ("primed eval 1+1 Wide", 0),
    ("primed repl < sums.txt", 0),
    ("primed repl Courier < walk.txt", 0),
    ("java tlc2.TLC -tool -coverage 1 Wide", 0),
    ("java tla2sany.SANY Wide.tla", 0),
];

/// Of the library, in this process.
const SPECS: [&str; 2] = ["Wide", "Courier"];

fn main() -> Result<()> {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with("--")).unwrap_or_default();
    let folders = [prepare(&inputs::SMALL)?, prepare(&inputs::LARGE)?];
    println!("| Command | Small, ms | Large, s |\n|---|--:|--:|");
    let row = |name: &str, work: &dyn Fn(&Path) -> Result<()>| -> Result<()> {
        if name.contains(&wanted) {
            let [small, large] = folders.each_ref().map(|folder| median_seconds(|| work(folder)));
            println!("| `{name}` | {:.1} | {:.2} |", 1000.0 * small?, large?);
        }
        Ok(())
    };
    COMMANDS.iter().try_for_each(|&command| row(command.0, &|folder| run(command, folder)))?;
    SPECS.iter().try_for_each(|name| row(&format!("Check::run, {name}"), &|folder| call_library(name, folder)))
}

fn prepare(size: &inputs::Size) -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("commands").join(size.name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    inputs::write(size, &folder)?;
    PREPARATIONS.iter().try_for_each(|&command| run(command, &folder))?;
    // Without its first line, which names the checker, this stands in for TLC's output.
    let saved = fs::read_to_string(folder.join("saved.out"))?;
    fs::write(folder.join("saved.out"), saved.split_once('\n').unwrap_or_default().1)?;
    Ok(folder)
}

fn median_seconds(work: impl Fn() -> Result<()>) -> Result<f64> {
    let mut times = Vec::new();
    while times.len() < MOST_RUNS && times.iter().sum::<Duration>() < PATIENCE {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times[times.len() / 2].as_secs_f64())
}

/// Output goes nowhere, unless the line redirects it.
fn run((line, status): (&str, i32), folder: &Path) -> Result<()> {
    let mut words = line.split(' ');
    let launcher = folder.join("launcher/bin/java");
    let program = if words.next() == Some("java") { &launcher } else { Path::new(env!("CARGO_BIN_EXE_primed")) };
    let mut command = Command::new(program);
    command.current_dir(folder).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    while let Some(word) = words.next() {
        match word {
            "<" => command.stdin(File::open(folder.join(words.next().unwrap_or_default()))?),
            ">" => command.stdout(File::create(folder.join(words.next().unwrap_or_default()))?),
            _ => command.arg(word),
        };
    }
    let actual = command.status()?;
    if line.starts_with("primed init") {
        fs::remove_file(folder.join("Fresh.cfg"))?;
    }
    if actual.code() == Some(status) { Ok(()) } else { Err(format!("`{line}` ended with {actual}").into()) }
}

fn call_library(name: &str, folder: &Path) -> Result<()> {
    let read = |extension| fs::read_to_string(folder.join(name).with_extension(extension));
    let report = Check::new(name, read("tla")?, read("cfg")?).run();
    if report.counts.distinct > 0 { Ok(()) } else { Err(format!("{name} was not searched").into()) }
}
