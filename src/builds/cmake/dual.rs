//! This module tells whether a CMake file already serves both vendors.

use super::syntax::Command;
use crate::base::Vendor;
use crate::table::names::{CMAKE_PACKAGES, SWITCH_VENDORS};

/// A command brings a vendor if it finds that vendor's toolkit, or enables its language.
fn brings(command: &Command, vendor: Vendor) -> bool {
    match &*command.name {
        "project" | "enable_language" => command.has(&vendor.to_string()),
        "find_package" => CMAKE_PACKAGES.of(vendor).has(command.argument(0)),
        _ => false,
    }
}

/// The outcome is a condition's value in a vendor's build, if a switch like `USE_HIP` or `GPU STREQUAL "HIP"` decides.
fn outcome(condition: &Command, vendor: Vendor) -> Option<bool> {
    let names_vendor = |index: usize| {
        let mut words = condition.argument(index).split(|c: char| !c.is_ascii_alphanumeric());
        words.any(|word| SWITCH_VENDORS.of(vendor).has(word.to_uppercase()))
    };
    let switch = (0..condition.arguments.len()).find(|&index| names_vendor(index))?;
    let mut earlier =
        (0..switch).rev().map(|index| condition.argument(index)).take_while(|word| !matches!(*word, "AND" | "OR"));
    Some(!earlier.any(|word| word == "NOT"))
}

/// The result is the first command for the source vendor's toolkit, if the file has a way for the target beside it.
pub fn source_command<'a>(commands: &'a [Command<'a>], target: Vendor) -> Option<&'a Command<'a>> {
    let has_targets = commands.iter().any(|command| brings(command, target));
    // Each open `if` records whether an earlier branch is the target's, and whether the target skips this one.
    let mut open: Vec<(bool, bool)> = Vec::new();
    commands.iter().find(|command| {
        let earlier = matches!(&*command.name, "elseif" | "else" | "endif").then(|| open.pop()).flatten();
        if matches!(&*command.name, "if" | "elseif" | "else") {
            let holds = (command.name != "else").then(|| outcome(command, target)).flatten();
            let is_taken = earlier.is_some_and(|(is_taken, _)| is_taken);
            open.push((is_taken || holds == Some(true), is_taken || holds == Some(false)));
        }
        brings(command, target.other()) && (has_targets || open.iter().any(|&(_, is_skipped)| is_skipped))
    })
}
