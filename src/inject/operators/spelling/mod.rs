//! A string no longer agrees with the code that reads it.

mod misspelt;

group! {
    weight: 0.3;
    drop_interpolation,
    literal_drift,
    misspell_header,
    rename_field,
    route_drift,
    unpaired_name,
    value_drift,
}
