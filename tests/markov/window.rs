//! The check in the window, driven through its widgets.

use bevy::ecs::system::RunSystemOnce;
use markov_lab::{
    experiment::TabId,
    files::builtin,
    render::Display,
    ui::{self, Contents, Interface, Opened},
};

use crate::screen::Screen;

fn open(screen: &mut Screen, tab: TabId) {
    screen.app.world_mut().resource_mut::<Interface>().tab = Some(tab);
    screen.settle();
}

#[test]
fn a_failure_is_explained_and_repaired() {
    let mut screen = Screen::new("key-door");
    screen.train();
    screen.until(|screen| screen.shows("best possible for position 0%"));
    let process = screen.lab().experiment.agents[0].process.clone();
    let hatched = (0..).zip(&screen.app.world().resource::<Display>().shaded[0]).filter(|row| *row.1);
    assert_eq!(hatched.map(|row| process.label(row.0)).collect::<Vec<_>>(), ["r0c4"]);

    screen.click("✗ Not Markov");
    screen.settle();
    assert!(screen.shows("left ×3, right ×4") && screen.shows("No amount of training can help"));

    screen.click("Add key");
    screen.until(|screen| screen.lab().is_trained() && screen.shows("✓ Markov"));
    assert_eq!(screen.lab().run(0).curve.last().unwrap().score.success_rate, Some(1.0));
    assert!(screen.app.world().resource::<Display>().shaded.iter().flatten().all(|hatched| !hatched));
}

#[test]
fn every_scene_gets_a_verdict_and_then_rests() {
    for builtin in builtin::ALL {
        let mut screen = Screen::new(builtin.name);
        open(&mut screen, TabId::Markov);
        assert!(screen.shows("✓ Markov") || screen.shows("✗ Not Markov"), "{}", builtin.name);

        // Hiding a feature puts a witness on each world's own view.
        let hide = screen.texts.iter().find(|text| text.0.starts_with("Hide ")).map(|text| text.0.clone());
        if let Some(hide) = hide {
            screen.click(&hide);
            screen.until(|screen| !screen.shows(&hide) && !screen.shows("Checking"));
            screen.frames(300);
        }
    }
}

#[test]
fn with_a_log_open_the_tab_is_about_the_log_unless_the_scene_is_asked_for() {
    let mut screen = Screen::new("key-door");
    let swing = "left,go,0,middle\nmiddle,go,0,right\nright,go,1,middle\nmiddle,go,0,left\n".repeat(60);
    let contents = Contents::Memory(format!("s,a,r,s2\n{swing}").as_bytes().into());
    let opened = Opened { name: "swing.csv".to_owned(), contents };
    let open = move |cx: ui::PanelContext| ui::open(&cx, &opened);
    screen.app.world_mut().run_system_once(open).unwrap();
    screen.until(|screen| screen.shows("Q-table"));
    let (log, scene) = ("the previous state was left", "left ×3, right ×4");
    let mut follow = |labels: &[&str], wanted: &str, unwanted: &str| {
        for label in labels {
            screen.settle();
            screen.click(label);
        }
        screen.until(|screen| screen.shows(wanted));
        screen.frames(20);
        assert!(screen.shows(wanted) && !screen.shows(unwanted) && !screen.shows("--"), "{labels:?}");
    };
    follow(&["Markov"], log, scene);
    follow(&["Scene: Key and door"], scene, log);
    follow(&["Stage", "Markov"], log, scene);
    follow(&["Stage", "✗ Not Markov"], scene, log);
    follow(&["Log: swing.csv", "Stack 2 frames"], "No evidence", log);
    follow(&["Stage", "See why position is not Markov."], scene, "No evidence");
    follow(&["Stage", "Checkpoints", "Key and door", "Markov"], scene, "No evidence");
    follow(&["Log", "Markov"], "No evidence", scene);
}

#[test]
fn the_summary_is_measured() {
    let mut screen = Screen::new("checkpoints");
    open(&mut screen, TabId::Summary);
    let count = |label: &str| screen.texts.iter().filter(|text| text.0 == label).count();
    assert_eq!([count("100%"), count("0%"), count("Without it, best possible")], [3, 4, 2]);
}

#[test]
fn a_pomdp_file_opens_on_the_stage_and_its_belief_follows_a_step() {
    let mut screen = Screen::new("pong");
    let opened = Opened {
        name: "valves.pomdp".to_owned(),
        contents: Contents::Memory(crate::pomdp_files::VALVES.as_bytes().into()),
    };
    crate::screen::PICKED.set(Some(opened));
    screen.press_with_control("o");
    screen.until(|screen| screen.shows("The best possible value of each belief") && screen.shows("50%"));
    screen.press("r");
    screen.until(|screen| screen.shows("Took probe") && screen.shows("100%"));
}

#[test]
fn the_memory_tab_charts_what_memory_is_worth_and_gives_the_best_to_the_agent() {
    let mut screen = Screen::tall("tiger");
    screen.click("Memory");
    screen.until(|screen| screen.shows("The best controller with 3 memory states is worth 19.3714."));
    screen.frames(2);
    assert!(screen.shows("in state 2") && screen.shows("Save the memory"), "{:?}", screen.texts);
    assert!(screen.shows("Optimum under beliefs: 19.4") && screen.shows("−20"));
    screen.click("Give it this 3-state memory");
    screen.until(|screen| screen.lab().experiment.agents[0].process.observer().memory_states() == 3);
}
