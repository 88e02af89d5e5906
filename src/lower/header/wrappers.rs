//! A wrapper is an inline function that has the model vendor's signature and calls either vendor.

use super::entries::Entry;
use super::{Header, under};
use crate::base::Vendor;
use crate::table::{Adapter, Row, Signature, forwarding_call, wider_type};
use std::collections::BTreeSet;

pub fn version_test(vendor: Vendor, version: &str) -> String {
    let operator = if version == vendor.versions()[0] { "<" } else { ">=" };
    if vendor == Vendor::Hip {
        format!("HIP_VERSION_MAJOR {operator} 7")
    } else {
        format!("CUDART_VERSION {operator} 13000")
    }
}

/// Each signature gets one function for each number of arguments. C gets the first signature alone.
pub fn functions(header: &Header, entry: &Entry, vendor: Vendor, specifiers: &str) -> String {
    let is_native = vendor == header.style.model();
    let mut seen = BTreeSet::new();
    let (mut in_c, mut overloads) = (String::new(), String::new());
    for signature in entry.row.signatures().filter(Signature::is_spellable) {
        for count in signature.arities().rev() {
            let row = entry.row.for_call(count, |index, r#type| signature.parameters[index].r#type.contains(r#type));
            let Some(parameters) = parameters(header, &signature, count, row, vendor) else { continue };
            let own =
                || format!("{}({})", entry.row.name, Vec::from_iter((1..=count).map(|n| format!("a{n}"))).join(", "));
            let call = if is_native { Some(own()) } else { forwarding_call(entry.row, row, &signature, count) };
            let Some(call) = call else { continue };
            let types = Vec::from_iter(parameters.iter().map(|(r#type, _)| r#type.replace("const ", "")));
            let condition =
                signature.only.filter(|_| is_native).map(|only| version_test(vendor, only)).unwrap_or_default();
            if !seen.insert((types, condition.clone())) {
                continue;
            }
            let list: Vec<_> = parameters
                .iter()
                .map(|(r#type, name)| {
                    format!("{type}{}{name}", if r#type.ends_with('*') || name.is_empty() { "" } else { " " })
                })
                .collect();
            let list = if list.is_empty() { "void".into() } else { list.join(", ") };
            let template = if signature.is_template { "template <class T> " } else { "" };
            let space = if signature.is_device { "__device__ " } else { "" };
            let result = header.spelled_for(vendor, signature.result);
            let function = under(
                &condition,
                &format!("{template}{space}{specifiers} {result} {}({list}) {{ return {call}; }}\n", entry.name),
            );
            let is_c =
                in_c.is_empty() && !signature.is_template && !list.contains(['&', '<']) && !list.contains("decltype");
            *(if is_c { &mut in_c } else { &mut overloads }) += &function;
        }
    }
    in_c + &under(if header.style.has_macros() { "defined(__cplusplus)" } else { "" }, &overloads)
}

/// Each pair is a parameter's type and name. The result is None if the vendor lacks one of the types.
fn parameters(
    header: &Header,
    signature: &Signature,
    count: usize,
    row: &Row,
    vendor: Vendor,
) -> Option<Vec<(String, String)>> {
    let is_native = vendor == header.style.model();
    let is_expressible = |ident: &str| {
        let is_parameter = ident.len() > 1
            && ident.starts_with(|c: char| c.is_ascii_uppercase())
            && header.table.get(ident.as_bytes()).is_none();
        !(signature.is_template && is_parameter)
            && (is_native || header.table.get(ident.as_bytes()).is_none_or(|row| row.to.is_some()))
    };
    let mentions_t = |r#type: &str| r#type.split(|c: char| !c.is_ascii_alphanumeric()).any(|ident| ident == "T");
    if signature.is_template && !signature.parameters[..count].iter().any(|parameter| mentions_t(parameter.r#type)) {
        return None;
    }
    let parameter = |(index, parameter): (usize, &crate::table::Parameter)| match row
        .adapt
        .iter()
        .find(|adapter| !is_native && matches!(adapter, Adapter::Drop { drop, .. } if *drop == index + 1))
    {
        Some(Adapter::Drop { value: None, .. }) => Some(("decltype(nullptr)".into(), String::new())),
        Some(_) => None,
        None => {
            let mut idents = parameter.r#type.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            let spelled = wider_type(row, parameter)
                .filter(|_| !is_native)
                .map_or_else(|| header.spelled_for(vendor, parameter.r#type), String::from);
            idents.all(is_expressible).then(|| (spelled, format!("a{}", index + 1)))
        }
    };
    signature.parameters[..count].iter().enumerate().map(parameter).collect()
}
