//! A library is called in a way that looks the same and is not.

group! {
    drop_split_limit,
    overwrite_default,
    require_optional,
    sibling_api,
    wrong_case,
    wrong_option,
}
