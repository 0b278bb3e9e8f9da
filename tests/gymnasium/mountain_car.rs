//! Long drives of the car, replayed from their starts with no correction on the way.

use markov_lab::{
    learn::Process,
    mdp::{Chance, Resolution, State},
    worlds::mountain_car::Car,
};
use serde::Deserialize;

use crate::recording;

#[derive(Deserialize)]
struct Drive {
    start: f64,
    /// A digit for each step.
    actions: String,
    ended: bool,
    /// Position and velocity after so many steps.
    states: Vec<(usize, f64, f64)>,
    /// For each agent's grid, the position cell and velocity cell after each step.
    cells: Vec<Vec<u32>>,
}

#[test]
fn drives_agree_to_1e_12_and_pass_through_the_same_cells() {
    let (experiment, drives) = recording::<Drive>("mountain-car");
    let mut struck_the_wall = false;
    for (drive, (grid, agent)) in
        drives.iter().flat_map(|drive| experiment.agents.iter().enumerate().map(move |it| (drive, it)))
    {
        let cells = agent.process.discretised().unwrap();
        let mut at = agent.process.situation_in(State::Continuous([drive.start, 0.0, 0.0, 0.0])).unwrap();
        for (step, action) in (1..).zip(drive.actions.bytes()) {
            let outcome = agent.process.step(at, usize::from(action - b'0'), Chance(0));
            at = outcome.next;
            assert_eq!((outcome.reward, outcome.ended), (-1.0, drive.ended && step == drive.actions.len()));
            assert_eq!(
                cells.newest(at.observation).unwrap()[..2],
                drive.cells[grid][2 * step - 2..2 * step],
                "step {step}"
            );
            if let Some(&(_, position, velocity)) = drive.states.iter().find(|state| state.0 == step) {
                let gap = (at.point[0] - position).abs().max((at.point[1] - velocity).abs());
                assert!(gap <= 1e-12, "step {step} from {}: {gap:e}", drive.start);
            }
            struck_the_wall |= at.point[..2] == [-1.2, 0.0];
        }
    }
    assert!(struck_the_wall && drives.iter().any(|drive| drive.ended));
    assert!(drives.iter().any(|drive| drive.actions.len() == 1000));
}

#[test]
fn the_coarse_grid_is_19_by_15_and_rounds_half_to_even() {
    let (experiment, _) = recording::<Drive>("mountain-car");
    let cells = experiment.agents[0].process.discretised().unwrap();
    assert_eq!([cells.cells(0), cells.cells(1)], [19, 15]);
    assert_eq!(cells.cell(Car { position: 0.6, velocity: 0.07 }.into())[..2], [18, 14]);
    assert_eq!(cells.cell(Car { position: -1.2, velocity: -0.07 }.into())[..2], [0, 0]);
    assert_eq!(cells.cell([7.0, -3.0, 0.0, 0.0])[..2], [18, 0], "beyond the grid, the nearest cell");
    // As `f32`, these lie exactly 2.5 and 7.5 cells from the wall.
    let from_the_wall = |distance: f32| Car { position: (distance - 1.2).into(), velocity: 0.0 };
    assert_eq!([0.25, 0.75].map(|distance| cells.cell(from_the_wall(distance).into())[0]), [2, 8]);
}

#[test]
fn every_resolution_rounds_as_numpy_does_right_up_to_a_cells_edge() {
    let (experiment, _) = recording::<Drive>("mountain-car");
    let observer = experiment.agents[0].process.observer();
    for (across, up) in [(1, 1), (10, 100), (40, 600), (333, 7), (250_000, 1), (1, 1_000_000)] {
        let process = Process::new(&experiment.world, observer.clone(), Resolution::new(&[across, up])).unwrap();
        let cells = process.discretised().unwrap();
        let numpy = |value: f64, low: f32, scale: u32| {
            (f64::from(value as f32 - low) * f64::from(scale)).round_ties_even() as u32
        };
        for (edge, nudge) in (0..200).flat_map(|edge| (-60..=60).map(move |nudge| (edge, f64::from(nudge) * 1e-8))) {
            let near = |low: f64, span: f64, scale: u32| {
                let cell = (f64::from(edge) / 200.0 * span * f64::from(scale)).floor();
                (low + (cell + 0.5) / f64::from(scale) + nudge * span).clamp(low, low + span)
            };
            let car = Car { position: near(-1.2, 1.8, across), velocity: near(-0.07, 0.14, up) };
            assert_eq!(
                cells.cell(car.into())[..2],
                [numpy(car.position, -1.2, across), numpy(car.velocity, -0.07, up)],
                "{car:?}"
            );
        }
    }
}
