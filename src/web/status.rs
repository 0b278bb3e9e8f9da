//! What `markovLab.status()` answers. Hashing the tables takes time, so it is computed only when asked for.

use bevy::prelude::*;
use js_sys::{Array, Object, Reflect};
use wasm_bindgen::JsValue;

use crate::{
    sim::{AgentRef, Lab, Notices, Playback},
    ui::Interface,
};

/// The lab as it is now. `web/bridge.js` gives the type.
pub fn of(world: &World) -> JsValue {
    let (lab, interface) = (Lab::current(world), world.resource::<Interface>());
    let runs = lab.agents().map(|AgentRef { run, table, .. }| {
        object(&[
            ("agent", (*run.agent.name).into()),
            ("episodes", (run.episodes() as f64).into()),
            ("steps", (run.trainer.progress().steps as f64).into()),
            ("fingerprint", table.fingerprint().into()),
        ])
    });
    object(&[
        ("scene", lab.scene().name.as_str().into()),
        // A JavaScript number cannot hold every seed.
        ("seed", lab.scene().seed.to_string().into()),
        ("tab", interface.tab.map_or("Stage".to_owned(), |tab| tab.key()).into()),
        ("embed", interface.embed.into()),
        ("busy", world.resource::<Playback>().is_busy().into()),
        ("trained", lab.is_trained().into()),
        ("notice", world.resource::<Notices>().0.as_ref().map_or(JsValue::NULL, |notice| notice.text.as_str().into())),
        ("runs", runs.collect::<Array>().into()),
    ])
}

fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (key, value) in fields {
        // Only a frozen object or a proxy can refuse a property.
        _ = Reflect::set(&object, &JsValue::from_str(key), value);
    }
    object.into()
}
