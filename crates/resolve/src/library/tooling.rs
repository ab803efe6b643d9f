//! The modules that reach into the checker, or out of it: to registers, traces, chance, files and commands.

use super::LibraryModule;

pub(super) const TOOLING: &[LibraryModule] = &[
    LibraryModule {
        name: "TLCExt",
        text: include_str!("TLCExt.tla"),
        ranked_words: r"LOCAL INSTANCE TLC Integers AssertEq a b IF THEN PrintT ELSE AssertError err exp LET
            FailsEval e CHOOSE TLCError s IN Assert TLCGetOrDefault key defaultVal n TLCGetAndSet Op _ val oldVal v
            TLCSet Trace CounterExample ToTrace CE TLCModelValue str ToString TLCDefer expression TLCNoOp
            PickSuccessor bool TLCCache closure TLCFP var i Int TLCEvalDefinition definitionName",
    },
    LibraryModule {
        name: "Json",
        text: include_str!("Json.tla"),
        ranked_words: r"LOCAL INSTANCE Sequences FiniteSets TLC IsSequence F D ToJsonKeyValue d ToString RECURSIVE
            ToJsonObjectString _ LET CHOOSE IN IF THEN ELSE ToJsonArrayString ToJsonString IsFiniteSet ToJson value
            ToJsonArray ToJsonObject JsonSerialize absoluteFilename JsonDeserialize val ndJsonSerialize
            ndJsonDeserialize",
    },
    LibraryModule {
        name: "Randomization",
        text: include_str!("Randomization.tla"),
        ranked_words: r"LOCAL INSTANCE Naturals FiniteSets RandomSubset k S CHOOSE T Cardinality RandomSetOfSubsets
            n TestRandomSetOfSubsets i 1 5",
    },
    LibraryModule {
        name: "Toolbox",
        text: include_str!("Toolbox.tla"),
        ranked_words: r"LOCAL INSTANCE Naturals FiniteSets TLC _TETrace CHOOSE f Nat 0 _TETraceLength Cardinality
            _TEPosition IF TLCGet THEN ELSE 1",
    },
    LibraryModule {
        name: "RealTime",
        text: include_str!("RealTime.tla"),
        ranked_words: r"EXTENDS Reals VARIABLE now RTBound A v D E LET TNext t IF _v THEN 0 ELSE Timer _ MaxTime
            MinTime IN RTnow NowNext r Real _now WF_now",
    },
    LibraryModule {
        name: "IOUtils",
        text: include_str!("IOUtils.tla"),
        ranked_words: r"LOCAL INSTANCE TLC Integers Sequences SequencesExt IOSerialize val absoluteFilename compress
            IODeserialize compressed CHOOSE Serialize value dest options r exitValue Int stdout stderr Deserialize
            src IOExec command IOEnvExec env IOExecTemplate commandTemplate parameters IOEnvExecTemplate IOEnv atoi
            str i ToString zeroPadN n width LET s padLen Len zeros 1 IN FoldLeft LAMBDA acc z",
    },
    LibraryModule {
        name: "CSV",
        text: include_str!("CSV.tla"),
        ranked_words: r"LOCAL INSTANCE TLC Integers CSVWrite template val file CSVWriteRecord record delim headers
            CSVRead columns delimiter CSVRecords CHOOSE n Nat",
    },
    LibraryModule {
        name: "_Possible",
        text: include_str!("_Possible.tla"),
        ranked_words: r"LOCAL INSTANCE TLC TLCExt Naturals Sequences _Update Op _ val TLCSet TLCGetOrDefault _Track
            expr name LAMBDA old b IF THEN EXCEPT 1 ELSE 0 _Merge a _Counts LET workers TLCGet n Len Fold i IN
            _CheckName counts PrintT _PrintCounts",
    },
];
