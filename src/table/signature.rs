//! This module reads a row's signatures: `[VERSION:] [device] [template] RESULT (TYPE NAME = DEFAULT, ...)`.

use std::ops::RangeInclusive;

pub struct Signature<'a> {
    /// Only this version of the SDK has the signature.
    pub only: Option<&'a str>,
    pub is_device: bool,
    pub is_template: bool,
    pub result: &'a str,
    pub parameters: Vec<Parameter<'a>>,
}

pub struct Parameter<'a> {
    pub r#type: &'a str,
    pub name: &'a str,
    pub default: Option<&'a str>,
}

impl<'a> Signature<'a> {
    pub fn parse(text: &'a str) -> Signature<'a> {
        let (head, list) = text.split_once(" (").unwrap_or((text, ")"));
        let (only, head) = head.split_once(": ").map_or((None, head), |(version, rest)| (Some(version), rest));
        let after_side = head.strip_prefix("device ");
        let result = after_side.unwrap_or(head);
        let (is_device, is_template, result) =
            (after_side.is_some(), result.starts_with("template "), result.trim_start_matches("template "));
        let mut depth = 0;
        let at_comma = |c: char| {
            depth += i32::from("(<".contains(c)) - i32::from(")>".contains(c));
            c == ',' && depth == 0
        };
        let parameters = list[..list.len() - 1].split(at_comma).map(str::trim).filter(|part| !part.is_empty());
        Signature { only, is_device, is_template, result, parameters: parameters.map(Parameter::parse).collect() }
    }

    /// Each parameter can be declared as its type followed by a name.
    pub fn is_spellable(&self) -> bool {
        self.parameters.iter().all(|parameter| {
            !parameter.name.is_empty() && !parameter.r#type.is_empty() && !parameter.r#type.contains(['(', '['])
        })
    }

    pub fn arities(&self) -> RangeInclusive<usize> {
        self.parameters.iter().filter(|parameter| parameter.default.is_none()).count()..=self.parameters.len()
    }
}

impl<'a> Parameter<'a> {
    fn parse(text: &'a str) -> Parameter<'a> {
        let (declaration, default) = text.split_once(" = ").map_or((text, None), |(left, right)| (left, Some(right)));
        let r#type = declaration.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').trim_end();
        Parameter { r#type, name: declaration[r#type.len()..].trim(), default }
    }
}
