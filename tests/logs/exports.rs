//! Exports of a log's features, and in the shape of its world.

use crate::commands::Folder;

/// The shape and values that `export` gives the agent of `log.csv`.
fn array(folder: &Folder, flags: &str) -> (Vec<u64>, Vec<f64>) {
    folder.run("learn log.csv --save a.ron");
    folder.run(&format!("export a.ron q.npy{flags}"));
    let bytes = folder.read_bytes("q.npy");
    let file = npyz::NpyFile::new(&bytes[..]).unwrap();
    (file.shape().to_vec(), file.into_vec().unwrap())
}

#[test]
fn features_follow_the_three_columns_and_only_our_own_table_is_replaced() {
    let folder = Folder::new();
    folder.write("log.csv", "oil level,value,a,r\n1,very old,x,2\n");
    folder.run("learn log.csv --last-row every --state-column 1,2 --save a.ron");
    (0..2).for_each(|_| drop(folder.run("export a.ron q.csv")));
    let table = "state,action,value,oil level,value (now)\noil_level=1 value=very old,x,2,1,very old\n";
    assert_eq!(folder.read("q.csv"), table);
    for ending in ["old,yes\n", "old,\n", "old\n"] {
        folder.write("q.csv", table.replace(")\n", "),checked\n").replace("old\n", ending));
        assert_eq!(folder.call("export a.ron q.csv").0, 1);
    }

    folder.write("log.csv", "wear,a,r\nnew,x,2\nold,x,1\n");
    folder.run("learn log.csv --last-row ends --state-column wear --frames 2 --gamma 0 --save a.ron");
    let table = "state,action,value,wear (1 before),wear\n_ > new,x,2,_,new\nnew > old,x,1,new,old\n";
    assert_eq!(folder.run("export a.ron -"), table);
}

#[test]
fn a_recorded_log_exports_in_the_shape_of_its_world() {
    let folder = Folder::new();
    let worlds: [(_, &[u64]); 5] = [
        ("taxi", &[500, 6]),
        ("mountain-car", &[19, 15, 3]),
        ("cliff", &[48, 4]),
        ("frozen-lake-8x8", &[64, 4]),
        ("blackjack", &[32, 11, 2, 2]),
    ];
    for (scene, shape) in worlds {
        folder.run(&format!("record {scene} --rows 3000 --out log.csv"));
        assert_eq!(array(&folder, "").0, shape, "{scene}");
    }
}

#[test]
fn gymnasium_numbers_and_tuples_need_their_world_named() {
    let folder = Folder::new();
    folder.write("log.csv", "s,a,r,s2,ended\n328,1,-1,228,true\n");
    assert_eq!(array(&folder, "").0, [329, 2]);
    let (shape, values) = array(&folder, " --scene taxi");
    assert_eq!((shape, &values[328 * 6..][..2], values[0]), (vec![500, 6], &[f64::NEG_INFINITY, -1.0][..], 0.0));
    assert!(folder.call("export a.ron q.npy --scene cliff").1.contains("`328`"));

    folder.write("log.csv", "s,a,r,s2,ended\n[9 7],2,-4,[9 8],true\n");
    let (shape, values) = array(&folder, " --scene mountain-car");
    assert_eq!((shape, values[(9 * 15 + 7) * 3 + 2]), (vec![19, 15, 3], -4.0));
}

#[test]
fn numbers_are_recognised_only_if_their_steps_obey_the_world() {
    let folder = Folder::new();
    // In Gymnasium's cliff, action 1 goes right along a row of 12 cells.
    for (stride, shape) in [(1, [48, 4]), (2, [24, 2])] {
        let step = |cell: u32| format!("{cell},1,-1,{}\n", if cell % 12 == 11 { cell } else { cell + stride });
        folder.write("log.csv", "s,a,r,s2\n".to_owned() + &String::from_iter((0..24).map(step)));
        assert_eq!(array(&folder, "").0, shape);
    }
}
