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
//!         auto &gpuport_0 = a;
//!         namespace ptx = gpuport::ptx;
//!         ptx::set(gpuport_0, ptx::brev(ptx::u32(gpuport_0)));
//!     }
//! #else
//!     asm("brev.b32 %0, %0;" : "+r"(a));
//! #endif
//! }
//! ```

use crate::base::{Language, Severity, Vendor};
use crate::model::{Origin, Use, Warp};
use crate::rules::common::lints::{DIFFERENT_RESULT, INLINE_ASSEMBLY};
use crate::rules::common::{Pass, Phase, Rule, Step, Trigger};
use crate::rules::ptx::{self, CARRY, Needs, OPERAND, Registers, Translation};
use crate::syntax::asm::{AsmOperand, KEYWORDS, joined};
use crate::syntax::{Asm, Token, TokenKind, TokenRange};
use crate::table::support::{Helper, PTX};
use rustc_hash::FxHashMap;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Assembly(convert_all)]).reports(&[&DIFFERENT_RESULT, &INLINE_ASSEMBLY]);

const UNTRANSLATED: Helper = PTX.helper("gpuport_untranslated_ptx");

fn convert_all<'a>(pass: &mut Pass<'a, '_>, mut statements: Vec<Asm<'a>>) {
    let function_of = |statement: &Asm<'a>| {
        let keyword = statement.tokens.first();
        keyword.function().filter(|_| !keyword.in_directive()).map(|function| function.brace)
    };
    let is_open = |it: &Asm| it.has_macros() || !it.has_own_text() && it.conditional_lines.is_none();
    for statement in statements.iter_mut().filter(|it| it.has_own_operands && is_open(it)) {
        let offset = statement.tokens.span().start;
        pass.report.macro_assembly.push((offset, statement.around_template()));
        if let Some(texts @ [first, ..]) =
            pass.model.context.surroundings.assembly_texts.get(&offset).map(Vec::as_slice)
        {
            (statement.text, statement.expansions) = (joined(first), texts.into());
        }
    }
    statements.retain(|statement| statement.instruction_for(pass.goal.source()).is_some());
    for together in
        statements.chunk_by(|left, right| function_of(left).is_some() && function_of(left) == function_of(right))
    {
        let (mut registers, mut is_converted) = (Registers::default(), false);
        // The map gives the last statement that has each identifier.
        let idents = together.iter().enumerate().flat_map(|(index, statement)| {
            statement.text.split(|c: char| !c.is_alphanumeric() && c != '_').map(move |ident| (ident, index))
        });
        let last_use = FxHashMap::from_iter(idents);
        for (index, statement) in together.iter().enumerate() {
            let is_used_later = |name: &str| last_use.get(name).is_some_and(|&last| last > index);
            is_converted |= convert(pass, statement, &mut registers, &is_used_later);
        }
        if let Some(brace) = function_of(&together[0]).filter(|_| is_converted && !registers.shared.is_empty()) {
            let mut rewrite = pass.reshape(brace, "a register that inline PTX passes on");
            let declare = |(name, holder): &(String, &str)| format!(" __attribute__((unused)) {holder} {name} = 0;");
            rewrite.support = Some(PTX);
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
    let translated = translate(statement, registers, is_used_later);
    let translation = match checked(pass, statement, translated) {
        Ok(translation) => translation,
        Err(_) if is_in_idle_macro(pass, keyword) => return false,
        Err(obstacle) => {
            pass.report(&INLINE_ASSEMBLY, keyword, obstacle.message).subject = obstacle.instruction;
            leave_to_compiler(pass, statement);
            return false;
        }
    };
    let mut support = [PTX].into_iter().chain(translation.needs.headers.iter().copied());
    if !pass.file.is_active(keyword.at) || !support.all(|header| pass.require(header, keyword, "inline PTX")) {
        return false;
    }
    pass.report.converted += 1;
    let mut rewrite = pass.reshape(keyword, "inline PTX");
    rewrite.support = Some(PTX);
    if let Some(caution) = translation.needs.caution {
        rewrite.report(&DIFFERENT_RESULT, "this PTX behaves differently in HIP".into()).help(Some(caution));
    }
    let context = pass.model.context;
    if context.role.is_included && !context.surroundings.is_one_unit && has_text_from_parameters(pass, statement) {
        let finding = rewrite.report(&INLINE_ASSEMBLY, "this converts for the macro's uses in this file".into());
        (finding.severity, finding.help) =
            (Severity::Warning, "a use with other arguments won't compile: move it here, and convert again".into());
    }
    pass.emit(rewrite.with(Step::Substitute(statement.tokens, lines(statement, translation))));
    true
}

/// clang refuses PTX even in a function that nothing calls. This call is an error only where a kernel reaches it.
fn leave_to_compiler<'a>(pass: &mut Pass<'a, '_>, statement: &Asm<'a>) {
    let (keyword, is_in_build) = (statement.tokens.first(), pass.model.context.surroundings.is_one_unit);
    let is_whole = keyword.in_directive() || statement.tokens.following().is_any(b";");
    if is_in_build && pass.goal.target == Vendor::Hip && is_whole && pass.file.is_active(keyword.at) {
        let mut rewrite = pass.reshape(keyword, "inline PTX");
        rewrite.support = Some(UNTRANSLATED.header);
        pass.emit(rewrite.with(Step::Substitute(statement.tokens, vec![format!("{}();", UNTRANSLATED.name)])));
    }
}

