//! The drawings in `assets/art`: lists of shapes in a square from −1 to 1, with y downwards.

use std::sync::LazyLock;

use bevy_egui::egui::{Color32, Painter, Pos2, Shape, Stroke, emath::Rot2, vec2};
use serde::Deserialize;

use super::{mix, palette::rgb};

/// Embeds the drawing `assets/art/NAME.ron` as an [`Art`].
macro_rules! art {
    ($name:literal) => {
        std::sync::LazyLock::new(|| {
            $crate::render::art::Drawing::parse(include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/assets/art/",
                $name,
                ".ron"
            )))
        })
    };
}
pub(crate) use art;

/// A drawing that is read the first time it is used.
pub type Art = LazyLock<Drawing>;

/// The agent, on any map.
pub static AGENT: Art = art!("agent");
/// A car, from the side.
pub static CAR: Art = art!("car");
/// The leaf of a door.
pub static DOOR: Art = art!("door");
/// A goal.
pub static FLAG: Art = art!("flag");

/// Shapes, back to front.
#[derive(Debug)]
pub struct Drawing(Vec<(Paint, Figure)>);

type Point = (f32, f32);

#[derive(Debug, Deserialize)]
enum Figure {
    /// Centre and radius.
    Disc(Point, f32),
    /// Centre, radius and width.
    Ring(Point, f32, f32),
    /// Centre and both radii.
    Oval(Point, Point),
    /// Two corners, and their radius.
    Slab(Point, Point, f32),
    /// The corners of a convex polygon, clockwise.
    Patch(Vec<Point>),
    /// Points and width, with round ends.
    Line(Vec<Point>, f32),
}

#[derive(Clone, Copy, Debug, Deserialize)]
enum Paint {
    /// A colour, as `0xRRGGBB`.
    Rgb(u32),
    /// The pose's colour, towards white if positive and towards black if negative.
    Tint(f32),
    /// Black, of this opacity.
    Shadow(f32),
}

/// Where and how a drawing goes.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// Its centre.
    pub at: Pos2,
    /// The side of its square.
    pub size: f32,
    /// The colour of its tinted shapes.
    pub tint: Color32,
    /// Clockwise, in radians.
    pub angle: f32,
    /// Its width as a share of normal. Negative mirrors it.
    pub width: f32,
    /// From 0 to 1.
    pub opacity: f32,
}

impl Pose {
    /// Upright and opaque.
    pub fn new(at: Pos2, size: f32, tint: Color32) -> Self {
        Self { at, size, tint, angle: 0.0, width: 1.0, opacity: 1.0 }
    }
}

impl Drawing {
    /// Reads an embedded drawing.
    pub fn parse(text: &str) -> Self {
        Self(ron::from_str(text).expect("a test reads every drawing"))
    }

    /// Paints the drawing.
    pub fn draw(&self, painter: &Painter, pose: Pose) {
        let (unit, turn) = (pose.size / 2.0, Rot2::from_angle(pose.angle));
        let place = |&(x, y): &Point| pose.at + turn * vec2(x * pose.width, y) * unit;
        for (paint, figure) in &self.0 {
            let colour = paint.colour(pose.tint).gamma_multiply(pose.opacity.clamp(0.0, 1.0));
            let fill = |outline: &[Point]| {
                let mut points: Vec<Pos2> = outline.iter().map(place).collect();
                if pose.width < 0.0 {
                    points.reverse();
                }
                Shape::convex_polygon(points, colour, Stroke::NONE)
            };
            painter.add(match figure {
                Figure::Disc(centre, radius) => Shape::circle_filled(place(centre), radius * unit, colour),
                Figure::Ring(centre, radius, width) => Shape::circle_stroke(
                    place(centre),
                    (radius - width / 2.0) * unit,
                    Stroke::new(width * unit, colour),
                ),
                Figure::Oval(centre, radii) => fill(&Vec::from_iter((0..4).flat_map(|it| arc(*centre, *radii, it)))),
                Figure::Slab((left, top), (right, bottom), radius) => {
                    let (left, top, right, bottom) = (left + radius, top + radius, right - radius, bottom - radius);
                    let corners = [(right, bottom), (left, bottom), (left, top), (right, top)].into_iter().zip(0..);
                    fill(&Vec::from_iter(
                        corners.flat_map(|(corner, quarter)| arc(corner, (*radius, *radius), quarter)),
                    ))
                }
                Figure::Patch(corners) => fill(corners),
                Figure::Line(points, width) => {
                    let ends = [points.first(), points.last()].into_iter().flatten();
                    let caps = ends.map(|end| Shape::circle_filled(place(end), width * unit / 2.0, colour));
                    let line = Shape::line(points.iter().map(place).collect(), Stroke::new(width * unit, colour));
                    Shape::Vec(caps.chain([line]).collect())
                }
            });
        }
    }
}

/// One `quarter` of an ellipse, clockwise from three o'clock.
fn arc(centre: Point, radii: Point, quarter: u8) -> impl Iterator<Item = Point> {
    (0..8).map(move |step: u8| {
        let angle = (f32::from(quarter) + (f32::from(step) + 0.2) / 7.4) * std::f32::consts::FRAC_PI_2;
        (centre.0 + radii.0 * angle.cos(), centre.1 + radii.1 * angle.sin())
    })
}

impl Paint {
    fn colour(self, tint: Color32) -> Color32 {
        match self {
            Self::Rgb(hex) => rgb(hex),
            Self::Tint(shade) => mix(tint, if shade > 0.0 { Color32::WHITE } else { Color32::BLACK }, shade.abs()),
            Self::Shadow(opacity) => Color32::BLACK.gamma_multiply(opacity),
        }
    }
}
