//! Follows the tutorial as a reader would.

use std::fs;

use crate::cli::Project;

const PAGE: &str = include_str!("../../../../docs/tutorial.md");

/// A listing is the whole module, a new text for a definition, or a new definition.
fn edited(module: &str, listing: &str) -> String {
    let name = listing.split_inclusive("==").next().unwrap();
    match module.find(&format!("\n{name}")) {
        _ if listing.starts_with("----") => listing.to_owned(),
        Some(start) => {
            let end = start + module[start..].find("\n\n").unwrap();
            format!("{}\n{listing}{}", &module[..start], &module[end + 1..])
        }
        None => module.replace("====", &format!("{listing}====")),
    }
}

/// Gives the exit status of a command whose output has the lines that follow it, in order.
fn status(project: &Project, session: &str) -> i32 {
    let mut lines = session.lines();
    let output = project.run(lines.next().unwrap());
    let mut rest = &*output.stdout;
    for line in lines.filter(|line| *line != "...") {
        rest = rest.split_once(line).unwrap_or_else(|| panic!("no `{line}` in {output:?}")).1;
    }
    output.status
}

#[test]
fn the_commands_print_what_the_page_shows() {
    let (project, page) = (Project::new(), PAGE.replace('\r', ""));
    let read = |name| fs::read_to_string(project.0.path().join(name)).unwrap_or_default();
    let mut statuses = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("tla", listing) => project.write("Seats.tla", edited(&read("Seats.tla"), listing)),
            ("cfg", listing) => project.write("Seats.cfg", read("Seats.cfg") + listing),
            (_, sessions) => statuses.extend(sessions.split("$ primed ").skip(1).map(|it| status(&project, it))),
        }
    }
    assert_eq!(statuses, [0, 12, 0, 13, 0]);
}
