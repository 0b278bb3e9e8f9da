//! The lab on a web page: the same app as the window, tied to the page's address, title, theme, clipboard and storage.
//! The browser's side is in `web/`.

mod page;
mod status;
mod storage;

use bevy::{
    prelude::*,
    window::PrimaryWindow,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};
use bevy_egui::{EguiFullOutput, EguiPostUpdateSet, egui::OutputCommand};
use wasm_bindgen::prelude::Closure;

use crate::{
    files::{builtin, link},
    render::webgl::Canvas,
    sim::{Document, RequestSystems},
    ui::{self, Interface, Outline, OutlineAction, PanelContext, Preferences, UiRequest},
};

/// Opens the lab on the page's canvas, with what the page's address asks for.
pub fn open() {
    let canvas = match Canvas::new() {
        Ok(canvas) => canvas,
        Err(cause) => return page::graphics_failed(&cause),
    };
    let fragment = page::fragment();
    let (linked, fault) = match link::read(&fragment).and_then(|linked| linked.map(Document::linked).transpose()) {
        Ok(linked) => (linked, None),
        Err(fault) => (None, Some(fault)),
    };
    let embed = link::is_embed(&fragment);
    let window = Window {
        canvas: Some("#lab".to_owned()),
        fit_canvas_to_parent: true,
        // The page blocks only the keys that the lab uses.
        prevent_default_event_handling: false,
        // Taking the focus would scroll the host page to the embed.
        focused: !embed,
        ..default()
    };
    let first = &builtin::ALL[0];
    let slot = page::kept_slot().or_else(|| linked.is_none().then(|| first.name.to_owned()));
    let mut app = ui::app(window, linked.unwrap_or_else(|| Document::builtin(first)), None);
    // An embed shows what its writer set up, and neither reads nor changes the visitor's own work.
    if !embed {
        ui::autosave_to(app.world_mut(), storage::LocalStorage, slot.as_deref());
    }
    let mut interface = app.world_mut().resource_mut::<Interface>();
    (interface.embed, interface.dark) = (embed, page::prefers_dark());
    app.world_mut().resource_mut::<Preferences>().system_reduces_motion = page::prefers_reduced_motion();
    if let Some(is_simple) = link::is_simple(&fragment) {
        app.add_systems(Startup, move |cx: PanelContext| ui::choose_view(&cx, is_simple));
    }
    if let Some(fault) = fault {
        app.add_systems(Startup, move |cx: PanelContext| ui::refuse_link(&cx, &fault));
    }

    let events = (**app.world().resource::<EventLoopProxyWrapper>()).clone();
    // The loop lasts as long as the page, so sending cannot fail.
    page::connect(Closure::<dyn Fn()>::new(move || _ = events.send_event(WinitUserEvent::WakeUp)).into_js_value());
    canvas.attach(&mut app);
    app.add_systems(Update, (serve, serve_outline).chain().before(RequestSystems))
        .add_systems(PostUpdate, copy.after(EguiPostUpdateSet::EndPass).before(EguiPostUpdateSet::ProcessOutput))
        .add_systems(Last, (report, report_outline))
        .run();
}

/// Does what the page has asked for since the last frame.
fn serve(world: &mut World) -> Result {
    world.resource_mut::<Preferences>().system_reduces_motion = page::prefers_reduced_motion();
    // One at a time, so that each sees what the one before it did.
    while let Some(request) = page::next_request() {
        world.run_system_cached_with(answer, request)?;
    }
    Ok(())
}

fn answer(In(request): In<String>, cx: PanelContext) {
    match request.as_str() {
        "follow-link" => follow(&cx, &page::fragment()),
        "follow-theme" => cx.send(UiRequest::Dark(page::prefers_dark())),
        "open-dropped" => ui::take_dropped(ui::later(&cx, |cx, dropped| match dropped {
            Ok(opened) => ui::open(cx, &opened),
            Err(cause) => cx.fail(cause),
        })),
        "drop-notice" => cx.send(UiRequest::Dismiss),
        "tell-link" => page::set_link(&link::shortest(&ui::scene_to_share(&cx))),
        "tell-status" => page::set_status(status::of(&cx)),
        _ => {}
    }
}

/// Carries out one press of the outline's buttons. The next waits a frame, to see what this one did.
fn serve_outline(cx: PanelContext) {
    if let Some(action) = page::next_press().and_then(|json| serde_json::from_str::<OutlineAction>(&json).ok()) {
        action.carry_out(&cx);
        cx.interface().context.request_repaint();
    }
}

fn report_outline(cx: PanelContext, mut shown: Local<Option<Outline>>) -> Result {
    let outline = Outline::of(&cx);
    if shown.as_ref() != Some(&outline) {
        page::set_outline(&serde_json::to_string(&outline)?);
        *shown = Some(outline);
    }
    Ok(())
}

/// Goes to what a new `fragment` names. Only the full lab has the visitor's work, so becoming an embed starts afresh,
/// and so does the reverse.
fn follow(cx: &PanelContext, fragment: &str) {
    if link::is_embed(fragment) == cx.interface().embed {
        ui::follow_link(cx, fragment);
    } else {
        page::reload();
    }
}

/// Takes copied text away from bevy_egui, which says nothing when the browser refuses it.
fn copy(mut output: Single<&mut EguiFullOutput>) {
    let Some(output) = &mut output.0 else { return };
    output.platform_output.commands.retain(|command| {
        let OutputCommand::CopyText(text) = command else { return true };
        page::copy(text);
        false
    });
}

/// Tells the page what it must know at once when a key is pressed or the tab is closed.
fn report(cx: PanelContext, window: Single<&Window, With<PrimaryWindow>>) {
    let (interface, lab) = (cx.interface(), cx.lab());
    let (typing, unsaved) = (interface.context.text_edit_focused(), !ui::losses(&cx).is_empty());
    page::report(&window.title, lab.revision().tick.get().into(), interface.embed, interface.dark, typing, unsaved);
    page::set_kept_slot(ui::is_kept(&cx, &lab).then_some(&lab.slot));
}
