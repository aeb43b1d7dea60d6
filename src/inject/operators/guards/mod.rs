//! Nothing guards against an empty, absent or odd input.

group! {
    assume_present,
    drop_clause,
    drop_null_check,
    remove_guard,
}
