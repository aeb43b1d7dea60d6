//! Something is taken and not given back.

group! {
    weight: 3.0;
    drop_defer,
    drop_release,
    drop_weak_self,
    keep_entry,
    leak_on_exit,
    lose_finally,
    lose_using,
    lose_with,
    skip_cleanup,
}
