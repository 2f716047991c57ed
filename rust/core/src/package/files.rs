//! Where packages are read from.

use std::collections::{BTreeMap, BTreeSet};

/// A file or folder inside a folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// The name alone, without the folder.
    pub name: String,
    /// Whether it is a folder, or a link to one.
    pub is_dir: bool,
}

/// A source of files. Paths use forward slashes and may start with a scheme such as `res://`.
pub trait Files {
    /// A file's bytes, or the reason that it cannot be read.
    fn read(&self, path: &str) -> Result<Vec<u8>, String>;

    /// A folder's entries in any order, or the reason that it cannot be listed.
    fn list(&self, dir: &str) -> Result<Vec<Entry>, String>;

    /// Text that is the same for every path to one file or folder, with links followed. A package that is reached twice then
    /// loads once, and a mod cannot lead outside its folder.
    fn identity(&self, dir: &str) -> String {
        join(dir, "")
    }

    /// Opens a file that may be too large to read whole, such as a zip.
    fn open(&self, path: &str) -> Result<Box<dyn Stream>, String> {
        Ok(Box::new(std::io::Cursor::new(self.read(path)?)))
    }
}

/// An open file.
pub trait Stream: std::io::Read + std::io::Seek {}

impl<T: std::io::Read + std::io::Seek> Stream for T {}

/// Stops one byte past the `limit`, which is enough for the file to be refused.
pub(crate) fn read_limited(file: impl std::io::Read, limit: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut file.take(limit as u64 + 1), &mut bytes).map_err(|error| error.to_string())?;
    Ok(bytes)
}

/// Resolves `path` from the folder `dir` without consulting any file system. `..` never climbs into a root.
pub fn join(dir: &str, path: &str) -> String {
    let path = path.replace('\\', "/");
    let whole = if dir.is_empty() || root_length(&path) > 0 {
        path
    } else {
        let dir = dir.replace('\\', "/");
        if dir.ends_with('/') { dir + &path } else { format!("{dir}/{path}") }
    };
    let (root, rest) = whole.split_at(root_length(&whole));
    let mut parts = Vec::new();
    for part in rest.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    if root.is_empty() && parts.is_empty() { ".".to_owned() } else { format!("{root}{}", parts.join("/")) }
}

/// The length of a leading `/`, `//`, `C:/` or `res://`.
pub(super) fn root_length(path: &str) -> usize {
    let first = path.split('/').next().unwrap_or_default();
    if first.is_empty() || first.ends_with(':') {
        first.len() + path[first.len()..].bytes().take(2).take_while(|&byte| byte == b'/').count()
    } else {
        0
    }
}

/// Files held in memory. A folder exists when some file lies below it.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles {
    files: BTreeMap<String, Vec<u8>>,
}

impl MemoryFiles {
    /// Holds the given pairs of path and contents.
    pub fn new<P: AsRef<str>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, B)>) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (join("", path.as_ref()), bytes.as_ref().to_vec()));
        Self { files: files.collect() }
    }
}

impl<P: AsRef<str>, B: AsRef<[u8]>> FromIterator<(P, B)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self::new(files)
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.files.get(&join("", path)).cloned().ok_or_else(|| "there is no such file".to_owned())
    }

    fn list(&self, dir: &str) -> Result<Vec<Entry>, String> {
        let mut prefix = join(dir, "*");
        prefix.pop();
        let below = self.files.range(prefix.clone()..).map_while(|(path, _)| path.strip_prefix(&prefix));
        let entries = below.filter(|rest| root_length(rest) == 0).map(|rest| {
            let folder = rest.split_once('/').map(|(folder, _)| folder);
            Entry { name: folder.unwrap_or(rest).to_owned(), is_dir: folder.is_some() }
        });
        let entries: BTreeSet<Entry> = entries.collect();
        if entries.is_empty() { Err("there is no such folder".to_owned()) } else { Ok(entries.into_iter().collect()) }
    }
}

/// The operating system's files.
#[cfg(any(feature = "fs", test))]
#[derive(Clone, Copy, Debug, Default)]
pub struct DiskFiles;

#[cfg(any(feature = "fs", test))]
impl Files for DiskFiles {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        read_limited(self.open(path)?, crate::json::MAX_FILE_BYTES)
    }

    fn open(&self, path: &str) -> Result<Box<dyn Stream>, String> {
        // Opening a pipe would wait for ever.
        if !std::fs::metadata(path).map_err(|error| error.to_string())?.is_file() {
            return Err("it is not an ordinary file".to_owned());
        }
        Ok(Box::new(std::io::BufReader::new(std::fs::File::open(path).map_err(|error| error.to_string())?)))
    }

    fn list(&self, dir: &str) -> Result<Vec<Entry>, String> {
        let describe = |entry: std::fs::DirEntry| Entry {
            name: entry.file_name().to_string_lossy().into_owned(),
            is_dir: entry.path().is_dir(),
        };
        let entries = std::fs::read_dir(dir).and_then(|entries| entries.map(|entry| entry.map(describe)).collect());
        entries.map_err(|error| error.to_string())
    }

    fn identity(&self, dir: &str) -> String {
        std::fs::canonicalize(dir).map_or_else(|_| join(dir, ""), |path| path.to_string_lossy().into_owned())
    }
}
