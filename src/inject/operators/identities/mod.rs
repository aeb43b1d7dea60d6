//! Two values stand for the same thing, and the wrong one is used.

group! {
    weight: 2.0;
    raw_key,
    wrong_variable,
}
