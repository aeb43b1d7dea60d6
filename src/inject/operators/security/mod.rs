//! Untrusted input gets further than it should.

group! {
    weight: 4.0;
    drop_escaping,
    drop_validation,
    loosen_match,
    skip_safeguard,
}
