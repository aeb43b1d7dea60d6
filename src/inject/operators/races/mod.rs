//! Work is no longer ordered or exclusive.

mod locked;

group! {
    weight: 4.0;
    drop_await,
    drop_guard_early,
    drop_lock,
    drop_snapshot,
    drop_synchronized,
    move_out_of_lock,
    skip_lock,
    split_atomic,
    weaken_lock,
}
