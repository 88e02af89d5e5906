//! Wakes the registry's rules.

use super::common::{Pass, Phase, Report, Rule, Sink, Wake};
use super::{RULES, all_lints};
use crate::base::Vendor;
use crate::base::diagnostic::Finding;
use crate::base::lint::Concern;
use crate::model::{Choices, Goal, Lookout, Model, Role, Unit};
use crate::syntax::asm;
use crate::table::names::{Names, Union};
use std::sync::OnceLock;

#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    All,
    /// Only the rules that have something to say of code that is written for the target.
    ForTargetCode,
}

fn rules_for(target: Vendor) -> impl Iterator<Item = &'static Rule> {
    RULES.iter().copied().filter(move |rule| rule.target.is_none_or(|only| only == target))
}

fn wakes_for(target: Vendor) -> impl Iterator<Item = &'static Wake> {
    rules_for(target).flat_map(|rule| rule.wakes)
}

/// All that wakes a rule on the way to a target.
pub fn lookout(target: Vendor) -> &'static Lookout {
    static LOOKOUTS: [OnceLock<Lookout>; 2] = [OnceLock::new(), OnceLock::new()];
    let words_of = |wake: &Wake| match wake {
        Wake::Word(words, _) => words.spellings,
        Wake::SourceWord(words, _) => words.of(target.other()).spellings,
        Wake::Assembly(_) => asm::KEYWORDS.spellings,
        _ => &[],
    };
    LOOKOUTS[target.pick(0, 1)].get_or_init(|| {
        let words = Union::new(wakes_for(target).flat_map(words_of).copied().collect());
        Lookout { words, wants_text, wants_role }
    })
}

fn wants_text(unit: &Unit, goal: &Goal) -> bool {
    // Comments that do nothing are reported too.
    !unit.comments.is_empty()
        || wakes_for(goal.target).any(|wake| match wake {
            Wake::Name(..) | Wake::Row(..) | Wake::Rows(..) => unit.uses().next().is_some(),
            Wake::Word(..) | Wake::SourceWord(..) | Wake::Assembly(_) => !unit.watched.is_empty(),
            Wake::Launch(_) => !unit.launches.is_empty(),
            Wake::Text(test, _) => test(unit, goal),
            Wake::Role(..) | Wake::File(_) | Wake::Afterwards(_) => false,
        })
}

fn wants_role(role: &Role, goal: &Goal) -> bool {
    wakes_for(goal.target).any(|wake| matches!(wake, Wake::Role(test, _) if test(role)))
}

/// Runs the rules on one file. Their rewrites go to the sink as they come, so that memory doesn't grow with their number.
pub fn run<'a>(model: &'a Model<'a>, selection: Selection, sink: &mut dyn Sink<'a>) -> Report {
    let (unit, target) = (model.unit, model.goal.target);
    let is_selected = |rule: &&Rule| {
        selection == Selection::All || rule.reports.iter().any(|lint| lint.concern != Concern::Conversion)
    };
    let uses = Vec::from_iter(unit.live_uses().filter(|used| !used.token.is_inert()).map(|used| (used.name(), used)));
    let words = Vec::from_iter(unit.live_watched().filter(|word| !word.is_inert()).map(|word| (word.spelling(), word)));
    let among = |names: &'static Names| words.iter().filter(|(word, _)| names.has(word)).map(|&(_, word)| word);
    let claims = Vec::from_iter(rules_for(target).filter(|rule| rule.phase == Phase::Names).flat_map(Rule::names));
    let mut pass = Pass::new(model, all_lints(), sink);
    for phase in Phase::ALL {
        let is_free = |name: &[u8]| phase != Phase::Names || !claims.iter().any(|names| names.has(name));
        for wake in rules_for(target).filter(|rule| rule.phase == phase).filter(is_selected).flat_map(|rule| rule.wakes)
        {
            let of_kinds = |kinds: &'static [_]| {
                uses.iter()
                    .filter(|(name, used)| kinds.contains(&used.row.kind) && is_free(name))
                    .map(|&(_, used)| used)
            };
            match *wake {
                Wake::Name(names, run) => {
                    uses.iter().filter(|(name, _)| names.has(name)).for_each(|&(_, used)| run(&mut pass, used))
                }
                Wake::Row(kinds, run) => of_kinds(kinds).for_each(|used| run(&mut pass, used)),
                Wake::Rows(kinds, run) => run(&mut pass, &Vec::from_iter(of_kinds(kinds))),
                Wake::Word(names, run) => among(names).for_each(|word| run(&mut pass, word)),
                Wake::SourceWord(names, run) => among(names.of(target.other())).for_each(|word| run(&mut pass, word)),
                Wake::Launch(run) => unit.launch_openers().for_each(|open| run(&mut pass, open)),
                Wake::Assembly(run) => run(&mut pass, unit.assembly().collect()),
                Wake::Text(_, run) | Wake::Role(_, run) | Wake::File(run) => run(&mut pass),
                Wake::Afterwards(_) => {}
            }
        }
    }
    pass.report
}

/// What a second pass must do differently, given all that the first one found.
pub fn choose<'a>(model: &'a Model<'a>, findings: &[Finding]) -> Choices {
    let mut choices = Choices::default();
    for wake in wakes_for(model.goal.target) {
        if let Wake::Afterwards(choose) = wake {
            choose(model, findings, &mut choices);
        }
    }
    choices
}
