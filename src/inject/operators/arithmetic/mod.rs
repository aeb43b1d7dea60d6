//! A number is off: a bound, an index, a sign, a unit or a total.

group! {
    weight: 1.0;
    boundary,
    count_down,
    flip_bound,
    flip_sign,
    lose_accumulation,
    off_by_one,
    wrong_sizeof,
    wrong_unit,
}
