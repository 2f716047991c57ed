//! `tests/cookbook` plays the blocks of `docs/cookbook.md`, with one scenario named after each recipe.

use cardwright_core::package::{MemoryFiles, join};

use crate::examples::manual::{MANIFEST, PageFiles, blocks};
use crate::examples::scenarios::run_and_replay;
use crate::support::repository_path;

#[test]
fn every_recipe_passes_a_scenario_of_its_name() {
    let page = std::fs::read_to_string(repository_path("docs/cookbook.md")).unwrap();
    let dir = join("", &repository_path("tests/cookbook"));
    let files = blocks(&page).into_iter().enumerate().map(|(index, (kind, text))| (format!("{kind}/{index}"), text));
    let files = files.chain([("package".to_owned(), MANIFEST.to_owned())]);
    let files = PageFiles(MemoryFiles::new(files.map(|(name, text)| (format!("{dir}/page/{name}.json"), text))));
    let paths = std::fs::read_dir(&dir).unwrap().map(|entry| entry.unwrap().path());
    let reports: Vec<_> = paths.flat_map(|path| run_and_replay(&files, path.to_str().unwrap())).collect();

    let problems: Vec<_> = reports.iter().flat_map(|report| &report.problems).map(ToString::to_string).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
    let mut recipes: Vec<_> = page.lines().filter_map(|line| line.strip_prefix("### ")).collect();
    let mut tested: Vec<_> = reports.iter().map(|report| report.name.as_str()).collect();
    recipes.sort_unstable();
    tested.sort_unstable();
    assert!(recipes.len() >= 40);
    assert_eq!(recipes, tested);
}
