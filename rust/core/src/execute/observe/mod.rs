//! Observers. Each is a type, so that what nobody watches is not compiled into the path at all.

mod forecast;
mod recorder;
mod tracing;

pub(crate) use forecast::Forecast;
pub(crate) use recorder::{EventAudience, Log, Recorder, RecorderLength};

use crate::query::Detail;

pub(crate) trait Observer {
    const EVENTS: bool;
    const TRACE: bool;
    /// How much it needs of a calculation.
    const DETAIL: Detail = match (Self::EVENTS, Self::TRACE) {
        (_, true) => Detail::Full,
        (true, false) => Detail::Account,
        (false, false) => Detail::Result,
    };
}

/// For simulation.
pub(crate) struct Silent;
/// For play.
pub(crate) struct Events;
/// For inspection.
pub(crate) struct Tracing;

impl Observer for Silent {
    const EVENTS: bool = false;
    const TRACE: bool = false;
}

impl Observer for Events {
    const EVENTS: bool = true;
    const TRACE: bool = false;
}

impl Observer for Tracing {
    const EVENTS: bool = true;
    const TRACE: bool = true;
}
