//! What a window that ended without warning brings back, and what it asks about before it closes.

use std::fs;

use bevy::prelude::*;
use bevy_egui::egui::{Event, vec2};
use markov_lab::{
    experiment::Scene,
    files::{
        builtin, link, scene,
        store::{Folder, Store},
    },
    sim::{Document, Lab},
    ui::{self, Closing, Contents, Opened},
};
use tempfile::TempDir;

use crate::{
    lessons::take,
    screen::{PICKED, Screen},
};

/// A user's data folder.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn start(&self, document: Document, slot: Option<&str>) -> Screen {
        Screen::start(document, |world| ui::autosave_to(world, Folder(self.0.path().join("work")), slot))
    }

    /// As `markov-lab NAME` does.
    fn open(&self, name: &str) -> Screen {
        self.start(Document::builtin(builtin::find(name).unwrap()), Some(name))
    }

    fn follow(&self, fragment: &str) -> Screen {
        self.start(Document::linked(link::read(fragment).unwrap().unwrap()).unwrap(), None)
    }

    /// Paints a wall in the gridworld, and gives the scene.
    fn paint(&self) -> Scene {
        let mut screen = self.open("gridworld");
        screen.click("Map");
        screen.arrows("→");
        screen.press("d");
        assert_ne!(screen.lab().scene().world, built_in("gridworld").world);
        end(screen)
    }
}

fn built_in(name: &str) -> Scene {
    builtin::find(name).unwrap().scene()
}

/// Drops the window with no request to close, once it has kept the scene on stage, and gives that scene.
fn end(mut screen: Screen) -> Scene {
    screen.until(|screen| !ui::is_saving(screen.app.world()));
    screen.lab().scene().clone()
}

/// Asks the window to close, and says whether it does so with no question.
fn closes(screen: &mut Screen) -> bool {
    let exits = |screen: &Screen| !screen.app.world().resource::<Messages<AppExit>>().is_empty();
    screen.app.insert_resource(Closing);
    screen.until(|screen| exits(screen) || screen.shows("You would lose"));
    exits(screen)
}

fn choose_from_menu(screen: &mut Screen, label: &str) {
    let menu = screen.find("?") + vec2(32.0, 0.0);
    screen.drag(menu, menu);
    screen.click(label);
}

#[test]
fn a_maze_and_a_setting_outlast_any_number_of_visits_to_other_scenes() {
    let home = Home::new();
    let maze = home.paint();
    let mut screen = home.open("cliff");
    screen.edit(|scene| scene.set(None, "alpha", "0.33").unwrap());
    let cliff = screen.lab().scene().clone();
    screen.press("1");
    end(screen);
    end(home.open("taxi"));

    let mut screen = home.open("cliff");
    assert_eq!(*screen.lab().scene(), cliff);
    screen.press("6");
    assert_eq!(*screen.lab().scene(), maze);
    assert!(closes(&mut screen));
}

#[test]
fn undoing_the_edits_of_an_earlier_visit_gives_the_built_in_scene_for_good() {
    let home = Home::new();
    home.paint();
    let mut screen = home.open("gridworld");
    assert!(screen.shows("Your edits to gridworld are as you left them"));
    screen.click("Undo edits");
    end(screen);
    assert_eq!(end(home.open("gridworld")), built_in("gridworld"));
    assert_eq!(Folder(home.0.path().join("work")).keys().unwrap(), ["prefers-full-lab"]);
}

#[test]
fn a_link_shows_its_own_experiment_and_editing_that_overwrites_nothing() {
    for fragment in ["scene=gridworld", "scene=gridworld&seed=5"] {
        let home = Home::new();
        let maze = home.paint();
        let mut screen = home.follow(fragment);
        assert_eq!(*screen.lab().scene(), link::read(fragment).unwrap().unwrap().scene);
        assert!(screen.shows("beside it, as gridworld′"));
        screen.edit(|scene| scene.training.gamma = 0.5);
        let linked = end(screen);

        let mut screen = home.open("gridworld");
        assert_eq!(*screen.lab().scene(), maze);
        screen.press("1[");
        assert_eq!(*screen.lab().scene(), linked);
    }
}

#[test]
fn a_link_to_ones_own_maze_opens_no_copy_of_it() {
    let home = Home::new();
    let screen = home.follow(&link::write(&home.paint()));
    assert_eq!((screen.lab().slot.as_str(), &screen.lab().original), ("gridworld", &built_in("gridworld")));
}

#[test]
fn a_link_that_was_worked_on_leaves_a_way_back_to_the_built_in_scene() {
    let home = Home::new();
    let mut screen = home.follow("scene=cliff&seed=5");
    screen.train();
    end(screen);
    let mut screen = home.open("cliff");
    screen.click("Back to the built-in scene");
    end(screen);
    assert_eq!(end(home.open("cliff")), built_in("cliff"));
}

