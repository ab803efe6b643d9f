---- MODULE IOUtils ----
\* An operator whose body is a CHOOSE is built into the evaluator.
LOCAL INSTANCE TLC
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
LOCAL INSTANCE SequencesExt
IOSerialize(value, file, isCompressed) == CHOOSE v : TRUE
IODeserialize(file, isCompressed) == CHOOSE v : TRUE
Serialize(value, file, options) == CHOOSE v : TRUE
Deserialize(file, options) == CHOOSE v : TRUE
IOExec(command) == CHOOSE v : TRUE
IOEnvExec(variables, command) == CHOOSE v : TRUE
IOExecTemplate(templates, arguments) == CHOOSE v : TRUE
IOEnvExecTemplate(variables, templates, arguments) == CHOOSE v : TRUE
IOEnv == CHOOSE v : TRUE
atoi(digits) == CHOOSE v : digits
zeroPadN(number, width) ==
    LET RECURSIVE Pad(_)
        Pad(text) == IF Len(text) < width THEN Pad("0" \o text) ELSE text
    IN  Pad(ToString(number))
====
