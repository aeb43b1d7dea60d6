//! A string no longer agrees with the code that reads it.

group! {
    drop_interpolation,
    literal_drift,
    misspell_header,
    rename_field,
    route_drift,
    unpaired_name,
    value_drift,
}
