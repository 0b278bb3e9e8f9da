//! The tic-tac-toe panels and the Log tab, drawn with no display and worked by their words.

use bevy::prelude::In;
use bevy_egui::egui::{Event, vec2};
use markov_lab::{
    files::log::agent,
    learn::replay::{Actions, Method},
    ui::{self, Contents, Opened},
};

use crate::screen::{SAVED, Screen};

impl Screen {
    #[track_caller]
    fn wait_for(&mut self, words: &str) {
        self.until(|screen| screen.shows(words));
    }

    #[track_caller]
    fn choose(&mut self, label: &str) {
        self.wait_for(label);
        self.settle();
        self.click(label);
    }

    fn open_log(&mut self, name: &str, bytes: impl AsRef<[u8]>) {
        let opened = Opened { name: name.to_owned(), contents: Contents::Memory(bytes.as_ref().into()) };
        let open = |In(opened): In<Opened>, cx: ui::PanelContext| ui::open(&cx, &opened);
        self.app.world_mut().run_system_cached_with(open, opened).unwrap();
    }
}

#[test]
fn a_person_can_beat_an_untrained_x_and_then_move_no_more() {
    let mut screen = Screen::new("tic-tac-toe");
    screen.choose("Game");
    screen.settle();
    let cells = ["c3", "c5", "c7", "c9"].map(|name| screen.find(name));
    screen.choose("You play B");
    // Knowing nothing, X takes the first free cell.
    for cell in cells {
        screen.drag(cell, cell);
        screen.settle();
    }
    assert!(screen.shows("You win") && screen.shows("XXBXB.B.."), "{:?}", screen.texts);
}

#[test]
fn learning_by_playing_changes_the_scene_and_back() {
    let mut screen = Screen::new("tic-tac-toe");
    for (label, episodes) in [("Learn by playing", 500_000), ("Learn from a log", 100_000)] {
        screen.choose(label);
        assert_eq!(screen.lab().run(0).agent.settings.episodes, episodes);
    }
}

#[test]
fn a_workbook_opens_as_its_log_and_a_damaged_one_says_so() {
    let (mut screen, book) = (Screen::new("tic-tac-toe"), include_bytes!("samples/plant.xlsx"));
    screen.open_log("plant.xlsx", &book[..1000]);
    screen.wait_for("the workbook is damaged");
    screen.open_log("plant.xlsx", book);
    screen.wait_for("worn");
}

#[test]
fn readings_that_never_recur_get_bins_with_one_click() {
    let mut screen = Screen::new("tic-tac-toe");
    let rows = (0..120).map(|step| format!("{step}.5,run,1,{}.5\n", step + 1));
    screen.open_log("sensor.csv", format!("s,a,r,s2\n{}", String::from_iter(rows)));
    screen.wait_for("seldom recur");
    screen.choose("Try again");
    screen.wait_for("20–40");
}

#[test]
fn one_of_several_sheets_is_chosen_from_a_list() {
    let mut screen = Screen::new("tic-tac-toe");
    let sheets = [("May", "s|a|r|s2\ncold|y|5|cold"), ("June", "s|a|r|s2\nwarm|y|6|warm")];
    screen.open_log("year.xlsx", crate::workbooks::xlsx(&sheets));
    screen.choose("which one holds the log");
    screen.choose("June");
    screen.wait_for("warm");
    screen.choose("Open");
    screen.wait_for("Read the sheet “June”");
}

#[test]
fn the_sheet_on_show_is_named_and_choosing_it_keeps_the_columns() {
    let mut screen = Screen::new("tic-tac-toe");
    let sheets = [("Notes", "A report"), ("Contacts", "mood|offer|margin\nlow|call|5\nhigh|wait|6")];
    screen.open_log("year.xlsx", crate::workbooks::xlsx(&sheets));
    for label in ["what was known: one column or several", "offer", "Contacts", "Contacts"] {
        screen.wait_for(label);
        screen.settle();
        // An open list is drawn last.
        let place = screen.texts.iter().rfind(|text| text.0 == label).unwrap().1.center();
        screen.drag(place, place);
    }
    screen.settle();
    assert!(screen.shows("Choose the action") && !screen.shows("Notes"), "{:?}", screen.texts);
}

#[test]
fn a_state_that_is_not_markov_leads_to_what_it_lacks() {
    let (mut screen, mut dice, mut before) = (Screen::new("tic-tac-toe"), crate::worlds::Dice::new(1), 0);
    let rows = (0..2000).map(|_| {
        let action = dice.below(2);
        format!("desk,{},{},desk\n", ["rest", "work"][action], action + std::mem::replace(&mut before, action))
    });
    screen.open_log("lagged.csv", format!("s,a,r,s2\n{}", String::from_iter(rows)));
    screen.choose("See what it lacks");
    // A reward of 1 means that the action has changed, and frames of the one state would tell nothing.
    screen.wait_for("Remember whether this has happened an odd number of times: being paid 1.");
    assert!(screen.shows("Add the memory") && !screen.shows("Stack"));
}

