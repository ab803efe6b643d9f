//! What the explorer answers, whom its server answers, and `--html`. `tests/browser` tests the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::ops::ControlFlow;
use std::process::{Child, Stdio};

use primed::{Check, Explorer};
use serde_json::{Value as Json, json};

use crate::cli::Project;
use crate::harness::module;

const CONFIG: &str = "INIT Init NEXT Next";

fn model(body: &str) -> Check {
    Check::new("M", module("M", body), CONFIG)
}

fn look(check: &Check, path: &[Json], edited: bool) -> Json {
    let request = json!({"ask": "look", "path": path, "known": 0, "most": 10, "edited": edited});
    Explorer(check).answer(&request).unwrap()["answer"].take()
}

/// Takes the first step, so many times.
fn walk(check: &Check, length: usize) -> Vec<Json> {
    let mut path = Vec::new();
    for _ in 0..length {
        path.push(look(check, &path, false)["choices"]["moves"][0]["key"].take());
    }
    path
}

fn column(list: &Json, field: &str) -> Json {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn a_path_survives_an_edit_that_reorders_strings() {
    let body = r#"VARIABLE s  Init == s = {}  Next == \E x \in {"a", "b"} : s' = s \cup {x}"#;
    let path = walk(&model(body), 2);
    let after = look(&model(&format!(r#"Others == <<"z", "b">>  {body}"#)), &path, false);
    assert_eq!(after["states"][1]["variables"], json!([["s", {"#set": ["a"]}]]));
}

#[test]
fn after_an_edit_a_path_follows_its_actions_until_one_is_blocked() {
    let path = walk(&model("VARIABLE n  Init == n = 0  Next == n' = n + 1"), 4);
    let edited = model("VARIABLE n  Init == n = 0  Next == n < 4 /\\ n' = n + 2");
    assert_eq!(look(&edited, &path, false)["reached"], 1);
    let after = look(&edited, &path, true);
    assert_eq!(column(&after["states"], "variables"), json!([[["n", 0]], [["n", 2]], [["n", 4]]]));
    assert_eq!(after["choices"]["blocked"]["guards"][0]["reason"], "`n < 4` is false");
}

#[test]
fn steps_and_guards_are_named_after_the_disjuncts_of_an_action() {
    let check = model(
        r#"VARIABLE bag  Init == bag = [m \in {"x"} \X {1} |-> 1]
        Drop(m) == bag' = <<>>
        Copy(m) == bag' = [bag EXCEPT ![m] = 2]
        Thin(m) == bag[m] > 1 /\ bag' = [bag EXCEPT ![m] = 1]
        Next == \E m \in DOMAIN bag : Drop(m) \/ Thin(m) \/ Copy(m)"#,
    );
    let choices = &look(&check, &walk(&check, 1), false)["choices"];
    let (moves, guards) = (&choices["moves"], &choices["blocked"]["guards"]);
    assert_eq!(column(guards, "actions"), json!([["Thin"]]));
    assert_eq!(guards[0]["reason"], r#"for m = <<"x", 1>>, `bag[m] > 1` is false"#);
    assert_eq!(column(moves, "name"), json!(["Drop", "Copy"]));
    assert_eq!(moves[1]["arguments"], json!([r#"<<"x", 1>>"#]));
    assert_eq!(column(moves, "changes"), json!([[r#"bag loses (<<"x", 1>> :> 1)"#], [r#"bag[<<"x", 1>>]: 1 → 2"#]]));
}

#[test]
fn a_watch_may_read_the_next_state() {
    let check = model("VARIABLE n  Init == n = 1  Next == n' = 2 * n");
    let reply = Explorer(&check).answer(&json!({"ask": "watch", "path": walk(&check, 3), "expression": "n' - n"}));
    assert_eq!(column(&reply.unwrap()["answer"], "value"), json!([1, 2, null]));
}

#[test]
fn a_counterexample_is_found_again_among_many_initial_states() {
    let spec = module("M", "VARIABLE n  Init == n \\in 1..20000  Next == n' = n  Small == n < 15000");
    let check = Check::new("M", spec, "INIT Init NEXT Next INVARIANT Small");
    let outcome = Explorer(&check).check(&mut |_| ControlFlow::Continue(()));
    assert_eq!(outcome["isReplayable"], true);
    assert_eq!(outcome["trace"][0]["invariants"][0]["failure"]["message"], "`Small` is false in this state");
}

/// `primed explore`, until it is dropped.
struct Served {
    server: Child,
    host: String,
    secret: String,
}

impl Served {
    fn new(project: &Project, spec: &str) -> Self {
        let mut server = project.command(&format!("explore {spec} --no-open")).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let parts: Vec<_> = line.split_once("http://").unwrap().1.split('/').collect();
        Self { server, host: parts[0].into(), secret: parts[1].into() }
    }

    /// Gives the status and the body.
    fn send(&self, method_and_path: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut response) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let head = format!("{method_and_path} HTTP/1.0\r\n{headers}\r\nContent-Length: {}", body.len());
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        (response.split(' ').nth(1).unwrap().parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn ask(&self, request: &str) -> (u16, String) {
        self.send(&format!("POST /{}/ask", self.secret), &format!("Host: {}", self.host), request)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = (self.server.kill(), self.server.wait());
    }
}

#[test]
fn the_server_answers_only_its_own_page() {
    let project = Project::new();
    let served @ Served { host, secret, .. } = &Served::new(&project, "Counter");
    let (own, port) = (format!("Host: {host}"), host.strip_prefix("127.0.0.1:").unwrap());
    let get = |path: &str, headers: &str| served.send(&format!("GET {path}"), headers, "").0;
    let page = format!("/{secret}/");
    assert_eq!(get(&page, &own), 200);
    assert_eq!(get(&page, &format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}")), 200);
    assert_eq!(get("/", &own), 403);
    assert_eq!(get(&page, &format!("Host: elsewhere.invalid:{port}")), 403);
    assert_eq!(get(&page, "Accept: */*"), 403);
    for origin in ["http://elsewhere.invalid", "http://127.0.0.1:1", "null"] {
        assert_eq!(get(&page, &format!("{own}\r\nOrigin: {origin}")), 403, "{origin}");
    }
    for file in ["Counter.tla", "Small.cfg", "../Small.cfg", "page/../../Small.cfg", "ask"] {
        assert_eq!(get(&format!("{page}{file}"), &own), 404, "{file}");
    }
    let model: Json = serde_json::from_str(&served.ask(r#"{"ask": "read"}"#).1).unwrap();
    assert_eq!(column(&model["files"], "name"), json!(["Counter.tla", "Counter.cfg"]));
    for malformed in ["", "[", "{}", r#"{"ask": "look", "path": 3, "known": 0, "most": 1}"#] {
        assert_eq!(served.ask(malformed).0, 400, "{malformed}");
    }
}

#[test]
fn a_check_without_an_end_reports_progress_and_stops_when_asked() {
    let project = Project::new();
    project.write("Counter.tla", module("Counter", "VARIABLE n  Init == n = 0  Next == n' = n + 1"));
    let served = Served::new(&project, "Counter");
    let outcome: Json = std::thread::scope(|scope| {
        let check = scope.spawn(|| served.ask(r#"{"ask": "check"}"#).1);
        while !served.ask(r#"{"ask": "progress"}"#).1.contains("distinct") && !check.is_finished() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        served.ask(r#"{"ask": "stop"}"#);
        serde_json::from_str(&check.join().unwrap()).unwrap()
    });
    assert_eq!((&outcome["verdict"], &outcome["caveats"]), (&json!("incomplete"), &json!(["it was stopped."])));
}

#[test]
fn an_explored_spec_runs_no_commands_and_stepping_writes_nothing() {
    let project = Project::new();
    let body = r#"LOCAL INSTANCE IOUtils  LOCAL INSTANCE Json
        VARIABLE n  Init == n = 0 /\ JsonSerialize("out.json", <<1>>)  Next == n' = IOExec(<<"true">>).exitValue"#;
    project.write("Counter.tla", module("Counter", body));
    let (served, written) = (Served::new(&project, "Counter"), project.0.path().join("out.json"));
    assert!(served.ask(r#"{"ask": "look", "path": [], "known": 0, "most": 1}"#).1.contains("n = 0"));
    assert!(!written.exists());
    assert!(served.ask(r#"{"ask": "check"}"#).1.contains("only with `--allow-exec`"));
    assert!(written.exists());
}

#[test]
fn a_report_is_one_file_that_a_spec_cannot_break_out_of() {
    let project = Project::new();
    project.write("Counter.cfg", format!("{CONFIG} \\* </script><!--"));
    assert_eq!(project.run("Counter --html out.html").status, 11);
    let page = std::fs::read_to_string(project.0.path().join("out.html")).unwrap();
    assert!(!page.contains("<!--") && !page.contains(" src=") && page.matches("</script>").count() == 3);
    let data = page.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0;
    let data: Json = serde_json::from_str(data).unwrap();
    assert!(data["model"]["files"][1]["text"].as_str().unwrap().ends_with("</script><!--"));
    assert_eq!(data["outcome"]["diagnostics"][0]["code"], "deadlock");
    assert_eq!(column(&data["outcome"]["trace"], "name"), json!(["Init", "Next", "Next", "Next"]));
}

#[test]
fn a_report_that_cannot_be_written_is_refused_before_the_run() {
    let project = Project::new();
    for (file, complaint) in [("missing/out.html", "cannot write"), ("Counter.tla", "would overwrite")] {
        let output = project.run(&format!("Counter --html {file}"));
        assert!(output.status != 0 && output.stderr.contains(complaint) && output.stdout.is_empty(), "{output:?}");
    }
}

#[test]
fn every_file_of_the_page_is_built_in() {
    let web = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("web");
    for folder in ["page", "styles"] {
        for file in std::fs::read_dir(web.join(folder)).unwrap() {
            let path = format!("{folder}/{}", file.unwrap().file_name().display());
            assert!(path.ends_with(".d.ts") || primed::page_file(&path).is_some(), "{path}");
        }
    }
}
