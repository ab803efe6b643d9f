---- MODULE CSV ----
\* All built into the evaluator: these bodies only give each operator its level.
LOCAL INSTANCE TLC
LOCAL INSTANCE Integers
CSVWrite(template, values, file) == CHOOSE v : TRUE
CSVWriteRecord(record, separator, withHeading, file) == CHOOSE v : TRUE
CSVRead(columns, separator, file) == CHOOSE v : TRUE
CSVRecords(file) == CHOOSE v : TRUE
====
