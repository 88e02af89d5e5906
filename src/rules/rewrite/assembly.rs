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
use crate::model::types::Origin;
use crate::model::{Use, Warp};
use crate::rules::common::lints::{BEHAVES_DIFFERENTLY, INLINE_ASSEMBLY};
use crate::rules::common::{Pass, Phase, Rule, Step, Wake};
use crate::rules::ptx::{self, CARRY, Registers, Translation};
use crate::syntax::asm::{AsmOperand, KEYWORDS};
use crate::syntax::{Asm, Token};
use rustc_hash::FxHashMap;

pub static RULE: Rule = Rule {
    phase: Phase::Structure,
    target: None,
    wakes: &[Wake::Assembly(convert_all)],
    reports: &[&BEHAVES_DIFFERENTLY, &INLINE_ASSEMBLY],
};

fn convert_all<'a>(pass: &mut Pass<'a, '_>, mut statements: Vec<Asm<'a>>) {
    let function_of = |statement: &Asm<'a>| {
        let keyword = statement.tokens.first();
        keyword.function().filter(|_| !keyword.in_directive()).map(|function| function.brace)
    };
    statements.retain(|statement| statement.instruction_for(pass.goal.source()).is_some());
    for together in
        statements.chunk_by(|left, right| function_of(left).is_some() && function_of(left) == function_of(right))
    {
        let (mut registers, mut is_converted) = (Registers::default(), false);
        // For each word, the last statement that has it.
        let words = together.iter().enumerate().flat_map(|(index, statement)| {
            statement.text.split(|c: char| !c.is_alphanumeric() && c != '_').map(move |word| (word, index))
        });
        let last_use = FxHashMap::from_iter(words);
        for (index, statement) in together.iter().enumerate() {
            let is_used_later = |name: &str| last_use.get(name).is_some_and(|&last| last > index);
            is_converted |= convert(pass, statement, &mut registers, &is_used_later);
        }
        if let Some(brace) = function_of(&together[0]).filter(|_| is_converted && !registers.shared.is_empty()) {
            let mut rewrite = pass.reshape(brace, "a register that inline PTX passes on");
            let declare = |(name, holder): &(String, &str)| format!(" __attribute__((unused)) {holder} {name} = 0;");
            rewrite.insert_after(brace, String::from_iter(registers.shared.iter().map(declare)));
            pass.emit(rewrite);
        }
    }
}

fn convert<'a>(
    pass: &mut Pass<'a, '_>,
    statement: &Asm<'a>,
    registers: &mut Registers,
    is_used_later: &dyn Fn(&str) -> bool,
) -> bool {
    let keyword = statement.tokens.first();
    let translated = ptx::translate(&statement.text, statement.operands.len(), registers, is_used_later);
    let translation = match checked(pass, statement, translated) {
        Ok(translation) => translation,
        Err(obstacle) => {
            pass.report(&INLINE_ASSEMBLY, keyword, obstacle);
            return false;
        }
    };
    if !pass.unit.is_active(keyword.at) || !pass.require("ptx", keyword, "inline PTX") {
        return false;
    }
    pass.report.converted += 1;
    let mut rewrite = pass.reshape(keyword, "inline PTX");
    rewrite.support = Some("ptx");
    if let Some(caution) = translation.caution {
        rewrite.report(&BEHAVES_DIFFERENTLY, "this PTX behaves differently in HIP".into()).help(Some(caution));
    }
    pass.emit(rewrite.with(Step::Substitute(statement.tokens, lines(statement, translation))));
    true
}

/// The translation, unless the statement has an obstacle.
fn checked(pass: &Pass, statement: &Asm, translated: Result<Translation, String>) -> Result<Translation, String> {
    let first = statement.instruction_for(pass.goal.source()).unwrap_or_default();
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
    let must_change = |Use { token, .. }: Use| {
        let is_own_field = || token.receiver().is_some_and(|last| matches!(pass.model.origin_of(last), Origin::Other));
        !token.reads("warpSize") || token.is_member_access() && !is_own_field()
    };
    if uses.any(|used| used.is_renamed() && must_change(used)) || tokens.tokens().any(is_hidden) {
        return Err(format!("an operand of `{first}` has a name that must change: put its value in a variable first"));
    }
    let translation = translated.map_err(|name| unknown(&name))?;
    if translation.uses_lanes && pass.goal.warp == Warp::Native {
        return Err(format!("`{first}` works on warps of 32 lanes"));
    }
    Ok(translation)
}

fn lines(statement: &Asm, translation: Translation) -> Vec<String> {
    let mentions = |text: &str| translation.lines.iter().any(|line| line.contains(text));
    let spelled = |token: Token| {
        let word = if token.reads("warpSize") && !token.is_member_access() { "32".into() } else { token.shown() };
        format!("{}{word}", if token.previous().span().end == token.span().start { "" } else { " " })
    };
    let declare = |(index, operand): (usize, &AsmOperand)| {
        let attribute = if mentions(&format!("operand{index}")) { "" } else { "__attribute__((unused)) " };
        let value = String::from_iter(operand.value.tokens().map(spelled));
        format!("{attribute}auto {}operand{index} = {};", if operand.is_written { "&" } else { "" }, value.trim_start())
    };
    let mut lines = Vec::from_iter(statement.operands.iter().enumerate().map(declare));
    lines.extend(mentions("ptx::").then(|| "namespace ptx = gpuport::ptx;".into()));
    lines.extend(translation.reads_carry.then(|| format!("unsigned {CARRY} = ptx::carry();")));
    lines.extend(translation.lines);
    lines.extend(translation.sets_carry.then(|| format!("ptx::carry() = {CARRY};")));
    lines
}
