---- MODULE Json ----
\* All built into the evaluator: these bodies only give each operator its level.
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE TLC
ToJson(value) == CHOOSE v : value
ToJsonArray(value) == CHOOSE v : value
ToJsonObject(value) == CHOOSE v : value
JsonSerialize(file, value) == CHOOSE v : TRUE
JsonDeserialize(file) == CHOOSE v : TRUE
ndJsonSerialize(file, values) == CHOOSE v : TRUE
ndJsonDeserialize(file) == CHOOSE v : TRUE
====
