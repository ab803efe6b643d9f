//! The files that the commands are timed on. Both sizes have the same names.

use std::fs;
use std::io::Result;
use std::path::Path;

use itertools::Itertools;

pub struct Size {
    pub name: &'static str,
    /// Bounds for `benchmarks/Raft.tla`: to dump its states, and to mutate it.
    raft: [&'static str; 2],
    trace_steps: usize,
    log_lines: usize,
    spec_lines: usize,
    models: usize,
    repl_inputs: usize,
    /// The box of `Grid.tla` has three sides of this length.
    side: usize,
}

pub const SMALL: Size = Size {
    name: "small",
    raft: ["MaxTerm = 1 MaxInFlight = 1"; 2],
    trace_steps: 10,
    log_lines: 10,
    spec_lines: 50,
    models: 2,
    repl_inputs: 4,
    side: 3,
};

pub const LARGE: Size = Size {
    name: "large",
    raft: ["MaxTerm = 2 MaxInFlight = 4", "MaxTerm = 2 MaxInFlight = 2"],
    trace_steps: 10_000,
    log_lines: 100_000,
    spec_lines: 5_000,
    models: 200,
    repl_inputs: 400,
    side: 100,
};

const DEPOTS: usize = 20;
const VARIABLES: usize = 40;

pub fn write(size: &Size, folder: &Path) -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let raft_config = fs::read_to_string(root.join("benchmarks/Raft.cfg"))?;
    let raft = |bounds| format!("{} {bounds}\n{}", before(&raft_config, "MaxTerm"), from(&raft_config, "CONSTRAINT"));
    let courier = |parcels: usize, check: &str| {
        format!("SPECIFICATION Spec\nCONSTANTS Depots = {DEPOTS} Parcels = {parcels}\nCHECK_DEADLOCK FALSE\n{check}\n")
    };
    let files = [
        ("Raft.tla", fs::read_to_string(root.join("benchmarks/Raft.tla"))?),
        ("Raft.cfg", raft(size.raft[0])),
        ("Mutate.cfg", raft(size.raft[1])),
        ("Courier.tla", include_str!("Courier.tla").into()),
        ("Courier.cfg", courier(size.trace_steps / 2, "INVARIANT Busy")),
        ("Lasso.cfg", courier(size.trace_steps / 2, "PROPERTY AlwaysReturns")),
        ("Log.cfg", courier(size.log_lines / 2, "")),
        ("log.jsonl", (1..=size.log_lines / 2).map(log_lines).collect()),
        ("Diary.tla", diary(size.trace_steps / 5)),
        ("Diary.cfg", "INIT Init NEXT Next INVARIANT Short".into()),
        ("Wide.tla", wide("Wide", size.spec_lines)),
        ("Wide.cfg", "INIT Init NEXT Next INVARIANT Bounded CHECK_DEADLOCK FALSE".into()),
        ("Misspelt.tla", wide("Misspelt", size.spec_lines).replace("turn + 1", "tunr + 1")),
        ("Fresh.tla", wide("Fresh", size.spec_lines)),
        ("Steps.tla", algorithm(size.spec_lines)),
        ("Steps.cfg", "SPECIFICATION Spec".into()),
        ("Grid.tla", grid(size.side)),
        ("Grid.cfg", "INIT Init NEXT Next".into()),
        ("walk.txt", ":take 1\nsent\n".repeat(size.repl_inputs / 2)),
        ("sums.txt", (0..size.repl_inputs / 2).map(|n| format!("D{n} == {n} + 1\nD{n} * 2\n")).collect()),
    ];
    files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    copy_examples(&root.join("examples"), &folder.join("models"), size.models)
}

fn before<'t>(text: &'t str, word: &str) -> &'t str {
    &text[..text.find(word).unwrap_or(text.len())]
}

fn from<'t>(text: &'t str, word: &str) -> &'t str {
    &text[before(text, word).len()..]
}

