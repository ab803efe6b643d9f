//! Files as people save them, in odd places, and output that nobody reads.

use std::fs::{self, File};

use crate::cli::{Project, output};
use crate::harness::module;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A way to save a text.
const FORMS: [fn(&str) -> Vec<u8>; 5] = [
    |text| text.replace('\n', "\r\n").into(),
    |text| text.replace('\n', "\r").into(),
    |text| format!("\u{feff}{text}").into(),
    |text| text.replace('\n', "\t\n").into(),
    utf16,
];

#[test]
fn modules_configurations_and_logs_give_the_clean_result_however_they_are_saved() {
    let project = Project::new();
    project.write("log", "{\"state\": {\"n\": 0}}\n{\"state\": {\"n\": 1.0}}\n");
    let run = || ["-config Small Counter", "replay log Counter"].map(|command| project.run(command));
    let clean = run();
    assert_eq!([clean[0].status, clean[1].status], [12, 0]);
    for name in ["Counter.tla", "Small.cfg", "log"] {
        let text = crate::flags::read(&project, name);
        for form in FORMS {
            project.write(name, form(&text));
            let [checked, replayed] = run();
            assert_eq!([&checked.stdout, &replayed.stdout], [&clean[0].stdout, &clean[1].stdout], "{name}");
            assert_eq!(checked.stderr.lines().count(), clean[0].stderr.lines().count(), "{}", checked.stderr);
        }
    }
}

#[test]
fn stray_bytes_in_comments_survive_a_check_and_a_translation() {
    let project = Project::new();
    let (before, after): (&[u8], &[u8]) = (
        b"---- MODULE A ----\n\\* caf\xe9 \xf0\x9f\n(* --algorithm a { variable x = 0; { x := 1 } } *)\n",
        b"\\* na\xefve \xef\xbf\xbd\n====\n\xff",
    );
    project.write("A.tla", [before, after].concat());
    project.write("A.cfg", b"\\* \xe9\nSPECIFICATION Spec");
    assert_eq!([project.run("A").status, project.run("translate A").status], [0, 0]);
    let translated = fs::read(project.0.path().join("A.tla")).unwrap();
    assert!(translated.starts_with(before) && translated.ends_with(&[after, b"\n"].concat()));
    assert_eq!([project.run("--as-tlc A").status, project.run("translate --check A").status], [0, 0]);

    project.write("A.tla", utf16(&String::from_utf8_lossy(before)));
    assert!(project.run("translate A").stderr.contains("UTF-16"));
}

#[test]
fn a_snippet_passes_no_control_character_to_the_terminal() {
    let project = Project::new();
    project.write("A.tla", module("A", "B == missing \\* \x1b[2J \u{9b}"));
    let shown = project.run("parse A").stderr;
    assert!(shown.contains("missing \\* ?[2J") && !shown.contains(['\x1b', '\u{9b}']), "{shown:?}");
}

#[test]
fn paths_may_have_spaces_and_any_script() {
    let project = Project::new();
    project.write("my 模型 é/A.tla", module("A", "EXTENDS B\nASSUME Greeting = \"héllo\""));
    project.write("my 模型 é/B.tla", module("B", "Greeting == \"héllo\" \\* привет"));
    project.write("my 模型 é/A.cfg", "");
    assert_eq!(output(project.command("").arg("my 模型 é/A.tla")).status, 0);
}

#[test]
fn a_huge_file_is_refused_by_its_size() {
    let project = Project::new();
    project.write("User.tla", module("User", "EXTENDS Huge"));
    for name in ["Huge.tla", "Huge.cfg"] {
        File::create(project.0.path().join(name)).unwrap().set_len((64 << 20) + 1).unwrap();
    }
    for command in ["Huge", "parse User", "translate Huge", "-config Huge Counter"] {
        let output = project.run(command);
        assert!(output.stderr.contains("larger than the limit of 64 MiB"), "{command}: {output:?}");
    }
}

#[test]
#[cfg(unix)]
fn an_endless_stream_is_refused() {
    assert_eq!(primed::read("/dev/zero".as_ref()).unwrap_err().kind(), std::io::ErrorKind::FileTooLarge);
}

#[test]
fn a_closed_pipe_changes_no_status() {
    let project = Project::new();
    project.write("A.tla", module("A", "(* --algorithm a { { skip } } *)"));
    for command in ["Counter", "--json Counter", "-tool Counter", "eval 1", "test .", "translate --stdout A", "parse B"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let closed = project.command(command).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(closed.code(), Some(project.run(command).status), "{command}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_is_lost_to_a_full_disk_is_told_of() {
    for command in ["Counter", "--json Counter"] {
        let project = Project::new();
        let output = output(project.command(command).stdout(File::create("/dev/full").unwrap()));
        assert_eq!((output.status, output.stderr.matches("cannot print").count()), (11, 1), "{output:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_check_needs_no_folder_to_write_in() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::new();
    let allow = |mode| fs::set_permissions(&project.0, fs::Permissions::from_mode(mode)).unwrap();
    let (expected, changed) = (project.run("Counter"), || fs::metadata(&project.0).unwrap().modified().unwrap());
    allow(0o555);
    // The time shows a write even by a user whom permissions do not stop.
    let (before, output, after) = (changed(), project.run("Counter"), changed());
    allow(0o755);
    assert_eq!((output, after), (expected, before));
}
