//! A mod's files, in a folder or a zip, and nothing beside them.

use std::cell::RefCell;
use std::collections::BTreeMap;

use imagesize::ImageType;
use zip::ZipArchive;

use crate::json::MAX_FILE_BYTES;
use crate::package::files::{Stream, read_limited};
use crate::package::{Entry, Files, MANIFEST, MemoryFiles, join};

const MAX_ZIP_BYTES: u64 = 1 << 30;
const MAX_ZIP_FILES: usize = 65_536;
const MAX_PICTURE_SIDE: usize = 4096;

/// A picture's file, whose size has been checked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// `png`, `jpg` or `webp`, by what the file holds.
    pub format: &'static str,
    /// The whole file.
    pub bytes: Vec<u8>,
}

/// A zip is read as a folder of the same name.
pub(crate) struct ModSource<'a> {
    files: &'a dyn Files,
    pub(crate) path: String,
    store: Store,
}

enum Store {
    /// With its identity.
    Folder(String),
    Zip(Zip),
}

struct Zip {
    archive: RefCell<ZipArchive<Box<dyn Stream>>>,
    positions: BTreeMap<String, usize>,
    /// The same files with nothing in them.
    outline: MemoryFiles,
}

impl Zip {
    fn open(files: &dyn Files, path: &str) -> Result<Self, String> {
        let mut file = files.open(path)?;
        if file.seek(std::io::SeekFrom::End(0)).map_err(|error| error.to_string())? > MAX_ZIP_BYTES {
            return Err(format!("a zip may be at most {} MiB", MAX_ZIP_BYTES >> 20));
        }
        let archive = ZipArchive::new(file).map_err(|error| format!("it is no whole zip ({error})"))?;
        if archive.len() > MAX_ZIP_FILES {
            return Err(format!("a zip may hold at most {MAX_ZIP_FILES} files"));
        }
        let names = archive.file_names().enumerate().filter(|(_, name)| !name.ends_with(['/', '\\']));
        let names: Vec<_> = names.map(|(position, name)| (join("", name), position)).collect();
        // People zip a mod's files, or the folder that holds them.
        let folders = names.iter().filter_map(|(name, _)| name.strip_suffix(MANIFEST));
        let root =
            folders.filter(|folder| folder.is_empty() || folder.ends_with('/')).min_by_key(|folder| folder.len());
        let inside = |(name, position): &(String, usize)| {
            Some((format!("{path}/{}", name.strip_prefix(root.unwrap_or_default())?), *position))
        };
        let positions: BTreeMap<_, _> = names.iter().filter_map(inside).collect();
        Ok(Self { outline: positions.keys().map(|path| (path, [])).collect(), positions, archive: archive.into() })
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let (position, mut archive) =
            (self.positions.get(path).ok_or("there is no such file")?, self.archive.borrow_mut());
        read_limited(archive.by_index(*position).map_err(|error| error.to_string())?, MAX_FILE_BYTES)
    }
}

impl<'a> ModSource<'a> {
    pub(crate) fn open(files: &'a dyn Files, path: &str) -> Result<Self, String> {
        let path = join("", path);
        let store = match path.to_ascii_lowercase().ends_with(".zip") && files.list(&path).is_err() {
            true => Store::Zip(Zip::open(files, &path)?),
            false => Store::Folder(files.identity(&path)),
        };
        Ok(Self { files, path, store })
    }

    /// The picture at a path inside the mod.
    pub(crate) fn picture(&self, path: &str) -> Result<Picture, String> {
        let bytes = self.read(&join(&self.path, path))?;
        let format = match imagesize::image_type(&bytes) {
            _ if bytes.len() > MAX_FILE_BYTES => return Err(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20)),
            Ok(ImageType::Png) => "png",
            Ok(ImageType::Jpeg) => "jpg",
            Ok(ImageType::Webp) => "webp",
            _ => return Err("it is not a PNG, JPEG or WebP picture".to_owned()),
        };
        let size = imagesize::blob_size(&bytes).map_err(|error| error.to_string())?;
        match size.width.max(size.height) > MAX_PICTURE_SIDE {
            true => {
                Err(format!("it is {} by {}, and a side may be at most {MAX_PICTURE_SIDE}", size.width, size.height))
            }
            false => Ok(Picture { format, bytes }),
        }
    }

    /// The game's files, if `path` lies in the folder with that `identity`.
    fn holding(&self, identity: &str, path: &str) -> Result<&dyn Files, String> {
        let found = self.files.identity(path);
        let is_inside =
            found.strip_prefix(identity).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '\\']));
        if is_inside { Ok(self.files) } else { Err("it is missing, or leads outside the mod".to_owned()) }
    }
}

impl Files for ModSource<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        match &self.store {
            Store::Folder(identity) => self.holding(identity, path)?.read(path),
            Store::Zip(zip) => zip.read(path),
        }
    }

    fn list(&self, dir: &str) -> Result<Vec<Entry>, String> {
        match &self.store {
            Store::Folder(identity) => self.holding(identity, dir)?.list(dir),
            Store::Zip(zip) => zip.outline.list(dir),
        }
    }

    fn identity(&self, dir: &str) -> String {
        self.files.identity(dir)
    }
}
