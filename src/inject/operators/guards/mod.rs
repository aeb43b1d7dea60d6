//! Nothing guards against an empty, absent or odd input.

group! {
    weight: 2.0;
    assume_present,
    drop_clause,
    drop_null_check,
    drop_promised_check,
    overlook_case,
    remove_guard,
}
