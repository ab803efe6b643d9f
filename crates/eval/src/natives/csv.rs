//! The CSV module. As in TLC, a field is whatever stands between separators: there is no quoting.

use primed_value::{Error, Result, Value};

use super::effects::{fill, unreadable, without_bom};
use super::tlc::checked_text;
use super::{Native, Purity, integer, native, sequence};
use crate::WriteMode;
use crate::machine::Machine;

pub(crate) static CSV: [Native; 4] = [
    native!("CSVWrite", |m, template, values, file| {
        let values = sequence(m, values)?.items;
        let line = fill(&m.heap.expect_string(template)?, &texts(m, values)?)? + "\n";
        m.write_file(file, line.as_bytes(), WriteMode::APPEND)
    })
    .purity(Purity::Effects),
    native!("CSVWriteRecord", |m, record, separator, with_heading, file| {
        let (names, values): (Vec<_>, Vec<_>) = m.fields(record)?.into_iter().unzip();
        let separator = m.heap.expect_string(separator)?;
        let rows = m.heap.expect_bool(with_heading)?.then_some(names).into_iter().chain([texts(m, &values)?]);
        let text: String = rows.map(|row| row.join(&separator) + "\n").collect();
        m.write_file(file, text.as_bytes(), WriteMode::APPEND)
    })
    .purity(Purity::Effects),
    native!("CSVRead", |m, columns, separator, file| read(m, columns, separator, file)).purity(Purity::Situated),
    native!("CSVRecords", |m, file| contents(m, file).and_then(|text| integer(m, text.lines().count())))
        .purity(Purity::Situated),
];

fn texts(machine: &mut Machine<'_>, values: &[Value]) -> Result<Vec<String>> {
    values.iter().map(|&value| checked_text(machine, value)).collect()
}

/// A missing file is empty.
fn contents(machine: &Machine<'_>, file: Value) -> Result<String> {
    let name = machine.heap.expect_string(file)?;
    match machine.world().read(&name) {
        Ok(bytes) => Ok(String::from_utf8_lossy(without_bom(&bytes)).into_owned()),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(String::new()),
        Err(error) => Err(unreadable(&name, &error)),
    }
}

fn read(machine: &mut Machine<'_>, columns: Value, separator: Value, file: Value) -> Result<Value> {
    let columns = machine.strings(columns)?;
    // To TLC it is a regular expression, so specs escape such separators as `|`.
    let separator = machine.heap.expect_string(separator)?.replace("\\t", "\t").replace('\\', "");
    let mut records = Vec::new();
    for (number, line) in (1..).zip(contents(machine, file)?.lines()) {
        let named = columns.iter().zip(line.split(&separator));
        let fields =
            named.map(|(name, field)| Ok((name.as_str(), machine.string(field)?))).collect::<Result<Vec<_>>>()?;
        if fields.len() < columns.len() {
            let message = format!("line {number} of {} has under {} fields", machine.heap.brief(file), columns.len());
            return Err(Error::new("malformed-file", message));
        }
        records.push(machine.heap.record(&fields)?);
    }
    machine.heap.tuple(&records)
}
