//! A boolean has the other value.

group! {
    weight: 1.0;
    constant_answer,
    flip_flag,
    flip_named_boolean,
    twin_drift,
    wrong_default,
    wrong_fallback,
    wrong_state,
}
