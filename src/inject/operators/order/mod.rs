//! Two things have changed places.

group! {
    weight: 1.0;
    call_order,
    record_before_check,
    reorder,
    swap_arguments,
    swap_placeholders,
    swap_precedence,
    swap_unpacked,
}
