//! A log reads the same however it was saved.

use markov_lab::files::log::{Decimal, Dialect, LastRow, Options, Remedy, Role, Separator};
use proptest::prelude::*;

use crate::{naming, read, read_with, rows, seeded};

fn rewards(text: &str) -> Vec<f64> {
    read(text).unwrap().rows.iter().map(|row| row.reward).collect()
}

macro_rules! forms {
    ($($name:ident: $text:literal,)*) => {$(
        #[test]
        fn $name() {
            assert_eq!(rows(&read($text).unwrap()), [("007", "go", 0.5, "NA"), ("NA", "stay", -1.0, "7")]);
        }
    )*};
}

forms! {
    plain: "state,action,reward,next_state\n007,go,0.5,NA\nNA,stay,-1,7\n",
    without_a_last_line_end: "state,action,reward,next_state\n007,go,0.5,NA\nNA,stay,-1,7",
    r_write_csv: "\"\",\"State\",\"Action\",\"NextState\",\"Reward\"\n\"1\",\"007\",\"go\",NA,0.5\n\"2\",\"NA\",\"stay\",\"7\",-1\n",
    r_write_csv2: "\"\";\"State\";\"Action\";\"Reward\";\"NextState\"\n\"1\";\"007\";\"go\";0,5;\"NA\"\n\"2\";\"NA\";\"stay\";-1;\"7\"\n",
    r_write_table: "\"s\" \"a\" \"r\" \"s_new\"\n\"1\" \"007\" \"go\" 0.5 \"NA\"\n\"2\" \"NA\" \"stay\" -1 \"7\"\n",
    r_write_table_of_resampled_rows: "\"s\" \"a\" \"r\" \"s_new\"\n\"2\" \"007\" \"go\" 0.5 \"NA\"\n\"2.1\" \"NA\" \"stay\" -1 \"7\"\n",
    pandas_index: ",state,action,reward,next_state\n0,007,go,0.5,NA\n1,NA,stay,-1.0,7\n",
    excel: "\u{feff}State,Action,Reward,Next state,,\r\n007,go,0.5,NA,,\r\nNA,stay,-1,7,,\r\n,,,,,\r\n,,,,,\r\n\r\n",
    a_title: "\u{feff}\"Games, 5\" board,,,\r\n,,,\r\n\r\nstate,action,reward,next_state\r\n007,go,0.5,NA\r\nNA,stay,-1,7\r\n",
    a_title_with_the_words_of_a_header: "state action reward next\ns;a;r;s'\n007;go;0.5;NA\nNA;stay;-1;7\n",
    old_mac_line_ends: "Games\rstate,action,reward,next_state\r007,go,0.5,NA\rNA,stay,-1,7\r",
    tabs: "state\taction\treward\tnext_state\n007\tgo\t0,5\tNA\nNA\tstay\t−1\t7\n",
    spaces_after_commas: "state, action, reward, next_state\n007, go, 0.5, NA \nNA , \"stay\", -1, 7\n",
    spaces_in_the_rows_only: "state,action,reward,next_state\n007, go, 0.5, NA\nNA, stay, -1,  7\n",
    no_break_spaces: "state,action,reward,next_state\n007,go,0.5,NA\u{a0}\nNA,stay,-1,7\n",
    any_order_and_case: "REWARD (points),note,S_NEW,Act,OBS\n5e-1,\"a, b\",NA,go,007\n-1,,7,stay,NA\n",
    a_trailing_underscore: "s,a,r,s_\n007,go,0.5,NA\nNA,stay,-1,7\n",
    dollars: "s,a,r,s2\n007,go,$0.50 ,NA\nNA,stay,($1.00),7\n",
    euros: "Zustand;Aktion;Belohnung;Folgezustand\n007;go;0,50\u{a0}€;NA\nNA;stay;-1,00 €;7\n",
    reais: "Estado;Ação;Recompensa;Próximo estado\n007;go;R$ 0,50;NA\nNA;stay;-R$ 1,00;7\n",
    percentages: "s,a,r,s2\n007,go,50%,NA\nNA,stay,-100%,7\n",
    a_row_of_totals: "day,s,a,r,s2\n1,007,go,0.5,NA\n2,NA,stay,-1,7\nTotal,,,-0.5,\n",
    joined_files: "state,action,reward,next_state\n007,go,0.5,NA\n\n\u{feff}state,action,reward,next_state\nNA,stay,-1,7\n",
}

#[test]
fn one_row_is_a_log() {
    assert_eq!(rows(&read("s,a,r,s2\nx,y,1,z").unwrap()), [("x", "y", 1.0, "z")]);
}

