//! Packs pictures into a looping GIF. A frame holds only the pixels that have changed, with a palette of its own.

use std::collections::BTreeMap;

use bevy_egui::egui::{Color32, ColorImage};
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

/// The index of a pixel that stays as it was.
const UNCHANGED: u8 = 0;
/// The colours that a palette has room for beside that.
const COLOURS: usize = 255;

/// A GIF that is being written.
pub struct GifFile {
    encoder: Encoder<Vec<u8>>,
    /// The last picture, before its colours were reduced.
    picture: Option<ColorImage>,
    /// The last frame. It is written once it is known how long it stays.
    frame: Option<Frame<'static>>,
}

impl GifFile {
    /// A file with no frames yet.
    pub fn new([width, height]: [u16; 2]) -> Result<Self, EncodingError> {
        let mut encoder = Encoder::new(Vec::new(), width, height, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, picture: None, frame: None })
    }

    /// Shows `picture`, which has the file's size, for so many `hundredths` of a second.
    pub fn add(&mut self, picture: ColorImage, hundredths: u16) -> Result<(), EncodingError> {
        if let Some(frame) = difference(self.picture.as_ref(), &picture) {
            self.frame.replace(frame).map_or(Ok(()), |earlier| self.encoder.write_frame(&earlier))?;
        }
        if let Some(frame) = &mut self.frame {
            frame.delay = frame.delay.saturating_add(hundredths);
        }
        self.picture = Some(picture);
        Ok(())
    }

    /// The whole file.
    pub fn finish(mut self) -> Result<Vec<u8>, EncodingError> {
        self.frame.map_or(Ok(()), |last| self.encoder.write_frame(&last))?;
        self.encoder.into_inner()
    }
}

/// The frame that turns the picture `before` into the one `after`, unless they are the same.
fn difference(before: Option<&ColorImage>, after: &ColorImage) -> Option<Frame<'static>> {
    let mut changed = Vec::new();
    for (y, row) in after.pixels.chunks(after.width()).enumerate() {
        let earlier = before.map(|before| &before.pixels[y * after.width()..][..after.width()]);
        for (x, &colour) in row.iter().enumerate() {
            if earlier.is_none_or(|earlier| earlier[x] != colour) {
                changed.push((x, y, colour));
            }
        }
    }
    let (left, right) = (changed.iter().map(|it| it.0).min()?, changed.iter().map(|it| it.0).max()?);
    let (top, bottom) = (changed.first()?.1, changed.last()?.1);
    let (width, height) = (right + 1 - left, bottom + 1 - top);

    // Most pixels have the colour of the one before, so each run is looked up once.
    let runs = || changed.chunk_by(|a, b| a.2 == b.2);
    let rgb = |colour: Color32| [colour.r(), colour.g(), colour.b()];
    let mut counts = BTreeMap::new();
    runs().for_each(|run| *counts.entry(rgb(run[0].2)).or_default() += run.len() as u64);
    let (palette, indices) = reduce(&counts);
    let mut buffer = vec![UNCHANGED; width * height];
    for run in runs() {
        let index = indices[&rgb(run[0].2)];
        run.iter().for_each(|(x, y, _)| buffer[(y - top) * width + x - left] = index);
    }
    Some(Frame {
        left: left as u16,
        top: top as u16,
        width: width as u16,
        height: height as u16,
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        palette: Some(palette.concat()),
        buffer: buffer.into(),
        ..Frame::default()
    })
}

type Rgb = [u8; 3];

/// A palette for colours with these `counts` of pixels, and the index of the nearest entry to each colour.
///
/// Each entry is the colour with the largest summed squared error so far. So flat areas keep their exact colour from
/// frame to frame, which they do not with the averaged entries of the `gif` crate's own quantiser.
fn reduce(counts: &BTreeMap<Rgb, u64>) -> (Vec<Rgb>, BTreeMap<Rgb, u8>) {
    struct Fit {
        colour: Rgb,
        count: u64,
        error: u32,
        index: u8,
    }
    let mut fits =
        Vec::from_iter(counts.iter().map(|(&colour, &count)| Fit { colour, count, error: u32::MAX, index: 0 }));
    let mut palette = vec![Rgb::default()];
    for index in 1..=COLOURS as u8 {
        let worst = fits.iter().filter(|fit| fit.error > 0).max_by_key(|fit| fit.count * u64::from(fit.error));
        let Some(&Fit { colour: entry, .. }) = worst else { break };
        palette.push(entry);
        for fit in &mut fits {
            let error = (0..3).map(|channel| u32::from(fit.colour[channel].abs_diff(entry[channel])).pow(2)).sum();
            if error < fit.error {
                (fit.error, fit.index) = (error, index);
            }
        }
    }
    (palette, fits.iter().map(|fit| (fit.colour, fit.index)).collect())
}
