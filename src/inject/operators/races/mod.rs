//! Work is no longer ordered or exclusive.

group! {
    drop_await,
    drop_guard_early,
    drop_lock,
    drop_snapshot,
    drop_synchronized,
    move_out_of_lock,
    split_atomic,
}
