//! The engine through its public interface. Rules that a designer could test are in `tests/scenarios` instead.

mod duel;
mod manual;
mod parity;
mod scenarios;
mod support;
