//! Zone flows: which cards their steps take, and where those go.

mod boundary;
mod detour;
mod flow;
mod flow_call;
mod put_away;
mod selection;
mod transfer;

pub(crate) use flow_call::{FlowCall, FlowInput};
