//! `cardwright text`.

use std::collections::BTreeMap;
use std::fmt;

use cardwright_core::package::DiskFiles;
use cardwright_core::{Error, Store};
use serde::Serialize;

use crate::failure::Failure;
use crate::input::Mods;
use crate::output::Findings;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The folder that holds package.json
    dir: String,
    #[command(flatten)]
    mods: Mods,
}

#[derive(Serialize)]
pub(crate) struct Texts {
    /// By kind, and then by id.
    texts: BTreeMap<&'static str, BTreeMap<String, String>>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Texts, Failure> {
    let content = arguments.mods.open_whole(&DiskFiles, &arguments.dir)?;
    let of_kind = |kind, text: &dyn Fn(&str) -> Result<String, Error>| {
        let texts = content.ids(kind).into_iter().map(|id| Ok((id.to_owned(), text(id)?)));
        texts.collect::<Result<_, Error>>().map(|texts| (kind, texts))
    };
    let of_store = |kind, store| of_kind(kind, &|id| Ok(content.describe_status(store, id)?.description));
    let texts = [
        of_kind("actions", &|id| Ok(content.describe_action(id)?.text))?,
        of_kind("cards", &|id| Ok(content.describe_card(id)?.description.text))?,
        of_store("modifiers", Store::Modifier)?,
        of_store("relics", Store::Relic)?,
        of_store("status-effects", Store::Status)?,
    ];
    Ok(Texts { texts: texts.into() })
}

impl Findings for Texts {
    fn is_ok(&self) -> bool {
        true
    }
}

impl fmt::Display for Texts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut all = self.texts.iter().flat_map(|(kind, texts)| texts.iter().map(move |(id, text)| (kind, id, text)));
        all.try_for_each(|(kind, id, text)| writeln!(out, "{kind}.{id}: {text}"))
    }
}
