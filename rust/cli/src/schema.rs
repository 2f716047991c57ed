//! `cardwright schema`.

use std::path::PathBuf;
use std::{fmt, fs};

use cardwright_core::index::is_package;
use cardwright_core::package::{DiskFiles, join, manifest_schema};
use cardwright_core::{Content, scenario};
use serde::Serialize;

use crate::failure::Failure;
use crate::output::Findings;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder to write to; it is created if need be. Inside a package, the schemas know its named effects
    out_dir: PathBuf,
}

#[derive(Serialize)]
pub(crate) struct Written {
    files: Vec<String>,
}

pub(crate) fn run(Arguments { out_dir }: &Arguments) -> Result<Written, Failure> {
    fs::create_dir_all(out_dir).map_err(|error| Failure::unwritable(out_dir, &error))?;
    let around = join(&out_dir.to_string_lossy(), "..");
    let package = is_package(&DiskFiles, &around).then(|| Content::open(&DiskFiles, &around));
    let schema = |kind| package.as_ref().map_or_else(|| Content::schema(kind), |package| package.schema_of(kind));
    let kinds = Content::kinds().filter_map(|kind| Some((kind, schema(kind)?)));
    let schemas = kinds.chain([("package", manifest_schema()), ("scenario", scenario::schema())]);
    let files = schemas.map(|(name, schema)| {
        let path = out_dir.join(format!("{name}.schema.json"));
        fs::write(&path, format!("{schema:#}\n")).map_err(|error| Failure::unwritable(&path, &error))?;
        Ok(path.display().to_string())
    });
    Ok(Written { files: files.collect::<Result<_, Failure>>()? })
}

impl Findings for Written {
    fn is_ok(&self) -> bool {
        true
    }
}

impl fmt::Display for Written {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files.iter().try_for_each(|file| writeln!(out, "{file}"))
    }
}
