//! A test asks a slightly different question.

group! {
    weight: 1.0;
    and_or,
    chain_branches,
    compare_identity,
    compare_with_itself,
    null_to_falsy,
}
