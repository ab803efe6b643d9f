//! Modules that people add to TLC's path. Each is a text `Name.tla`, with its ranked words in `Name.words`.

use super::LibraryModule;

macro_rules! modules {
    ($folder:literal: $($name:literal),*) => {
        &[$(LibraryModule {
            name: $name,
            text: include_str!(concat!($folder, "/", $name, ".tla")),
            ranked_words: include_str!(concat!($folder, "/", $name, ".words")),
        }),*]
    };
}

/// The Community Modules that have no effects of their own.
pub(super) const COMMUNITY: &[LibraryModule] = modules!["community":
    "BagsExt", "Bitwise", "Combinatorics", "DifferentialEquations", "DyadicRationals", "FiniteSetsExt", "Folds",
    "Functions", "GraphViz", "Graphs", "HTML", "Quorum", "Relation", "SVG", "SequencesExt", "ShiViz", "Statistics",
    "UndirectedGraphs", "VectorClocks"
];

/// TLAPS and the theorem libraries.
pub(super) const PROOFS: &[LibraryModule] = modules!["proofs":
    "BagsTheorems", "BagsTheorems_proofs", "FiniteSetTheorems", "FiniteSetTheorems_proofs", "FiniteSetsExtTheorems",
    "FiniteSetsExtTheorems_proofs", "FoldsTheorems", "FoldsTheorems_proofs", "FunctionTheorems",
    "FunctionTheorems_proofs", "GraphTheorems", "GraphTheorems_proofs", "NaturalsInduction", "NaturalsInduction_proofs",
    "QuorumTheorems", "QuorumTheorems_proofs", "SequenceTheorems", "SequenceTheorems_proofs", "SequencesExtTheorems",
    "SequencesExtTheorems_proofs", "TLAPS", "WellFoundedInduction", "WellFoundedInduction_proofs"
];

/// Apalache's modules, with the meanings that they have under TLC.
pub(super) const APALACHE: &[LibraryModule] = modules!["apalache":
    "Apalache", "Variants"
];
