//! The IOUtils module.

use primed_resolve::Level;
use primed_value::{Error, Result, Value, symbolic};

use super::effects::{failed, fill, unreadable, without_bom};
use super::{Native, Purity, binary, json, native};
use crate::machine::Machine;
use crate::{Execution, WriteMode};

const fn command(native: Native) -> Native {
    native.purity(Purity::Effects).level(Level::State)
}

pub(crate) static IO_UTILS: [Native; 10] = [
    native!("IOSerialize", |m, value, file, is_compressed| {
        let bytes = binary::encode(m, value, m.heap.expect_bool(is_compressed)?)?;
        m.write_file(file, &bytes, WriteMode::REPLACE)
    })
    .purity(Purity::Effects),
    native!("IODeserialize", |m, file, is_compressed| {
        let is_compressed = m.heap.expect_bool(is_compressed)?;
        let format = if is_compressed { "a compressed value" } else { "a value" };
        m.parse_file(file, format, |m, bytes| binary::decode(&mut m.heap, bytes, is_compressed))
    })
    .purity(Purity::Situated),
    native!("Serialize", |m, value, file, options| serialize(m, value, file, options)
        .or_else(|error| caught(m, error)))
    .purity(Purity::Effects),
    native!("Deserialize", |m, file, options| deserialize(m, file, options).or_else(|error| caught(m, error)))
        .purity(Purity::Situated),
    command(native!("IOExec", |m, words| execute(m, None, words, None))),
    command(native!("IOEnvExec", |m, variables, words| execute(m, Some(variables), words, None))),
    command(native!("IOExecTemplate", |m, words, arguments| execute(m, None, words, Some(arguments)))),
    command(native!("IOEnvExecTemplate", |m, variables, words, arguments| {
        execute(m, Some(variables), words, Some(arguments))
    })),
    native!("IOEnv", |m| environment(m)).purity(Purity::BuildsString).cost(20_000),
    native!("atoi", |m, digits| match m.heap.expect_string(digits)?.parse() {
        Ok(number) => Ok(m.heap.int(number)),
        Err(_) => Err(m.heap.wrong_kind("the digits of an integer", digits)),
    }),
];

fn environment(machine: &mut Machine<'_>) -> Result<Value> {
    let pair = |(name, value): (String, String)| Ok((machine.string(&name)?, machine.string(&value)?));
    let mut pairs = machine.world().environment().into_iter().map(pair).collect::<Result<_>>()?;
    machine.heap.function_of_pairs(&mut pairs)
}

fn execute(
    machine: &mut Machine<'_>,
    variables: Option<Value>,
    words: Value,
    arguments: Option<Value>,
) -> Result<Value> {
    let mut command = machine.strings(words)?;
    if let Some(arguments) = arguments {
        let arguments = machine.strings(arguments)?;
        command = command.iter().map(|word| fill(word, &arguments)).collect::<Result<_>>()?;
    }
    let fields = variables.map(|record| machine.fields(record)).transpose()?.unwrap_or_default();
    let variables = fields.into_iter().map(|(name, value)| Ok((name, machine.unquoted(value)?)));
    let variables: Vec<_> = variables.collect::<Result<_>>()?;
    let execution = machine.changing_world().execute(&command, &variables);
    outcome(machine, &execution.map_err(|error| failed(&format!("run {command:?}"), &error))?)
}

fn outcome(machine: &mut Machine<'_>, Execution { status, stdout, stderr }: &Execution) -> Result<Value> {
    let (stdout, stderr, status) = (machine.string(stdout)?, machine.string(stderr)?, machine.heap.int(*status));
    machine.heap.record(&[("exitValue", status), ("stdout", stdout), ("stderr", stderr)])
}

/// `Serialize` and `Deserialize` give their failures as a result.
fn caught(machine: &mut Machine<'_>, error: Error) -> Result<Value> {
    if !matches!(error.code(), "io" | "wrong-kind" | "outside-domain" | "bad-option") {
        return Err(error);
    }
    outcome(machine, &Execution { status: 1, stderr: error.to_string(), ..Execution::default() })
}

fn option(machine: &mut Machine<'_>, options: Value, name: &str) -> Result<Value> {
    symbolic::apply(machine, options, machine.string(name)?)
}

fn bad_option(value: &str) -> Error {
    Error::new("bad-option", format!("the option {value:?} is not known here"))
}

/// Also checks the character set.
fn format(machine: &mut Machine<'_>, options: Value) -> Result<String> {
    let (format, charset) = (option(machine, options, "format")?, option(machine, options, "charset")?);
    match &*machine.heap.expect_string(charset)?.to_ascii_uppercase() {
        "UTF-8" | "UTF8" | "US-ASCII" | "ASCII" => Ok(machine.heap.expect_string(format)?.to_string()),
        other => Err(bad_option(other)),
    }
}

fn write_mode(words: &[String]) -> Result<WriteMode> {
    let mut mode = if words.is_empty() { WriteMode::REPLACE } else { WriteMode::default() };
    for word in words {
        match word.as_str() {
            "APPEND" => mode.append = true,
            "TRUNCATE_EXISTING" => mode.truncate = true,
            "CREATE" => mode.create = true,
            "CREATE_NEW" => mode.create_new = true,
            "WRITE" | "SYNC" | "DSYNC" | "SPARSE" => {}
            other => return Err(bad_option(other)),
        }
    }
    Ok(mode)
}

fn serialize(machine: &mut Machine<'_>, value: Value, file: Value, options: Value) -> Result<Value> {
    let (format, words) = (format(machine, options)?, option(machine, options, "openOptions")?);
    let mode = write_mode(&machine.strings(words)?)?;
    match format.as_str() {
        "TXT" => machine.write_file(file, machine.heap.expect_string(value)?.as_bytes(), mode)?,
        "NDJSON" => {
            return json::lines(machine, value).and_then(|text| machine.write_file(file, text.as_bytes(), mode));
        }
        other => return Err(bad_option(other)),
    };
    outcome(machine, &Execution { stdout: "Finish writing to the file with success!".into(), ..Execution::default() })
}

fn deserialize(machine: &mut Machine<'_>, file: Value, options: Value) -> Result<Value> {
    let (format, name) = (format(machine, options)?, machine.heap.expect_string(file)?);
    if format != "TXT" {
        return Err(bad_option(&format));
    }
    let bytes = machine.world().read(&name).map_err(|error| unreadable(&name, &error))?;
    outcome(machine, &Execution { stdout: String::from_utf8_lossy(without_bom(&bytes)).into(), ..Execution::default() })
}
