//! The platforms that the addon is built for, and where their files lie in it.

use std::env::consts::{ARCH, OS};

use anyhow::{Context, Result};
use clap::ValueEnum;

/// Its folder in a project.
pub(crate) const ADDON: &str = "addons/cardwright";

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Platform {
    #[value(name = "linux-x86_64")]
    Linux,
    #[value(name = "linux-aarch64")]
    LinuxArm,
    #[value(name = "windows-x86_64")]
    Windows,
    #[value(name = "windows-aarch64")]
    WindowsArm,
    /// One library for both processors: an export puts them in one folder, where two would clash
    Macos,
}

impl Platform {
    pub(crate) fn host() -> Result<Self> {
        let is_host = |platform: &Self| [OS.to_owned(), format!("{OS}-{ARCH}")].contains(&platform.name());
        let host = Self::value_variants().iter().copied().find(is_host);
        host.with_context(|| format!("the addon has no library for {OS} on {ARCH}"))
    }

    /// Also its folder in the addon's `bin`.
    pub(crate) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub(crate) fn library(self) -> &'static str {
        match self {
            Self::Linux | Self::LinuxArm => "libcardwright_godot.so",
            Self::Windows | Self::WindowsArm => "cardwright_godot.dll",
            Self::Macos => "libcardwright_godot.dylib",
        }
    }

    pub(crate) fn tool(self) -> &'static str {
        if matches!(self, Self::Windows | Self::WindowsArm) { "cardwright.exe" } else { "cardwright" }
    }

    /// Where one of its files lies, from the addon's folder.
    pub(crate) fn path_of(self, file: &str) -> String {
        format!("bin/{}/{file}", self.name())
    }

    /// Rust's names for what this machine would build.
    pub(crate) fn targets(self) -> &'static [&'static str] {
        match self {
            Self::Linux => &["x86_64-unknown-linux-gnu"],
            Self::LinuxArm => &["aarch64-unknown-linux-gnu"],
            Self::Windows if cfg!(windows) => &["x86_64-pc-windows-msvc"],
            Self::Windows => &["x86_64-pc-windows-gnu"],
            Self::WindowsArm => &["aarch64-pc-windows-msvc"],
            Self::Macos => &["x86_64-apple-darwin", "aarch64-apple-darwin"],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files;
    use crate::godot::{MANIFEST, Project};

    #[test]
    fn the_manifest_gives_each_platform_its_library_and_lists_no_other() {
        let manifest = files::read(&Project::source_folder().join(MANIFEST)).unwrap();
        let listed: Vec<_> = manifest.lines().filter(|line| line.contains("\"bin/")).collect();
        let features = ["linux.x86_64", "linux.arm64", "windows.x86_64", "windows.arm64", "macos"];
        let entry = |(features, of): (&str, &Platform)| format!("{features} = \"{}\"", of.path_of(of.library()));
        assert_eq!(listed, features.into_iter().zip(Platform::value_variants()).map(entry).collect::<Vec<_>>());
    }
}
