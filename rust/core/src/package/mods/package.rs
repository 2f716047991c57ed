//! What is read of a mod before it is loaded: its manifest and its translations.

use super::{ModSource, TRANSLATIONS, Translations};
use crate::json::{self, Limits};
use crate::package::manifest::{self, Dependency};
use crate::package::{Entry, Files, MANIFEST, PackageInfo, join};
use crate::problem::{Problem, Report};

/// For all of a mod's languages together.
const MAX_TRANSLATION_BYTES: usize = 32 << 20;

pub(crate) struct ModPackage<'a> {
    pub(crate) source: ModSource<'a>,
    pub(crate) info: PackageInfo,
    pub(crate) translations: Translations,
    pub(in crate::package) dependencies: Vec<Dependency>,
    /// Those of its folder that may hold definitions.
    pub(in crate::package) entries: Vec<Entry>,
}

impl<'a> ModPackage<'a> {
    /// None if it is no package. It is broken all the same if the `report` has an error.
    pub(crate) fn open(files: &'a dyn Files, path: &str, report: &mut Report) -> Option<Self> {
        let opened =
            ModSource::open(files, path).and_then(|source| Ok((manifest::list(&source, &source.path)?, source)));
        let missing = |why| Problem::in_file(path, "missing_package", format!("there is no mod here: {why}"));
        let (mut entries, source) = opened.map_err(|why| report.add(|| missing(why))).ok()?;
        let limits = &mut Limits::file();
        let (document, _) = parse(&source, &join(&source.path, MANIFEST), limits, report)?;
        if let Some(problem) = manifest::newer_format(&document) {
            report.add(|| problem);
            return None;
        }
        let (info, dependencies) = manifest::read(&document, report)?;
        if info.package_id.contains(['/', '\\']) {
            let message = "a mod's id cannot have a slash, since its pictures' paths begin with it".to_owned();
            report.add(|| document.problem(&[json::Step::Field("packageId")], "invalid_id", message));
        }
        let has_translations = entries.extract_if(.., |entry| entry.is_dir && entry.name == TRANSLATIONS).count() > 0;
        let translations = if has_translations { translations(&source, limits, report) } else { Translations::new() };
        Some(Self { source, info, translations, dependencies, entries })
    }

    /// The ids of the packages that it names as dependencies.
    pub(crate) fn needs(&self) -> impl Iterator<Item = &str> {
        self.dependencies.iter().filter_map(|dependency| dependency.id.as_deref())
    }
}

/// With the size of its file.
fn parse(source: &ModSource, path: &str, limits: &mut Limits, report: &mut Report) -> Option<(json::Origin, usize)> {
    let unreadable =
        |why| Box::new(Problem::in_file(path, "unreadable_file", format!("the file cannot be read: {why}")));
    let parsed =
        source.read(path).map_err(unreadable).and_then(|bytes| Ok((json::parse(path, &bytes, limits)?, bytes.len())));
    parsed.map_err(|problem| report.add(|| *problem)).ok()
}

fn translations(source: &ModSource, limits: &mut Limits, report: &mut Report) -> Translations {
    let (folder, mut all, mut bytes) = (join(&source.path, TRANSLATIONS), Translations::new(), 0);
    let mut entries = source.list(&folder).unwrap_or_default();
    entries.retain(|entry| !entry.name.starts_with(['.', '_']));
    entries.sort();
    for Entry { name, .. } in entries {
        let path = join(&folder, &name);
        let Some(locale) = name.strip_suffix(".json") else {
            let message = "this file is not read, because a mod's translation is named like `pt_BR.json`".to_owned();
            report.warn(|| Problem::in_file(&path, "unread_file", message));
            continue;
        };
        let Some((document, size)) = parse(source, &path, limits, report) else { break };
        bytes += size;
        if bytes > MAX_TRANSLATION_BYTES {
            let message = format!("a mod's translations may have at most {} MiB", MAX_TRANSLATION_BYTES >> 20);
            report.add(|| Problem::in_file(&path, "file_too_large", message));
            break;
        }
        all.extend(json::read_parsed(&document, report).0.map(|texts| (locale.replace('-', "_"), texts)));
    }
    all
}
