//! The outside of a save: a version around one checksummed string, so that any JSON tool can carry it unharmed.

use serde::Deserialize;

use crate::{Error, ErrorCode};

const FORMAT: &str = "cardwright-save";
/// Rises when the layout of a save changes.
pub(super) const FORMAT_VERSION: u32 = 2;
/// Rises when the same content, seed and commands would play out differently.
pub(super) const RULES_VERSION: u32 = 2;
pub(super) const MAX_SAVE_BYTES: usize = 128 << 20;
/// The most JSON values in the envelope, and also in the payload. One command of the journal takes about nine.
const MAX_SAVE_VALUES: usize = 1_000_000;

#[derive(Deserialize)]
struct Envelope {
    format: String,
    /// A float, because Godot's JSON writes whole numbers back as such.
    version: f64,
    #[serde(default)]
    checksum: serde_json::Value,
    /// Any shape, so that a later format is recognised as such.
    #[serde(default)]
    payload: serde_json::Value,
}

pub(super) fn damaged(reason: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::DamagedSave, format!("the save is damaged: {reason}"))
}

fn newer(what: &str, version: impl std::fmt::Display, known: u32) -> Error {
    Error::new(
        ErrorCode::NewerSave,
        format!("the save has {what} version {version}, and this release knows up to {known}"),
    )
}

pub(super) fn check_length(bytes: u64) -> Result<(), Error> {
    let refusal = || damaged(format_args!("it is larger than the limit of {} MiB", MAX_SAVE_BYTES >> 20));
    if bytes > MAX_SAVE_BYTES as u64 { Err(refusal()) } else { Ok(()) }
}

/// Counts values before any is built, since a parsed one takes up to a hundred times the room of its text.
pub(super) fn check_size(json: &str) -> Result<(), Error> {
    check_length(json.len() as u64)?;
    if json.len() <= MAX_SAVE_VALUES {
        return Ok(());
    }
    let (mut bytes, mut is_quoted, mut values) = (json.bytes(), false, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_quoted = !is_quoted,
            b',' | b'[' | b'{' if !is_quoted && values == MAX_SAVE_VALUES => {
                return Err(damaged(format_args!("it holds more than the limit of {MAX_SAVE_VALUES} values")));
            }
            b',' | b'[' | b'{' if !is_quoted => values += 1,
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn seal(payload: &str) -> String {
    let checksum = blake3::hash(payload.as_bytes()).to_string();
    serde_json::json!({ "format": FORMAT, "version": FORMAT_VERSION, "checksum": checksum, "payload": payload })
        .to_string()
}

/// Returns the format version, and the payload's text.
pub(super) fn open_envelope(text: &str) -> Result<(u32, String), Error> {
    /// Read first, since later rules may come with a payload that this release cannot parse.
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Versioned {
        rules_version: u32,
    }
    check_size(text)?;
    let envelope: Envelope = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(damaged)?;
    if envelope.format != FORMAT || envelope.version < 1.0 || envelope.version.fract() != 0.0 {
        return Err(damaged("it is not a Cardwright save"));
    } else if envelope.version > f64::from(FORMAT_VERSION) {
        return Err(newer("format", envelope.version, FORMAT_VERSION));
    }
    let (serde_json::Value::String(payload), Some(checksum)) = (envelope.payload, envelope.checksum.as_str()) else {
        return Err(damaged("it lacks its payload or its checksum"));
    };
    if blake3::hash(payload.as_bytes()).to_string() != checksum {
        return Err(damaged("its checksum does not match"));
    }
    match serde_json::from_str(&payload).map_err(damaged)? {
        Versioned { rules_version } if rules_version > RULES_VERSION => {
            Err(newer("rules", rules_version, RULES_VERSION))
        }
        _ => check_size(&payload).map(|()| (envelope.version as u32, payload)),
    }
}
