//! Rewards, exits, teleports, wind, diagonal moves, bumps and uneven slip, and the textbook's grids that use them.

use markov_lab::files::link;

use super::*;

/// What may follow the action called `action` in a `cell`: the probability, the next cell and the reward.
fn follows(model: &Model, cell: &str, action: &str) -> Vec<(f64, String, f64)> {
    let action = model.description.actions.iter().position(|name| name == action).unwrap();
    let outcomes = model.outcomes(state(model, cell), action).iter();
    outcomes.map(|outcome| (outcome.probability, model.label(outcome.next), outcome.reward)).collect()
}

#[track_caller]
fn assert_leads(model: &Model, cell: &str, action: &str, next: &str, reward: f64) {
    assert_eq!(follows(model, cell, action), [(1.0, next.to_owned(), reward)], "{action} from {cell}");
}

#[track_caller]
fn assert_values(model: &Model, values: &Values, cells: &[&str], expected: &[f64], tolerance: f64) {
    for (cell, expected) in cells.iter().zip(expected) {
        assert_near(values.v(state(model, cell)), *expected, tolerance);
    }
}

/// The built-in scene `name` after so many `steps` of its lesson.
fn after(name: &str, steps: usize) -> Experiment {
    let mut scene = built_in(name).scene;
    for step in &scene.lesson.steps.clone()[..steps] {
        step.settings().into_iter().for_each(|(key, value)| scene.set(None, key, value).unwrap());
    }
    Experiment::new(scene).unwrap()
}

/// The optimal value of the start of `experiment`, under its own γ.
fn start_value(experiment: &Experiment) -> f64 {
    let model = model_of(experiment);
    optimal(&model, experiment.scene.training.gamma).v(model.start_weights()[0].1)
}

#[test]
fn the_teleports_have_the_values_of_example_3_5() {
    let (model, top) = (model_of(&built_in("teleports")), ["r0c0", "r0c1", "r0c2", "r0c3", "r0c4"]);
    assert_values(&model, &uniform(&model, 0.9), &top, &[3.308996, 8.789292, 4.427619, 5.322368, 1.492179], 1e-6);
    assert_values(&model, &optimal(&model, 0.9), &top, &[21.977485, 24.419428, 21.977485, 19.419428, 17.477485], 1e-6);
}

#[test]
fn the_exits_have_their_published_values_before_and_after_the_lessons_step() {
    let cells = ["r0c0", "r0c1", "r0c2", "r2c0"];
    for (steps, expected) in
        [(0, [0.644969, 0.744380, 0.847766, 0.490684]), (4, [0.811558, 0.867808, 0.917808, 0.705308])]
    {
        let experiment = after("exits", steps);
        let model = model_of(&experiment);
        assert_values(&model, &optimal(&model, experiment.scene.training.gamma), &cells, &expected, 1e-6);
    }
}

#[test]
fn the_windy_way_takes_15_steps_and_7_with_diagonal_moves() {
    assert_near(start_value(&built_in("windy")), -15.0, 1e-9);
    assert_near(start_value(&after("windy", 4)), -7.0, 1e-9);
}

#[test]
fn wind_and_kings_moves_follow_the_textbooks_formula_in_every_cell() {
    const WIND: [i32; 10] = [0, 0, 0, 1, 1, 1, 2, 2, 1, 0];
    let mut scene = built_in("windy").scene;
    scene.set(None, "world.actions", "up-left,up,up-right,left,stay,right,down-left,down,down-right").unwrap();
    scene.set(None, "world.gusts", "0.5").unwrap();
    let model = model_of(&Experiment::new(scene).unwrap());
    let acting = Vec::from_iter((0..model.states() as u32).filter(|&state| !model.legal(state).is_empty()));
    assert_eq!(acting.len(), 69);
    for (state, action) in acting.into_iter().flat_map(|state| (0..9).map(move |action| (state, action))) {
        let (row, column) = (model.features(state)[0] as i32 / 10, model.features(state)[0] as i32 % 10);
        let wind = WIND[column as usize];
        let gusts = if wind == 0 { vec![(1.0, 0)] } else { vec![(0.25, wind - 1), (0.5, wind), (0.25, wind + 1)] };
        let cell = |wind: i32| (row + action / 3 - 1 - wind).clamp(0, 6) * 10 + (column + action % 3 - 1).clamp(0, 9);
        let found =
            model.outcomes(state, action as usize).iter().map(|it| (it.probability, model.features(it.next)[0] as i32));
        assert!(
            found.eq(gusts.into_iter().map(|(probability, wind)| (probability, cell(wind)))),
            "r{row}c{column}, {action}"
        );
    }
}

#[test]
fn example_4_1_has_its_whole_numbers() {
    let model = model(r#"Grid(map: ["GSSS", "SSSS", "SSSS", "SSSG"], rewards: (step: -1, goal: -1))"#);
    assert_values(
        &model,
        &uniform(&model, 1.0),
        &["r0c1", "r0c2", "r0c3", "r1c1"],
        &[-14.0, -20.0, -22.0, -18.0],
        1e-6,
    );
}

#[test]
fn the_bridge_is_crossed_only_when_it_is_not_slippery() {
    let start = |slip: f64| {
        let model = model(&format!(
            r##"Grid(map: ["#.....#", ".S.....", "#.....#"], slip: {slip}, rewards: (step: 0), pieces: [
                Exit(at: "r0", reward: -100), Exit(at: "r2", reward: -100), Exit(at: "r1c0", reward: 1), Exit(at: "r1c6", reward: 10),
            ])"##
        ));
        optimal(&model, 0.9).v(state(&model, "r1c1"))
    };
    assert_near(start(0.0), 10.0 * 0.9 * 0.9 * 0.9 * 0.9 * 0.9, 1e-9);
    assert_near(start(0.2), 0.9 * (0.8 * 1.0 - 0.2 * 100.0), 1e-9);
}

