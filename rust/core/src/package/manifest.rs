//! `package.json`.

use schemars::JsonSchema;
use semver::{Version, VersionReq};
use serde::Deserialize;
use serde_json::{Value, json};

use super::dialect::Dialect;
use super::files::{Entry, Files};
use super::kind::check_id;
use crate::json::{self, Data, Origin, Step};
use crate::problem::{Problem, Report, clip};

pub(crate) const MANIFEST: &str = "package.json";
const FORMAT_VERSION: u32 = 1;

/// Names a package and what it builds on.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Manifest {
    /// The name by which other packages depend on this one.
    package_id: String,
    /// The package's own version, such as "1.2.0".
    version: String,
    /// The packages whose definitions this one uses.
    #[serde(default)]
    #[schemars(length(max = 256))]
    dependencies: Vec<WrittenDependency>,
    /// The version of the package format; 1 if absent.
    #[schemars(range(min = 1))]
    format_version: Option<u32>,
    /// The engine whose meaning its files have, if not this one.
    dialect: Option<Dialect>,
    /// A name to show to players.
    display_name: Option<String>,
    /// What the package holds.
    description: Option<String>,
    /// Free-form data for the game.
    metadata: Option<Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[schemars(rename = "Dependency")]
enum WrittenDependency {
    /// "standard", "board", the id of a package in a sibling folder, or a relative path.
    Short(String),
    #[serde(rename_all = "camelCase")]
    Long {
        /// The id that the package must have.
        package_id: String,
        /// The versions that will do, such as "1.2" or ">=1.2, <3".
        version: Option<String>,
        /// The package's folder, relative to this one.
        path: Option<String>,
    },
}

/// The JSON Schema of `package.json`.
pub fn manifest_schema() -> Value {
    let mut schema = schemars::schema_for!(Manifest).to_value();
    schema["properties"]["$schema"] = json!({ "type": "string" });
    crate::glossary::describe_fields(schema)
}

/// What a loaded package says about itself.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PackageInfo {
    /// The name by which other packages depend on it.
    pub package_id: String,
    /// Its version, as written.
    pub version: String,
    /// The version of the package format that it is written in.
    pub format_version: u32,
    /// A name to show to players.
    pub display_name: Option<String>,
    /// What it holds.
    pub description: Option<String>,
    /// Free-form data for the game.
    pub metadata: Option<Value>,
    pub(super) dialect: Option<Dialect>,
}

pub(super) struct Dependency {
    pub(super) id: Option<String>,
    pub(super) path: Option<String>,
    pub(super) versions: Option<VersionReq>,
    pub(super) origin: Origin,
}

impl Dependency {
    fn new(written: WrittenDependency, origin: Origin, report: &mut Report) -> Self {
        let (id, versions, path) = match written {
            WrittenDependency::Short(path) if path.starts_with('.') || path.contains(['/', '\\']) => {
                (None, None, Some(path))
            }
            WrittenDependency::Short(id) => (Some(id), None, None),
            WrittenDependency::Long { package_id, version, path } => (Some(package_id), version, path),
        };
        let versions = versions.and_then(|text| {
            let message = || format!("`{}` is not a version requirement such as 1.2 or >=1.2, <3", clip(&text));
            let problem = || origin.problem(&[Step::Field("version")], "invalid_version", message());
            VersionReq::parse(&text).map_err(|_| report.add(problem)).ok()
        });
        Self { id, path, versions, origin }
    }

    /// Why the package that was found is not the one asked for.
    pub(super) fn objection(&self, found: &PackageInfo) -> Option<Problem> {
        let PackageInfo { package_id, version, .. } = found;
        if let Some(id) = self.id.as_ref().filter(|&id| id != package_id) {
            let message = format!("the folder for `{}` holds the package `{}`", clip(id), clip(package_id));
            return Some(self.origin.problem(&[], "missing_package", message));
        }
        let versions = self.versions.as_ref()?;
        (!versions.matches(&parse_version(version)?)).then(|| {
            let message = format!("`{package_id}` has version {version}, but {versions} is needed");
            self.origin.problem(&[Step::Field("version")], "unmet_version", message)
        })
    }
}

/// The entries of a package's folder, or why it is none.
pub(super) fn list(files: &dyn Files, dir: &str) -> Result<Vec<Entry>, String> {
    let entries = files.list(dir)?;
    if entries.iter().any(|entry| entry.name == MANIFEST) {
        return Ok(entries);
    }
    Err(match entries.iter().find(|entry| entry.name.to_lowercase().starts_with(MANIFEST)) {
        Some(twin) => format!("it has no {MANIFEST}; rename `{}`", clip(&twin.name)),
        None => format!("it has no {MANIFEST}"),
    })
}

/// The problem of a manifest in a newer format. It is checked first, so that unknown fields are not reported instead.
pub(super) fn newer_format(document: &Origin) -> Option<Problem> {
    let place = document.child(Step::Field("formatVersion"));
    let Data::Number(Some(number)) = &place.node()?.data else { return None };
    (number.as_u64()? > u64::from(FORMAT_VERSION)).then(|| {
        let message = format!(
            "the package is in format {number}, and this Cardwright reads up to {FORMAT_VERSION}; update Cardwright"
        );
        place.problem(&[], "newer_format", message)
    })
}

pub(super) fn read(document: &Origin, report: &mut Report) -> Option<(PackageInfo, Vec<Dependency>)> {
    let (manifest, origin) = json::read_parsed::<Manifest>(document, report);
    let Manifest { package_id, version, dependencies, format_version, display_name, description, metadata, dialect } =
        manifest?;
    if let Err(message) = check_id(&package_id) {
        report.add(|| origin.problem(&[Step::Field("packageId")], "invalid_id", message));
    }
    if parse_version(&version).is_none() {
        let message = format!("`{}` is not a version such as 1.2.0", clip(&version));
        report.add(|| origin.problem(&[Step::Field("version")], "invalid_version", message));
    }
    let list = origin.child(Step::Field("dependencies"));
    let dependencies = dependencies.into_iter().enumerate();
    let dependencies =
        dependencies.map(|(index, written)| Dependency::new(written, list.child(Step::Index(index)), report));
    let format_version = format_version.unwrap_or(FORMAT_VERSION);
    Some((
        PackageInfo { package_id, version, format_version, display_name, description, metadata, dialect },
        dependencies.collect(),
    ))
}

/// A semantic version, whose minor and patch numbers may be left out.
fn parse_version(text: &str) -> Option<Version> {
    ["", ".0", ".0.0"].iter().find_map(|padding| Version::parse(&format!("{text}{padding}")).ok())
}
