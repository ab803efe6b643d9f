//! Compiles a resolved TLA+ spec to a model that can be searched.
