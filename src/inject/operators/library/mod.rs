//! A library is called in a way that looks the same and is not.

group! {
    weight: 2.0;
    drop_split_limit,
    near_equivalent,
    overwrite_default,
    require_optional,
    sibling_api,
    wrong_case,
    wrong_option,
}