#[test]
fn flags_name_the_columns_and_outrank_usual_names() {
    let columns =
        naming(&[(Role::State, "antes"), (Role::Action, "AÇÃO"), (Role::Reward, "state"), (Role::Next, "depois")]);
    assert_eq!(rows(&read_with("depois,ação,antes,state\nb,x,a,2\n", &columns).unwrap()), [("a", "x", 2.0, "b")]);
}

#[test]
fn a_quote_may_follow_a_space() {
    let log = read("s, a, r, s2\n\"(0, 1)\", 0, 1, \"(0, 2)\"\n").unwrap();
    assert_eq!(rows(&log), [("(0, 1)", "0", 1.0, "(0, 2)")]);
}

#[test]
fn the_spaces_of_a_board_are_not_padding() {
    let log = read("s,a,r,s2\n   ,0,0,X  \n   ,1,0, X \n").unwrap();
    assert_eq!(rows(&log), [("   ", "0", 0.0, "X  "), ("   ", "1", 0.0, " X ")]);
}

#[test]
fn the_file_shows_which_mark_groups_thousands() {
    assert_eq!(rewards("s;a;r;s2\nx;y;1.250;x\nx;y;0,5;x\nx;y;-1.234,5;x\n"), [1250.0, 0.5, -1234.5]);
    assert_eq!(rewards("s;a;r;s2\nx;y;1.250;x\nx;y;0.5;x\n"), [1.25, 0.5]);
    assert_eq!(rewards("s;a;r;s2\nx;y;1,125;x\n"), [1.125]);
    assert_eq!(rewards("s,a,r,s2\nx,y,\"1,250\",x\nx,y,0.5,x\n"), [1250.0, 0.5]);
    let columns = Options { decimal: Some(Decimal::Comma), ..Options::default() };
    assert_eq!(read_with("s\ta\tr\ts2\nx\ty\t1,250\tx\n", &columns).unwrap().rows[0].reward, 1.25);
}

#[test]
fn the_separator_does_not_settle_the_mark_of_money() {
    for (separator, cell) in [(",", "1.500 €"), ("\t", "R$ 1.500"), (";", "$1,500")] {
        let text = |other: &str| format!("s|a|r|s2\nx|y|{cell}|x\nx|y|{other}|x\n").replace('|', separator);
        assert_eq!(read(text("900 €")).unwrap_err().remedies, [Remedy::Decimal], "{cell}");
        let (other, value) = if separator == ";" { ("$0.50", 0.5) } else { ("1.000.000 €", 1e6) };
        assert_eq!(rewards(&text(other)), [1500.0, value]);
    }
}

#[test]
fn episodes_and_ends_are_read() {
    let header = "Episode,s,a,r,s2,Done\n";
    let log =
        read(format!("{header}b,x,y,0,x,\n,x,y,0,,TRUE\na,x,y,0,x,0\nb,x,y,0,x,1.0\n{header}b,x,y,0,x,no\n")).unwrap();
    let found: Vec<_> = log.rows.iter().map(|row| (row.episode, row.ended)).collect();
    assert_eq!(found, [(0, false), (0, true), (1, false), (0, true), (2, false)]);
    assert!(log.has_episodes);
}

#[test]
fn a_time_out_is_no_true_end() {
    for header in ["done,truncated", "terminated,done"] {
        let rows = if header.starts_with("done") { "x,y,0,x,1,1\nx,y,0,x,1,0" } else { "x,y,0,x,0,1\nx,y,0,x,1,1" };
        let log = read(format!("s,a,r,s2,{header}\n{rows}")).unwrap();
        assert_eq!([log.rows[0].ended, log.rows[1].ended], [false, true], "{header}");
    }
}

#[test]
fn only_a_free_column_with_a_known_name_marks_time_outs() {
    let columns = naming(&[(Role::State, "s,timeouts"), (Role::Next, "s2,left")]);
    assert!(read_with("s,timeouts,a,r,s2,left,done\nx,1,y,0,x,1,1\n", &columns).unwrap().rows[0].ended);
    assert!(read("s,a,r,s2,done,timeout_ms,untruncated\nx,y,0,x,1,1,1\n").unwrap().rows[0].ended);
    let columns = naming(&[(Role::Ended, "abandoned")]);
    assert!(read_with("s,a,r,s2,abandoned,truncated\nx,y,0,x,1,1\n", &columns).unwrap().rows[0].ended);
}

#[test]
fn a_state_may_have_several_columns() {
    let columns = naming(&[(Role::State, "age group,now"), (Role::Next, "Age group, then")]);
    let log = read_with("Age group,Now,a,r,Then\nold,ill,x,1,well\n", &columns).unwrap();
    assert_eq!(rows(&log), [("Age_group=old Now=ill", "x", 1.0, "Age_group=old Now=well")]);
}

