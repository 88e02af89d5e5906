//! Inline PTX gets C++ beside it for HIP, and stays for nvcc.
//!
//! ```cuda
//! __device__ void flip(unsigned &a) {
//!     asm("brev.b32 %0, %0;" : "+r"(a));
//! }
//! ```
//! ```hip
//! __device__ void flip(unsigned &a) {
//! #ifdef __HIP_PLATFORM_AMD__
//!     {
//!         auto &operand0 = a;
//!         namespace ptx = gpuport::ptx;
//!         ptx::set(operand0, ptx::brev(ptx::u32(operand0)));
//!     }
//! #else
//!     asm("brev.b32 %0, %0;" : "+r"(a));
//! #endif
//! }
//! ```

use crate::base::Vendor;
use crate::model::Warp;
use crate::rules::common::lints::INLINE_ASSEMBLY;
use crate::rules::common::{Pass, Phase, Rule, Step, Wake};
use crate::rules::ptx::{self, CARRY, Translation};
use crate::syntax::asm::{AsmOperand, KEYWORDS};
use crate::syntax::{Asm, Token};
use std::collections::BTreeMap;

pub static RULE: Rule =
    Rule { phase: Phase::Structure, target: None, wakes: &[Wake::Assembly(convert_all)], reports: &[&INLINE_ASSEMBLY] };

fn convert_all<'a>(pass: &mut Pass<'a, '_>, statements: Vec<Asm<'a>>) {
    let mut translated = Vec::new();
    // By a function's brace: whether a later statement reads the carry flag that an earlier one set.
    let mut carries: BTreeMap<Option<usize>, bool> = BTreeMap::new();
    for statement in statements {
        let keyword = statement.tokens.first();
        let Some(first) = statement.instruction_for(pass.goal.source()) else { continue };
        let function = keyword.function().filter(|_| !keyword.in_directive()).map(|function| function.brace.at);
        let obstacle = match translate(pass, &statement, first) {
            Ok(translation)
                if translation.inherits_carry && (function.is_none() || !carries.contains_key(&function)) =>
            {
                format!("`{first}` reads a carry flag that no earlier statement of this function sets")
            }
            Ok(translation) => {
                if translation.sets_carry || translation.inherits_carry {
                    *carries.entry(function).or_default() |= translation.inherits_carry;
                }
                translated.push((statement, translation, function));
                continue;
            }
            Err(obstacle) => obstacle,
        };
        pass.report(&INLINE_ASSEMBLY, keyword, obstacle);
    }
    translated.retain(|(statement, ..)| {
        pass.unit.is_active(statement.tokens.first().at) && pass.require("ptx", statement.tokens.first(), "inline PTX")
    });
    let sharers = carries.iter().filter(|(_, is_shared)| **is_shared && !translated.is_empty());
    for brace in sharers.filter_map(|(brace, _)| Some(pass.unit.source.token((*brace)?))) {
        let mut rewrite = pass.reshape(brace, "a carry flag that inline PTX passes on");
        rewrite.insert_after(brace, format!(" __attribute__((unused)) unsigned {CARRY} = 0;"));
        pass.emit(rewrite);
    }
    for (statement, translation, function) in translated {
        let lines = lines(&statement, translation, carries.get(&function) == Some(&true));
        pass.report.converted += 1;
        let mut rewrite = pass.reshape(statement.tokens.first(), "inline PTX");
        rewrite.support = Some("ptx");
        pass.emit(rewrite.with(Step::Substitute(statement.tokens, lines)));
    }
}

fn translate(pass: &Pass, statement: &Asm, first: &str) -> Result<Translation, String> {
    let (target, tokens) = (pass.goal.target, statement.tokens);
    let unknown = |name: &str| format!("`{name}` is assembly that gpuport can't write for {target}");
    let values = || statement.operands.iter().map(|operand| operand.value.0);
    let is_hidden =
        |word: Token| word.spelling().starts_with(b"operand") && word.spelling().last().is_some_and(u8::is_ascii_digit);
    if target != Vendor::Hip {
        return Err(unknown(first));
    }
    if !statement.is_whole || !tokens.first().in_directive() && !tokens.following().is_any(b";") {
        return Err(format!("a macro supplies part of this statement with `{first}`"));
    }
    if values().any(|value| value.tokens().any(|word| KEYWORDS.has(word.spelling()))) {
        return Err(format!("an operand of `{first}` has assembly of its own: put its value in a variable first"));
    }
    let mut uses = values().flat_map(|value| pass.unit.uses_in(value));
    if uses.any(|used| used.is_renamed() && !used.token.reads("warpSize")) || tokens.tokens().any(is_hidden) {
        return Err(format!("an operand of `{first}` has a name that must change: put its value in a variable first"));
    }
    let translation = ptx::translate(&statement.text, statement.operands.len()).map_err(|name| unknown(&name))?;
    if translation.uses_lanes && pass.goal.warp == Warp::Native {
        return Err(format!("`{first}` works on warps of 32 lanes"));
    }
    Ok(translation)
}

fn lines(statement: &Asm, translation: Translation, shares_carry: bool) -> Vec<String> {
    let mentions = |text: &str| translation.lines.iter().any(|line| line.contains(text));
    let spelled = |token: Token| {
        let word = if token.reads("warpSize") { "32".into() } else { token.shown() };
        format!("{}{word}", if token.previous().span().end == token.span().start { "" } else { " " })
    };
    let declare = |(index, operand): (usize, &AsmOperand)| {
        let attribute = if mentions(&format!("operand{index}")) { "" } else { "__attribute__((unused)) " };
        let value = String::from_iter(operand.value.tokens().map(spelled));
        format!("{attribute}auto {}operand{index} = {};", if operand.is_written { "&" } else { "" }, value.trim_start())
    };
    let mut lines = Vec::from_iter(statement.operands.iter().enumerate().map(declare));
    lines.extend((translation.sets_carry && !shares_carry).then(|| format!("unsigned {CARRY} = 0;")));
    lines.extend(mentions("ptx::").then(|| "namespace ptx = gpuport::ptx;".into()));
    lines.extend(translation.lines);
    lines
}
