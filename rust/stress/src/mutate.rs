//! Alters JSON so that it stays JSON, and mostly keeps its shape. Changes to bytes seldom get past a parser.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::Dice;

const EDGES: [f64; 16] =
    [0., 1., 2., -1., 0.5, 1e-30, 64., 256., 257., 4096., 65536., 2147483647., -2147483648., 4294967295., 3e38, -3e38];

/// Grafts parts of sample documents into a document, where the keys above them match.
#[derive(Default)]
pub struct Mutator {
    /// The lists and objects of the samples, by their own key and by `<key of the parent>/`.
    donors: BTreeMap<String, Vec<Value>>,
}

/// A value of the document being altered.
struct Site {
    pointer: String,
    key: String,
    parent_key: String,
}

/// An element of a list goes by the list's key and `[]`.
fn visit(value: &Value, site: Site, found: &mut impl FnMut(Site, &Value)) {
    let members = value.as_object().into_iter().flatten();
    let members = members.map(|(key, child)| (key.replace('~', "~0").replace('/', "~1"), key.clone(), child));
    let elements = value.as_array().into_iter().flatten().enumerate();
    for (step, key, child) in
        members.chain(elements.map(|(at, child)| (at.to_string(), format!("{}[]", site.key), child)))
    {
        visit(child, Site { pointer: format!("{}/{step}", site.pointer), key, parent_key: site.key.clone() }, found);
    }
    found(site, value);
}

fn visit_all(document: &Value, mut found: impl FnMut(Site, &Value)) {
    visit(document, Site { pointer: String::new(), key: String::new(), parent_key: String::new() }, &mut found);
}

impl Mutator {
    /// Learns from those samples that are JSON.
    pub fn new(samples: &[Vec<u8>]) -> Self {
        let (mut mutator, mut seen) = (Self::default(), BTreeSet::new());
        for sample in samples.iter().filter_map(|sample| serde_json::from_slice(sample).ok()) {
            visit_all(&sample, |site, value| {
                let by_parent = value.is_object().then(|| format!("{}/", site.parent_key));
                for key in [site.key].into_iter().chain(by_parent) {
                    if seen.insert(blake3::hash(format!("{key}{value}").as_bytes()).to_hex()) {
                        mutator.donors.entry(key).or_default().push(value.clone());
                    }
                }
            });
        }
        mutator
    }

    /// The input with one thing changed, if it is JSON.
    pub fn mutate(&self, input: &[u8], dice: &mut Dice) -> Option<Vec<u8>> {
        let mut document: Value = serde_json::from_slice(input).ok()?;
        let (mut sites, mut words) = (Vec::new(), Vec::new());
        visit_all(&document, |site, value| {
            words.extend(value.as_str().map(str::to_owned));
            words.extend(value.is_object().then(|| site.key.clone()));
            sites.push(site);
        });
        let site = dice.any(&sites)?;
        self.alter(document.pointer_mut(&site.pointer)?, site, &words, dice);
        serde_json::to_vec(&document).ok()
    }

    fn donor(&self, key: &str, dice: &mut Dice) -> Option<&Value> {
        dice.any(self.donors.get(key)?)
    }

    fn alter(&self, value: &mut Value, site: &Site, words: &[String], dice: &mut Dice) -> Option<()> {
        match (dice.below(16), value) {
            (0, value) => *value = dice.any(&[json!(null), json!([]), json!({}), json!(""), json!(1)])?.clone(),
            (_, Value::Bool(truth)) => *truth = !*truth,
            (1..=8, value @ Value::Number(_)) => *value = number(dice.pick(&EDGES)),
            (9..=12, value @ Value::Number(_)) => *value = number(value.as_f64()? + dice.pick(&[-1., 1., 3.])),
            (13, value @ Value::Number(_)) => *value = dice.any(&[json!(u64::MAX), json!(i64::MIN)])?.clone(),
            (1..=6, Value::String(text)) => text.clone_from(dice.any(words)?),
            (1..=2, Value::Array(items)) if !items.is_empty() => drop(items.remove(dice.below(items.len()))),
            (3..=5, Value::Array(items)) => items.push(dice.any(items)?.clone()),
            (6, Value::Array(items)) => items.reverse(),
            (7..=14, Value::Array(items)) => {
                let graft = self.donor(&format!("{}[]", site.key), dice)?.clone();
                items.insert(dice.below(items.len() + 1), graft);
            }
            (1..=3, Value::Object(members)) if !members.is_empty() => {
                members.remove(&members.keys().nth(dice.below(members.len()))?.clone());
            }
            (4..=14, Value::Object(members)) => {
                let key = if dice.one_in(3) { format!("{}/", site.parent_key) } else { site.key.clone() };
                let donor = self.donor(&key, dice)?.as_object()?;
                let (key, graft) = donor.iter().nth(dice.below(donor.len().max(1)))?;
                members.insert(key.clone(), graft.clone());
            }
            (_, value) => value.clone_from(self.donor(&site.key, dice)?),
        }
        Some(())
    }
}

fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { json!(value as i64) } else { json!(value) }
}
