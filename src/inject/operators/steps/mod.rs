//! One step of the work is left out.

group! {
    discard_result,
    drop_argument,
    drop_cancellation,
    drop_copy,
    drop_normaliser,
    half_update,
    missing_return,
    reset_collection,
    stop_early,
}
