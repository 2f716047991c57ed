//! Works out, from the flows of `encounter.ended`, which zones hold cards between fights.

use crate::definitions::ZoneDefinition;
use crate::rules::*;
use crate::table::{Id, Table};

/// What becomes of each zone's cards when a fight ends. `ending` lists the flows that run then.
pub(crate) fn roles(
    zones: &[ZoneDefinition],
    flows: &Table<FlowId, Flow>,
    ending: &[FlowId],
) -> Table<ZoneId, AfterFight> {
    let [mut is_source, mut is_emptied, mut is_target] = [(); 3].map(|()| vec![false; zones.len()]);
    let (mut is_reached, mut waiting) = (vec![false; flows.len()], ending.to_vec());
    while let Some(flow) = waiting.pop() {
        if std::mem::replace(&mut is_reached[flow.index()], true) {
            continue;
        }
        for step in &flows[flow].steps {
            waiting.extend(step.operation.callees().map(|(_, callee)| callee));
            let FlowOperation::Move { take, to, .. } = &step.operation else { continue };
            is_target[to.zone.index()] = true;
            if let Some(from) = take.from.filter(|from| from.zone != to.zone) {
                let takes_all = matches!(take.count, Count::Every) && !take.filter.is_selective;
                is_source[from.zone.index()] = true;
                is_emptied[from.zone.index()] |= takes_all && step.condition.is_none();
            }
        }
    }
    let role = |(index, zone): (usize, &ZoneDefinition)| match zone.persistent {
        _ if is_target[index] && !is_source[index] => AfterFight::Home,
        true => AfterFight::Kept,
        false if is_emptied[index] => AfterFight::Collected,
        false => AfterFight::Other,
    };
    zones.iter().enumerate().map(role).collect()
}
