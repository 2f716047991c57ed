//! Makes a web library small to download.
//!
//! gzip finds only repeats that lie within 32 KB of each other, and generic and derived code is full of repeats. So the
//! functions are put in an order in which each is much like those just before it.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use wasm_encoder::{NameMap, NameSection, Section};
use wasmparser::{Parser, Payload, TypeRef};

use crate::archive::{self, Entry};
use crate::{process, tools};

/// What a web library may add to a game's download, compressed.
const MAX_BYTES: u64 = 2_500_000;
/// How many bytes in a row count as a repeat.
const RUN: usize = 6;
/// A run that more functions than this have is never far away, so it says nothing about the order.
const COMMON: usize = 1000;
/// How much likeness to a function still counts one place later.
const FADE: f32 = 0.8;

pub(super) fn shrink(library: &Path, into: &Path) -> Result<()> {
    let named = tempfile::NamedTempFile::new()?;
    std::fs::write(&named, named_by_place(std::fs::read(library)?)?)?;
    let mut tool = Command::new(tools::BINARYEN.program("wasm-opt")?);
    tool.args(["--enable-bulk-memory", "--enable-nontrapping-float-to-int", "--enable-threads"]);
    tool.args(["--reorder-functions-by-name", "--strip-debug"]);
    process::run(tool.arg(named.path()).arg("--output").arg(into))?;

    let (zip, bytes) = (tempfile::NamedTempFile::new()?, std::fs::read(into)?);
    archive::write(zip.path(), &[Entry { name: "library".to_owned(), bytes, is_program: false }], archive::SMALLEST)?;
    let size = zip.path().metadata()?.len();
    println!("{}: {:.3} MB compressed", into.display(), size as f64 / 1e6);
    ensure!(size <= MAX_BYTES, "a library for the web may take at most {MAX_BYTES} bytes compressed");
    Ok(())
}

/// `wasm-opt` takes an order only as names to sort by.
fn named_by_place(mut module: Vec<u8>) -> Result<Vec<u8>> {
    let (mut imported, mut bodies) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(&module) {
        match payload? {
            Payload::ImportSection(imports) => {
                imported = imports.into_iter().flatten().filter(|it| matches!(it.ty, TypeRef::Func(_))).count();
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let (mut names, mut section) = (NameMap::new(), NameSection::new());
    for (function, place) in places(&bodies).into_iter().enumerate() {
        names.append((imported + function) as u32, &format!("f{place:07}"));
    }
    section.functions(&names);
    section.append_to(&mut module);
    Ok(module)
}

/// Each function's place. The next one is always the one that shares the most rare runs with the last few, for its size.
/// The powers and the constants are those that gave the smallest file.
fn places(bodies: &[&[u8]]) -> Vec<usize> {
    let mut owners = HashMap::<&[u8], Vec<usize>>::new();
    for (function, body) in bodies.iter().enumerate() {
        for run in body.windows(RUN) {
            let functions = owners.entry(run).or_default();
            if functions.last() != Some(&function) {
                functions.push(function);
            }
        }
    }
    let mut shared = vec![Vec::<&Vec<usize>>::new(); bodies.len()];
    let mut groups: Vec<_> = owners.values().filter(|functions| (2..=COMMON).contains(&functions.len())).collect();
    // The sums below must not depend on the order of a hash map.
    groups.sort_unstable();
    for functions in groups {
        functions.iter().for_each(|&function| shared[function].push(functions));
    }
    let weights: Vec<_> = bodies.iter().map(|body| (body.len() as f32).powf(-0.8)).collect();
    let (mut places, mut likeness) = (vec![0; bodies.len()], vec![0.0_f32; bodies.len()]);
    let mut left: Vec<_> = (0..bodies.len()).collect();
    while let Some(best) = (0..left.len()).max_by(|&a, &b| likeness[left[a]].total_cmp(&likeness[left[b]])) {
        let function = left.remove(best);
        places[function] = bodies.len() - left.len();
        left.iter().for_each(|&other| likeness[other] *= FADE);
        for &others in &shared[function] {
            let rarity = (others.len() as f32).powf(-0.4);
            for &other in others {
                likeness[other] += weights[other] * rarity;
            }
        }
    }
    places
}

#[cfg(test)]
mod tests {
    #[test]
    fn like_functions_end_up_side_by_side() {
        let bodies = ["a body of the first sort, one", "quite another thing: 1", "a body of the first sort, two"];
        let places = super::places(&bodies.map(str::as_bytes));
        assert_eq!(places[0].abs_diff(places[2]), 1);
    }
}
