//! `primed eval`, and `primed repl` through a pipe.

use std::fs::File;

use insta::assert_snapshot;

use crate::cli::{Output, Project, output};
use crate::harness::module;

fn repl(project: &Project, arguments: &str, input: &str) -> Output {
    project.write("input", input);
    output(project.command(&format!("repl {arguments}")).stdin(File::open(project.0.path().join("input")).unwrap()))
}

#[test]
fn eval_prints_a_value_or_shows_the_error() {
    let project = Project::new();
    assert_eq!(project.run("eval -1+Len(<<7,8>>)"), Output { status: 0, stdout: "1\n".into(), stderr: String::new() });
    assert_eq!(project.run("eval <<n,Small>> Counter").stdout, "<<0, TRUE>>\n");
    let failed = ["Head(<<>>)", "1+", "Lenn(<<>>)"].map(|text| project.run(&format!("eval {text}")));
    assert!(failed.iter().all(|it| it.status == 75 && it.stdout.is_empty()));
    assert_snapshot!(failed.map(|it| it.stderr).join("\n"));
}

#[test]
fn definitions_last_and_inputs_may_have_several_lines() {
    let input = "N == 2\nTwice(x) ==\n  N * x\nTwice(4)\nN == 3\nTwice(4)\n{1,\n 2}\n/\\ TRUE\n/\\ FALSE\n\n\
        RECURSIVE F(_)\nF(n) == IF n = 0 THEN 1 ELSE n * F(n - 1)\nF(5)\nEXTENDS SequencesExt\nReverse(<<1, 2>>)\n\
        PrintT(\"once\")\n:quit\n9\n";
    let stdout = "8\n12\n{1, 2}\nFALSE\n120\n<<2, 1>>\n\"once\"\nTRUE\n".into();
    assert_eq!(repl(&Project::new(), "", input), Output { status: 0, stdout, stderr: String::new() });
}

#[test]
fn a_wrong_input_changes_nothing() {
    let output =
        repl(&Project::new(), "", "N == 1\nN == Missing\nEXTENDS Nowhere\nM == 1 ====\n:take 1\n:back\n:nonsense\nN\n");
    assert_eq!((output.status, &*output.stdout), (75, "1\n"));
    assert_snapshot!(output.stderr);
}

#[test]
fn steps_are_listed_taken_and_undone() {
    let input = ":steps\n:take 1\n:take 1\nn * 10\n:take 1\n:steps\n:why\n:back\n:state\n:trace\n";
    let output = repl(&Project::new(), "Counter --config Small", input);
    assert_eq!(output.status, 0);
    assert_snapshot!(format!("{}\n{}", output.stdout, output.stderr));
}

#[test]
fn a_spec_needs_no_configuration_and_keeps_its_own_names() {
    let project = Project::new();
    let body = "EXTENDS Naturals\nCONSTANT N\nVARIABLE x\nLen(s) == 42\nInit == x \\in 1..N\nNext == x' = x + N";
    project.write("Own.tla", module("Own", body));
    let output = repl(&project, "Own -c N=2", ":take 2\n:take 1\n<<x, Len(<<>>), Cardinality({x})>>\n");
    assert_eq!((&*output.stdout, &*output.stderr), ("x = 2\nx: 2 → 4\n<<4, 42, 1>>\n", ""));
}
