//! This module finds who may end a wait for a lock or a spin on a flag, and what lets that thread run.

use super::accesses::{Access, Way};
use super::regions::{Obstacle, Region, is_listed};
use super::{Findings, Remedy, Wait};
use crate::model::{Atomic, Effects, Entrants, Model, Varies, conditions_of};
use crate::syntax::{Form, Loop, Node};

/// A spin is a loop that waits, or a call of a function that has one.
struct Spin<'a> {
    node: Node<'a>,
    poll: Access<'a>,
    /// These nodes decide when the spin ends.
    controls: Vec<Node<'a>>,
}

struct Spins<'a, 'f> {
    model: &'f Model<'a>,
    accesses: Vec<Access<'a>>,
    is_kernel: bool,
    found: &'f mut Findings,
    in_turn: Vec<(Node<'a>, Region<'a>)>,
    /// The spinning wavefront itself may end these spins. Each has its region, and a flag that is true if its warp may.
    on_flags: Vec<(Spin<'a>, Region<'a>, bool)>,
}

impl<'a> Model<'a> {
    pub(super) fn waits_in_loops(&self, root: Node<'a>, found: &mut Findings) {
        let (accesses, is_kernel) = (self.accesses_in(root), self.space(root.tokens().first()).is_kernel);
        let mut spins = Spins { model: self, accesses, is_kernel, found, in_turn: Vec::new(), on_flags: Vec::new() };
        let all = spins.find(root);
        let nodes = Vec::from_iter(all.iter().map(|spin| spin.node));
        for spin in all {
            if spin.poll.is_exchange() { spins.on_lock(spin, &nodes) } else { spins.on_flag(spin) }
        }
        spins.conclude(&nodes);
    }
}

fn start_of(node: Node) -> usize {
    node.tokens().range().start
}

/// The result is true if an earlier conversion, or the project, has put `prefix` before a statement around the node.
fn is_under(node: Node, prefix: &str) -> bool {
    node.outwards().any(|outer| outer.tokens().first().previous().reads(prefix))
}

