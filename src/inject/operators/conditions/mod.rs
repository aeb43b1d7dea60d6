//! A test asks a slightly different question.

group! {
    and_or,
    chain_branches,
    compare_identity,
    compare_with_itself,
    null_to_falsy,
}
