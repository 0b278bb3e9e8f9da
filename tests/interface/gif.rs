//! GIFs of rollouts and of training, read back with a decoder.

use bevy_egui::egui::{self, Color32, ColorImage, Rect, pos2, vec2};
use markov_lab::{
    experiment::Run,
    render::{GifFile, Palette, raster},
};

use crate::screen::{SAVED, Screen};

/// Calls `see` with each frame of `file` as a viewer shows it, and with its delay.
fn play(file: &[u8], mut see: impl FnMut(&ColorImage, u16)) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let mut shown = ColorImage::filled([decoder.width().into(), decoder.height().into()], Color32::TRANSPARENT);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let (left, top, width) = (usize::from(frame.left), usize::from(frame.top), usize::from(frame.width));
        for (index, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            shown[(left + index % width, top + index / width)] = Color32::from_rgb(pixel[0], pixel[1], pixel[2]);
        }
        see(&shown, frame.delay);
    }
}

fn saved(screen: &mut Screen) -> (String, Vec<u8>) {
    screen.until(|_| {
        // The recording has a thread of its own, and needs the time more than these frames do.
        std::thread::sleep(std::time::Duration::from_millis(20));
        SAVED.with_borrow(|saved| !saved.is_empty())
    });
    SAVED.take().remove(0)
}

#[test]
fn a_file_gives_back_its_pictures_and_joins_equal_ones() {
    let picture = |dot: usize| {
        let mut picture = ColorImage::filled([40, 30], Color32::from_rgb(243, 244, 247));
        picture[(dot, 7)] = Color32::from_rgb(200, 10, 10);
        picture
    };
    let mut file = GifFile::new([40, 30]).unwrap();
    [0, 5, 5, 5, 39].into_iter().for_each(|dot| file.add(picture(dot), 4).unwrap());
    let mut frames = Vec::new();
    play(&file.finish().unwrap(), |shown, delay| frames.push((shown.pixels.clone(), delay)));
    assert_eq!(frames, [(picture(0).pixels, 4), (picture(5).pixels, 12), (picture(39).pixels, 4)]);
}

#[test]
fn with_too_many_colours_a_flat_area_stays_exact_and_the_rest_come_close() {
    let mut picture = ColorImage::filled([128, 128], Color32::from_rgb(243, 244, 247));
    (0..64 * 64)
        .for_each(|it| picture[(it % 64, it / 64)] = Color32::from_rgb((it % 64 * 4) as u8, (it / 64 * 4) as u8, 90));
    let mut file = GifFile::new([128, 128]).unwrap();
    file.add(picture.clone(), 4).unwrap();
    play(&file.finish().unwrap(), |shown, _| {
        assert_eq!(shown[(100, 100)], picture[(100, 100)]);
        // 255 colours spread evenly over this square would be 16 apart.
        let gaps = shown.as_raw().iter().zip(picture.as_raw()).map(|(a, b)| a.abs_diff(*b));
        assert!(gaps.max().unwrap() <= 16);
    });
}

#[test]
fn shapes_are_painted_with_their_area_and_blended_once() {
    let context = egui::Context::default();
    let screen_rect = Some(Rect::from_min_size(pos2(0.0, 0.0), vec2(100.0, 60.0)));
    let output = context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, |ui| {
        ui.painter().circle_filled(pos2(25.3, 30.6), 20.0, Color32::RED);
        // This one runs off the picture, and is clipped at its left.
        let painter = ui.painter().with_clip_rect(Rect::everything_right_of(60.0));
        painter.rect_filled(
            Rect::from_min_max(pos2(50.0, -20.0), pos2(150.0, 90.0)),
            0,
            Color32::from_white_alpha(100),
        );
    });
    let picture = raster::paint(&context, output);
    let pixels = |columns: std::ops::Range<usize>| columns.flat_map(|x| (0..60).map(move |y| (x, y)));
    let area: f32 = pixels(0..60).map(|at| f32::from(picture[at].r()) / 255.0).sum();
    assert!((area / (std::f32::consts::PI * 400.0) - 1.0).abs() < 0.02, "{area}");
    assert!(pixels(60..100).all(|at| picture[at] == Color32::from_gray(100)));
}

#[test]
fn a_rollout_moves_steadily_and_fits_a_post() {
    let mut screen = Screen::new("pong");
    screen.train();
    screen.press("j");
    assert!(screen.shows("Making the GIF"));
    let (name, file) = saved(&mut screen);
    assert_eq!(name, "pong-run.gif");
    assert!(file.len() < 5_000_000, "{} bytes", file.len());

    let mut delays = Vec::new();
    play(&file, |shown, delay| {
        assert_eq!((shown.size, shown[(2, 2)]), ([1280, 720], Palette::LIGHT.page));
        delays.push(delay);
    });
    assert!((600..=1500).contains(&delays.iter().sum::<u16>()), "{delays:?}");
    // The picture rests only at the end of an episode, as the stage does.
    assert!(delays.iter().all(|&delay| delay < 100), "{delays:?}");
    assert!(delays.iter().filter(|&&delay| delay == 4).count() * 10 > delays.len() * 9, "{delays:?}");
}

#[test]
fn training_is_recorded_alike_whatever_the_stage_does_and_leaves_it_alone() {
    let mut screen = Screen::new("gridworld");
    screen.settle();
    screen.press("k");
    let (name, while_idle) = saved(&mut screen);
    assert_eq!(name, "gridworld-training.gif");
    assert!(screen.lab().is_untouched());

    screen.press("k ");
    let (_, while_training) = saved(&mut screen);
    assert!(while_idle == while_training, "the files differ");
    screen.until(|screen| screen.lab().is_trained());
    let agent = screen.lab().agent(0);
    assert_eq!(agent.table.fingerprint(), Run::complete(&agent.run.agent, agent.run.seed).1.fingerprint());

    let mut delays = Vec::new();
    play(&while_idle, |_, delay| delays.push(delay));
    assert_eq!(delays.pop(), Some(100));
    assert!(delays.len() > 50 && delays.iter().all(|&delay| delay == delays[0]), "{delays:?}");
}

#[test]
fn a_recording_can_be_cancelled() {
    let mut screen = Screen::new("pong");
    screen.press("kj");
    assert!(screen.shows("One GIF is still being made"));
    screen.click("Cancel");
    screen.settle();
    assert!(!screen.shows("Making the GIF") && SAVED.take().is_empty());
}