/// Nothing can expand an idle macro: no other file sees it, and this one doesn't name it again.
fn is_in_idle_macro(pass: &Pass, token: Token) -> bool {
    let (file, context) = (pass.file, pass.model.context);
    let is_alone = file.language != Language::Header && !context.role.is_included && context.own_headers.is_empty();
    let pastes = || file.source.all_of(TokenKind::Paste).next().is_some();
    is_alone && token.enclosing_macro().is_some_and(|name| file.occurrences(name.spelling()).count() == 1 && !pastes())
}

/// Where macros supply the text, the compiler picks the translation of the one that they gave.
fn translate(
    statement: &Asm,
    registers: &mut Registers,
    is_used_later: &dyn Fn(&str) -> bool,
) -> Result<Translation, String> {
    let mut translate =
        |text: &str, needs| ptx::translate(text, statement.operands.len(), registers, is_used_later, needs);
    if statement.expansions.is_empty() {
        return translate(&statement.text, Default::default());
    }
    let (mut whole, mut tests) = (Translation::default(), String::new());
    for (number, strings) in (1..).zip(&statement.expansions) {
        let form = translate(&joined(strings), whole.needs)?;
        whole.lines.push(format!("if (ptx_form == {number}) {{ {} }}", form.lines.join(" ")));
        whole.needs = Needs { calls_helpers: true, ..form.needs };
        tests += &format!("ptx::is_text(ptx_text, {}) ? {number} : ", strings.join(" "));
    }
    let choice = [
        format!("constexpr int ptx_form = {tests}0;"),
        "static_assert(ptx_form != 0, \"gpuport wrote no C++ for this text\");".into(),
    ];
    let template = statement.template;
    let text = if let Some(lines) = statement.conditional_lines.clone() {
        ["constexpr const char *ptx_text =".into()].into_iter().chain(lines).chain([";".into()]).collect()
    } else {
        vec![format!("constexpr const char *ptx_text = {};", spelled(template))]
    };
    whole.lines.splice(..0, text.into_iter().chain(choice));
    Ok(whole)
}

/// This holds if the statement is in a macro that outlasts the file, and whose arguments are part of the text.
fn has_text_from_parameters(pass: &Pass, statement: &Asm) -> bool {
    let undefined = |name: Token| pass.file.later_occurrences(name).any(|later| later.is_undefined_here());
    statement.template.identifiers().any(Token::is_macro_parameter)
        && !statement.template.first().enclosing_macro().is_some_and(undefined)
}

