//! Whether the goal can be reached, and whether the settings on offer are enough to learn the way.

use markov_lab::{
    experiment::{Experiment, Run},
    files::builtin,
    learn::Schedule,
    mdp::Streams,
    worlds::{
        WorldSpec,
        grid::draft::{Needs, Obstacle, Survey},
    },
};

use super::*;

fn survey(world: &WorldSpec) -> Survey {
    Survey::new(world.compile().unwrap().downcast().unwrap()).unwrap()
}

fn surveyed(map: &str) -> Survey {
    survey(&WorldSpec::Grid(spec(map)))
}

#[test]
fn the_built_in_routes_have_their_known_lengths() {
    for (name, steps) in [("key-door", 9), ("checkpoints", 13), ("gridworld", 10), ("cliff", 13), ("frozen-lake", 6)] {
        assert_eq!(survey(&builtin::find(name).unwrap().scene().world).steps(), Some(steps), "{name}");
    }
    assert_eq!(surveyed("KSDG").route, Ok([1, 0, 1, 2, 3].map(|column| at((column, 0))).into()));
}

#[test]
fn a_route_turns_back_only_for_something_off_the_way() {
    for (map, turns_back) in [("KSDG", true), ("SKDG", false), ("K.SDG .....", false), ("ASB", true), ("S#G", false)] {
        assert_eq!(surveyed(map).turns_back(), turns_back, "{map}");
    }
}

#[test]
fn each_obstacle_is_told_apart() {
    for (map, obstacle) in [
        ("S.K", Obstacle::NoGoal),
        ("S#G", Obstacle::CutOff),
        ("SXG", Obstacle::CutOff),
        ("S~G", Obstacle::CutOff),
        ("KSD#G", Obstacle::CutOff),
        ("SDG", Obstacle::NoKey),
        ("SDKG", Obstacle::KeyOutOfReach),
        ("GSA#B", Obstacle::Checkpoint(1)),
    ] {
        assert_eq!(surveyed(map).route, Err(obstacle), "{map}");
    }
    assert_eq!(surveyed(".S#.G").reached, [true, true, false, false, false]);
}

/// The fewest steps `from` a symbol to any `target` over the `open` symbols, by relaxing every cell until nothing changes.
fn distance(map: &str, from: char, open: &str, target: char) -> Option<u32> {
    let rows: Vec<Vec<char>> = map.split(' ').map(|row| row.chars().collect()).collect();
    let cells: Vec<(usize, usize)> = (0..rows.len()).flat_map(|y| (0..rows[0].len()).map(move |x| (y, x))).collect();
    let mut steps: Vec<u32> = cells.iter().map(|&(y, x)| if rows[y][x] == from { 0 } else { 999 }).collect();
    for _ in 0..cells.len() {
        for (a, b) in (0..cells.len()).flat_map(|a| (0..cells.len()).map(move |b| (a, b))) {
            let ((ay, ax), (by, bx)) = (cells[a], cells[b]);
            if ay.abs_diff(by) + ax.abs_diff(bx) == 1 && open.contains(rows[ay][ax]) {
                steps[b] = steps[b].min(steps[a] + 1);
            }
        }
    }
    cells.iter().zip(steps).filter(|&(&(y, x), steps)| rows[y][x] == target && steps < 999).map(|cell| cell.1).min()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_route_is_the_shorter_of_going_straight_and_fetching_the_key(map in maps(".....##DDXG")) {
        let by_key = distance(&map, 'S', "S.", 'K').zip(distance(&map, 'K', "SKD.", 'G')).map(|(to, on)| to + on);
        let shortest = [distance(&map, 'S', "SK.", 'G'), by_key].into_iter().flatten().min();
        prop_assert_eq!(surveyed(&map).steps(), shortest);
    }
}

/// A maze of so many rooms a side, with the key in one corner and the goal behind a door in the opposite one.
fn maze(rooms: usize, seed: u64) -> String {
    let (side, mut draws) = (2 * rooms - 1, Streams::Display.of(seed));
    let (mut cells, mut path) = (vec![vec!['#'; side + 2]; side], vec![(0usize, 0usize)]);
    while let Some(&(y, x)) = path.last() {
        cells[y][x] = '.';
        let mut next = vec![(y + 2, x), (y, x + 2), (y.wrapping_sub(2), x), (y, x.wrapping_sub(2))];
        next.retain(|&(y, x)| y < side && x < side && cells[y][x] == '#');
        if next.is_empty() {
            path.pop();
        } else {
            let (to_y, to_x) = next[draws.draw().chance().below(next.len())];
            cells[(y + to_y) / 2][(x + to_x) / 2] = '.';
            path.push((to_y, to_x));
        }
    }
    (cells[0][0], cells[side - 1][side - 1], cells[side - 1][side], cells[side - 1][side + 1]) = ('K', 'S', 'D', 'G');
    cells.iter().map(String::from_iter).collect::<Vec<_>>().join(" ")
}

#[test]
fn with_the_settings_on_offer_only_the_agent_that_sees_the_key_solves_a_larger_maze() {
    for name in ["key-door", "gridworld"] {
        for (rooms, seed) in [2, 3, 5, 8].into_iter().flat_map(|rooms| (0..2).map(move |seed| (rooms, seed))) {
            let mut scene = builtin::find(name).unwrap().scene();
            let WorldSpec::Grid(world) = &mut scene.world else { panic!("not a grid") };
            world.map = spec(&maze(rooms, seed)).map;
            scene.agents = builtin::find("key-door").unwrap().scene().agents;

            let (survey, training) = (survey(&scene.world), &mut scene.training);
            let current = Needs { max_steps: training.max_steps, episodes: training.episodes, gamma: training.gamma };
            let needs = survey.needs(current, training.alpha.at(0));
            (training.max_steps, training.episodes, training.gamma) = (needs.max_steps, needs.episodes, needs.gamma);
            if let Schedule::Linear { episodes, .. } = &mut training.epsilon {
                *episodes = *episodes * needs.episodes / current.episodes;
            }
            assert_eq!(survey.needs(needs, training.alpha.at(0)), needs);

            let agents = Experiment::new(scene).unwrap().agents;
            let success = |index: usize| Run::complete(&agents[index], seed).0.curve.last().unwrap().score.success_rate;
            assert_eq!(
                [success(0), success(1)],
                [Some(0.0), Some(1.0)],
                "{name}, {rooms} rooms, seed {seed}: {needs:?}"
            );
        }
    }
}
