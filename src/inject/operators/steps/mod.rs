//! One step of the work is left out.

group! {
    weight: 1.0;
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
