//! Counted, hierarchical gameplay tags.
