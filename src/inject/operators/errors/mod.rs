//! A failure is hidden, lost or handled wrongly.

group! {
    default_on_error,
    drop_callback,
    drop_exit,
    drop_rethrow,
    hide_error,
    ignore_error,
    lose_await_in_try,
    missing_throw,
    narrow_catch,
    silence_try,
    success_status,
    swallow_error,
}
