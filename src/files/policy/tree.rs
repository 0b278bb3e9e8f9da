//! A policy as JSON, or as Python prints a dictionary or a list.

use serde_json::Value;

use super::{Entry, Fault, Meaning, Written, table::number};

pub fn read(text: &str) -> Result<Written, Fault> {
    // RON reads what Python prints and JSON forbids: keys that are numbers, and a comma after the last item.
    let loosely = || serde_json::to_value(ron::from_str::<ron::Value>(&text.replace('\'', "\"")).ok()?).ok();
    let tree: Value = serde_json::from_str(text)
        .or_else(|cause| loosely().ok_or_else(|| Fault(Some(cause.line()), format!("this is not JSON: {cause}"))))?;
    let states: Vec<(String, &Value)> = match (&tree, &tree["states"]) {
        // What `solve --json` prints.
        (_, Value::Array(states)) if states.iter().all(|state| state.get("greedy").is_some()) => {
            states.iter().map(|it| (word(&it["state"]), it.get("policy").unwrap_or(&it["greedy"]))).collect()
        }
        (Value::Object(states), _) => states.iter().map(|(state, said)| (state.clone(), said)).collect(),
        _ => {
            let lists = std::iter::successors(tree.as_array(), |list| list.first()?.as_array());
            let (shape, mut numbers) = (Vec::from_iter(lists.map(|list| list.len() as u64)), Vec::new());
            flatten(&tree, &mut numbers)?;
            if shape.iter().try_fold(1, |size: u64, &length| size.checked_mul(length)) != Some(numbers.len() as u64) {
                return Err(Fault::from("the rows of this list differ in length".to_owned()));
            }
            return Ok(Written::Array(shape, numbers));
        }
    };
    let mut entries = Vec::new();
    for (state, said) in states {
        let mut add = |action: String, share: Option<&Value>| {
            let number = share.map(|share| number(&word(share))).transpose()?;
            entries.push(Entry { line: None, state: state.clone(), action, number });
            Ok::<_, String>(())
        };
        match said {
            Value::Object(shares) => shares.iter().try_for_each(|(action, share)| add(action.clone(), Some(share))),
            Value::Array(shares) if shares.iter().any(Value::is_f64) => {
                shares.iter().enumerate().try_for_each(|(action, share)| add(action.to_string(), Some(share)))
            }
            Value::Array(actions) => actions.iter().try_for_each(|action| add(word(action), None)),
            Value::Null => Ok(()),
            action => add(word(action), None),
        }?;
    }
    Ok(Written::Named(entries, Meaning::Probabilities))
}

fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn flatten(tree: &Value, numbers: &mut Vec<f64>) -> Result<(), Fault> {
    match tree {
        Value::Array(items) => items.iter().try_for_each(|item| flatten(item, numbers)),
        item => {
            let cause = || "a list must hold only numbers. By names, a policy reads {\"STATE\": \"ACTION\"}".to_owned();
            numbers.push(item.as_f64().ok_or_else(cause)?);
            Ok(())
        }
    }
}