#[test]
fn a_log_of_boards_opens_on_the_board() {
    let mut screen = Screen::new("tic-tac-toe");
    screen.open_log("games.csv", "State,Action,NextState,Reward\n.........,c7,......X.B,1\n");
    screen.wait_for("X would play c7");
    screen.choose("Next move");
    screen.settle();
    assert!(screen.texts.iter().any(|(text, _)| text.get(6..7) == Some("X") && text.matches('B').count() == 1));
    screen.wait_for("It has never seen this board");
    screen.choose("Take back");
    screen.wait_for("X would play c7");

    // Stacked boards are no boards.
    let slider = screen.find("Frames") + vec2(150.0, 0.0);
    screen.drag(slider, slider);
    screen.wait_for("Search the states");
}

#[test]
fn any_other_log_opens_as_a_table_that_can_be_searched() {
    let mut screen = Screen::new("tic-tac-toe");
    screen.open_log("shop.csv", "s;a;r;s2\nBrowsing;offer;2,5;Basket\nBasket;remind;9;Paid\n");
    screen.choose("Search the states");
    screen.frame(vec![Event::Text("brows".to_owned())]);
    screen.wait_for("1 of 2 states");
    assert!(screen.shows("10.6") && !screen.shows("Basket"));
}

#[test]
fn a_refused_file_leaves_the_open_one_and_can_have_its_columns_named() {
    let mut screen = Screen::new("tic-tac-toe");
    screen.open_log(
        "a.ron",
        "LogAgent(version: 1, method: (alpha: 1, gamma: 1, actions: seen), table: {\"kept\": {\"y\": (1, 1)}})",
    );
    screen.wait_for("kept");
    let log = "s,a,points,s2\nfresh,y,1,z\n";
    screen.open_log("odd.csv", log);
    screen.wait_for("Choose the reward");
    screen.choose("Cancel");
    screen.wait_for("kept");

    screen.open_log("odd.csv", log);
    ["what it earned", "points", "Open"].into_iter().for_each(|label| screen.choose(label));
    screen.wait_for("fresh");

    screen.open_log("bad.csv", "s,a,r,s2\nx,y,none,z\n");
    screen.wait_for("bad.csv:2:3: row 2, column “r”");
}

#[test]
fn the_frames_that_repair_a_log_are_learned_and_saved() {
    let mut screen = Screen::new("tic-tac-toe");
    let swing = "left,go,0,middle\nmiddle,go,0,right\nright,go,1,middle\nmiddle,go,0,left\n".repeat(60);
    screen.open_log("swing.csv", format!("s,a,r,s2\n{swing}"));
    ["Is its state Markov?", "Stack 2 frames"].into_iter().for_each(|label| screen.choose(label));
    screen.wait_for("No evidence");
    screen.settle();
    screen.press_with_control("s");
    screen.until(|_| SAVED.with_borrow(|saved| !saved.is_empty()));
    assert!(String::from_utf8(SAVED.take().remove(0).1).unwrap().contains("left > middle"));
}

#[test]
fn settings_outlive_a_new_choice_of_columns_and_saving_waits_for_them() {
    let mut screen = Screen::new("tic-tac-toe");
    screen.open_log("shop.csv", "ep,s,a,r,done\n1,low,buy,-1,0\n1,high,sell,3,1\n");
    ["Ends its episode", "Open", "Row by row", "Columns…", "Open"].into_iter().for_each(|label| screen.choose(label));
    screen.wait_for("file order is assumed");
    screen.choose("All, as in R");
    screen.press_with_control("s");
    screen.until(|_| SAVED.with_borrow(|saved| !saved.is_empty()));
    let saved = agent::read("a.ron", &String::from_utf8(SAVED.take().remove(0).1).unwrap()).unwrap();
    assert_eq!(saved.method, Method { alpha: Some(Method::USUAL_ALPHA), actions: Actions::All, ..Method::default() });
}

#[test]
fn the_columns_in_use_are_shown_and_none_means_none() {
    let mut screen = Screen::new("tic-tac-toe");
    screen.open_log("shop.csv", "Shop 3\n\ns,a,r,s2,Done\nlow,buy,1,low,yes\n");
    screen.wait_for("Header on line 3");
    assert!(screen.shows("endedDone"), "{:?}", screen.texts);
    screen.choose("Columns…");
    screen.settle();
    let list = screen.find("Ended") + vec2(200.0, 0.0);
    screen.drag(list, list);
    ["None", "Open"].into_iter().for_each(|label| screen.choose(label));
    screen.wait_for("Header on line 3");
    // Never ending, 1 a step is worth 10.
    assert!(!screen.shows("endedDone") && screen.texts.iter().any(|text| text.0 == "10"), "{:?}", screen.texts);
}