#[test]
fn a_header_with_its_own_names_is_found_under_any_title() {
    let propose = |text: &[u8]| Dialect::propose("log.csv", text, &Options::default()).map(|it| it.dialect);
    for title in
        ["Hall 3, line 2, 2024;;;\n;;;\n", "Exported;2026-03-01;by;planning\n\n", "Plant;North;Shift;Early\nx\n"]
    {
        let dialect = propose(format!("{title}von;tat;lohn;nach\nx;y;1,5;z\nz;y;2,5;x\nx;y;3;z\n").as_bytes()).unwrap();
        assert_eq!((dialect.first_line, dialect.separator), (3, Separator::Semicolon), "{title}");
        assert_eq!(dialect.names, ["von", "tat", "lohn", "nach"]);
    }
    assert!(propose(b"Dia;Estado;A\xe7\xe3o;Lucro\n1;2;3;4\n").unwrap_err().fault.cause.contains("UTF-8"));
}

#[test]
fn the_header_line_and_the_separator_can_be_said() {
    let text = "s,a,r,s2\ns;a;r;s2\nx,1;y;2;z\n";
    for options in [
        Options { header_line: Some(2), ..Options::default() },
        Options { separator: Some(Separator::Semicolon), ..Options::default() },
    ] {
        assert_eq!(rows(&read_with(text, &options).unwrap()), [("x,1", "y", 2.0, "z")]);
    }
    let error = read_with(text, &Options { header_line: Some(9), ..Options::default() }).unwrap_err();
    assert_eq!(error.fault.cause, "there is no header on line 9");
}

#[test]
fn columns_go_by_position_with_a_header_or_without() {
    let options = naming(&[(Role::State, "1"), (Role::Action, "2"), (Role::Reward, "4"), (Role::Next, "3")]);
    for above in ["", "von,tat,nach,lohn\n", "Hall 3\n"] {
        let log = read_with(format!("{above}1.0,2.0,3.0,4.0\n3.0,2.0,1.0,-1.0\n"), &options).unwrap();
        assert_eq!(rows(&log), [("1", "2", 4.0, "3"), ("3", "2", -1.0, "1")], "{above}");
    }
    // These are the names that pandas gives to columns that have none.
    let options = naming(&[(Role::State, "0"), (Role::Action, "1"), (Role::Reward, "2"), (Role::Next, "3")]);
    assert_eq!(rows(&read_with(",0,1,2,3\n0,5,6,7,8\n", &options).unwrap()), [("5", "6", 7.0, "8")]);
}

#[test]
fn numpy_savetxt_reads_with_either_separator() {
    let table = "# state action reward next_state done\n\
        0.000000000000000000e+00 1.000000000000000000e+00 5.000000000000000000e-01 1.000000000000000000e+01 1.000000000000000000e+00\n";
    for text in [table.to_owned(), table.replace(' ', ",").replace("#,", "# ")] {
        let log = read(&*text).unwrap();
        assert_eq!((rows(&log), log.rows[0].ended), (vec![("0", "1", 0.5, "10")], true), "{text}");
    }
}

#[test]
fn none_means_none_for_every_role() {
    let text = "episode,step,s,a,r,s2,done,truncated\n1,2,x,p,1,q,1,1\n2,1,y,q,2,q,1,1\n";
    let mut options = Options { last_row: Some(LastRow::Cut), ..Options::default() };
    Role::ALL[1..].iter().for_each(|&role| options.columns[role] = Some(vec!["None".to_owned()]));
    let log = read_with(text, &options).unwrap();
    assert_eq!(rows(&log), [("x", "step", 0.0, "y"), ("y", "step", 0.0, "")]);
    assert!(!log.has_episodes && log.rows.iter().all(|row| !row.ended));
    assert!(read_with(text, &naming(&[(Role::State, "none")])).is_err());
}

proptest! {
    #![proptest_config(seeded())]

    /// Repeated until the file is longer than any buffer, so that every kind of byte falls on a boundary.
    #[test]
    fn any_quoted_label_comes_back_as_written(
        labels in prop::collection::vec("[a-cé \t,;\"\n']{1,8}", 3),
        separator in prop::sample::select(&[",", ";", "\t", ", ", " | "][..]),
        end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
        times in prop::sample::select(&[1, 1, 1, 1, 1, 1, 1, 9000][..]),
    ) {
        let cells: Vec<String> = labels.iter().map(|label| format!("\"{}\"", label.replace('"', "\"\""))).collect();
        let row = format!("{}{separator}2{end}", cells.join(separator));
        let log = read(["s", "a", "s2", "r"].join(separator) + end + &row.repeat(times)).unwrap();
        prop_assert_eq!(rows(&log), vec![(&*labels[0], &*labels[1], 2.0, &*labels[2]); times]);
    }
}
