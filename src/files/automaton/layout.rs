//! Where the states, arrows and words of a memory go. Sizes are in points, with y downwards.
//!
//! A memory that branches like a tree is drawn in layers, by distance from state 0, and any other small one in a ring.
//! Of the arrangements in which no words overlap, the one that comes out largest is used.

use bevy::math::{Rect, Vec2, vec2};

use crate::{mdp::Memory, words::plural};

/// The most states that are drawn.
pub const MAX_DRAWN_STATES: u32 = 40;
/// The size of the words.
pub const FONT_SIZE: f32 = 13.0;
/// The distance between their lines.
pub const LINE_HEIGHT: f32 = 16.0;

/// A generous width for one character, since the layout knows no font.
const CHARACTER: f32 = 0.56 * FONT_SIZE;
/// The characters on a line of a label.
const LINE: usize = 18;
const HEAD: f32 = 10.0;
const START_ARROW: f32 = 26.0;
/// The room around everything, for the glow of a state that is lit.
const MARGIN: f32 = 10.0;
/// Words that would have to shrink below this share of their size are left out.
const LEAST_SCALE: f32 = 0.72;
const LARGEST_SCALE: f32 = 1.4;
const MOST_IN_A_RING: u32 = 12;

/// A memory, laid out from the origin.
#[derive(Clone, Debug)]
pub struct Diagram {
    /// The room that it takes.
    pub size: Vec2,
    /// The radius of a state.
    pub radius: f32,
    /// The centre of each state.
    pub states: Vec<Vec2>,
    /// What each state means, if that can be said and there is room.
    pub captions: Vec<Label>,
    /// An arrow for each two states that a rule leads between.
    pub edges: Vec<Edge>,
    /// The arrow into state 0.
    pub start: Edge,
}

/// An arrow between two states.
#[derive(Clone, Debug)]
pub struct Edge {
    /// The state that it leaves.
    pub from: u32,
    /// The state that it enters.
    pub to: u32,
    /// A quadratic Bézier curve, up to the tip.
    pub curve: [Vec2; 3],
    /// Its events, if there is room.
    pub label: Option<Label>,
}

/// Some centred lines of text.
#[derive(Clone, Debug)]
pub struct Label {
    /// Their middle.
    pub centre: Vec2,
    /// The lines.
    pub lines: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Arrangement {
    Across,
    Down,
    /// So many times as wide as it is tall.
    Ring(f32),
}

impl Diagram {
    /// The layout of `memory` that suits a `room` of this size, unless it has more than [`MAX_DRAWN_STATES`].
    pub fn fit(memory: &Memory, room: Vec2) -> Option<Self> {
        if memory.states > MAX_DRAWN_STATES {
            return None;
        }
        let edges = memory.edges();
        let joined = edges.iter().filter(|&&(from, to)| from < to || !edges.contains(&(to, from))).count();
        let arrangements = if joined >= memory.states as usize && memory.states <= MOST_IN_A_RING {
            [Arrangement::Ring(1.0), Arrangement::Ring(1.8)]
        } else {
            [Arrangement::Across, Arrangement::Down]
        };
        let (labels, captions) = (Vec::from_iter(edges.iter().map(|&edge| events(memory, edge))), memory.meanings());
        let captions = Vec::from_iter(captions.iter().flatten().map(|meaning| Label::wrapped(meaning, LINE + 4)));
        let captions = if captions.iter().all(|caption| caption.lines.len() <= 3) { captions } else { Vec::new() };
        let layers = layers(memory.states, &edges);
        let widest = labels.iter().chain(&captions).map(|label| label.size().x).fold(60.0, f32::max);

        // Of equals, the first is kept.
        let larger = |best: Self, other: Self| if other.scale(room) > best.scale(room) { other } else { best };
        let with_words = |captions: &[Label]| {
            let all = arrangements.into_iter().flat_map(|arrangement| {
                let pitch = vec2(widest + if arrangement == Arrangement::Down { 90.0 } else { 70.0 }, 110.0);
                [1.0, 1.4, 2.0].map(|stretch| {
                    let states = place(&layers, &edges, arrangement, pitch * stretch);
                    Self::new(states, 27.0, &edges, (&labels, captions), arrangement)
                })
            });
            all.filter(|it| it.scale(room) >= LEAST_SCALE && !it.has_overlaps()).reduce(larger)
        };
        let bare = arrangements.into_iter().map(|arrangement| {
            let pitch = if matches!(arrangement, Arrangement::Ring(_)) { Vec2::splat(84.0) } else { vec2(50.0, 62.0) };
            Self::new(place(&layers, &edges, arrangement, pitch), 15.0, &edges, (&[], &[]), arrangement)
        });
        with_words(&captions).or_else(|| with_words(&[])).or_else(|| bare.reduce(larger))
    }

    /// How many times its size it is to be drawn in a `room`.
    pub fn scale(&self, room: Vec2) -> f32 {
        (room / self.size).min_element().clamp(0.0, LARGEST_SCALE)
    }

