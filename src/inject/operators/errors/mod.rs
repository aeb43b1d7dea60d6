//! A failure is hidden, lost or handled wrongly.

mod lost_error;

group! {
    weight: 1.0;
    default_on_error,
    drop_callback,
    drop_exit,
    drop_handler,
    drop_rethrow,
    hide_error,
    ignore_error,
    lose_await_in_try,
    missing_throw,
    narrow_catch,
    panic_on_error,
    silence_try,
    success_status,
    swallow_error,
}
