//! The code departs from how the project does the same thing elsewhere.

group! {
    weight: 1.0;
    bypass_helper,
    skip_custom,
}