#[test]
fn an_edited_file_comes_back_until_it_is_closed() {
    let home = Home::new();
    let path = home.0.path().join("mine.ron");
    fs::write(&path, scene::write(&Scene { name: "mine".to_owned(), ..built_in("cliff") })).unwrap();
    let open = || home.start(ui::document(&Opened::at(&path)).unwrap(), None);
    let mut screen = open();
    screen.edit(|scene| scene.training.gamma = 0.5);
    let edited = end(screen);
    assert_eq!(end(open()), edited);

    fs::remove_file(&path).unwrap();
    let mut screen = home.open("pong");
    screen.press("[");
    for answer in ["Stay", "Close without saving"] {
        assert_eq!(*screen.lab().scene(), edited);
        choose_from_menu(&mut screen, "Close this scene");
        assert!(screen.shows("You would lose your edits to mine.ron."));
        screen.click(answer);
    }
    end(screen);
    assert!(!home.open("pong").shows("mine.ron"));
}

#[test]
fn a_file_that_is_opened_on_every_visit_is_there_once() {
    let (home, text) = (Home::new(), builtin::find("cliff").unwrap().text);
    for _ in 0..2 {
        let mut screen = home.open("pong");
        // A save dialog has dropped the extension.
        let bytes = scene::write(&scene::parse("cliff", text).unwrap()).into_bytes();
        PICKED.set(Some(Opened { name: "mine".to_owned(), contents: Contents::Memory(bytes.into()) }));
        screen.press_with_control("o");
        screen.frames(3);
        screen.train();
        assert_eq!(screen.lab().slot, "mine");
        end(screen);
    }
}

#[test]
fn a_finished_lesson_is_still_finished_and_starts_again_on_the_agent_that_it_describes() {
    let home = Home::new();
    let mut screen = home.open("pong");
    screen.press(".");
    take(&mut screen, 4);
    let repaired = end(screen);

    let mut screen = home.follow(&link::write(&repaired));
    assert_eq!((screen.lab().scene(), screen.lab().steps_taken()), (&repaired, 4));
    screen.click("Start again");
    assert_eq!((screen.lab().scene(), screen.lab().steps_taken()), (&built_in("pong"), 0));

    // Where nothing was kept, the address alone brings the repaired agent.
    let elsewhere = Home::new();
    for mut screen in [screen, elsewhere.follow(&link::write(&repaired))] {
        screen.press(".");
        take(&mut screen, 1);
        assert_eq!((screen.lab().scene(), screen.lab().steps_taken()), (&built_in("pong"), 1));
        assert!(screen.shows("In one photograph"));
    }
}

#[test]
fn lesson_progress_is_kept_and_shown_without_opening_its_scene() {
    let home = Home::new();
    let mut screen = home.open("pong");
    screen.press(".");
    take(&mut screen, 4);
    let repaired = end(screen);

    let mut screen = home.open("cliff");
    screen.size.y = 2600.0;
    screen.press("m");
    screen.frames(3);
    assert!(screen.shows("✓ Done"));
    assert_eq!(Lab::all(screen.app.world()).count(), 1);
    end(screen);

    let by_key = |screen: &mut Screen| screen.press("1");
    let by_link = |screen: &mut Screen| screen.paste(&format!("#{}", link::write(&repaired)));
    for go_there in [&by_key as &dyn Fn(&mut Screen), &by_link] {
        let mut screen = home.open("cliff");
        go_there(&mut screen);
        assert_eq!(
            (&*screen.lab().open.slot, screen.lab().scene(), screen.lab().steps_taken()),
            ("pong", &repaired, 4)
        );
        end(screen);
    }
}

#[test]
fn edits_that_cannot_be_kept_are_reported_and_asked_about_until_they_are_in_a_link() {
    let home = Home::new();
    fs::write(home.0.path().join("work"), "A file is in the folder's place.").unwrap();
    let mut screen = home.open("cliff");
    screen.train();
    assert!(!screen.shows("cannot be kept"));
    screen.edit(|scene| scene.set(None, "alpha", "0.33").unwrap());
    screen.until(|screen| screen.shows("Your edits cannot be kept"));
    screen.press("1");
    assert!(!closes(&mut screen) && screen.shows("your edits to cliff"));
    screen.frames(3);
    screen.click("Stay");
    screen.press("l");
    assert!(closes(&mut screen));
}

#[test]
fn damaged_work_is_reported_and_the_rest_opens() {
    let home = Home::new();
    let maze = home.paint();
    fs::write(home.0.path().join("work/7-0.ron"), "(version: 1, slot: ").unwrap();
    let screen = home.open("gridworld");
    assert!(screen.shows("could not be read") && *screen.lab().scene() == maze);
}

#[test]
fn closing_asks_about_pinned_curves() {
    let home = Home::new();
    let mut screen = home.open("gridworld");
    screen.click("Study");
    screen.until(|screen| screen.shows("Pin, then change a setting"));
    screen.click("Pin");
    assert!(!closes(&mut screen) && screen.shows("the pinned curves of gridworld"));
}

#[test]
fn closing_asks_about_a_map_that_is_being_typed() {
    let home = Home::new();
    let mut screen = home.open("gridworld");
    screen.click("Map");
    screen.click("As text…");
    assert!(screen.app.world_mut().run_system_cached(|cx: ui::PanelContext| ui::losses(&cx)).unwrap().is_empty());
    screen.frame(vec![Event::Text("S..#".to_owned())]);
    assert!(!closes(&mut screen) && screen.shows("the map that you were typing"));
}
