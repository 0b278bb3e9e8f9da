//! The tic-tac-toe panels and the Log tab, drawn with no display and worked by their words.

use std::{fs, time::Duration};

use bevy::{input::InputPlugin, prelude::*, time::TimePlugin, window::FileDragAndDrop};
use bevy_egui::egui::{self, Event, PointerButton, Pos2, RawInput, Shape};
use markov_lab::{
    files::builtin,
    render,
    sim::{Document, Lab, SimPlugin},
    ui,
};
use tempfile::TempDir;

struct Screen {
    app: App,
    context: egui::Context,
    folder: TempDir,
    seconds: f64,
    /// Each text of the last frame, and where it was.
    texts: Vec<(String, Pos2)>,
}

impl Screen {
    fn new() -> Self {
        let (mut app, document) = (App::new(), Document::builtin(builtin::find("tic-tac-toe").unwrap()));
        app.add_plugins((TimePlugin, InputPlugin, SimPlugin(document), render::plugin, ui::plugin));
        Self { app, context: default(), folder: TempDir::new().unwrap(), seconds: 0.0, texts: Vec::new() }
    }

    fn frame(&mut self, events: Vec<Event>) {
        self.seconds += 0.25;
        self.app.update();
        let screen_rect = Some(egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(1280.0, 720.0)));
        self.context.begin_pass(RawInput { screen_rect, time: Some(self.seconds), events, ..default() });
        ui::show(&self.context, self.app.world_mut());
        let mut output = self.context.end_pass();
        output.textures_delta.clear();
        let text = |shape: &Shape| match shape {
            Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect().center())),
            _ => None,
        };
        self.texts = output.shapes.iter().filter_map(|clipped| text(&clipped.shape)).collect();
    }

    fn place(&self, start: &str) -> Option<Pos2> {
        self.texts.iter().find(|text| text.0.starts_with(start)).map(|text| text.1)
    }

    /// Draws frames until a text has this `start`, and gives its place.
    fn wait_for(&mut self, start: &str) -> Pos2 {
        for _ in 0..5000 {
            self.frame(Vec::new());
            if let Some(place) = self.place(start) {
                return place;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        panic!("`{start}` never showed among {:?}", self.texts);
    }

    fn click_at(&mut self, pos: Pos2) {
        self.frame(vec![Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            self.frame(vec![Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: default(),
            }]);
        }
        (0..6).for_each(|_| self.frame(Vec::new()));
    }

    fn click(&mut self, start: &str) {
        let place = self.wait_for(start);
        self.click_at(place);
    }

    fn drop_file(&mut self, name: &str, text: &str) {
        let path_buf = self.folder.path().join(name);
        fs::write(&path_buf, text).unwrap();
        self.app.world_mut().write_message(FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf });
    }
}

#[test]
fn a_person_can_beat_an_untrained_x_and_then_move_no_more() {
    let mut screen = Screen::new();
    screen.click("Game");
    let cells = ["c3", "c5", "c7", "c9"].map(|name| screen.wait_for(name));
    screen.click("You play B");
    // Knowing nothing, X takes the first free cell.
    cells.into_iter().for_each(|cell| screen.click_at(cell));
    assert!(screen.place("You win").is_some() && screen.place("XXBXB.B..").is_some(), "{:?}", screen.texts);
}

#[test]
fn learning_by_playing_changes_the_scene_and_back() {
    let mut screen = Screen::new();
    for (label, episodes) in [("Learn by playing", 500_000), ("Learn from a log", 100_000)] {
        screen.click(label);
        assert_eq!(screen.app.world().resource::<Lab>().runs[0].agent.settings.episodes, episodes);
    }
}

#[test]
fn a_log_of_boards_opens_on_the_board() {
    let mut screen = Screen::new();
    screen.drop_file("games.csv", "State,Action,NextState,Reward\n.........,c7,......X.B,1\n");
    screen.wait_for("X would play c7");
    screen.click("Next move");
    assert!(screen.texts.iter().any(|(text, _)| text.get(6..7) == Some("X") && text.matches('B').count() == 1));
    screen.wait_for("It has never seen this board");
    screen.click("Take back");
    screen.wait_for("X would play c7");
}

#[test]
fn any_other_log_opens_as_a_table_that_can_be_searched() {
    let mut screen = Screen::new();
    screen.drop_file("shop.csv", "s;a;r;s2\nBrowsing;offer;2,5;Basket\nBasket;remind;9;Paid\n");
    screen.click("Search the states");
    screen.frame(vec![Event::Text("brows".to_owned())]);
    screen.wait_for("1 of 2 states");
    assert!(screen.place("0.25").is_some() && screen.place("Basket").is_none());
}

#[test]
fn a_refused_file_leaves_the_open_one_and_can_have_its_columns_named() {
    let mut screen = Screen::new();
    screen.drop_file(
        "a.ron",
        "LogAgent(version: 1, method: (alpha: 1, gamma: 1, actions: seen), table: {\"kept\": {\"y\": (1, 1)}})",
    );
    screen.wait_for("kept");
    let log = "s,a,points,s2\nfresh,y,1,z\n";
    screen.drop_file("odd.csv", log);
    screen.wait_for("odd.csv:1:1: there is no reward column");
    screen.click("Cancel");
    screen.wait_for("kept");

    screen.drop_file("odd.csv", log);
    screen.click("usually reward");
    screen.frame(vec![Event::Text("points".to_owned())]);
    screen.click("Try again");
    screen.wait_for("fresh");
}
