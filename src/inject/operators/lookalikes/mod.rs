//! One name stands where a similar one belongs.

group! {
    weight: 1.0;
    copied_label,
    copy_twin,
    half_copied,
    wrong_constant,
    wrong_delegate,
    wrong_field,
    wrong_hook,
    wrong_member,
    wrong_verb,
}
