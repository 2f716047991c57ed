//! The outside of a save or a profile: a version around one checksummed string, so that any JSON tool can carry it
//! unharmed.

use serde::Deserialize;

use crate::{Error, ErrorCode};

pub(crate) const MAX_BYTES: usize = 128 << 20;
/// The most JSON values in the envelope, and also in the payload. One command of a save's journal takes about nine.
const MAX_VALUES: usize = 1_000_000;

pub(crate) struct Format {
    /// What messages call it. Files say `cardwright-<noun>`.
    pub noun: &'static str,
    /// Rises when the layout of the payload changes.
    pub version: u32,
    /// Refuses a payload that only a later release can use.
    pub check_payload: fn(&str) -> Result<(), Error>,
}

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

impl Format {
    fn name(&self) -> String {
        format!("cardwright-{}", self.noun)
    }

    pub(crate) fn damaged(&self, reason: impl std::fmt::Display) -> Error {
        Error::new(ErrorCode::DamagedSave, format!("the {} is damaged: {reason}", self.noun))
    }

    pub(crate) fn newer(&self, what: &str, version: impl std::fmt::Display, known: u32) -> Error {
        let message = format!("the {} has {what} version {version}, and this release knows up to {known}", self.noun);
        Error::new(ErrorCode::NewerSave, message)
    }

    pub(super) fn check_length(&self, bytes: u64) -> Result<(), Error> {
        let refusal = || self.damaged(format_args!("it is larger than the limit of {} MiB", MAX_BYTES >> 20));
        if bytes > MAX_BYTES as u64 { Err(refusal()) } else { Ok(()) }
    }

    /// Counts values before any is built, since a parsed one takes up to a hundred times the room of its text.
    pub(crate) fn check_size(&self, json: &str) -> Result<(), Error> {
        self.check_length(json.len() as u64)?;
        if json.len() <= MAX_VALUES {
            return Ok(());
        }
        let (mut bytes, mut is_quoted, mut values) = (json.bytes(), false, 0);
        while let Some(byte) = bytes.next() {
            match byte {
                b'\\' => _ = bytes.next(),
                b'"' => is_quoted = !is_quoted,
                b',' | b'[' | b'{' if !is_quoted && values == MAX_VALUES => {
                    return Err(self.damaged(format_args!("it holds more than the limit of {MAX_VALUES} values")));
                }
                b',' | b'[' | b'{' if !is_quoted => values += 1,
                _ => {}
            }
        }
        Ok(())
    }

    pub(crate) fn seal(&self, payload: &str) -> String {
        let checksum = blake3::hash(payload.as_bytes()).to_string();
        serde_json::json!({ "format": self.name(), "version": self.version, "checksum": checksum, "payload": payload })
            .to_string()
    }

    /// Returns the format version, and the payload's text.
    pub(crate) fn open(&self, text: &str) -> Result<(u32, String), Error> {
        self.check_size(text)?;
        let envelope: Envelope =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| self.damaged(error))?;
        if envelope.format != self.name() || envelope.version < 1.0 || envelope.version.fract() != 0.0 {
            return Err(self.damaged(format_args!("it is not a Cardwright {}", self.noun)));
        } else if envelope.version > f64::from(self.version) {
            return Err(self.newer("format", envelope.version, self.version));
        }
        let (serde_json::Value::String(payload), Some(checksum)) = (envelope.payload, envelope.checksum.as_str())
        else {
            return Err(self.damaged("it lacks its payload or its checksum"));
        };
        if blake3::hash(payload.as_bytes()).to_string() != checksum {
            return Err(self.damaged("its checksum does not match"));
        }
        (self.check_payload)(&payload)?;
        self.check_size(&payload).map(|()| (envelope.version as u32, payload))
    }
}
