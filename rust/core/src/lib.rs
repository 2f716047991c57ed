//! A deterministic, data-driven rules engine for card combat.
