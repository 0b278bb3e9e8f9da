//! Maps as people have them.

use markov_lab::files::builtin;

use super::*;

const LAKE: &str = "S... .H.H ...H H..G";

fn pasted(pasted: &str) -> Result<String, String> {
    draft("S").pasted(pasted).map(|draft| text(&draft)).map_err(|fault| fault.cause)
}

#[test]
fn every_form_of_frozen_lake_gives_the_same_map() {
    for form in [
        "SFFF\nFHFH\nFFFH\nHFFG",
        "\u{feff}\r\n  sfff \r\n\r\n  fhfh\r\n  fffh\r\n  hffg\r\n\r\n",
        "SFFF\rFHFH\rFFFH\rHFFG",
        "S F F F\nF H F H\nF F F H\nH F F G",
        "SFFF FHFH FFFH HFFG",
        "SFFF,FHFH,FFFH,HFFG",
        "SFFF,\nFHFH,\nFFFH,\nHFFG,",
        "Frozen lake\n\nSFFF\nFHFH\nFFFH\nHFFG",
        "Map:\n```text\nSFFF\nFHFH\nFFFH\nHFFG\n```",
        "SFFF   (S: starting point, safe)\nFHFH   (F: frozen surface, safe)\nFFFH\nHFFG   (G: goal)",
        r#"["SFFF", "FHFH", "FFFH", "HFFG"]"#,
        "[SFFF, FHFH, FFFH, HFFG]",
        "[“SFFF”, “FHFH”, “FFFH”, “HFFG”]",
        "\"SFFF\",\n\"FHFH\",\n\"FFFH\",\n\"HFFG\"",
        "\"4x4\": [\n  \"SFFF\",  # the agent's row\n  \"FHFH\",\n  \"FFFH\",\n  \"HFFG\",\n],",
        "gym.make('FrozenLake-v1', desc=['SFFF', 'FHFH', 'FFFH', 'HFFG'], is_slippery=True)",
        "lake = \"\"\"\n    SFFF\n    FHFH\n    FFFH\n    HFFG\n\"\"\"",
        r"'\nSFFF\nFHFH\nFFFH\nHFFG\n'",
        "[[b'S' b'F' b'F' b'F']\n [b'F' b'H' b'F' b'H']\n [b'F' b'F' b'F' b'H']\n [b'H' b'F' b'F' b'G']]",
        "array([['S','F','F','F'], ['F','H','F','H'], ['F','F','F','H'], ['H','F','F','G']], dtype='<U1')",
        "[[S F F F]\n [F H F H]\n [F F F H]\n [H F F G]]",
        "S;F;F;F;\n;;;;\nF;H;F;H;\nF;F;F;H;\nH;F;F;G;",
        "\"S\",\"F\",\"F\",\"F\"\n\"F\",\"H\",\"F\",\"H\"\n\"F\",\"F\",\"F\",\"H\"\n\"H\",\"F\",\"F\",\"G\"",
        "S\t\t\t\n\tH\t\tH\n\t\t\tH\nH\t\t\tG\n",
        builtin::find("frozen-lake").unwrap().text,
    ] {
        assert_eq!(pasted(form).as_deref(), Ok(LAKE), "{form}");
    }
}

#[test]
fn spaces_are_floor_in_a_maze_that_has_no_other() {
    assert_eq!(pasted("  #####\n  #S G#\n  # # #\n  ###").as_deref(), Ok("##### #S.G# #.#.# ###.."));
    assert_eq!(pasted("['####', '#S G']").as_deref(), Ok("#### #S.G"));
    assert_eq!(pasted("# # #\nS K G").as_deref(), Ok("### SKG"));
    assert_eq!(pasted("S  G").as_deref(), Ok("S..G"));
    assert!(pasted("S  G\nF  F").is_err_and(|cause| cause.contains("write . for floor")));
}

#[test]
fn a_fault_is_named() {
    for (form, cause) in [
        (" \n", "there is no map here"),
        ("[]", "there is no map here"),
        ("...\n..G", "no start"),
        ("S..\n.G", "row 2 has 2 cells"),
        ("S##\n#G", "row 2 has 2 cells"),
        ("S.q\n..G", "unknown symbol `q`"),
        ("SKK", "more than one key"),
        ("{'a': ['SF', 'FG'], 'b': ['SH', 'FG']}", "2 lists"),
        (&"S".repeat(257), "at most 256 × 256"),
        (&"S\n".repeat(600_000), "too much for a map"),
    ] {
        assert!(pasted(form).is_err_and(|said| said.contains(cause)), "{cause}: {:?}", pasted(form));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_map_survives_any_notation(map in maps("..#GXH~DA"), between in prop::sample::select(vec!["", " ", ",", "\t", "; "])) {
        let rows: Vec<Vec<String>> = map.split(' ').map(|row| row.chars().map(String::from).collect()).collect();
        let lines: Vec<String> = rows.iter().map(|row| row.join(between)).collect();
        for form in [lines.join("\n"), lines.join("\r\n\r\n").to_lowercase(), format!("{rows:?}"), format!("{:#?}", draft(&map).rows())] {
            prop_assert_eq!(pasted(&form), Ok(map.clone()), "{}", form);
        }
    }

    #[test]
    fn any_text_gives_a_valid_map_or_a_cause(form in prop::collection::vec(prop::sample::select("SSG.#é“\"'[](),/ \t\n\u{a0}".chars().collect::<Vec<_>>()), 0..20)) {
        match pasted(&String::from_iter(form)) {
            Ok(map) => prop_assert!(spec(&map).rule().is_ok()),
            Err(cause) => prop_assert!(!cause.is_empty()),
        }
    }
}