fn log_lines(id: usize) -> String {
    let parcel = serde_json::json!({"id": id, "to": (id - 1) % DEPOTS + 1});
    let sent = serde_json::json!({"action": "Send", "state": {"sent": id}});
    format!("{sent}\n{}\n", serde_json::json!({"action": "Deliver", "args": [parcel]}))
}

/// Actions of five lines each, which take turns.
fn wide(name: &str, lines: usize) -> String {
    let variables = |except| (0..VARIABLES).filter(move |&n| n != except).map(|n| format!("v{n}")).join(", ");
    let action = |n: usize| {
        let (own, other) = (n % VARIABLES, (n + 7) % VARIABLES);
        format!(
            "A{n}(k) ==\n  /\\ turn = {n} /\\ v{other}.mark <= turn\n  /\\ turn' = turn + 1\n  \
             /\\ v{own}' = [v{own} EXCEPT !.mark = IF k > 1 THEN @ + 1 ELSE turn]\n  /\\ UNCHANGED <<{}>>\n",
            variables(own)
        )
    };
    format!(
        "---- MODULE {name} ----\nEXTENDS Naturals\nVARIABLES turn, {}\nInit == turn = 0{}\n{}\
         Next == \\E k \\in {{1}} : {}\nBounded == turn <= {lines}\n====\n",
        variables(VARIABLES),
        (0..VARIABLES).map(|n| format!(" /\\ v{n} = [mark |-> 0]")).join(""),
        (0..lines / 5).map(action).join(""),
        (0..lines / 5).map(|n| format!("A{n}(k)")).join(" \\/ "),
    )
}

/// Steps of five lines each, one after another.
fn algorithm(lines: usize) -> String {
    let step = |n: usize| {
        let (own, other) = (n % VARIABLES, (n + 7) % VARIABLES);
        format!("L{n}: if v{other} > {n} then\n  v{own} := 0;\nelse\n  v{own} := v{other} + 1;\nend if;\n")
    };
    format!(
        "---- MODULE Steps ----\nEXTENDS Naturals\n(* --algorithm Steps\nvariables {};\nprocess p \\in {{1}}\nbegin\n\
         {}end process;\nend algorithm; *)\n====\n",
        (0..VARIABLES).map(|n| format!("v{n} = 0")).join(", "),
        (0..lines / 5).map(step).join(""),
    )
}

/// Its trace takes space quadratic in its length.
fn diary(entries: usize) -> String {
    format!(
        "---- MODULE Diary ----\nEXTENDS Naturals, Sequences\nVARIABLE log\nInit == log = <<>>\n\
         Next == log' = Append(log, [id |-> Len(log), op |-> \"put\"])\nShort == Len(log) < {entries}\n====\n"
    )
}

fn grid(side: usize) -> String {
    format!(
        "---- MODULE Grid ----\nEXTENDS Naturals\nVARIABLE at\nInit == at = <<0, 0, 0>>\n\
         Next == \\E axis \\in 1..3 : at' = [at EXCEPT ![axis] = (@ + 1) % {side}]\n\
         Inside == at \\in [1..3 -> 0..{side} - 1]\n====\n"
    )
}

/// Each in a folder of its own, round and round until there are `count`.
fn copy_examples(examples: &Path, to: &Path, count: usize) -> Result<()> {
    let files = walkdir::WalkDir::new(examples).sort_by_file_name().into_iter().flatten().map(|it| it.into_path());
    let configs: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "cfg")).collect();
    for (number, config) in configs.iter().cycle().take(count).enumerate() {
        let folder = to.join(number.to_string());
        fs::create_dir_all(&folder)?;
        for entry in fs::read_dir(config.with_file_name(""))? {
            let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
            if path == *config || path.extension().is_some_and(|it| it == "tla") {
                fs::copy(path, folder.join(name))?;
            }
        }
    }
    Ok(())
}
