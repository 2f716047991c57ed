//! Opening content with mods, of which the broken ones are left out.

use std::sync::Arc;

use crate::package::{Files, MOD_SCHEME, ModName, ModPackage, ModSource, PackageInfo, Picture, Translations};
use crate::problem::{Report, clip};
use crate::{Content, Problem};

/// The mods that one content can be opened with.
pub const MAX_MODS: usize = 256;

/// A mod that content was opened with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mod {
    /// Its folder or zip, as it was given.
    pub path: String,
    /// What its manifest says, if that can be read.
    pub info: Option<PackageInfo>,
    /// False if it is left out.
    pub is_loaded: bool,
    /// The errors for which it is left out.
    pub errors: Vec<Problem>,
    /// By locale, and then by source text.
    pub translations: Translations,
}

/// A mod that has not been found broken, with its position among all.
type Candidate<'a> = (usize, ModPackage<'a>);

fn errors(problems: &[Problem]) -> Vec<Problem> {
    problems.iter().filter(|problem| problem.is_error()).cloned().collect()
}

fn lies_in(problem: &Problem, (_, package): &Candidate) -> bool {
    problem.file.strip_prefix(&package.source.path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Moves the first of those `waiting` to the `order`, after the mods that it depends on.
fn take_next<'a>(waiting: &mut Vec<Candidate<'a>>, index: usize, order: &mut Vec<Candidate<'a>>) {
    let next = waiting.remove(index);
    while let Some(needed) = waiting.iter().position(|(_, other)| next.1.needs().any(|id| id == other.info.package_id))
    {
        take_next(waiting, needed, order);
    }
    order.push(next);
}

struct Trial<'a> {
    files: &'a dyn Files,
    dir: &'a str,
    candidates: Vec<Candidate<'a>>,
    mods: Vec<Mod>,
}

impl Trial<'_> {
    /// The game with the first `count` candidates. The error has those whose own files cannot be loaded.
    fn open(&self, count: usize) -> Result<Content, Vec<(usize, Vec<Problem>)>> {
        let (mut loader, mut broken) = (Content::loader(), Vec::new());
        let is_game_loaded = errors(loader.add_folder(self.files, self.dir).problems()).is_empty();
        for candidate in self.candidates[..count].iter().filter(|_| is_game_loaded) {
            let before = loader.problems().len();
            loader.add_mod(&candidate.1);
            let mut own = errors(&loader.problems()[before..]);
            own.retain(|problem| lies_in(problem, candidate));
            broken.extend((!own.is_empty()).then_some((candidate.0, own)));
        }
        if broken.is_empty() { Ok(Content::compile(loader.finish()).tried()) } else { Err(broken) }
    }

    fn leave_out(&mut self, position: usize, errors: Vec<Problem>) {
        self.candidates.retain(|(other, _)| *other != position);
        self.mods[position].errors = errors;
    }

    /// A mod stays if the game is valid with it and the mods before it.
    fn settle(&mut self) -> Content {
        // So many candidates are known to be valid together.
        let mut valid = None;
        loop {
            let whole = match self.open(self.candidates.len()) {
                Ok(content) if content.is_valid() || self.candidates.is_empty() => return content,
                Ok(content) => content,
                Err(broken) => {
                    broken.into_iter().for_each(|(position, errors)| self.leave_out(position, errors));
                    continue;
                }
            };
            if valid.is_none()
                && let Ok(game) = self.open(0)
                && !game.is_valid()
            {
                self.candidates.clear();
                return game;
            }
            let (mut low, mut high, mut found) = (valid.unwrap_or(0), self.candidates.len(), errors(whole.problems()));
            // Most often it is the first mod in whose files an error lies.
            let suspect = self.candidates.iter().position(|own| found.iter().any(|problem| lies_in(problem, own)));
            let mut guesses = suspect.into_iter().flat_map(|suspect| [suspect, suspect + 1]);
            while high - low > 1 {
                let count = guesses.find(|guess| (low + 1..high).contains(guess)).unwrap_or(low.midpoint(high));
                match self.open(count).map(|content| errors(content.problems())) {
                    Ok(errors) if !errors.is_empty() => (high, found) = (count, errors),
                    _ => low = count,
                }
            }
            self.leave_out(self.candidates[high - 1].0, found);
            valid = Some(high - 1);
        }
    }
}

