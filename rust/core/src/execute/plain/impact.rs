//! An impact that surely applies, with no roll, budget, child or output.

use crate::Magnitude;
use crate::definitions::On;
use crate::execute::resources::Edit;
use crate::execute::{Change, Executor, Observer, Run, Scene};
use crate::record::ChangeReason;
use crate::rules::*;
use crate::state::ActorId;

impl<'a, O: Observer> Executor<'a, O> {
    /// Returns whether it ran the whole effect. The scene's indices must be those of a first impact.
    #[inline(always)]
    pub(in crate::execute) fn run_plain_effect(
        &mut self,
        effect: &'a Effect,
        scene: &Scene,
        selected: &[ActorId],
    ) -> Run<bool> {
        if O::EVENTS || effect.plainness != Plainness::Whole {
            return Ok(false);
        }
        let target = match *selected {
            _ if effect.aim == Aim::Owner => scene.owner,
            [only] if self.state.is_alive(only) => only,
            _ => return Ok(false),
        };
        self.nested(|executor| executor.run_plain_impact(effect, scene, target)).map_err(|stop| stop.at(&effect.place))
    }

    /// Returns whether it ran the impact.
    pub(in crate::execute) fn run_plain_impact(
        &mut self,
        effect: &'a Effect,
        scene: &Scene,
        target: ActorId,
    ) -> Run<bool> {
        if self.is_awaited(On::BeforeApplication) || scene.carried.is_some() || self.has_performer_fallen(scene) {
            return Ok(false);
        }
        let (mut values, mut settled) = (effect.literals, None);
        if let [number] = &effect.numbers[..] {
            let Some((amount, settlement)) = self.plain_amount(number, scene, target) else { return Ok(false) };
            (values.amount, settled) = (amount, settlement);
        }
        self.spend(1)?;
        let raised_from = self.work.reactions.len();
        if !self.state.timers.is_empty() && !self.passes_tag_rules(effect, scene, target) {
            return Ok(true);
        }
        let change = match effect.mutation {
            Mutation::Resource { resource, field, operation } => {
                if let Some((actor, edit)) = settled {
                    self.change_resource(actor, edit, ChangeReason::Settlement, scene.source)?;
                }
                let edit = Edit { resource, field, operation, amount: values.amount };
                self.change_resource(target, edit, ChangeReason::Effect, scene.source)?
            }
            Mutation::Attach { attachment, holder } => {
                let gained = self.attach(
                    attachment,
                    self.holder(holder, target)?,
                    scene.source,
                    values.stacks,
                    values.duration,
                )?;
                Change { stack_delta: Magnitude::from(gained), ..Change::default() }
            }
            _ => Change::default(),
        };
        self.conclude_impact(
            effect,
            (scene.source, target),
            &values,
            &Change { applications: Magnitude::ONE, ..change },
        );
        self.react(raised_from).map(|()| true)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain_amount(
        &self,
        Number { base, calculation, .. }: &Number,
        scene: &Scene,
        target: ActorId,
    ) -> Option<(Magnitude, Option<(ActorId, Edit)>)> {
        let reader = self.reader();
        let base =
            if base.formula.is_none() { base.flat } else { reader.amount(base, &scene.aimed(Some(target))).ok()? };
        if base < 0.0 {
            return None;
        }
        let (unconverted, settled) = reader.calculate_plainly(calculation, base, (scene.source, target), scene)?;
        let amount = match &calculation.conversion {
            None => unconverted,
            Some(conversion) => conversion.apply(unconverted).ok()?,
        };
        let settled = settled.filter(|_| !calculation.capture_only);
        (amount >= 0.0 && settled.is_none_or(|(_, edit)| edit.amount > 0.0)).then_some((amount, settled))
    }

    /// Returns false if the target is immune. Otherwise the effect displaces what tag rules say that it does.
    #[inline(never)]
    fn passes_tag_rules(&mut self, effect: &'a Effect, scene: &Scene, target: ActorId) -> bool {
        let lands = !self.is_immune(effect, &scene.aimed(Some(target)));
        if lands {
            self.displace(&self.event_tags(effect), target, scene.source);
        }
        lands
    }
}
