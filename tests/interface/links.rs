//! What is copied in one window, and pasted in another.

use markov_lab::{
    experiment::Lesson,
    files::{builtin, link},
    sim::{Request, Requests},
    ui,
};

use crate::{
    map::corridor,
    screen::{CLIPBOARD, Screen},
};

/// Another window, into which the link of `sender` was pasted along with the message around it.
fn recipient(sender: &mut Screen) -> Screen {
    sender.press("l");
    let mut recipient = Screen::new("pong");
    recipient.paste(&format!("Homework #2!\n{}.\nSee you", sender.copied.as_ref().unwrap()));
    recipient
}

#[test]
fn a_painted_cliff_keeps_its_chart_and_opens_in_the_full_lab_for_a_newcomer() {
    let mut sender = Screen::new("cliff");
    sender.click("Map");
    sender.press("d");
    sender.press("l");
    let mut newcomer = Screen::first_visit(markov_lab::sim::Document::builtin(&builtin::ALL[0]), |_| {});
    newcomer.paste(sender.copied.as_ref().unwrap());
    newcomer.settle();
    assert!(newcomer.shows("Who learns this map best?") && newcomer.shows("Settings"), "{:?}", newcomer.texts);
    assert_eq!(newcomer.lab().scene().lesson.chart, Some(markov_lab::experiment::Metric::TrainingReturn));
}

#[test]
fn an_edited_map_arrives_with_its_seed() {
    let mut sender = corridor();
    sender.edit(|scene| scene.seed = 7);
    sender.press("d");
    let mut recipient = recipient(&mut sender);
    assert_eq!(recipient.lab().scene(), sender.lab().scene());
    assert!(recipient.shows("What must an agent see to solve this map?"));
    recipient.click("Back to the built-in scene");
    assert_eq!(*recipient.lab().scene(), builtin::find("key-door").unwrap().scene());
    assert!(!recipient.lab().is_unsaved() && !recipient.shows("Undo edits"));
    recipient.click("Or, with no memory, let it see the key.");
    assert!(recipient.lab().is_unsaved() && ui::unsaved(recipient.app.world()).is_empty());
}

#[test]
fn a_lesson_that_is_gone_does_not_come_back() {
    let mut sender = Screen::new("key-door");
    sender.edit(|scene| scene.lesson = Lesson::default());
    assert_eq!(recipient(&mut sender).lab().scene().lesson, Lesson::default());
}

#[test]
fn a_conclusion_arrives_only_where_the_sender_saw_it() {
    for (more, frames, is_shown) in [("", 1, true), ("", 2, false), (" Mine.", 1, true), (" Mine.", 2, false)] {
        let mut sender = Screen::new("key-door");
        sender.edit(|scene| {
            scene.lesson.notice += more;
            scene.agents[0].frames = frames;
        });
        let mut recipient = recipient(&mut sender);
        for screen in [&mut sender, &mut recipient] {
            screen.train();
            assert_eq!(screen.shows("no amount of training"), is_shown, "{more} {frames}");
        }
    }
}

#[test]
fn later_links_lead_to_the_host_of_one_that_was_pasted() {
    let mut screen = corridor();
    screen.paste("<https://example.org/lab/#scene=cliff>");
    assert!(screen.lab().slot == "cliff" && !screen.shows("The map as text"));
    screen.press("l");
    let whole = format!("https://example.org/lab/#{}", link::write(screen.lab().scene()));
    assert_eq!(screen.copied, Some(whole));
}

#[test]
fn a_link_that_was_cut_off_says_so_and_a_map_is_no_link() {
    let mut screen = corridor();
    screen.paste("#scene=pong&v=1&data=eNqNUs");
    assert!(screen.lab().slot == "key-door" && screen.shows("cut off"));
    screen.paste("#S.G#");
    assert!(screen.shows("The map as text"));
}

#[test]
fn a_link_takes_the_place_of_its_namesake_only_if_nothing_was_done_there() {
    let deeds: [fn(&mut Screen); 6] = [
        |_| {},
        |screen| screen.edit(|scene| scene.seed = 9),
        |screen| screen.edit(|scene| scene.seeds += 1),
        |screen| screen.edit(|scene| scene.set(None, "alpha", "0.33").unwrap()),
        |screen| screen.edit(|scene| scene.agents[0].frames = 2),
        |screen| screen.press("s"),
    ];
    for (index, deed) in deeds.into_iter().enumerate() {
        let mut screen = Screen::new("cliff");
        deed(&mut screen);
        screen.frames(3);
        let before = (screen.lab().scene().clone(), screen.lab().is_untouched());
        CLIPBOARD.set(Some("#scene=cliff&seed=5".to_owned()));
        screen.press_with_control("v");
        assert_eq!((screen.lab().scene().seed, screen.lab().slot == "cliff"), (5, index == 0), "{index}");
        screen.paste("#scene=cliff&seed=6");
        if index > 0 {
            screen.app.world().resource::<Requests>().send(Request::Switch("cliff".to_owned()));
            screen.frames(1);
            assert_eq!((screen.lab().scene().clone(), screen.lab().is_untouched()), before);
        }
    }
}

#[test]
fn a_link_opens_wherever_a_mail_program_wrapped_it() {
    let mut scene = builtin::find("frozen-lake-8x8").unwrap().scene();
    scene.seed = 77;
    for fragment in [link::write(&scene), "scene=frozen-lake-8x8&seed=77".to_owned()] {
        for (first, wrap) in (0..25).flat_map(|first| ["\n", " \r\n", "\n> ", "\r\n> > "].map(|wrap| (first, wrap))) {
            let lines = fragment.as_bytes()[first..].chunks(60).map(|line| str::from_utf8(line).unwrap());
            let wrapped = [&fragment[..first]].into_iter().chain(lines).collect::<Vec<_>>().join(wrap);
            let message = format!("Try https://example.org/#{wrapped}{wrap}{} it goes", &"Hereabouts"[..first % 4 + 1]);
            let (address, found) = link::find(&message).unwrap();
            assert_eq!(address, Some("https://example.org/"));
            for fragment in [found, wrapped.replace(' ', "%20").replace('>', "%3E"), wrapped] {
                assert_eq!(link::read(&fragment).unwrap().unwrap().scene, scene, "{message}");
            }
        }
    }
    assert_eq!(link::find("#scene=frozen-lake\n-8x8\nBye").unwrap().1, "scene=frozen-lake-8x8");
    assert_eq!(link::find("#scene=pong&seed=1\n2 more things").unwrap().1, "scene=pong&seed=1");
    assert!(link::read(&link::find("#scene=pong\n> &v=1&data=eNqNUs\n> Bye").unwrap().1).is_err());
}