struct Obstacle {
    message: String,
    /// This is set if gpuport has no C++ for an instruction or a register.
    instruction: Option<Box<str>>,
}

fn checked(pass: &Pass, statement: &Asm, translated: Result<Translation, String>) -> Result<Translation, Obstacle> {
    let first = statement.instruction_for(pass.goal.source()).unwrap_or_default();
    let (target, tokens) = (pass.goal.target, statement.tokens);
    let unknown = |name: &str| Obstacle {
        message: format!("`{name}` is assembly that gpuport can't write for {target}"),
        instruction: Some(name.into()),
    };
    let refuse = |message| Err(Obstacle { message, instruction: None });
    let values = || statement.operands.iter().map(|operand| operand.value.0);
    if target != Vendor::Hip {
        return Err(unknown(first));
    }
    let is_known = statement.has_own_operands && (statement.has_own_text() || !statement.expansions.is_empty());
    if !is_known || !tokens.first().in_directive() && !tokens.following().is_any(b";") {
        return refuse(format!("a macro supplies part of this statement with `{first}`"));
    }
    if values().any(|value| value.tokens().any(|ident| KEYWORDS.has(ident.spelling()))) {
        return refuse(format!("an operand of `{first}` has assembly of its own: put its value in a variable first"));
    }
    let mut uses = values().flat_map(|value| pass.file.uses_in(value));
    let must_change = |Use { token, .. }: Use| {
        let is_own_field = || token.receiver().is_some_and(|last| matches!(pass.model.origin_of(last), Origin::Other));
        !token.reads("warpSize") || token.is_member_access() && !is_own_field()
    };
    if uses.any(|used| used.is_renamed() && must_change(used)) {
        return refuse(format!(
            "an operand of `{first}` has a name that must change: put its value in a variable first"
        ));
    }
    let tests_vendor = || pass.file.uses_in(tokens).any(|used| used.token.is_directive_operand());
    if statement.conditional_lines.is_some() && !pass.model.context.surroundings.is_one_unit && tests_vendor() {
        return refuse(format!(
            "a test of {}'s macros chooses a part of `{first}`: put it around the whole statement",
            pass.goal.source()
        ));
    }
    let translation = translated.map_err(|name| unknown(&name))?;
    let code = translation.lines.iter().filter(|line| !line.contains("ptx_text") && !line.contains('"'));
    let is_written = |name: &str| {
        code.clone().any(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|ident| ident == name))
    };
    if let Some(name) = tokens.first().macro_parameters().find(|name| is_written(&name.shown())) {
        return refuse(format!(
            "the C++ for `{first}` has the word `{}`: give the macro's parameter another name",
            name.shown()
        ));
    }
    if translation.needs.uses_lanes && pass.model.warp() == Warp::Native {
        return refuse(format!("`{first}` works on warps of 32 lanes"));
    }
    Ok(translation)
}

/// This puts some code on one line, as HIP needs it.
fn spelled(code: TokenRange) -> String {
    code.on_one_line(
        |token| if token.reads("warpSize") && !token.is_member_access() { "32".into() } else { token.shown() },
    )
}

fn lines(statement: &Asm, translation: Translation) -> Vec<String> {
    let needs = translation.needs;
    let declare = |(index, operand): (usize, &AsmOperand)| {
        let attribute = if needs.operands.contains(&index) { "" } else { "__attribute__((unused)) " };
        format!(
            "{attribute}auto {}{OPERAND}{index} = {};",
            if operand.is_written { "&" } else { "" },
            spelled(*operand.value)
        )
    };
    let mut lines = Vec::from_iter(statement.operands.iter().enumerate().map(declare));
    lines.extend(needs.calls_helpers.then(|| "namespace ptx = gpuport::ptx;".into()));
    lines.extend(needs.reads_carry.then(|| format!("unsigned {CARRY} = ptx::carry();")));
    lines.extend(translation.lines);
    lines.extend(needs.sets_carry.then(|| format!("ptx::carry() = {CARRY};")));
    lines
}
