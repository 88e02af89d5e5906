//! This module writes the call with which a function of one vendor's signature passes its parameters to the other's.

use super::{Adapter, DRIVER_CALLS, Parameter, Row, Signature};

/// `row` is the one of `general` for a call with `count` arguments, which are named `a1`, `a2` and so on.
pub fn forwarding_call(general: &Row, row: &Row, signature: &Signature, count: usize) -> Option<String> {
    let mut arguments: Vec<_> = (1..=count).map(|position| vec![format!("a{position}")]).chain([Vec::new()]).collect();
    let mut result = String::new();
    for adapter in &row.adapt {
        match adapter {
            Adapter::Cast { cast, r#type } => arguments
                .get_mut(cast - 1)
                .and_then(|texts| texts.last_mut())
                .into_iter()
                .for_each(|text| text.insert_str(0, &format!("({type})"))),
            Adapter::Wrap { wrap, function } => arguments
                .get_mut(wrap - 1)?
                .iter_mut()
                .rev()
                .take(1)
                .for_each(|text| *text = format!("{function}({text})")),
            Adapter::Insert { insert, text, .. } if *insert > count => arguments.last_mut()?.push(text.clone()),
            Adapter::Insert { insert, text, .. } => arguments.get_mut(insert - 1)?.insert(0, text.clone()),
            Adapter::Drop { drop, .. } => std::mem::drop(arguments.get_mut(drop - 1).and_then(Vec::pop)),
            Adapter::Result { result: r#type } if signature.result != "void" || r#type == "void" => {
                result = format!("({type})")
            }
            Adapter::Result { .. } => {}
        }
    }
    // HIP's calls for a stream of each thread lack the defaults.
    let omitted = &signature.parameters[count..];
    let full = general.for_call(signature.parameters.len(), |_, _| false);
    let only_casts = |row: &Row| row.adapt.iter().all(|adapter| matches!(adapter, Adapter::Cast { .. }));
    let is_like_full_call = full.to == row.to && only_casts(full) && only_casts(row);
    if is_like_full_call
        && row.to.as_ref().is_some_and(|to| to.starts_with("hip"))
        && omitted.iter().all(|parameter| parameter.default == Some("0"))
    {
        arguments.extend(omitted.iter().map(|_| vec!["0".into()]));
    }
    let call = format!("{}({})", row.to.as_ref()?, arguments.concat().join(", "));
    Some(if row.adapt.iter().any(Adapter::is_for_driver) {
        format!("{}({call})", DRIVER_CALLS.1)
    } else {
        result + &call
    })
}

/// A forwarding function gives a parameter this type in place of its counterpart, if it must take more than that does.
pub fn wider_type(row: &Row, parameter: &Parameter) -> Option<&'static str> {
    (parameter.r#type == "hipDeviceptr_t" && row.support.as_deref() == Some(DRIVER_CALLS.0)).then_some("gpuportAddress")
}
