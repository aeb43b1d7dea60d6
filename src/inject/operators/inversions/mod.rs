//! A test is negated. The operators differ in what shows that it was right.

mod clause;

group! {
    weight: 0.3;
    flip_equality,
    invert_argument,
    invert_attribute,
    invert_case,
    invert_change_test,
    invert_filter,
    invert_guard,
    invert_limit,
    invert_match,
    invert_precondition,
    invert_predicate,
    invert_requirement,
    invert_switch,
    negate_condition,
}
