//! Turns the text of an inline PTX statement into C++ that calls `support/ptx.h`.

mod arithmetic;
mod barriers;
mod labels;
mod matrices;
mod memory;
mod moves;
mod registers;

pub use registers::Registers;

use crate::syntax::Source;
use crate::syntax::conditionals::{Macro, evaluate};
use crate::syntax::ptx::{Instruction, Operand, Statement, parse, width};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Deserialize)]
struct Table {
    /// The result's type, the operands' types and the C++.
    instructions: BTreeMap<String, [String; 3]>,
    comparisons: BTreeMap<String, String>,
    registers: BTreeMap<String, String>,
    /// By a piece of C++: how it differs from the PTX that it stands for.
    cautions: BTreeMap<String, String>,
    /// By a support header: the pieces of C++ that need it.
    support: BTreeMap<String, Vec<String>>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("../../../mappings/ptx/instructions.toml")).expect("a test reads it"));

pub const CARRY: &str = "ptx_carry";
/// With its number, the variable that holds an operand of the statement.
pub const OPERAND: &str = "gpuport_";

#[derive(Default)]
pub struct Translation {
    /// C++ statements, in which `operand0` and so on are the operands and `ptx` is the helpers' namespace.
    pub lines: Vec<String>,
    pub sets_carry: bool,
    pub reads_carry: bool,
    pub caution: Option<&'static String>,
    /// It takes a warp for 32 lanes.
    pub uses_lanes: bool,
}

impl Translation {
    /// The support headers that its lines call.
    pub fn support(&self) -> Vec<&'static str> {
        let has = |marks: &[String]| self.lines.iter().any(|line| marks.iter().any(|mark| line.contains(mark)));
        let others = TABLE.support.iter().filter(|(_, marks)| has(marks)).map(|(name, _)| name.as_str());
        ["ptx"].into_iter().chain(others).collect()
    }

    /// Adds another text's translation, under a condition.
    pub fn add_form(&mut self, condition: &str, form: Translation) {
        self.lines.push(format!("if ({condition}) {{ {} }}", form.lines.join(" ")));
        self.sets_carry |= form.sets_carry;
        self.reads_carry |= form.reads_carry;
        self.caution = self.caution.or(form.caution);
        self.uses_lanes |= form.uses_lanes;
    }
}

struct Translator {
    operand_count: usize,
    registers: Registers,
    result: Translation,
}

