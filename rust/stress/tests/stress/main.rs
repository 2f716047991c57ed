//! The quick, seeded part of the search for faults. `cargo xtask fuzz` is the long part.

mod fuzz;
mod generated;
mod golden;
mod passes;
mod seats;
