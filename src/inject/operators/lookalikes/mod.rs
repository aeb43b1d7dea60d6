//! One name stands where a similar one belongs.

group! {
    copied_label,
    copy_twin,
    half_copied,
    wrong_constant,
    wrong_delegate,
    wrong_field,
    wrong_hook,
    wrong_member,
    wrong_variable,
    wrong_verb,
}
