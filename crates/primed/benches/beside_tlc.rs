//! Times primed beside TLC on the specs in `benchmarks/`: whole processes, wall clock, equal workers.
//!
//! `TLC='java -cp tla2tools.jar tlc2.TLC' cargo bench -p primed --bench beside_tlc` prints a table. `WORKERS=N` sets
//! the threads of both, and `CHART=FILE` also draws the speed-ups as SVG.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

/// primed's time is the median of this many runs.
const RUNS: usize = 3;

struct Run {
    seconds: f64,
    /// The line with the numbers of states.
    totals: String,
}

struct Row {
    name: String,
    distinct: String,
    tlc_seconds: f64,
    own_seconds: f64,
}

impl Row {
    fn speed_up(&self) -> f64 {
        self.tlc_seconds / self.own_seconds
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let tlc = std::env::var("TLC").map_err(|_| "set TLC to a command that runs tlc2.TLC")?;
    let workers = std::env::var("WORKERS").unwrap_or_else(|_| "1".into());
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../benchmarks"))?;
    let mut specs: Vec<PathBuf> = files.map(|file| Ok(file?.path())).collect::<std::io::Result<_>>()?;
    specs.retain(|path| path.extension().is_some_and(|extension| extension == "tla"));
    let mut rows = specs.iter().map(|spec| race(spec, &tlc, &workers)).collect::<Result<Vec<_>, _>>()?;
    rows.sort_by(|a, b| a.speed_up().total_cmp(&b.speed_up()));

    println!("| Spec | Distinct states | TLC, s | primed, s | Speed-up |\n|---|--:|--:|--:|--:|");
    for row @ Row { name, distinct, tlc_seconds, own_seconds } in &rows {
        println!("| {name} | {distinct} | {tlc_seconds:.1} | {own_seconds:.2} | {:.0}x |", row.speed_up());
    }
    let mean = (rows.iter().map(|row| row.speed_up().ln()).sum::<f64>() / rows.len() as f64).exp();
    println!("\nGeometric mean {mean:.0}x, with {workers} worker(s).");
    if let Some(file) = std::env::var_os("CHART") {
        std::fs::write(file, chart(&rows)?)?;
    }
    Ok(())
}

fn race(spec: &Path, tlc: &str, workers: &str) -> Result<Row, Box<dyn Error>> {
    let scratch = tempfile::tempdir()?;
    let mut words = tlc.split_whitespace();
    let mut java = Command::new(words.next().ok_or("TLC is empty")?);
    java.args(words).args(["-noGenerateSpecTE", "-lncheck", "final", "-metadir"]).arg(scratch.path());
    let reference = run(&mut java, spec, workers)?;
    let own = (0..RUNS).map(|_| run(&mut Command::new(env!("CARGO_BIN_EXE_primed")), spec, workers));
    let mut own = own.collect::<Result<Vec<_>, _>>()?;
    own.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let own = &own[RUNS / 2];
    if own.totals != reference.totals {
        return Err(format!("{}: TLC says `{}`, but primed `{}`", spec.display(), reference.totals, own.totals).into());
    }
    Ok(Row {
        name: spec.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        distinct: own.totals.split(' ').nth(3).unwrap_or_default().to_owned(),
        tlc_seconds: reference.seconds,
        own_seconds: own.seconds,
    })
}

fn run(checker: &mut Command, spec: &Path, workers: &str) -> Result<Run, Box<dyn Error>> {
    let start = Instant::now();
    let output = checker.args(["-workers", workers]).arg(spec).output()?;
    let (seconds, text) = (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout));
    let totals = text.lines().rfind(|line| line.ends_with("left on queue.") && !line.starts_with("Progress"));
    match totals.filter(|_| output.status.success()) {
        Some(totals) => Ok(Run { seconds, totals: totals.to_owned() }),
        None => Err(format!("{checker:?} did not pass:\n{text}").into()),
    }
}

/// A bar for each row.
fn chart(rows: &[Row]) -> Result<String, std::fmt::Error> {
    let (longest, height) = (rows.iter().map(Row::speed_up).fold(1.0, f64::max), 44 + 26 * rows.len());
    let mut svg = String::new();
    writeln!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="560" height="{height}" font-family="sans-serif" font-size="14">"#
    )?;
    writeln!(
        svg,
        r#"<rect width="100%" height="100%" fill="white"/><text x="10" y="22">Times faster than TLC</text>"#
    )?;
    for (index, row) in rows.iter().enumerate() {
        let (top, width) = (36 + 26 * index, 400.0 * row.speed_up() / longest);
        writeln!(svg, r#"<text x="10" y="{}">{}</text>"#, top + 15, row.name)?;
        writeln!(svg, r#"<rect x="95" y="{top}" width="{width:.0}" height="20" fill="steelblue"/>"#)?;
        writeln!(svg, r#"<text x="{:.0}" y="{}">{:.0}x</text>"#, 101.0 + width, top + 15, row.speed_up())?;
    }
    Ok(svg + "</svg>\n")
}
