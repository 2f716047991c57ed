//! The manual's JSON examples are real: see "Examples in the manual" in `docs/development.md`.

use std::path::Path;

use cardwright_core::package::{DiskFiles, Entry, Files, MemoryFiles, join};
use cardwright_core::{Content, Problem, scenario};

use crate::support::repository_path;

/// The package that a page's content blocks make, as the page's scenarios name it.
const PAGE_PACKAGE: &str = "page";
pub(crate) const MANIFEST: &str = r#"{ "packageId": "page", "version": "1.0.0", "dependencies": ["standard"] }"#;

/// A page's blocks as files beside it, and the real files behind them.
pub(crate) struct PageFiles(pub MemoryFiles);

impl Files for PageFiles {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.0.read(path).or_else(|_| DiskFiles.read(path))
    }

    fn list(&self, dir: &str) -> Result<Vec<Entry>, String> {
        self.0.list(dir).or_else(|_| DiskFiles.list(dir))
    }
}

/// The mark and text of each marked block. Blank lines come first, so that problems give the page's line numbers.
pub(crate) fn blocks(page: &str) -> Vec<(&str, String)> {
    let (mut lines, mut blocks) = (page.lines().enumerate(), Vec::new());
    while let Some((index, line)) = lines.next() {
        let Some(info) = line.trim_start().strip_prefix("```") else { continue };
        let fence = format!("```{}", &info[..info.len() - info.trim_start_matches('`').len()]);
        let body: Vec<_> = lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != fence).collect();
        if let ["json", mark, ..] = info.split_whitespace().collect::<Vec<_>>()[..] {
            blocks.push((mark, "\n".repeat(index + 1) + &body.join("\n")));
        }
    }
    blocks
}

fn faults(path: &str, page: &str) -> Vec<String> {
    let (dir, mut faults) = (join(path, ".."), Vec::new());
    let package = join(&dir, PAGE_PACKAGE);
    let (mut files, mut scenarios) = (vec![(join(&package, "package.json"), MANIFEST.to_owned())], Vec::new());
    for (index, (mark, text)) in blocks(page).into_iter().enumerate() {
        if mark == "scenario" {
            scenarios.push(format!("{path}.{index}.json"));
            files.push((format!("{path}.{index}.json"), text));
        } else if Content::kinds().any(|kind| kind == mark) {
            files.push((format!("{package}/{mark}/{index}.json"), text));
        } else {
            faults.push(format!("{path}: a block is marked `{mark}`, which is neither `scenario` nor a kind"));
        }
    }
    let files = PageFiles(MemoryFiles::new(files));
    let played = scenarios.iter().flat_map(|file| scenario::run(&files, file)).filter(|report| !report.passed);
    let mut problems: Vec<Problem> = played.flat_map(|report| report.problems).collect();
    problems.extend_from_slice(Content::open(&files, &package).problems());
    faults.extend(problems.into_iter().map(|mut problem| {
        if files.0.read(&problem.file).is_ok() {
            problem.file = path.to_owned();
        }
        problem.to_string()
    }));
    faults
}

fn pages(path: String) -> Vec<String> {
    match DiskFiles.list(&path) {
        Ok(entries) => entries.iter().flat_map(|entry| pages(join(&path, &entry.name))).collect(),
        Err(_) => (path.ends_with(".md") && Path::new(&path).exists()).then_some(path).into_iter().collect(),
    }
}

/// The text and the path of each page.
fn manual() -> Vec<(String, String)> {
    let paths = ["README.md", "docs"].into_iter().flat_map(|path| pages(join("", &repository_path(path))));
    paths.map(|path| (std::fs::read_to_string(&path).unwrap(), path)).collect()
}

/// The lines of a page that are outside its code blocks.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("\n```").step_by(2).flat_map(str::lines)
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase();
    words.replace(|letter: char| !letter.is_alphanumeric() && !"-_ ".contains(letter), "").replace(' ', "-")
}

fn broken_links(path: &str, page: &str) -> Vec<String> {
    let links = prose(page).flat_map(|line| line.split("](").skip(1)).filter_map(|rest| rest.split(')').next());
    let leads_somewhere = |link: &&str| {
        let (file, section) = link.split_once('#').unwrap_or((link, ""));
        let target = join(&join(path, ".."), file);
        if section.is_empty() {
            return Path::new(&target).exists();
        }
        let text = if file.is_empty() { page.to_owned() } else { std::fs::read_to_string(target).unwrap_or_default() };
        prose(&text).any(|line| line.starts_with('#') && anchor(line) == section)
    };
    links.filter(|link| !link.contains("://") && !leads_somewhere(link)).map(|link| format!("{path}: {link}")).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let broken: Vec<_> = manual().iter().flat_map(|(page, path)| broken_links(path, page)).collect();
    assert!(broken.is_empty(), "{}", broken.join("\n"));

    let path = join("", &repository_path("docs/a.md"));
    let page = "# A card's `id`\n[a](#a-cards-id) [b](#gone) [c](cards.md#costs) [d](cards.md#gone) [e](gone.md)";
    assert_eq!(broken_links(&path, page), ["#gone", "cards.md#gone", "gone.md"].map(|link| format!("{path}: {link}")));
}

#[test]
fn every_marked_example_compiles_or_passes() {
    let pages = manual();
    assert!(pages.iter().any(|(page, _)| !blocks(page).is_empty()));
    let faults: Vec<_> = pages.iter().flat_map(|(page, path)| faults(path, page)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_wrong_example_is_caught_at_its_line_in_the_page() {
    let page = r#"# Title
```json cards
{ "hex": { "effects": [{ "type": "APPLY_STATUS", "statusId": "cursed" }] } }
```
```json status-effects
{ "cursed": {} }
```
```json
unmarked, so never read
```
```json scenario
{ "packages": ["page"], "actors": { "hero": { "hand": ["hex"] }, "rat": {} },
  "steps": [{ "play": "hex", "targets": ["rat"], "expect": { "rat.statuses.cursed.stacks": 1 } }] }
```"#;
    assert_eq!(faults("docs/a.md", page), [""; 0]);
    for (right, wrong, expected) in [
        ("stacks\": 1", "stacks\": 2", "docs/a.md:13:"),
        ("{ \"cursed\": {}", "{ \"blessed\": {}", "docs/a.md:3:"),
        ("json scenario", "json senario", "docs/a.md: a block is marked `senario`"),
    ] {
        let faults = faults("docs/a.md", &page.replace(right, wrong));
        assert!(faults.first().is_some_and(|fault| fault.starts_with(expected)), "{faults:?}");
    }
}

#[test]
fn every_error_code_is_in_the_manual() {
    let page = std::fs::read_to_string(repository_path("docs/errors.md")).unwrap();
    for code in cardwright_core::ErrorCode::ALL {
        assert!(page.contains(&format!("| `{code}` |")), "{code}");
    }
}
