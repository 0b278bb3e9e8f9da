//! Share links.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use markov_lab::files::{builtin, link, scene};

use crate::{LINK, refusal, sample};

#[test]
fn a_link_carries_any_scene_in_characters_that_survive_a_message() {
    for mut scene in builtin::ALL.iter().map(|builtin| builtin.scene()).chain([sample().scene]) {
        (scene.seed, scene.training.gamma) = (u64::MAX, 0.1 + 0.2);
        let fragment = link::write(&scene);
        assert!(fragment.len() < 2000 && fragment.chars().all(|it| it.is_ascii_alphanumeric() || "-_=&".contains(it)));
        assert_eq!(link::read(&format!("https://example.org/lab/#{fragment}")).unwrap().unwrap().scene, scene);
    }
}

#[test]
fn a_link_may_name_a_scene_a_seed_and_embedding() {
    let scene = link::read("#Scene=Pong&seed=9&embed").unwrap().unwrap().scene;
    assert_eq!((scene.name.as_str(), scene.seed), ("pong", 9));
    assert!(link::is_embed("#scene=pong&embed") && !link::is_embed("#scene=pong&embed=0") && !link::is_embed(""));
    assert!(link::read("").unwrap().is_none() && link::read("#embed").unwrap().is_none());
}

#[test]
fn a_wrong_link_gets_its_cause() {
    for (fragment, words) in [
        ("scene=pnog", "did you mean `pong`?"),
        ("scene=pong&seed=x", "seed"),
        ("pong", "#scene=pong"),
        ("v=2&data=AAAA", "later release"),
    ] {
        assert!(refusal(link::read(fragment)).cause.contains(words), "{fragment}");
    }
}

#[test]
fn a_link_that_is_cut_off_never_opens_something_else() {
    let whole = LINK.trim();
    for end in whole.find("v=1").unwrap() + 3..whole.len() {
        assert!(refusal(link::read(&whole[..end])).cause.contains("cut off"), "{end}");
    }
}

#[test]
fn a_link_cannot_unpack_past_the_limit_on_scenes() {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; scene::MAX_BYTES as usize + 1], 1);
    assert!(refusal(link::read(&format!("v=1&data={}", URL_SAFE_NO_PAD.encode(packed)))).cause.contains("damaged"));
}