#[test]
fn a_reward_replaces_the_tiles_own_and_a_bump_has_its_price() {
    let model = model(
        r##"Grid(map: ["GS.#G"], actions: [Left, Right, Up, Stay], rewards: (step: -1, bump: -3),
            pieces: [Reward(at: "r0c0", reward: 7), Reward(at: "R0 C2", reward: 2)])"##,
    );
    assert_leads(&model, "r0c1", "left", "r0c0", 7.0);
    assert_leads(&model, "r0c1", "right", "r0c2", 2.0);
    assert_leads(&model, "r0c1", "stay", "r0c1", -1.0);
    assert_leads(&model, "r0c2", "stay", "r0c2", 2.0);
    assert_leads(&model, "r0c2", "right", "r0c2", -3.0);
    assert_leads(&model, "r0c1", "up", "r0c1", -3.0);
}

#[test]
fn nothing_is_blown_through_a_wall_or_slips_between_two() {
    let gale = model(r##"Grid(map: ["S..#S"], rewards: (step: 0), pieces: [Wind(at: "c0", to: Right, strength: 9)])"##);
    assert_leads(&gale, "r0c0", "left", "r0c2", 0.0);
    let corners =
        model(r##"Grid(map: ["..#.", ".#S.", "...."], actions: [UpLeft, UpRight, DownLeft], rewards: (step: 0))"##);
    assert_leads(&corners, "r1c2", "up-left", "r1c2", 0.0);
    assert_leads(&corners, "r1c2", "up-right", "r0c3", 0.0);
}

#[test]
fn uneven_slip_is_seen_from_the_way_the_agent_faces() {
    let world = r#"Grid(map: ["...", ".S.", "..."], slip: (left: 0.25, right: 0.125, back: 0.0625, stay: 0.0625))"#;
    let found =
        Vec::from_iter(follows(&model(world), "r1c1", "right").into_iter().map(|it| format!("{} {}", it.1, it.0)));
    assert_eq!(found, ["r2c1 0.125", "r1c2 0.5", "r0c1 0.25", "r1c0 0.0625", "r1c1 0.0625"]);
}

#[test]
fn every_key_survives_a_file_and_a_link_and_none_is_written_when_unused() {
    let world = r#"Grid(map: ["S...."], actions: [UpLeft, Right, Stay], slip: (back: 0.1), gusts: 0.5, rewards: (bump: -2),
        pieces: [Reward(at: "c1", reward: 2), Exit(at: "c2", reward: 1), Teleport(at: "c3", to: "r0c0"), Wind(at: "r0", to: Left)])"#;
    let full = read(world).unwrap().scene;
    assert_eq!(scene::read("again.ron", &scene::write(&full)).unwrap().scene, full);
    assert_eq!(link::read(&link::write(&full)).unwrap().unwrap().scene, full);
    let plain = scene::write(&read(r#"Grid(map: ["SG"], slip: 0.2)"#).unwrap().scene);
    assert!(plain.contains("slip: 0.2,") && ["pieces", "gusts", "bump"].iter().all(|key| !plain.contains(key)));
}

#[test]
fn a_fault_is_named_on_its_line() {
    for (keys, cause) in [
        (r#"pieces: [Exit(at: "r1c0", reward: 1)]"#, "off the map, which runs from r0c0 to r0c3"),
        (r#"pieces: [Exit(at: "(0, 1)", reward: 1)]"#, "names no cells"),
        (r#"pieces: [Exit(at: "", reward: 1)]"#, "names no cells"),
        (r#"pieces: [Exit(at: "c3", reward: 1)]"#, "r0c3 holds `G`"),
        (r#"pieces: [Reward(at: "c2", reward: 1)]"#, "only wall at r0c2"),
        (r#"pieces: [Reward(at: "c1", reward: inf)]"#, "reward must be within"),
        (r#"pieces: [Reward(at: "c1", rewrd: 1)]"#, "did you mean `reward`?"),
        (r#"pieces: [Teleport(at: "c1", to: "c2")]"#, "r0c2 holds `#`"),
        (r#"pieces: [Teleport(at: "c1", to: "r0")]"#, "one cell"),
        (r#"pieces: [Wind(at: "c1", to: UpLeft)]"#, "not UpLeft"),
        (r#"pieces: [Wind(at: "c1", to: Up, strength: 10)]"#, "from 0 to 9"),
        ("slip: (left: 0.6, back: 0.6)", "sum to 1.2"),
        ("slip: (left: -0.1)", "left must be from 0 to 1"),
        ("slip: (lefd: 0.1)", "did you mean `left`?"),
        ("gusts: 2", "gusts must be from 0 to 1"),
        ("rewards: (bump: NaN)", "bump must be within"),
    ] {
        let said = read(&format!("Grid(map: [\"S.#G\"],\n{keys},\n)")).err().unwrap();
        assert!(said.contains(cause) && said.contains(":3:"), "{keys}: {said}");
    }
}