    fn new(
        states: Vec<Vec2>,
        radius: f32,
        edges: &[(u32, u32)],
        (labels, captions): (&[Label], &[Label]),
        arrangement: Arrangement,
    ) -> Self {
        let (way, side) = if arrangement == Arrangement::Down { (Vec2::Y, -Vec2::X) } else { (Vec2::X, Vec2::Y) };
        let tip = states[0] - way * (radius + 2.0);
        let curve = [1.0, 0.5, 0.0].map(|share| tip - way * START_ARROW * share);
        let drawn = edges.iter().enumerate().map(|(index, &(from, to))| {
            Edge::new(&states, radius, (from, to), edges.contains(&(to, from)), labels.get(index), -side)
        });
        let captions = captions.iter().zip(&states).map(|(caption, &state)| {
            // The inside of a ring is for its arrows.
            let side = if matches!(arrangement, Arrangement::Ring(_)) && state.y < -1.0 { -side } else { side };
            caption.beside(state + side * (radius + 4.0), side)
        });
        let (edges, captions) = (drawn.collect(), captions.collect());
        let start = Edge { from: 0, to: 0, curve, label: None };
        Self { size: Vec2::ZERO, radius, states, captions, edges, start }.moved_to_origin()
    }

    fn labels(&self) -> impl Iterator<Item = &Label> {
        self.edges.iter().filter_map(|edge| edge.label.as_ref()).chain(&self.captions)
    }

    /// The rectangles of its words, and then of its states.
    fn boxes(&self) -> impl Iterator<Item = Rect> {
        let states = self.states.iter().map(|&state| Rect::from_center_half_size(state, Vec2::splat(self.radius)));
        self.labels().map(|label| Rect::from_center_size(label.centre, label.size())).chain(states)
    }

    /// Whether any words lie on other words, on a state or on an arrow.
    fn has_overlaps(&self) -> bool {
        let boxes = Vec::from_iter(self.boxes());
        let points = || self.edges.iter().flat_map(|edge| (1..16u8).map(|step| edge.at(f32::from(step) / 16.0)));
        (0..self.labels().count()).any(|index| {
            let own = boxes[index].inflate(-1.5);
            boxes[index + 1..].iter().any(|&other| !own.intersect(other).is_empty())
                || points().any(|it| own.contains(it))
        })
    }

    fn moved_to_origin(mut self) -> Self {
        let points = self.edges.iter().map(|edge| edge.at(0.5)).chain([self.start.curve[0]]);
        let all = points.fold(self.boxes().fold(Rect::EMPTY, |all, it| all.union(it)), |all, it| all.union_point(it));
        let (shift, size) = (MARGIN - all.min, all.size() + 2.0 * MARGIN);
        for edge in self.edges.iter_mut().chain([&mut self.start]) {
            edge.curve.iter_mut().chain(edge.label.as_mut().map(|it| &mut it.centre)).for_each(|it| *it += shift);
        }
        self.states.iter_mut().chain(self.captions.iter_mut().map(|it| &mut it.centre)).for_each(|it| *it += shift);
        Self { size, ..self }
    }
}

impl Edge {
    /// It bends to its left if there `is_a_way_back` or a state in its way. The label of a straight one goes on the side
    /// away from the origin, or failing that on this `side`.
    fn new(
        states: &[Vec2],
        radius: f32,
        (from, to): (u32, u32),
        is_a_way_back: bool,
        label: Option<&Label>,
        side: Vec2,
    ) -> Self {
        let (start, end) = (states[from as usize], states[to as usize]);
        let (along, length, middle) = ((end - start).normalize(), start.distance(end), start.midpoint(end));
        let left = -along.perp();
        let is_in_the_way = |&state: &Vec2| {
            (state - middle).dot(along).abs() < length / 2.0 - radius && (state - middle).dot(left).abs() < 1.2 * radius
        };
        let bend = match (states.iter().any(is_in_the_way), is_a_way_back) {
            (true, _) => 1.5 * radius + 0.1 * length,
            (false, true) => 0.3 * radius + 0.04 * length,
            (false, false) => 0.0,
        };
        let control = middle + left * 2.0 * bend;
        let rim = |centre: Vec2, gap: f32| centre + (control - centre).normalize() * (radius + gap);
        let mut edge = Self { from, to, curve: [rim(start, 0.0), control, rim(end, 2.0)], label: None };
        let outwards = if middle.dot(left).abs() > 1.0 && middle.dot(side).abs() > 1.0 { middle } else { side };
        let away = if bend > 0.0 || outwards.dot(left) >= 0.0 { left } else { -left };
        edge.label = label.map(|label| label.beside(edge.at(0.5), away));
        edge
    }

    /// The point a `share` of the way along.
    pub fn at(&self, share: f32) -> Vec2 {
        let [start, control, end] = self.curve;
        start.lerp(control, share).lerp(control.lerp(end, share), share)
    }

