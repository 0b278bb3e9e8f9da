//! What `markovLab.status()` answers. Hashing the tables takes time, so it is computed only when asked for.

use js_sys::{Array, Object, Reflect};
use wasm_bindgen::JsValue;

use crate::{
    sim::{Activity, AgentRef, Notices},
    ui::{self, PanelContext},
};

/// The lab as it is now. `web/status.js` gives the type.
pub fn of(cx: &PanelContext) -> JsValue {
    let (lab, interface) = (cx.lab(), cx.interface());
    let runs = lab.agents().map(|AgentRef { run, table, .. }| {
        object(&[
            ("agent", (*run.agent.name).into()),
            ("episodes", (run.episodes() as f64).into()),
            ("steps", (run.trainer.progress().steps as f64).into()),
            ("fingerprint", table.fingerprint().into()),
        ])
    });
    let verdicts = ui::verdicts(cx).into_iter().map(|verdict| verdict.map_or(JsValue::NULL, |it| it.key().into()));
    let study = ui::studied(cx).map_or(JsValue::NULL, |(is_running, runs)| {
        let runs = runs.into_iter().map(|run| {
            object(&[
                ("agent", (*run.agent).into()),
                ("seed", run.seed.to_string().into()),
                ("fingerprint", run.fingerprint.into()),
            ])
        });
        object(&[("running", is_running.into()), ("runs", runs.collect::<Array>().into())])
    });
    object(&[
        ("scene", lab.scene().name.as_str().into()),
        // A JavaScript number cannot hold every seed.
        ("seed", lab.scene().seed.to_string().into()),
        ("tab", interface.tab.map_or("Stage".to_owned(), |tab| tab.key()).into()),
        ("embed", interface.embed.into()),
        ("reducedMotion", cx.reduces_motion().into()),
        ("simple", interface.is_simple().into()),
        ("busy", (cx.playback().is_busy() && cx.playback().activity != Activity::Preview).into()),
        ("trained", lab.is_trained().into()),
        ("notice", cx.resource::<Notices>().0.as_ref().map_or(JsValue::NULL, |notice| notice.text.as_str().into())),
        ("runs", runs.collect::<Array>().into()),
        ("verdicts", verdicts.collect::<Array>().into()),
        ("study", study),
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
