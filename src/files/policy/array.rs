//! A policy as an array, whose states lie as they do in an exported one.

use npyz::NpyFile;

use super::{Fault, Given, Meaning, state_space::StateSpace};
use crate::words::count;

/// What a `.npy` file opens with.
pub const MAGIC: &[u8] = b"\x93NUMPY";

/// The shape of the array in a `.npy` file, and its numbers with the last axis changing fastest.
pub fn read(bytes: &[u8]) -> Result<(Vec<u64>, Vec<f64>), String> {
    fn read<T: npyz::Deserialize>(bytes: &[u8], widen: fn(T) -> f64) -> Option<Vec<f64>> {
        NpyFile::new(bytes).ok()?.data::<T>().ok()?.map(|number| number.ok().map(widen)).collect()
    }
    let file = NpyFile::new(bytes).map_err(|cause| format!("this array cannot be read: {cause}"))?;
    let stored = read(bytes, |number: f64| number)
        .or_else(|| read(bytes, |number: f32| number.into()))
        .or_else(|| read(bytes, |number: i64| number as f64))
        .or_else(|| read(bytes, |number: i32| number.into()))
        .ok_or_else(|| {
            "this array is cut off, or does not hold floats or integers of 32 or 64 bits. Save it as \
             `np.asarray(table, dtype=float)`, and a dictionary as JSON"
                .to_owned()
        })?;
    // NumPy saves a transposed array with its first axis changing fastest.
    let stored_at = |place: u64| {
        let axes = file.shape().iter().zip(file.strides()).rev();
        axes.fold((0, place), |(at, rest), (length, stride)| (at + rest % length * stride, rest / length)).0
    };
    Ok((file.shape().to_vec(), (0..stored.len() as u64).map(|place| stored[stored_at(place) as usize]).collect()))
}

/// What to add to the refusal of an array of this `shape`, in a world with so many `actions`.
pub fn transposing(shape: &[u64], actions: usize) -> &'static str {
    match shape {
        [first, .., last] if *first == actions as u64 && last != first => ": transpose it",
        _ => "",
    }
}

/// The policy that an array of `numbers` with this `shape` describes, for the first of `spaces` that has so many places.
pub fn policy(shape: &[u64], numbers: &[f64], spaces: impl Iterator<Item = StateSpace>) -> Result<Given, Fault> {
    let mut wanted = None;
    for mut space in spaces {
        let Some(layout) = space.layout.take() else { continue };
        let (places, actions) = (layout.shape.iter().product::<u64>(), space.description().actions.len());
        wanted.get_or_insert((places, actions));
        let Some(width) = [actions, 1].into_iter().find(|&width| places * width as u64 == numbers.len() as u64) else {
            continue;
        };
        if let [_, .., last] = shape
            && width > 1
            && ![1, width as u64].contains(last)
        {
            let advice = transposing(shape, actions);
            return Err(Fault::from(format!(
                "this has rows of {last} numbers, but a state's row must have one for each of {actions} actions{advice}"
            )));
        }
        let of_rows =
            || layout.places.iter().zip(0..).map(|(&at, row)| (row, &numbers[at as usize * width..][..width]));
        let rows_as = |meaning| {
            let rows = of_rows().zip(&layout.places).map(|((row, own), place)| {
                let legal = space.legal(row).iter();
                let listed = if width == actions {
                    Vec::from_iter(legal.map(|action| (action, own[action])))
                } else {
                    Vec::from_iter(legal.filter(|&action| action as f64 == own[0]).map(|action| (action, 1.0)))
                };
                let shares = match listed.is_empty() {
                    true => Err(format!("{} is not the number of an action on offer", own[0])),
                    false => space.shares(row, listed, meaning),
                };
                shares.map(Some).map_err(|cause| format!("in state {place}: {cause}"))
            });
            rows.collect::<Result<Vec<_>, String>>()
        };
        // Q-values do not sum to 1 in most states. Probabilities that miss it in a few are a mistake.
        let sums_to_one = |own: &[f64]| own.iter().all(|&it| it >= 0.0) && (own.iter().sum::<f64>() - 1.0).abs() < 0.03;
        let is_shares =
            width != actions || 2 * of_rows().filter(|row| sums_to_one(row.1)).count() > layout.places.len();
        let rows = rows_as(if is_shares { Meaning::Probabilities } else { Meaning::Values })?;
        return space.complete(rows);
    }
    let ((places, actions), found) = (wanted.unwrap_or_default(), count(numbers.len() as u64));
    Err(Fault::from(format!(
        "this holds {found} numbers, but the world needs an action for each of {} states, or {actions} numbers for each",
        count(places)
    )))
}