    /// The curve up to the head.
    pub fn shaft(&self) -> [Vec2; 3] {
        let [start, control, end] = self.curve;
        [start, control, end - (end - control).normalize_or_zero() * 0.8 * HEAD]
    }

    /// The corners of the head, clockwise.
    pub fn head(&self) -> [Vec2; 3] {
        let [_, control, end] = self.curve;
        let back = (control - end).normalize_or_zero() * HEAD;
        [end, end + back - back.perp() * 0.45, end + back + back.perp() * 0.45]
    }
}

impl Label {
    /// `words` on lines of about so many `characters`. A longer word is cut short.
    pub(super) fn wrapped(words: &str, characters: usize) -> Self {
        let mut lines: Vec<String> = Vec::new();
        for word in words.split_whitespace() {
            let mut shown: String = word.chars().take(2 * characters).collect();
            shown.extend((shown.len() < word.len()).then_some('…'));
            match lines.last_mut().filter(|line| line.chars().count() + 1 + shown.chars().count() <= characters) {
                Some(line) => *line = format!("{line} {shown}"),
                None => lines.push(shown),
            }
        }
        Self { centre: Vec2::ZERO, lines }
    }

    /// The room that it takes.
    pub fn size(&self) -> Vec2 {
        let width = |line: &String| line.chars().map(|symbol| if symbol < '\u{2e80}' { 1.0 } else { 1.8 }).sum::<f32>();
        vec2(CHARACTER * self.lines.iter().map(width).fold(0.0, f32::max), LINE_HEIGHT * self.lines.len() as f32)
    }

    /// Each line, with its centre.
    pub fn placed_lines(&self) -> impl Iterator<Item = (Vec2, &str)> {
        let first = self.centre - vec2(0.0, (self.size().y - LINE_HEIGHT) / 2.0);
        self.lines.iter().zip(0u16..).map(move |(line, row)| (first + Vec2::Y * LINE_HEIGHT * f32::from(row), &**line))
    }

    /// A copy that stands clear of `point`, in the direction `away`.
    fn beside(&self, point: Vec2, away: Vec2) -> Self {
        Self { centre: point + away * (away.abs().dot(self.size()) / 2.0 + 4.0), lines: self.lines.clone() }
    }
}

/// The events of an edge, or their number if they are too long.
fn events(memory: &Memory, (from, to): (u32, u32)) -> Label {
    let rules = memory.rules_between(from, to);
    let label = Label::wrapped(&Vec::from_iter(rules.take(4).map(|rule| rule.event())).join(" or "), LINE);
    match memory.rules_between(from, to).count() {
        ..=3 if label.lines.len() <= 3 => label,
        rules => Label::wrapped(&plural!(rules, "1 rule", "{n} rules"), LINE),
    }
}

/// The states by their distance from state 0. Those that no rule leads to come last.
fn layers(states: u32, edges: &[(u32, u32)]) -> Vec<Vec<u32>> {
    let (mut layers, mut rest) = (vec![vec![0]], Vec::from_iter(1..states));
    while !rest.is_empty() {
        let mut layer = Vec::new();
        for &from in &layers[layers.len() - 1] {
            layer.extend(rest.extract_if(.., |to| edges.contains(&(from, *to))));
        }
        layers.push(if layer.is_empty() { std::mem::take(&mut rest) } else { layer });
    }
    layers
}

/// The centre of each state, with neighbours about a `pitch` apart.
fn place(layers: &[Vec<u32>], edges: &[(u32, u32)], arrangement: Arrangement, pitch: Vec2) -> Vec<Vec2> {
    let count = layers.iter().map(Vec::len).sum();
    let (mut centres, mut offsets) = (vec![Vec2::ZERO; count], vec![0.0; count]);
    for (depth, layer) in layers.iter().enumerate() {
        // A layer is centred on the states that lead to it, so that a branch runs straight.
        let before = depth.checked_sub(1).map_or(&[][..], |depth| &layers[depth][..]);
        let source =
            |&to: &u32| before.iter().find(|&&from| edges.contains(&(from, to))).map(|&it| offsets[it as usize]);
        let middle = layer.iter().filter_map(source).sum::<f32>() / layer.len() as f32;
        for (place, &state) in layer.iter().enumerate() {
            let (depth, offset) = (depth as f32, middle + place as f32 - (layer.len() - 1) as f32 / 2.0);
            offsets[state as usize] = offset;
            centres[state as usize] = match arrangement {
                Arrangement::Across => vec2(depth, offset) * pitch,
                Arrangement::Down => vec2(offset, depth) * pitch,
                Arrangement::Ring(width) => {
                    let turn = std::f32::consts::TAU / count as f32;
                    let radius = pitch.element_sum() / 4.0 / libm::sinf(turn / 2.0) / width.sqrt();
                    -vec2(width * libm::cosf(turn * state as f32), libm::sinf(turn * state as f32)) * radius
                }
            };
        }
    }
    centres
}
