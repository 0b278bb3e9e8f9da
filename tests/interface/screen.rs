//! An app whose interface is drawn into a bare egui context, where its words can be read and clicked.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use bevy::{
    input::{
        ButtonState, InputPlugin,
        keyboard::{Key, KeyboardInput},
    },
    prelude::*,
    time::{TimePlugin, TimeUpdateStrategy},
};
use bevy_egui::egui::{self, Event, PointerButton, Pos2, RawInput, Shape, accesskit};
use markov_lab::{
    experiment::Scene,
    files::builtin,
    render,
    sim::{Document, Lab, Playback, Requests, SimPlugin, TICK_RATE},
    ui::{self, Dialogs, Opened, Prefer, Switch},
};

thread_local! {
    /// The files that were saved, by name.
    pub static SAVED: RefCell<Vec<(String, Vec<u8>)>> = RefCell::default();
    /// The file that the picker gives.
    pub static PICKED: RefCell<Option<Opened>> = RefCell::default();
    /// What a desktop's clipboard holds.
    pub static CLIPBOARD: RefCell<Option<String>> = RefCell::default();
}

pub struct Screen {
    pub app: App,
    pub context: egui::Context,
    pub size: egui::Vec2,
    /// Each text of the last frame, with the part of it that can be seen.
    pub texts: Vec<(String, egui::Rect)>,
    /// What a screen reader was told of the last frame, once AccessKit is enabled in the context.
    pub nodes: Vec<(accesskit::NodeId, accesskit::Node)>,
    pub copied: Option<String>,
    pub wants_another_frame: bool,
    frames: u32,
}

impl Screen {
    pub fn new(scene: &str) -> Self {
        Self::start(Document::builtin(builtin::find(scene).unwrap()), |_| {})
    }

    /// The full lab with `document` on stage, which `prepare` sees before the first frame.
    pub fn start(document: Document, prepare: impl FnOnce(&mut World)) -> Self {
        Self::first_visit(document, |world| {
            prepare(world);
            world.trigger(Prefer(Switch::FullLab, true));
        })
    }

