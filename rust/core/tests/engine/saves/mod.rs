//! Saving, and moving a save to other content.

mod migration;
mod migration_course;
mod recording;
mod save;
mod save_damage;
mod save_files;
mod save_released;
