//! The program under the name `java`.

use std::io::{Cursor, Write};
use std::process::Command;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::cli::{Output, Project, output};
use crate::flags::read;
use crate::harness::module;

pub fn installed() -> Project {
    let project = Project::new();
    assert_eq!(project.run("setup-java home").status, 0);
    project
}

/// The launcher itself comes first on the `PATH`, and then the folder `real`.
pub fn java(project: &Project, arguments: &str) -> Output {
    let [bin, real] = ["home/bin", "real"].map(|folder| project.0.path().join(folder));
    let mut command = Command::new(bin.join("java"));
    command.env("PATH", std::env::join_paths([bin, real]).unwrap()).env("JAVA_HOME", project.0.path().join("home"));
    output(command.args(arguments.split_whitespace()).current_dir(&project.0))
}

fn jar(name: &str, text: &str) -> Vec<u8> {
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    jar.start_file(name, SimpleFileOptions::default()).unwrap();
    jar.write_all(text.as_bytes()).unwrap();
    jar.finish().unwrap().into_inner()
}

#[test]
fn it_answers_the_version_probe_and_runs_tlc() {
    let project = installed();
    assert!(java(&project, "-version").stderr.contains("version \"21\""));
    project.write("tools.jar", jar("META-INF/MANIFEST.MF", "Main-Class: tlc2.TLC\r\n"));
    for start in ["-Xmx1G -cp no.jar -DTLA-Library= tlc2.TLC", "-jar tla2tools.jar", "-jar tools.jar"] {
        assert_eq!(java(&project, &format!("{start} -config Small Counter")), project.run("-config Small Counter"));
    }
}

#[test]
fn it_serves_the_repl() {
    assert_eq!(java(&installed(), "-cp tla2tools.jar tlc2.REPL 6*7").stdout, "42\n");
}

#[test]
fn modules_come_from_the_library_and_the_class_path() {
    let project = installed();
    project.write("Root.tla", module("Root", "EXTENDS Listed, Packed\nASSUME A = B"));
    project.write("Root.cfg", "");
    project.write("library/Listed.tla", module("Listed", "A == 1"));
    project.write("jars/more.jar", jar("Packed.tla", &module("Packed", "B == 1")));
    for (class_path, status) in [("jars", 150), ("jars/more.jar", 0), ("jars/*", 0)] {
        assert_eq!(java(&project, &format!("-DTLA-Library=library -cp {class_path} tlc2.TLC Root")).status, status);
    }
}

#[test]
fn errors_in_a_module_are_laid_out_as_sany_s() {
    let project = installed();
    project.write("Names.tla", module("Names", "Broken == Missing"));
    project.write("Syntax.tla", module("Syntax", "Broken == )"));
    for (arguments, status, text) in [
        ("tla2sany.SANY Counter.tla", 0, "Semantic processing of module Counter"),
        ("tla2sany.SANY Names.tla", 0, "*** Errors: 1\n\nline 3, col 11 to line 3, col 17 of module Names\n"),
        ("tla2sany.SANY -error-codes Names.tla", 4, "*** Errors: 1"),
        ("tla2sany.SANY Syntax.tla", 255, "***Parse Error***"),
        ("tlc2.TLC -tool Syntax.tla", 150, "at line 3, column 11 "),
    ] {
        let output = java(&project, arguments);
        assert_eq!((output.status, output.stdout.contains(text)), (status, true), "{output:?}");
    }
}

#[cfg(unix)]
#[test]
fn other_classes_go_to_a_real_java_and_never_to_itself() {
    let project = installed();
    let alone = java(&project, "tla2tex.TLA");
    assert_eq!((alone.status, alone.stderr.contains("tla2tex.TLA needs a real Java")), (1, true));

    std::fs::create_dir(project.0.path().join("real")).unwrap();
    std::os::unix::fs::symlink(which::which("echo").unwrap(), project.0.path().join("real/java")).unwrap();
    assert_eq!(java(&project, "-cp x tla2tex.TLA S").stdout, "-cp x tla2tex.TLA S\n");
}

#[test]
fn setup_leaves_another_java_alone() {
    let project = Project::new();
    let java = format!("jdk/bin/java{}", std::env::consts::EXE_SUFFIX);
    project.write(&java, "real");
    assert_eq!((project.run("setup-java jdk").status, &*read(&project, &java)), (1, "real"));
}
