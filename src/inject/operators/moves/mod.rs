//! Code that the PR moves or rewrites loses something on the way.

group! {
    weight: 2.0;
    lossy_move,
}