#[test]
fn the_header_line_can_be_changed() {
    let mut screen = Screen::new("tic-tac-toe");
    screen.open_log("two.csv", "s,a,r,s2\nstate,action,reward,next\nfresh,y,1,z\n");
    screen.wait_for("was not opened");
    screen.settle();
    screen.type_beside("Header line", "2");
    screen.choose("Try again");
    screen.wait_for("Header on line 2");
}

#[test]
fn each_refusal_has_its_control_and_names_no_flag() {
    let timed = "a,x,1,a,0\na,x,1,a,0\na,x,1,a,1\n".repeat(20);
    for (text, choices) in [
        ("s,a,r,s2\nWorn,x,1,worn\n", &["Merge them"][..]),
        ("note,s,a,r,s2\n,a,x,1,a\nSubtotal,,,1,\n,a,x,1,a\n", &["Leave them out"]),
        ("s\ta\tr\ts2\nx\ty\t1,250\tz\n", &["1,234.5"]),
        (&format!("s,a,r,s2,done\n{timed}"), &["Only cut short"]),
        ("date,s,a,r\n01/02/2024,a,x,1\n02/01/2024,b,x,1\n", &["The log just stops", "Open", "Day first"]),
    ] {
        let mut screen = Screen::new("tic-tac-toe");
        screen.open_log("log.csv", text);
        for choice in choices.iter().chain(&["Try again"]) {
            screen.wait_for(choice);
            assert!(!screen.shows("--"), "{:?}", screen.texts);
            screen.choose(choice);
        }
        screen.wait_for("Header on line 1");
    }
}

#[test]
fn the_example_log_leads_to_its_missing_column_and_a_gain() {
    let mut screen = Screen::new("tic-tac-toe");
    ["Example log", "Check the state", "Add Load"].into_iter().for_each(|label| screen.choose(label));
    screen.wait_for("3 of 3");
    for words in ["A gain is shown", "What to do", "high", "service"] {
        assert!(screen.shows(words), "{words}: {:?}", screen.texts);
    }
}

#[test]
fn a_confounder_can_be_added_to_the_state_or_ignored() {
    let rows = "x,keen,coupon,85,x\nx,keen,coupon,85,x\nx,keen,none,90,x\nx,idle,coupon,5,x\nx,idle,none,10,x\nx,idle,none,10,x\n";
    let (kinds, mut dice) = (Vec::from_iter(rows.split_inclusive('\n')), crate::worlds::Dice::new(1));
    let rows = String::from_iter((0..600).map(|_| kinds[dice.below(kinds.len())]));
    for (choice, header) in [("Add to the state", "states, intent"), ("It was only known after the action", "states")] {
        let mut screen = Screen::new("tic-tac-toe");
        screen.open_log("shop.csv", format!("s,intent,a,r,s2\n{rows}"));
        screen.wait_for("No gain can be claimed");
        screen.choose(choice);
        screen.wait_for("On episodes that it was not learned from");
        assert!(screen.texts.iter().any(|text| text.0 == header), "{:?}", screen.texts);
    }
}

#[test]
fn the_memory_is_found_learned_with_and_saved() {
    let mut screen = Screen::new("tic-tac-toe");
    let run = |run: u32| {
        let [cue, turn] = [run * run / 3 % 2, run / 7 % 2];
        format!("{run},cue{cue},go,0,hall\n{run},hall,go,0,fork\n{run},fork,turn{turn},{},end\n", u8::from(cue == turn))
    };
    screen.open_log("maze.csv", format!("episode,state,action,reward,next\n{}", String::from_iter((0..300).map(run))));
    screen.wait_for("maze.csv");
    for label in ["Memory", "Find the memory", "Learn with this memory"] {
        screen.choose(label);
    }
    screen.wait_for("The state includes a memory of 2 states");
    assert!(screen.shows("Remember whether you have seen cue") && screen.shows("no evidence against"));
    screen.choose("Save agent…");
    screen.until(|_| SAVED.with_borrow(|saved| !saved.is_empty()));
    let saved = agent::read("a.ron", &String::from_utf8(SAVED.take().remove(0).1).unwrap()).unwrap();
    assert!(saved.coding.memory.is_some() && saved.find("fork memory=1").is_some());
    screen.choose("Save as DOT");
    assert_eq!(SAVED.take().remove(0).0, "maze-memory.dot");
    screen.choose("Is its state Markov?");
    screen.wait_for("No evidence");
    screen.choose("its memory");
    screen.wait_for("Add the memory");
}
