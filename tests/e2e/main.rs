//! End-to-end tests of the binary, built as one crate so that it links once.

mod annotate;
mod checkout;
mod commands;
mod export;
mod funnel;
mod generate;
mod github;
mod historical;
mod histories;
mod inject;
mod languages;
mod layers;
mod model;
mod pool;
mod rules;
mod run;
mod score;
mod share;
mod sources;
mod steady;
mod support;
mod verify;
