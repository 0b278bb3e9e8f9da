//! What is copied on one desk, and pasted on another.

use markov_lab::{
    experiment::Lesson,
    files::{builtin, link},
};

use crate::{map::corridor, screen::Screen};

/// Another window, into which the link of `sender` was pasted along with the message around it.
fn recipient(sender: &mut Screen) -> Screen {
    sender.press("l");
    let mut recipient = Screen::new("pong");
    recipient.paste(&format!("Homework #2!\n{}.\nSee you", sender.copied.as_ref().unwrap()));
    recipient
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
    assert!(!recipient.lab().is_unsaved());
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
