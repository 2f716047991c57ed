//! The Godot extension: it converts values and emits signals, and decides nothing.
