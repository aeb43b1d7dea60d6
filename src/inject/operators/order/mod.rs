//! Two things have changed places.

group! {
    call_order,
    record_before_check,
    reorder,
    swap_arguments,
    swap_placeholders,
    swap_precedence,
    swap_unpacked,
}
