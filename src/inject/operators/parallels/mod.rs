//! The PR makes one change in several places, and misses one.

group! {
    weight: 1.0;
    missed_parallel,
}
