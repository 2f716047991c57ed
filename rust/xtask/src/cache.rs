//! Tools installed privately in the user's cache folder.

use std::env;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;

const MARKER: &str = "installed";

pub(crate) fn folder(name: &str) -> Result<PathBuf> {
    let base = ["XDG_CACHE_HOME", "LOCALAPPDATA"]
        .iter()
        .filter_map(env::var_os)
        .map(PathBuf::from)
        .find(|path| path.is_absolute())
        .or_else(|| Some(env::home_dir()?.join(".cache")))
        .context("there is no home folder to install tools in; set XDG_CACHE_HOME")?;
    Ok(base.join("cardwright").join(name))
}

pub(crate) fn is_installed(folder: &Path) -> bool {
    folder.join(MARKER).exists()
}

/// Runs `install` on an emptied `folder`, unless an earlier installation finished and still `works`.
///
/// The tools record their own absolute paths, so they cannot be built elsewhere and renamed into place. Instead a lock
/// keeps two runs apart, and a marker written last tells a finished installation from an interrupted one.
pub(crate) fn ensure(folder: &Path, works: impl FnOnce() -> bool, install: impl FnOnce() -> Result<()>) -> Result<()> {
    folder.parent().map_or(Ok(()), files::create_folder)?;
    let lock_path = folder.with_added_extension("lock");
    let _lock = File::create(&lock_path)
        .and_then(|file| file.lock().map(|()| file))
        .with_context(|| format!("cannot lock {}", lock_path.display()))?;

    let marker = folder.join(MARKER);
    if marker.exists() {
        if works() {
            return Ok(());
        }
        std::fs::remove_file(&marker)?;
    }
    files::remove_folder(folder)?;
    files::create_folder(folder)?;
    install().inspect_err(|_| _ = files::remove_folder(folder))?;
    files::write(&marker, "")
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};
    use std::thread;
    use std::time::Duration;

    use super::*;

    #[test]
    fn an_interrupted_installation_is_redone_from_nothing() {
        let cache = tempfile::tempdir().unwrap();
        let tool = cache.path().join("tool");
        files::write(&tool.join("half"), "").unwrap();
        ensure(&tool, || true, || files::write(&tool.join("whole"), "")).unwrap();
        assert_eq!(files::list(&tool).unwrap(), ["installed", "whole"]);
    }

    #[test]
    fn an_installation_that_stopped_working_is_redone() {
        let cache = tempfile::tempdir().unwrap();
        let tool = cache.path().join("tool");
        ensure(&tool, || true, || files::write(&tool.join("old"), "")).unwrap();
        ensure(&tool, || false, || files::write(&tool.join("new"), "")).unwrap();
        assert_eq!(files::list(&tool).unwrap(), ["installed", "new"]);
    }

    #[test]
    fn concurrent_runs_install_once() {
        let cache = tempfile::tempdir().unwrap();
        let installations = AtomicU32::new(0);
        let install = || {
            installations.fetch_add(1, Ordering::SeqCst);
            thread::sleep(Duration::from_millis(50));
            Ok(())
        };
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| ensure(&cache.path().join("tool"), || true, install).unwrap());
            }
        });
        assert_eq!(installations.into_inner(), 1);
    }
}
