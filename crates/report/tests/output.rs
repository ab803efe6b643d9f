use std::time::Duration;

use primed_report::{
    Behaviour, Counts, Error, Event, Label, Location, Printer, Rates, Snapshot, State, Style, Timestamp, TraceFormat,
    Value, Warning,
};

const AT: Timestamp = Timestamp { year: 2030, month: 1, day: 2, hour: 3, minute: 4, second: 5 };
const COUNTS: Counts = Counts { generated: 1_002_003, distinct: 4005, queued: 0, depth: 7 };

fn printed(style: Style, events: &[Event]) -> String {
    let mut printer = Printer::new(Vec::new(), style);
    events.iter().for_each(|event| printer.print(event).unwrap());
    String::from_utf8(printer.into_inner()).unwrap()
}

fn plain(events: &[Event]) -> String {
    printed(Style::default(), events)
}

fn location() -> Location {
    Location { module: "M".into(), line: 1, column: 2, end_line: 3, end_column: 4 }
}

fn action(arguments: &[&str]) -> Label {
    let arguments = arguments.iter().map(ToString::to_string).collect();
    Label::Action { name: "Send".into(), arguments, location: location() }
}

#[test]
fn a_pass() {
    let events = [
        Event::ParsingStarted,
        Event::InitialStatesDone { generated: 1, distinct: 1, at: AT },
        Event::Progress { counts: COUNTS, rates: Some(Rates { generated: 60_000, distinct: 999 }), at: AT },
        Event::Success { counts: COUNTS },
        Event::Totals { counts: COUNTS },
        Event::Outdegree { mean: 1, minimum: 0, maximum: 9, percentile_95: 3 },
        Event::Finished { elapsed: Duration::from_secs(65), at: AT },
    ];
    let expected = "\
Finished computing initial states: 1 distinct state generated at 2030-01-02 03:04:05.
Progress(7) at 2030-01-02 03:04:05: 1,002,003 states generated (60,000 s/min), 4,005 distinct states found (999 ds/min), 0 states left on queue.
Model checking completed. No error has been found.
  Estimates of the probability that TLC did not check all reachable states
  because two distinct states had the same fingerprint:
  calculated (optimistic):  val = 2.2E-10
1002003 states generated, 4005 distinct states found, 0 states left on queue.
The depth of the complete state graph search is 7.
The average outdegree of the complete state graph is 1 (minimum is 0, the maximum 9 and the 95th percentile is 3).
Finished in 01min 05s at (2030-01-02 03:04:05)
";
    assert_eq!(plain(&events), expected);
}

#[test]
fn a_trace_that_ends_in_a_partial_state() {
    let partial = State { variables: vec![("x".into(), Some("1".into())), ("y".into(), None)] };
    let events = [
        Event::Error(Error::SuccessorIncomplete { action: Some("Send".into()), unassigned: vec!["y".into()] }),
        Event::TraceHeading,
        Event::TraceState { number: 1, label: Label::Initial, state: State::from_iter([("x", "0"), ("y", "{}")]) },
        Event::TraceState { number: 2, label: action(&["a", "2"]), state: partial },
    ];
    let expected = r"Error: Successor state is not completely specified by action Send of the next-state relation. The following variable is not defined: y.

Error: The behavior up to this point is:
State 1: <Initial predicate>
/\ x = 0
/\ y = {}

State 2: <Send(a,2) line 1, col 2 to line 3, col 4 of module M>
/\ x = 1
/\ y = null

";
    assert_eq!(plain(&events), expected);
}

#[test]
fn tools_get_frames_around_all_but_user_output() {
    let events = [
        Event::ParsingFinished,
        Event::Print { values: vec!["\"x\"".into(), "TRUE".into()] },
        Event::Error(Error::Deadlock),
        Event::BackToState { number: 2, label: action(&[]) },
        Event::Finished { elapsed: Duration::from_millis(1500), at: AT },
    ];
    let expected = r#"@!@!@STARTMSG 2219:0 @!@!@
SANY finished.
@!@!@ENDMSG 2219 @!@!@
"x"  TRUE
@!@!@STARTMSG 2114:1 @!@!@
Deadlock reached.
@!@!@ENDMSG 2114 @!@!@
@!@!@STARTMSG 2122:4 @!@!@
2: Back to state: <Send line 1, col 2 to line 3, col 4 of module M>

@!@!@ENDMSG 2122 @!@!@
@!@!@STARTMSG 2186:0 @!@!@
Finished in 1500ms at (2030-01-02 03:04:05)
@!@!@ENDMSG 2186 @!@!@
"#;
    assert_eq!(printed(Style { is_tool: true, ..Style::default() }, &events), expected);
}

#[test]
fn only_the_first_warning_is_ever_repeated() {
    let events = ["1", "2", "1", "2", "1"].map(|key| Event::Warning(Warning::RecordKeyNotString { key: key.into() }));
    let expected = "\
Warning: Record field name 1 is not a string.
(Use the -nowarning option to disable this warning.)
Warning: Record field name 2 is not a string.
Warning: Record field name 1 is not a string.
";
    assert_eq!(plain(&events), expected);
    assert_eq!(printed(Style { shows_warnings: false, ..Style::default() }, &events), "");
}

#[test]
fn violated_properties_are_listed_in_prose() {
    let line = |names: &[&str]| {
        let names = names.iter().map(ToString::to_string).collect();
        plain(&[Event::Error(Error::TemporalPropertiesViolated { names, is_finite: false })])
    };
    assert_eq!(line(&["A"]), "Error: Temporal property A was violated.\n\n");
    assert_eq!(line(&["A", "B"]), "Error: Temporal properties A and B were violated.\n\n");
    assert_eq!(line(&["A", "B", "C"]), "Error: Temporal properties A, B, and C were violated.\n\n");
}

#[test]
fn a_string_stays_text_in_a_trace_drawn_in_dot() {
    let variables = vec![("x".into(), Value::String("&lt;".into()))];
    let behaviour = Behaviour { states: vec![Snapshot { action: None, variables, alias: None }], lasso: None };
    let mut dot = Vec::new();
    TraceFormat::Dot.write(&mut dot, &behaviour, "Trace", "M").unwrap();
    assert_eq!(String::from_utf8(dot).unwrap().lines().nth(1), Some(r#"  1 [label="x = \"&amp;lt;\"\n"];"#));
}