impl Content {
    /// Loads the package in `dir`, and then the `mods` in order. Each is a package's folder, or a zip of one.
    ///
    /// A broken mod is left out, and its errors are among the [`problems`](Self::problems) as warnings.
    pub fn open_with_mods(files: &dyn Files, dir: &str, mods: &[impl AsRef<str>]) -> Self {
        let (mut trial, mut waiting) = (Trial { files, dir, candidates: Vec::new(), mods: Vec::new() }, Vec::new());
        let mut warnings = Vec::new();
        for (position, path) in mods.iter().map(AsRef::as_ref).enumerate() {
            let mut report = Report::default();
            if position >= MAX_MODS {
                report.add(|| Problem::in_file(path, "limit_exceeded", format!("at most {MAX_MODS} mods are loaded")));
            }
            let package = (position < MAX_MODS).then(|| ModPackage::open(files, path, &mut report)).flatten();
            let (errors, others): (Vec<_>, _) = report.problems.into_iter().partition(Problem::is_error);
            let info = package.as_ref().map(|package| package.info.clone());
            waiting.extend(package.filter(|_| errors.is_empty()).map(|package| (position, package)));
            warnings.extend::<Vec<_>>(others);
            trial.mods.push(Mod {
                path: path.to_owned(),
                info,
                is_loaded: false,
                errors,
                translations: Translations::new(),
            });
        }
        while !waiting.is_empty() {
            take_next(&mut waiting, 0, &mut trial.candidates);
        }
        let content = trial.settle();
        for (position, package) in trial.candidates {
            (trial.mods[position].is_loaded, trial.mods[position].translations) = (true, package.translations);
        }
        for left_out in trial.mods.iter().filter(|own| !own.errors.is_empty()) {
            let name = left_out.info.as_ref().map_or(&left_out.path, |info| &info.package_id);
            let message = format!("the mod `{}` is left out, because {}", clip(name), left_out.errors[0].message);
            warnings.push(Problem::in_file(&left_out.path, "mod_left_out", message).into_warning());
            warnings.extend(left_out.errors.iter().cloned().map(Problem::into_warning));
        }
        content.with_mods(trial.mods, warnings)
    }

    pub(crate) fn mod_names(&self) -> Arc<[ModName]> {
        let loaded = self.mods().iter().filter(|own| own.is_loaded).filter_map(|own| own.info.as_ref());
        loaded.map(|info| ModName { id: info.package_id.clone(), version: info.version.clone() }).collect()
    }

    /// Reads the picture at a `mod://` path, as a view's `art` gives it. None if that mod is not loaded.
    pub fn mod_picture(&self, files: &dyn Files, path: &str) -> Option<Result<Picture, String>> {
        let (id, inner) = path.strip_prefix(MOD_SCHEME)?.split_once('/')?;
        let is_meant = |own: &&Mod| own.is_loaded && own.info.as_ref().is_some_and(|info| info.package_id == id);
        Some(ModSource::open(files, &self.mods().iter().find(is_meant)?.path).and_then(|source| source.picture(inner)))
    }

    /// A warning for each `mod://` picture that definitions name and that cannot be shown. It reads them all.
    pub fn check_mod_pictures(&self, files: &dyn Files) -> Vec<Problem> {
        let text = self.canonical_text();
        let paths: std::collections::BTreeSet<_> =
            text.split('"').filter(|part| part.starts_with(MOD_SCHEME)).collect();
        let check = |path| {
            let why =
                self.mod_picture(files, path).unwrap_or_else(|| Err("that mod is not loaded".to_owned())).err()?;
            Some(
                Problem::in_file(path, "unreadable_file", format!("the picture cannot be shown: {why}")).into_warning(),
            )
        };
        paths.into_iter().filter_map(check).collect()
    }
}
