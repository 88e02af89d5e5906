//! This loop builds, gives the compiler's messages to the repairs, and builds again.

use super::version::Version;
use crate::base::{Result, Vendor, is_identifier_byte};
use crate::builds::log::{CompilerError, Place, Remark};
use crate::model::{Message, Messages, Spot};
use crate::rules::has_repair;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// One repair can uncover the need for another, so a file gets new ones up to this many times.
const MOST_ROUNDS: usize = 8;

pub trait Repairable {
    /// This converts the files again with these messages. The result is false if every text stays as it was.
    fn convert(&mut self, messages: &Messages) -> Result<bool>;

    /// The result is None if the place is in no file of the user's.
    fn version(&self, place: &Place) -> Option<Version>;
}

pub struct Repaired {
    /// This is None if the build passed.
    pub errors: Option<Vec<CompilerError>>,
    pub messages: Messages,
}

/// This is a file with a line of its base text.
type Line = (PathBuf, usize);

#[derive(PartialEq)]
struct Repair {
    path: PathBuf,
    message: Message,
    /// The error that it answers was here. The message may be one of its notes, in another place.
    cause: Line,
}

/// The files must be converted with the messages that are `known`. `build` gives None if it passes.
pub fn build_and_repair<Files: Repairable>(
    files: &mut Files,
    known: Messages,
    target: Vendor,
    mut build: impl FnMut(&Files) -> Result<Option<Vec<CompilerError>>>,
) -> Result<Repaired> {
    let of_file = |(path, messages): (PathBuf, Vec<Message>)| {
        messages.into_iter().map(move |message| Repair {
            path: path.clone(),
            cause: (path.clone(), message.spot.line),
            message,
        })
    };
    let (mut repairs, mut dropped) = (Vec::from_iter(known.into_iter().flat_map(of_file)), Vec::new());
    let mut rounds = BTreeMap::<PathBuf, usize>::new();
    loop {
        let Some(errors) = build(files)? else { return Ok(Repaired { errors: None, messages: by_file(&repairs) }) };
        let (count, mut failing) = (repairs.len(), BTreeSet::new());
        for error in &errors {
            let (cause, found) = repairs_for(error, files, target);
            failing.extend(cause);
            for repair in found {
                let is_new = !repairs
                    .iter()
                    .chain(&dropped)
                    .any(|it: &Repair| it.path == repair.path && it.message.is_like(&repair.message));
                if is_new && rounds.get(&repair.path).is_none_or(|&done| done < MOST_ROUNDS) {
                    repairs.push(repair);
                }
            }
        }
        for path in BTreeSet::from_iter(repairs[count..].iter().map(|repair| &repair.path)) {
            *rounds.entry(path.clone()).or_default() += 1;
        }
        if repairs.len() > count && files.convert(&by_file(&repairs))? {
            continue;
        }
        // A repair whose line still fails has done no good, and the user should see the line as it was.
        let has_failed =
            |it: &mut Repair| failing.contains(&it.cause) || failing.contains(&(it.path.clone(), it.message.spot.line));
        let count = dropped.len();
        dropped.extend(repairs.extract_if(.., has_failed));
        if dropped.len() == count || !files.convert(&by_file(&repairs))? {
            return Ok(Repaired { errors: Some(errors), messages: by_file(&repairs) });
        }
    }
}

fn by_file(repairs: &[Repair]) -> Messages {
    let mut messages = Messages::new();
    repairs.iter().for_each(|it| messages.entry(it.path.clone()).or_default().push(it.message.clone()));
    messages
}

/// The error and each of its notes may trigger a repair. The line is that of the error itself.
fn repairs_for(error: &CompilerError, files: &dyn Repairable, target: Vendor) -> (Option<Line>, Vec<Repair>) {
    let spot_of = |remark: &Remark| {
        let place = remark.place.as_ref()?;
        let version = files.version(place)?;
        Some((version.path.clone(), version.spot(place)?))
    };
    let remarks = Vec::from_iter([&error.main].into_iter().chain(&error.notes));
    let mut placed = Vec::new();
    for expansion in remarks.chunk_by(|_, next| next.macro_name().is_some()) {
        let mut place = spot_of(expansion[0]);
        // clang points at a macro's use, and then into its body. It points at an argument directly.
        for (name, note) in expansion.iter().filter_map(|note| Some((note.macro_name()?, note))) {
            if place.as_ref().is_none_or(|(_, spot)| starts_with_name(spot, name)) {
                place = spot_of(note).or(place);
            }
        }
        placed.push((expansion[0], place));
    }
    let cause = placed.iter().find_map(|(_, place)| place.as_ref()).map(|(path, spot)| (path.clone(), spot.line));
    let declarations = placed[1..].iter().filter(|(note, _)| !note.is_on_the_way()).filter_map(|(_, it)| it.as_ref());
    let declarations = Vec::from_iter(declarations.map(|(_, spot)| spot.before.clone()));
    let repair = |(remark, place): (&Remark, Option<(PathBuf, Spot)>)| {
        let ((path, spot), text) = place.zip(has_repair(&remark.text, target).then(|| remark.text.clone()))?;
        let message = Message { spot, text, context: error.context(), declarations: declarations.clone() };
        Some(Repair { path, message, cause: cause.clone()? })
    };
    (cause.clone(), placed.into_iter().filter_map(repair).collect())
}

fn starts_with_name(spot: &Spot, name: &str) -> bool {
    spot.after.strip_prefix(name).is_some_and(|rest| !rest.bytes().next().is_some_and(is_identifier_byte))
}