impl<'a> Spins<'a, '_> {
    fn add(&mut self, node: Node, remedy: Remedy) {
        self.found.waits.push(Wait { at: start_of(node), remedy });
    }

    fn find(&mut self, root: Node<'a>) -> Vec<Spin<'a>> {
        let (model, mut spins, mut locks) = (self.model, Vec::<Spin>::new(), Vec::<(Node, Access)>::new());
        for node in root.descendants() {
            let Form::Loop(parts @ Loop { test, body, .. }) = node.form() else { continue };
            let Some(polling) = model.polling(node, parts, &self.accesses) else { continue };
            // A vote in the test already keeps the work inside the loop.
            if polling.signals && !test.is_some_and(|test| model.effects_in(test).has(Effects::COLLECTIVE)) {
                self.add(node, Remedy::Converge(body.tokens().range()));
            }
            // A look at a lock between two tries for it is a part of the wait around it.
            let is_part = |poll: &Access<'a>| {
                locks.iter().any(|(outer, lock)| outer.contains(node) && lock.may_reach(poll, model))
            };
            let awaited = polling.awaited.filter(|poll| !polling.releases && !is_part(poll));
            if let Some(poll) = awaited {
                locks.extend(poll.is_exchange().then(|| (node, poll.clone())));
                spins.push(Spin { node, poll, controls: polling.controls });
            }
        }
        let is_waiting =
            |it: &&Access| matches!(it.way, Way::Call(effects) if effects.has(Effects::TAKES_LOCK | Effects::WAITS));
        let calls = self.accesses.iter().filter(is_waiting);
        spins.extend(calls.map(|poll| Spin { node: poll.node, poll: poll.clone(), controls: Vec::new() }));
        spins.retain(|spin| !is_under(spin.node, "GPUPORT_IN_TURN") && !is_under(spin.node, "GPUPORT_UNTIL_DONE"));
        spins
    }

    /// This lists the writes within some code that a spin may see.
    fn writes_in(&self, code: Node<'a>, spin: &Spin<'a>) -> impl Iterator<Item = Node<'a>> {
        let is_seen = move |write: &&Access<'a>| code.contains(write.node) && write.may_reach(&spin.poll, self.model);
        self.accesses.iter().filter(is_seen).map(|write| write.node)
    }

    fn has_barrier(&self, code: Node) -> bool {
        self.model.effects_in(code).has(Effects::BARRIER)
    }

    /// `spins` are all those of the function.
    fn on_lock(&mut self, spin: Spin<'a>, spins: &[Node<'a>]) {
        let (model, node) = (self.model, spin.node);
        let entrants = model.entrants(&conditions_of(node));
        if entrants == Entrants::OneThread {
            return;
        }
        let release = node.outwards().filter(|it| is_listed(*it)).find_map(|statement| {
            // Any write of the lock may be the one that gives it back, up to the next barrier or wait.
            let mut rest =
                statement.later_siblings().skip_while(|later| self.writes_in(*later, &spin).next().is_none());
            let first = rest.next()?;
            let is_part = |later: &Node| !self.has_barrier(*later) && !spins.iter().any(|other| later.contains(*other));
            rest.take_while(is_part)
                .filter(|later| self.writes_in(*later, &spin).next().is_some())
                .last()
                .or(Some(first))
        });
        // An object gives its lock back at the end of its block.
        let end_of_block = || node.later_siblings().last().filter(|_| matches!(node.form(), Form::Declaration));
        let region = release.or_else(end_of_block).and_then(|release| Region::around(node, release));
        let is_of_warps = |effects: Effects| effects.has(Effects::COLLECTIVE);
        let is_released =
            self.accesses.iter().any(|write| !node.contains(write.node) && write.may_reach(&spin.poll, self.model));
        match region.map(|region| model.closed(region)) {
            // No two threads of a block can have waited for one lock, if each holds it at a barrier.
            Some(Err(Obstacle::Barrier)) => {}
            _ if is_of_warps(model.effects_in(node)) => self.give_waves(node, entrants),
            Some(Ok(region)) if is_of_warps(model.effects_of_region(region)) => self.give_waves(node, entrants),
            Some(Ok(region)) => self.in_turn.push((node, region)),
            None if !self.is_kernel => self.found.effects |= Effects::TAKES_LOCK,
            None if !is_released => self.add(node, Remedy::NoneNeeded),
            _ if entrants == Entrants::OneLaneOfEachWarp => self.give_waves(node, entrants),
            _ => self.add(node, Remedy::LanesWait),
        }
    }

    fn give_waves(&mut self, node: Node<'a>, entrants: Entrants) {
        if entrants > Entrants::OneWarp {
            self.add(node, Remedy::WavePerWarp { guarded: None });
        }
    }

    fn on_flag(&mut self, spin: Spin<'a>) {
        let (model, node) = (self.model, spin.node);
        let (mut writes, mut is_open) = (Vec::new(), true);
        let mut varies =
            spin.poll.operands.iter().chain(&spin.controls).map(|it| model.variation(*it)).max().unwrap_or(Varies::No);
        let mut is_by_lane = varies >= Varies::AsIndex;
        for (part, whole) in node.outwards().zip(node.ancestors()) {
            match whole.form() {
                Form::Block | Form::Case => {
                    self.converge_after_earlier_writes(&spin, part, whole);
                    for later in part.later_siblings().take_while(|_| is_open).collect::<Vec<_>>() {
                        // Whoever passes a collective has seen its whole warp's waits end.
                        is_by_lane &= !writes.is_empty() || !model.effects_in(later).has(Effects::COLLECTIVE);
                        is_open &= !self.has_barrier(later) || matches!(later.form(), Form::If { .. });
                        writes.extend(self.writes_in(later, &spin).filter(|_| is_open));
                    }
                }
                Form::If { test, .. } | Form::Switch { test, .. } if !test.contains(node) => {
                    let own = conditions_of(node).into_iter().filter(|(other, _)| *other == test);
                    match model.entrants(&Vec::from_iter(own)) {
                        Entrants::OneThread => (writes, is_by_lane) = (Vec::new(), false),
                        Entrants::OneWarp if !is_by_lane => writes.clear(),
                        Entrants::OneLaneOfEachWarp => is_by_lane = false,
                        _ => {}
                    }
                    let known = writes.len();
                    let is_other_side = |write: &Node| {
                        !part.contains(*write)
                            || matches!(whole.form(), Form::Switch { .. }) && start_of(*write) < start_of(node)
                    };
                    writes.extend(self.writes_in(whole, &spin).filter(is_other_side));
                    is_by_lane |= writes.len() > known && model.variation(test) >= Varies::AsIndex;
                    varies = varies.max(model.variation(test));
                }
                _ => {}
            }
        }
        let entrants = model.entrants(&conditions_of(node));
        let region =
            writes.iter().try_fold(Region::around(node, node), |region, write| Some(region?.with(*write))).flatten();
        match region.filter(|_| !writes.is_empty()) {
            // The whole wavefront waits for one thing, so none of it can be the one to provide that.
            Some(_) if varies <= Varies::ByWavefront && varies != Varies::Unknown => {}
            Some(region) => self.on_flags.push((spin, region, is_by_lane)),
            None if !is_open || entrants == Entrants::OneThread => {}
            None if self.is_kernel => self.add(node, Remedy::NoneNeeded),
            None if self.has_ticket(&spin) => self.found.effects |= Effects::TAKES_LOCK,
            None => self.found.effects |= Effects::WAITS,
        }
    }

    /// A spin has a ticket if it waits for a number that it has drawn from another counter.
    fn has_ticket(&self, spin: &Spin<'a>) -> bool {
        let names = spin
            .controls
            .iter()
            .flat_map(|it| it.tokens().identifiers())
            .filter(|it| !spin.poll.node.tokens().range().contains(&it.at));
        let values = Vec::from_iter(names.flat_map(|name| self.model.values_of(name).given));
        let is_drawn = |count: &&Access| {
            count.way == Way::Atomic(Atomic::Count) && values.iter().any(|value| value.contains(count.node))
        };
        self.accesses.iter().filter(is_drawn).any(|count| !count.may_reach(&spin.poll, self.model))
    }

    /// The compiler is free to run a branch that writes after one that spins, whatever their order in the source.
    fn converge_after_earlier_writes(&mut self, spin: &Spin<'a>, part: Node<'a>, block: Node<'a>) {
        let earlier = Vec::from_iter(block.children().take_while(|it| *it != part));
        for statement in earlier.into_iter().rev() {
            if self.has_barrier(statement) {
                return;
            }
            let is_divergent = |write: Node<'a>| {
                let mut tests = conditions_of(write).into_iter().filter(|(test, _)| statement.contains(*test));
                tests.any(|(test, _)| self.model.variation(test) != Varies::No)
                    || self
                        .accesses
                        .iter()
                        .any(|it| it.node == write && matches!(it.way, Way::Call(_)) && it.is_exchange())
            };
            if self.writes_in(statement, spin).any(is_divergent) {
                // A declaration must stay in its scope, and no jump leaves it.
                let is_declaration = matches!(statement.form(), Form::Declaration);
                let tokens = if is_declaration { start_of(part)..start_of(part) } else { statement.tokens().range() };
                self.add(spin.node, Remedy::Converge(tokens));
            }
        }
    }

    /// This joins the regions that overlap. `spins` are all those of the function.
    fn conclude(&mut self, spins: &[Node<'a>]) {
        let (model, on_flags) = (self.model, std::mem::take(&mut self.on_flags));
        let mut taken = Vec::<Region>::new();
        for (region, members) in joined(model, on_flags.iter().map(|(_, region, _)| *region)) {
            let members = Vec::from_iter(members.into_iter().map(|index| &on_flags[index]));
            let can_retry = |region: &Region<'a>| {
                let is_by_lane = members.iter().any(|(.., is_by_lane)| *is_by_lane);
                spins.iter().filter(|spin| region.contains(**spin)).count() == members.len()
                    && members.iter().all(|(spin, ..)| self.can_start_again(*region, spin.node))
                    && !(is_by_lane && model.effects_of_region(*region).has(Effects::COLLECTIVE))
            };
            let Some(region) = region.filter(can_retry) else {
                for (spin, _, is_by_lane) in members {
                    self.add(
                        spin.node,
                        if *is_by_lane { Remedy::LanesWait } else { Remedy::WavePerWarp { guarded: None } },
                    );
                }
                continue;
            };
            let parts = |node: Node| match node.form() {
                Form::Loop(Loop { test: Some(test), .. }) => {
                    Some((node.tokens().range(), test.tokens().range(), is_listed(node)))
                }
                _ => None,
            };
            let loops = members.iter().filter_map(|(spin, ..)| parts(spin.node)).collect();
            self.add(members[0].0.node, Remedy::Retry { region: region.tokens(), loops });
            taken.push(region);
        }
        let in_turn = std::mem::take(&mut self.in_turn);
        for (region, members) in joined(model, in_turn.iter().map(|(_, region)| *region)) {
            let region = region.filter(|region| !taken.iter().any(|other| other.overlaps(*region)));
            self.add(in_turn[members[0]].0, region.map_or(Remedy::LanesWait, |region| Remedy::InTurn(region.tokens())));
        }
    }

    /// A thread that gives up a spin can run the region again if it has changed nothing so far.
    fn can_start_again(&self, region: Region<'a>, spin: Node<'a>) -> bool {
        let is_pure = |code: Node<'a>| {
            let is_harmless = |node: Node| match node.form() {
                Form::Assignment { .. } | Form::Unary { operator: "++" | "--", .. } | Form::Assembly => false,
                Form::Call { name, .. } => name.is_some_and(|name| !name.reads("printf")),
                _ => true,
            };
            code.descendants().all(is_harmless)
                && !self.model.effects_in(code).has(Effects::SIGNALS | Effects::STORES | Effects::COLLECTIVE)
        };
        let is_way_clear = |part: Node<'a>| match part.parent().map(|whole| (whole, whole.form())) {
            Some((whole, Form::Block)) => {
                whole.children().take_while(|it| *it != part).filter(|it| region.contains(*it)).all(is_pure)
            }
            _ if region.statements().any(|statement| statement == part) => true,
            Some((_, Form::If { test, .. })) => is_pure(test),
            Some((_, Form::Other)) => true,
            _ => false,
        };
        matches!(spin.form(), Form::Loop(Loop { start: None, test: Some(_), .. }))
            && spin.outwards().take_while(|part| region.contains(*part)).all(is_way_clear)
    }
}

/// Overlapping regions are joined and closed, and each comes with its parts' indices. It is None if it can't be closed.
fn joined<'a>(model: &Model<'a>, regions: impl Iterator<Item = Region<'a>>) -> Vec<(Option<Region<'a>>, Vec<usize>)> {
    let mut all = Vec::<(Region, bool, Vec<usize>)>::new();
    for (index, region) in regions.enumerate() {
        let (mut region, mut is_closed, mut members) = (region, true, vec![index]);
        loop {
            match model.closed(region) {
                Ok(closed) => region = closed,
                Err(_) => is_closed = false,
            }
            let Some(position) = all.iter().position(|(other, ..)| other.overlaps(region)) else { break };
            let (other, was_closed, earlier) = all.remove(position);
            let both = region.with(other.first).and_then(|it| it.with(other.last));
            (region, is_closed) = (both.unwrap_or(region), is_closed && was_closed && both.is_some());
            members.splice(..0, earlier);
        }
        all.push((region, is_closed, members));
    }
    all.into_iter().map(|(region, is_closed, members)| (is_closed.then_some(region), members)).collect()
}
