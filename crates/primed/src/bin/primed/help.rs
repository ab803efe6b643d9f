//! What `--help` adds to the list of flags, and the completions for shells.

use clap::Command;
use clap_complete::Shell;

use crate::terminal::say;

const CHECK: &str = "\
Examples:
  primed Spec.tla                        Check Spec.tla as Spec.cfg says
  primed Spec.tla -config Small -c N=2   Use Small.cfg, with another value for N
  primed Spec.tla -simulate num=1000     Check random behaviours only

Exit status:
  0      No error was found        75-77     The spec cannot be evaluated
  10     An assumption is false    150       A module has an error
  11     Deadlock                  151, 255  The configuration has an error
  12     An invariant is violated  152       The search is incomplete
  13     A property is violated    154       Findings, under --strict
  14     An Assert failed          1         A bad command line";

const EPILOGUES: [(&str, &str); 13] = [
    ("check", CHECK),
    (
        "parse",
        "\
Examples:
  primed parse Spec.tla Algorithm.tla

Exit status: 0 if every module is well formed, and otherwise 150.",
    ),
    (
        "init",
        "\
Examples:
  primed init Algorithm.tla   Write Algorithm.cfg. It holds guesses, so read it",
    ),
    (
        "mutate",
        "\
Examples:
  primed mutate Spec.tla -c N=2   Every mutant is checked in full, so keep the model small

Exit status: 0 if no mutant survives; 2 if one does; 1 if none was caught either.
A spec that does not pass gives the status of its check.",
    ),
    (
        "test",
        "\
A comment in each configuration says what to expect:
  \\* expect: violates NothingLost; 12 distinct states
Verdicts: passes, violates NAME, deadlocks, fails an assertion, exits with N
Counts:   N distinct states, N states generated, depth N

Examples:
  primed test Spec.cfg
  primed test examples --time-limit 5m --junit results.xml

Exit status: 0 if all are as expected, and otherwise 2.",
    ),
    (
        "compare",
        "\
Examples:
  primed compare Spec.tla --tlc 'java -cp tla2tools.jar tlc2.TLC'

Exit status: 0 if they agree; 2 if they differ; 1 if TLC's answer cannot be had.",
    ),
    (
        "eval",
        "\
Examples:
  primed eval 'SUBSET {1, 2}'
  primed eval 'N + 1' Spec.tla   Use the spec's definitions and constants",
    ),
    (
        "explore",
        "\
The page is served to this machine only, and follows the files as they are saved.

Examples:
  primed explore Spec.tla                       Open the spec in a browser
  primed explore Spec.tla -c N=2 --no-open      With a smaller constant; only print the address",
    ),
    (
        "repl",
        "\
Examples:
  primed repl            Evaluate expressions
  primed repl Spec.tla   Also walk through the spec, with :steps and :take; :help lists the rest",
    ),
    (
        "translate",
        "\
Checking needs no translation: `primed Algorithm.tla` makes one in memory.

Examples:
  primed translate Algorithm.tla
  primed translate --check Algorithm.tla

Exit status: 0; 150 for a bad algorithm; 1 under --check if the translation is not current.",
    ),
    (
        "replay",
        r#"A log has a JSON object for each step. Any of these fields may be left out:
  {"action": "Borrow", "args": ["ann"], "state": {"free": 1}}

Examples:
  primed replay log.jsonl Spec.tla

Exit status: 0 if the spec allows every step; 12 if it refuses one; 1 if the trace is malformed."#,
    ),
    (
        "setup-java",
        "\
Examples:
  primed setup-java ~/.primed-java

Then make that folder an editor's Java home, or put its `bin` first on the PATH.",
    ),
    (
        "completions",
        "\
Examples:
  primed completions bash > ~/.local/share/bash-completion/completions/primed
  primed completions zsh > ~/.zfunc/_primed
  primed completions fish > ~/.config/fish/completions/primed.fish",
    ),
];

/// Flags that a command shares with a check, but has no use for.
const POINTLESS: [(&str, &[&str]); 3] = [
    (
        "replay",
        &[
            "deadlock",
            "lncheck",
            "simulate",
            "depth",
            "aril",
            "dfid",
            "depth-first",
            "continue",
            "coverage",
            "dump",
            "loadTrace",
            "inv",
            "invlevel",
            "postCondition",
            "always-reachable",
            "inductive",
            "workers",
            "view",
        ],
    ),
    ("eval", &["inv", "invlevel", "postCondition"]),
    ("repl", &["invlevel", "postCondition"]),
];

pub fn with_help(command: Command) -> Command {
    command.max_term_width(120).after_help(CHECK).mut_subcommands(|command| {
        let name = command.get_name();
        let epilogue = EPILOGUES.iter().find(|it| it.0 == name).map(|it| it.1);
        let pointless = POINTLESS.iter().find(|it| it.0 == name).map_or(&[][..], |it| it.1);
        let command = command.mut_args(|flag| match flag.get_long() {
            Some(long) if pointless.contains(&long) => flag.hide(true),
            _ => flag,
        });
        if let Some(epilogue) = epilogue { command.after_help(epilogue) } else { command }
    })
}

pub fn completions(shell: Shell, mut command: Command) {
    // Generating panics if its output is closed.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "primed", &mut script);
    say(&String::from_utf8_lossy(&script));
}
