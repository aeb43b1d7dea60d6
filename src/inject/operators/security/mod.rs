//! Untrusted input gets further than it should.

group! {
    drop_escaping,
    drop_validation,
    loosen_match,
}
