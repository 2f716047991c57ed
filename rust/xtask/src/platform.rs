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
    Web,
    WebThreads,
    #[value(name = "android-aarch64")]
    AndroidArm,
    #[value(name = "android-x86_64")]
    Android,
    Ios,
}

impl Platform {
    /// Those whose tools can all be installed on x86-64 Linux.
    pub(crate) const FROM_LINUX: [Self; 6] =
        [Self::Linux, Self::Web, Self::WebThreads, Self::Windows, Self::LinuxArm, Self::Macos];
    pub(crate) const PHONES: [Self; 3] = [Self::AndroidArm, Self::Android, Self::Ios];

    pub(crate) fn host() -> Result<Self> {
        let is_host = |platform: &Self| [OS.to_owned(), format!("{OS}-{ARCH}")].contains(&platform.name());
        let host = Self::value_variants().iter().copied().find(is_host);
        host.with_context(|| format!("the addon has no library for {OS} on {ARCH}"))
    }

    /// Also its folder in the addon's `bin`.
    pub(crate) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub(crate) fn is_web(self) -> bool {
        matches!(self, Self::Web | Self::WebThreads)
    }

    pub(crate) fn is_desktop(self) -> bool {
        !self.is_web() && !Self::PHONES.contains(&self)
    }

    pub(crate) fn library(self) -> &'static str {
        match self {
            Self::Linux | Self::LinuxArm | Self::AndroidArm | Self::Android => "libcardwright_godot.so",
            Self::Windows | Self::WindowsArm => "cardwright_godot.dll",
            Self::Macos | Self::Ios => "libcardwright_godot.dylib",
            Self::Web | Self::WebThreads => "cardwright_godot.wasm",
        }
    }

    /// Only a desktop has one.
    pub(crate) fn tool(self) -> &'static str {
        if matches!(self, Self::Windows | Self::WindowsArm) { "cardwright.exe" } else { "cardwright" }
    }

    /// What is built for it.
    pub(crate) fn files(self) -> impl Iterator<Item = &'static str> {
        [self.library()].into_iter().chain(self.is_desktop().then_some(self.tool()))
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
            Self::Web | Self::WebThreads => &["wasm32-unknown-emscripten"],
            Self::AndroidArm => &["aarch64-linux-android"],
            Self::Android => &["x86_64-linux-android"],
            Self::Ios => &["aarch64-apple-ios"],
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
        let features = "linux.x86_64 linux.arm64 windows.x86_64 windows.arm64 macos web.wasm32.nothreads \
                        web.wasm32.threads android.arm64 android.x86_64 ios.arm64";
        let entry = |(features, of): (&str, &Platform)| format!("{features} = \"{}\"", of.path_of(of.library()));
        assert_eq!(listed, features.split(' ').zip(Platform::value_variants()).map(entry).collect::<Vec<_>>());
    }
}