/// Fails with the instruction or the register that has no C++. `is_used_later` tells of a register's name whether a
/// later statement of the function has it.
pub fn translate(
    text: &str,
    operand_count: usize,
    registers: &mut Registers,
    is_used_later: &dyn Fn(&str) -> bool,
) -> Result<Translation, String> {
    let statements = parse(text)?;
    let labels = labels::targets(&statements)?;
    let mut translator = Translator { operand_count, registers: registers.clone(), result: Translation::default() };
    let (is_paired, mut paired_depth) = (paired_braces(&statements), 0);
    let mut fault = None;
    for (statement, is_paired) in statements.into_iter().zip(is_paired) {
        let brace = |text: &str| if is_paired { text.into() } else { String::new() };
        let line = match statement {
            Statement::Open => {
                paired_depth += usize::from(is_paired);
                translator.registers.open();
                Ok(brace("{"))
            }
            Statement::Close => {
                paired_depth -= usize::from(is_paired);
                translator.registers.close().map(|()| brace("}")).ok_or("}".into())
            }
            Statement::Declare(r#type, names) => {
                let is_shared = |name: &str| paired_depth == 0 && is_used_later(name);
                let declaration = translator.registers.declare(r#type, names, is_shared).ok_or(format!(".reg.{type}"));
                // No jump may pass a variable that has a first value.
                declaration.map(|code| if labels.is_empty() { code } else { code.replace(" = 0", "") })
            }
            Statement::Label(name) => Ok(labels::mark(name, &labels)),
            Statement::Instruction(instruction) => translator.run(&instruction),
        };
        // The registers stay in step, so that no later statement is blamed for this one.
        match line {
            Ok(line) => translator.result.lines.extend(Some(line).filter(|line| !line.is_empty())),
            Err(name) => fault = fault.or(Some(name)),
        }
    }
    let mut result = translator.result;
    *registers = translator.registers;
    if let [first, inner @ .., last] = &result.lines[..]
        && first == "{"
        && last == "}"
        && !inner.iter().any(|line| line == "{")
    {
        result.lines = inner.to_vec();
    }
    result.lines = labels::enclose(result.lines, &labels);
    let has = |mark: &str| result.lines.iter().any(|line| line.contains(mark));
    let caution = TABLE.cautions.iter().find(|(code, _)| has(code)).map(|(_, caution)| caution);
    let uses_lanes = ["lane()", "_sync", "shfl", "thread()", "activemask", "matrix", "mma"].into_iter().any(has);
    fault.map_or(Ok(Translation { caution, uses_lanes, ..result }), Err)
}

/// By statement: whether it is a brace whose partner is among them too.
fn paired_braces(statements: &[Statement]) -> Vec<bool> {
    let (mut is_paired, mut open) = (vec![false; statements.len()], Vec::new());
    for (index, statement) in statements.iter().enumerate() {
        match statement {
            Statement::Open => open.push(index),
            Statement::Close => {
                open.pop().into_iter().for_each(|partner| (is_paired[partner], is_paired[index]) = (true, true))
            }
            _ => {}
        }
    }
    is_paired
}

fn is_float(r#type: &str) -> bool {
    r#type.contains('f')
}

/// The helper that reads a register as a type.
fn reader(r#type: &str) -> String {
    format!(
        "ptx::{}",
        if r#type.starts_with('b') && !is_float(r#type) { r#type.replace('b', "u") } else { r#type.into() }
    )
}

/// The type that holds a value's bits unchanged.
fn stored(r#type: &str) -> String {
    if r#type.contains("f16") { format!("u{}", width(r#type).unwrap_or(32)) } else { r#type.into() }
}

impl Translator {
    fn run(&mut self, instruction: &Instruction) -> Result<String, String> {
        let is_unknown =
            |operand: &&Operand| matches!(operand, Operand::Name(name) if *name != "_") && self.raw(operand).is_none();
        let operands = instruction.operands.iter().chain(&instruction.guard).filter(|_| instruction.name() != "bra");
        if let Some(Operand::Name(name)) = operands.into_iter().find(is_unknown) {
            return Err(format!("%{name}"));
        }
        let code = match instruction.name() {
            _ if TABLE.instructions.contains_key(instruction.opcode) => self.compute(instruction),
            "bra" => labels::jump(instruction),
            "mma" => self.multiply(instruction),
            "ldmatrix" | "stmatrix" => self.move_squares(instruction),
            "mbarrier" => self.mbarrier(instruction),
            "cp" if instruction.has("mbarrier") => self.arrive_after_copies(instruction),
            "createpolicy" => self.write(instruction.operands.first().ok_or(instruction.opcode)?, "0"),
            "ld" | "ldu" | "st" => self.access(instruction),
            "atom" | "red" => self.atomic(instruction),
            "cp" | "prefetch" | "prefetchu" => self.copy(instruction),
            "mov" => self.r#move(instruction),
            "cvt" => self.convert(instruction),
            "shfl" => self.shuffle(instruction),
            "setp" | "set" => self.compare(instruction),
            "bar" | "barrier" => self.barrier(instruction),
            _ => self.compute(instruction),
        };
        let guard = instruction.guard.as_ref().map(|guard| self.read(guard, "pred"));
        match (code, guard) {
            (Some(code), None) => Ok(code),
            (Some(code), Some(Some(condition))) => Ok(format!("if ({condition}) {{ {code} }}")),
            _ => Err(instruction.opcode.into()),
        }
    }

    /// An operand's C++, whatever its type.
    fn raw(&self, operand: &Operand) -> Option<String> {
        match operand {
            Operand::Argument(index) => (*index < self.operand_count).then(|| format!("{OPERAND}{index}")),
            Operand::Name(name) => {
                self.registers.variable(name).map(String::from).or(TABLE.registers.get(*name).cloned())
            }
            _ => None,
        }
    }

    fn read(&self, operand: &Operand, r#type: &str) -> Option<String> {
        let value = match operand {
            Operand::Not(inner) if r#type == "pred" => return Some(format!("!{}", self.read(inner, r#type)?)),
            Operand::Number(text) => literal(text, r#type)?,
            _ => self.raw(operand)?,
        };
        Some(format!("{}({value})", reader(r#type)))
    }

    fn write(&self, operand: &Operand, value: &str) -> Option<String> {
        match operand {
            Operand::Name("_") => Some(format!("(void)({value});")),
            Operand::Name(name) if self.registers.variable(name).is_none() => None,
            _ => Some(format!("ptx::set({}, {value});", self.raw(operand)?)),
        }
    }

    /// Works out all the values before it writes any, since a result may also be an operand.
    fn write_all(&self, pairs: &[(&Operand, String)]) -> Option<String> {
        if let [(operand, value)] = pairs {
            return self.write(operand, value);
        }
        let values =
            pairs.iter().enumerate().map(|(index, (_, value))| Some(format!("auto gpuport_part{index} = {value};")));
        let writes =
            pairs.iter().enumerate().map(|(index, (operand, _))| self.write(operand, &format!("gpuport_part{index}")));
        Some(format!("{{ {} }}", values.chain(writes).collect::<Option<Vec<_>>>()?.join(" ")))
    }
}

/// A number as C++ with the bits that it has as a type.
fn literal(text: &str, r#type: &str) -> Option<String> {
    let digits = text.trim_start_matches('-');
    let is_hex =
        |digits: &str, length: usize| digits.len() == length && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let exact = |value: String| if r#type == "f64" { format!("double({value})") } else { format!("float({value})") };
    match digits.get(..2) {
        Some("0f" | "0F") if is_hex(&digits[2..], 8) && digits == text => {
            Some(exact(format!("ptx::f32(0x{})", &digits[2..])))
        }
        Some("0d" | "0D") if is_hex(&digits[2..], 16) && digits == text => Some(if r#type == "f32" {
            exact(format!("ptx::f64(0x{}ull)", &digits[2..]))
        } else {
            format!("0x{}ull", &digits[2..])
        }),
        _ if matches!(r#type, "f32" | "f64") => {
            digits.parse::<f64>().ok().filter(|value| value.is_finite()).map(|_| exact(text.into()))
        }
        _ if is_float(r#type) => None,
        // PTX works constant expressions out as C does, in 64 bits.
        _ if digits.contains(|c: char| !c.is_ascii_alphanumeric()) => {
            let lexed = crate::syntax::Lexed::new(text.as_bytes());
            let source = Source::new(text.as_bytes(), &lexed);
            evaluate(&source, &source.all().range(), &|_| Macro::Unknown).map(|value| format!("{value}ll"))
        }
        _ => crate::syntax::integer(digits.as_bytes()).map(|value| {
            let suffix = if (0..=i64::from(i32::MAX)).contains(&value) { "" } else { "ull" };
            format!("{}{suffix}", text.trim_end_matches(['u', 'U', 'l', 'L']))
        }),
    }
}
