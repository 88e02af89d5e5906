//! Turns the text of an inline PTX statement into C++ that calls `support/ptx.h`.

mod arithmetic;
mod memory;
mod moves;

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
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("../../../mappings/ptx/instructions.toml")).expect("a test reads it"));

pub const CARRY: &str = "ptx_carry";

#[derive(Default)]
pub struct Translation {
    /// C++ statements, in which `operand0` and so on are the operands and `ptx` is the helpers' namespace.
    pub lines: Vec<String>,
    pub sets_carry: bool,
    /// It reads the carry flag that an earlier statement left.
    pub inherits_carry: bool,
    /// It takes a warp for 32 lanes.
    pub uses_lanes: bool,
}

struct Translator {
    operand_count: usize,
    /// The registers that the statement declares.
    registers: Vec<String>,
    result: Translation,
}

/// Fails with the instruction or the register that has no C++.
pub fn translate(text: &str, operand_count: usize) -> Result<Translation, String> {
    let mut translator = Translator { operand_count, registers: Vec::new(), result: Translation::default() };
    let mut depth = 0usize;
    for statement in parse(text)? {
        let line = match statement {
            Statement::Open => {
                depth += 1;
                "{".into()
            }
            Statement::Close => {
                depth = depth.checked_sub(1).ok_or("}")?;
                "}".into()
            }
            Statement::Declare(r#type, names) => translator.declare(r#type, names).ok_or(format!(".reg.{type}"))?,
            Statement::Run(instruction) => translator.run(&instruction)?,
        };
        translator.result.lines.extend(Some(line).filter(|line| !line.is_empty()));
    }
    let mut result = translator.result;
    if depth == 0
        && result.lines.first().is_some_and(|line| line == "{")
        && result.lines.iter().filter(|line| *line == "{").count() == 1
        && result.lines.last().is_some_and(|line| line == "}")
    {
        result.lines = result.lines[1..result.lines.len() - 1].to_vec();
    }
    result.uses_lanes = result
        .lines
        .iter()
        .any(|line| ["lane()", "_sync", "shfl", "thread()", "activemask"].iter().any(|mark| line.contains(mark)));
    if depth == 0 { Ok(result) } else { Err("{".into()) }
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
    fn declare(&mut self, r#type: &str, names: Vec<String>) -> Option<String> {
        let holder = match width(r#type)? {
            1 => "bool",
            8 => "unsigned char",
            16 => "unsigned short",
            32 => "unsigned",
            _ => "unsigned long long",
        };
        let list = Vec::from_iter(names.iter().map(|name| format!("ptx_{name} = 0"))).join(", ");
        self.registers.extend(names);
        Some(format!("{holder} {list};"))
    }

    fn run(&mut self, instruction: &Instruction) -> Result<String, String> {
        let is_unknown = |operand: &&Operand| matches!(operand, Operand::Name(_)) && self.raw(operand).is_none();
        if let Some(Operand::Name(name)) =
            instruction.operands.iter().find(is_unknown).filter(|_| instruction.name() == "mov")
        {
            return Err(format!("%{name}"));
        }
        let code = match instruction.name() {
            "ld" | "ldu" | "st" => self.access(instruction),
            "atom" | "red" => self.atomic(instruction),
            "cp" | "prefetch" | "prefetchu" => self.copy(instruction),
            "mov" => self.r#move(instruction),
            "cvt" => self.convert(instruction),
            "shfl" => self.shuffle(instruction),
            "setp" | "set" => self.compare(instruction),
            "bar" | "barrier"
                if instruction.opcode.ends_with(".sync") && instruction.operands == [Operand::Number("0")] =>
            {
                Some("__syncthreads();".into())
            }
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
            Operand::Argument(index) => (*index < self.operand_count).then(|| format!("operand{index}")),
            Operand::Name(name) if self.registers.iter().any(|known| known == name) => Some(format!("ptx_{name}")),
            Operand::Name(name) => TABLE.registers.get(*name).cloned(),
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
            Operand::Name(name) if !self.registers.iter().any(|known| known == name) => None,
            _ => Some(format!("ptx::set({}, {value});", self.raw(operand)?)),
        }
    }

    /// Works out all the values before it writes any, since a result may also be an operand.
    fn write_all(&self, pairs: &[(&Operand, String)]) -> Option<String> {
        if let [(operand, value)] = pairs {
            return self.write(operand, value);
        }
        let values = pairs.iter().enumerate().map(|(index, (_, value))| Some(format!("auto part{index} = {value};")));
        let writes = pairs.iter().enumerate().map(|(index, (operand, _))| self.write(operand, &format!("part{index}")));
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
        _ => crate::syntax::integer(digits.as_bytes()).map(|value| {
            let suffix = if (0..=i64::from(i32::MAX)).contains(&value) { "" } else { "ull" };
            format!("{}{suffix}", text.trim_end_matches(['u', 'U', 'l', 'L']))
        }),
    }
}
