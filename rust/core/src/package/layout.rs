//! Finds the content files in a package's folder, and those that would otherwise go unread.

use super::files::{Entry, Files, join};
use super::kind::Kind;
use super::manifest::MANIFEST;
use crate::json::is_sheet;
use crate::problem::{Problem, Report, guess, nearest};

/// How deep and how many folders are searched. These two limits also end a loop of links.
const MAX_FOLDER_DEPTH: usize = 16;
const MAX_FOLDERS: usize = 10_000;

const ENDINGS: [&str; 3] = [".json", ".csv", ".tsv"];
/// Endings under which an editor may have saved content that is not read.
const LOOKALIKES: [&str; 5] = [".jsonc", ".json5", ".json.txt", ".csv.txt", ".tsv.txt"];

pub(super) struct Layout {
    /// Each content file's path, with the index of its kind.
    pub(super) files: Vec<(usize, String)>,
    pub(super) is_complete: bool,
}

pub(super) fn scan(files: &dyn Files, dir: &str, entries: Vec<Entry>, kinds: &[Kind], report: &mut Report) -> Layout {
    let mut layout = Layout { files: Vec::new(), is_complete: true };
    for Entry { name, is_dir } in visible(entries) {
        let stem = if is_dir { Some(name.as_str()) } else { content_stem(&name) };
        let Some(stem) = stem.filter(|_| !matches!(name.as_str(), MANIFEST | "tests" | "scenarios")) else { continue };
        let kind = kinds.iter().position(|kind| kind.name == stem);
        let path = join(dir, &name);
        let mut walk =
            Walk { files, skips_packages: kind.is_none(), folders: FolderCount::default(), found: Vec::new() };
        if !is_dir {
            walk.found.push(path.clone());
        } else if let Err(problem) = walk.folder(&path, 1) {
            layout.is_complete &= kind.is_none();
            if kind.is_some() {
                report.add(|| *problem)
            } else {
                report.warn(|| *problem)
            }
            walk.found.clear();
        }
        // Translations and other tables are commonly kept beside content.
        let is_table = |file: &String| kind.is_none() && is_sheet(file);
        let others = kinds.iter().filter(|_| kind.is_none()).map(|kind| kind.name);
        let ending = if is_sheet(&name) { &name[stem.len()..] } else { ".json" };
        let spelled = |meant: &str| if is_dir { meant.to_owned() } else { format!("{meant}{ending}") };
        let near = nearest(stem, others.clone()).map(spelled);
        if let Some(suggestion) = near.clone().filter(|_| !walk.found.iter().all(is_table)) {
            let message = format!("`{name}` is not read, because `{stem}` is not a kind of content");
            report.add(|| Problem::in_file(&path, "unknown_kind", message).suggesting(Some(&suggestion)));
            layout.is_complete = false;
            continue;
        }
        // A game may well keep data of its own under such a name, so a guess is only warned of.
        let guessed = near.or_else(|| others.clone().next().and_then(|_| guess(stem, others)).map(spelled));
        for file in walk.found.into_iter().filter(|file| guessed.is_some() || !is_table(file)) {
            let cause = match kind {
                Some(kind) if ENDINGS.iter().any(|ending| strip_ending(&file, ending).is_some()) => {
                    layout.files.push((kind, file));
                    continue;
                }
                Some(_) => "its name does not end in `.json`, `.csv` or `.tsv`".to_owned(),
                None => format!("`{stem}` is not a kind of content; start the name with `_` if that is intended"),
            };
            let message = format!("this file is not read, because {cause}");
            report.warn(|| Problem::in_file(&file, "unread_file", message).suggesting(guessed.as_deref()));
        }
    }
    layout
}

/// Keeps a search through folders within the limits.
#[derive(Default)]
pub(crate) struct FolderCount(usize);

impl FolderCount {
    pub(crate) fn enter(&mut self, dir: &str, depth: usize) -> Result<(), Box<Problem>> {
        self.0 += 1;
        if depth > MAX_FOLDER_DEPTH || self.0 > MAX_FOLDERS {
            let message = format!(
                "folders are nested deeper than {MAX_FOLDER_DEPTH}, or number more than {MAX_FOLDERS}; does a link form a loop?"
            );
            return Err(Box::new(Problem::in_file(dir, "too_many_folders", message)));
        }
        Ok(())
    }
}

struct Walk<'a> {
    files: &'a dyn Files,
    /// Whether a folder with a manifest of its own is passed over, as another package.
    skips_packages: bool,
    folders: FolderCount,
    found: Vec<String>,
}

impl Walk<'_> {
    fn folder(&mut self, dir: &str, depth: usize) -> Result<(), Box<Problem>> {
        self.folders.enter(dir, depth)?;
        let unreadable = |why| Problem::in_file(dir, "unreadable_file", format!("the folder cannot be read: {why}"));
        let entries = self.files.list(dir).map_err(unreadable)?;
        if self.skips_packages && entries.iter().any(|entry| entry.name == MANIFEST) {
            return Ok(());
        }
        for Entry { name, is_dir } in visible(entries) {
            if is_dir {
                self.folder(&join(dir, &name), depth + 1)?;
            } else if content_stem(&name).is_some() {
                self.found.push(join(dir, &name));
            }
        }
        Ok(())
    }
}

/// The entries that are not hidden, sorted so that problems come in the same order on every system.
fn visible(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.retain(|entry| !entry.name.starts_with(['.', '_']));
    entries.sort();
    entries
}

fn content_stem(name: &str) -> Option<&str> {
    ENDINGS.iter().chain(&LOOKALIKES).find_map(|ending| strip_ending(name, ending))
}

fn strip_ending<'a>(name: &'a str, ending: &str) -> Option<&'a str> {
    let (stem, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
    rest.eq_ignore_ascii_case(ending).then_some(stem)
}