    /// The same for someone who has never chosen the full lab.
    pub fn first_visit(document: Document, prepare: impl FnOnce(&mut World)) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, InputPlugin, SimPlugin(document), render::plugin, ui::plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / TICK_RATE)))
            .insert_resource(Dialogs {
                pick: |answer| PICKED.take().into_iter().zip([answer]).for_each(|(opened, answer)| answer(Ok(opened))),
                save: |name, bytes, answer| {
                    SAVED.with_borrow_mut(|saved| saved.push((name.to_owned(), bytes)));
                    answer(Ok(name.to_owned()));
                },
                clipboard: |_| CLIPBOARD.take(),
            });
        prepare(app.world_mut());
        let size = egui::vec2(1280.0, 720.0);
        let mut screen = Self {
            app,
            context: default(),
            size,
            texts: Vec::new(),
            nodes: Vec::new(),
            copied: None,
            wants_another_frame: true,
            frames: 0,
        };
        screen.frames(4);
        screen
    }

    /// A window so tall that the whole side panel is in sight.
    pub fn tall(scene: &str) -> Self {
        let mut screen = Self::new(scene);
        screen.size.y = 2000.0;
        screen.frames(3);
        screen
    }

    pub fn frame(&mut self, events: Vec<Event>) {
        self.app.update();
        self.frames += 1;
        let screen_rect = Some(egui::Rect::from_min_size(Pos2::ZERO, self.size / self.context.zoom_factor()));
        let input = RawInput { screen_rect, events, time: Some(f64::from(self.frames) / TICK_RATE), ..default() };
        let mut output = self.context.run_ui(input, |ui| ui::show(ui.ctx(), self.app.world_mut()));
        output.textures_delta.clear();
        self.wants_another_frame = self.context.has_requested_repaint();
        self.nodes = output.platform_output.accesskit_update.map(|tree| tree.nodes).unwrap_or_default();
        for command in output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.copied = Some(text);
            }
        }
        self.texts.clear();
        output.shapes.iter().for_each(|clipped| self.read(&clipped.shape, clipped.clip_rect));
    }

    fn read(&mut self, shape: &Shape, clip: egui::Rect) {
        match shape {
            Shape::Vec(shapes) => shapes.iter().for_each(|shape| self.read(shape, clip)),
            Shape::Text(text) => {
                self.texts.push((text.galley.text().to_owned(), text.visual_bounding_rect().intersect(clip)))
            }
            _ => {}
        }
    }

    pub fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.frame(Vec::new()));
    }

    /// Draws frames until `done`. The deadline only turns a hang into a failure.
    #[track_caller]
    pub fn until(&mut self, done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        self.frames(2);
        while !done(self) {
            assert!(Instant::now() < deadline, "still waiting, with this on screen: {:?}", self.texts);
            self.frames(1);
        }
    }

    /// Draws frames until the interface asks for no more.
    #[track_caller]
    pub fn settle(&mut self) {
        self.until(|screen| !screen.wants_another_frame);
    }

    pub fn key(&mut self, key_code: KeyCode, typed: &str, state: ButtonState) {
        let logical_key = Key::Character(typed.into());
        self.app.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
    }

    pub fn press_at(&mut self, key_code: KeyCode, typed: &str) {
        self.key(key_code, typed, ButtonState::Pressed);
        self.key(key_code, typed, ButtonState::Released);
        self.frames(2);
    }

    /// Presses a key for each character. Only digits and the space go by where their keys are.
    pub fn press(&mut self, typed: &str) {
        use KeyCode::*;
        for symbol in typed.chars() {
            let digit = symbol.to_digit(10).map(|digit| {
                [Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9][digit as usize]
            });
            self.press_at(digit.unwrap_or(if symbol == ' ' { Space } else { KeyQ }), &symbol.to_string());
        }
    }

    pub fn press_with_control(&mut self, typed: &str) {
        self.holding(KeyCode::ControlLeft, |screen| screen.press(typed));
    }

    pub fn holding(&mut self, modifier: KeyCode, act: impl FnOnce(&mut Self)) {
        self.key(modifier, "", ButtonState::Pressed);
        act(self);
        self.key(modifier, "", ButtonState::Released);
    }

    /// Presses an arrow key for each of `←↑→↓`.
    pub fn arrows(&mut self, arrows: &str) {
        use KeyCode::*;
        for arrow in arrows.chars() {
            self.press_at([ArrowLeft, ArrowUp, ArrowRight, ArrowDown][arrow as usize - '←' as usize], "");
        }
    }

    pub fn paste(&mut self, text: &str) {
        self.frame(vec![Event::Paste(text.to_owned())]);
        self.frames(3);
    }

    /// Asks for a `change` to the scene.
    pub fn edit(&mut self, change: impl FnOnce(&mut Scene)) {
        self.app.world().resource::<Requests>().edit(self.lab().scene(), change);
        self.frames(2);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        let button =
            |pos, pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: default() };
        for event in [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)] {
            self.frame(vec![event]);
        }
        self.frames(2);
    }

    /// Where the topmost text that reads `label` is.
    #[track_caller]
    pub fn find(&self, label: &str) -> Pos2 {
        let found = self.texts.iter().rev().find(|(text, rect)| text.trim() == label && rect.is_positive());
        found.unwrap_or_else(|| panic!("no `{label}` among {:?}", self.texts)).1.center()
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        self.drag(self.find(label), self.find(label));
    }

    /// Clicks the field at `place` and types over its text, a key a frame, without leaving it.
    #[track_caller]
    pub fn type_at(&mut self, place: Pos2, typed: &str) {
        self.drag(place, place);
        assert!(self.context.text_edit_focused(), "no field at {place}");
        typed.chars().for_each(|symbol| self.frame(vec![Event::Text(symbol.to_string())]));
    }

    /// The same, in the first field to the right of `label`.
    #[track_caller]
    pub fn type_beside(&mut self, label: &str, typed: &str) {
        let label = self.find(label);
        let places = self.texts.iter().filter(|text| text.1.is_positive()).map(|text| text.1.center());
        let beside = places.filter(|place| place.x > label.x && (place.y - label.y).abs() < 6.0);
        self.type_at(beside.min_by(|a, b| a.x.total_cmp(&b.x)).unwrap(), typed);
    }

    pub fn key_event(key: egui::Key) -> Event {
        Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: default() }
    }

    /// Presses a key that egui's widgets hear, such as Enter.
    pub fn hit(&mut self, key: egui::Key) {
        self.frame(vec![Self::key_event(key)]);
        self.frames(3);
    }

    pub fn shows(&self, words: &str) -> bool {
        self.texts.iter().any(|(text, _)| text.contains(words))
    }

    pub fn lab(&self) -> Lab<'_> {
        Lab::current(self.app.world())
    }

    pub fn playback(&self) -> &Playback {
        self.app.world().resource()
    }

    /// Trains to the end of the budget at full speed.
    pub fn train(&mut self) {
        self.press(". ");
        self.until(|screen| screen.lab().is_trained());
        self.frames(2);
    }
}
