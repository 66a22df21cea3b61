//! Reads the formula of an `einsum`, and checks it against the operands' shapes.

use super::labels::{Label, Labels};
use crate::error::{Result, ensure, error};
use crate::layout::PerAxis;

/// The axes under an ellipsis have the labels just below this, aligned at their ends. A letter's label is its code.
const ELLIPSIS_END: Label = 32;

/// A label for every axis.
#[derive(Debug, PartialEq)]
pub struct Subscripts {
    pub operands: Vec<PerAxis<Label>>,
    pub result: PerAxis<Label>,
}

/// What a formula says of one tensor: its letters, and after how many of them its ellipsis stands.
struct Letters {
    letters: Vec<Label>,
    ellipsis: Option<usize>,
}

impl Letters {
    fn parse(text: &str) -> Result<Self> {
        let (before, after) = text.split_once("...").map_or((text, None), |(before, after)| (before, Some(after)));
        let letters = |part: &str| {
            let label = |character: char| match character {
                'a'..='z' | 'A'..='Z' => Ok(character as Label),
                '.' => Err(error!(Value, "{text:?} has a dot that is no part of its one `...`")),
                _ => Err(error!(
                    Value,
                    "{character:?} in {text:?} is no label; labels are the letters a to z and A to Z"
                )),
            };
            part.chars().filter(|&character| character != ' ').map(label).collect::<Result<Vec<_>>>()
        };
        let (first, last) = (letters(before)?, letters(after.unwrap_or_default())?);
        Ok(Self { ellipsis: after.map(|_| first.len()), letters: [first, last].concat() })
    }

    fn with_ellipsis_of(&self, axes: usize) -> PerAxis<Label> {
        let (before, after) = self.letters.split_at(self.ellipsis.unwrap_or(0));
        let hidden = ELLIPSIS_END - axes as Label..ELLIPSIS_END;
        before.iter().copied().chain(hidden).chain(after.iter().copied()).collect()
    }
}

impl Subscripts {
    pub fn parse(text: &str, shapes: &[&[usize]]) -> Result<Self> {
        let (left, right) = text.split_once("->").map_or((text, None), |(left, right)| (left, Some(right)));
        let (named, given) = (left.split(',').count(), shapes.len());
        ensure!(named == given, Value, "{text:?} is for {named} operands, not {given}");
        let labelled = |(text, shape): (&str, &&[usize])| {
            let subscripts = Letters::parse(text)?;
            let (count, rank) = (subscripts.letters.len(), shape.len());
            let fits = count == rank || (count < rank && subscripts.ellipsis.is_some());
            ensure!(fits, Shape, "{text:?} labels {count} axes, but shape {shape:?} has {rank}");
            Ok(subscripts.with_ellipsis_of(rank - count))
        };
        let operands = left.split(',').zip(shapes).map(labelled).collect::<Result<Vec<_>>>()?;
        check_sizes(&operands, shapes)?;

        let all = Labels::union(operands.iter().map(|labels| Labels::of(labels)));
        let Some(right) = right else {
            let is_single = |label| operands.iter().flatten().filter(|&&other| other == label).count() == 1;
            let result = all.iter().filter(|&label| label < ELLIPSIS_END || is_single(label)).collect();
            return Ok(Self { operands, result });
        };
        let (result, hidden) = (Letters::parse(right)?, all.iter().filter(|&label| label < ELLIPSIS_END).count());
        for (at, &label) in result.letters.iter().enumerate() {
            let letter = char::from(label);
            ensure!(all.has(label), Value, "the result of {text:?} has the label {letter}, which no operand has");
            ensure!(!result.letters[..at].contains(&label), Value, "the result of {text:?} has {letter} twice");
        }
        ensure!(
            hidden == 0 || result.ellipsis.is_some(),
            Shape,
            "the result of {text:?} needs `...` too, which stands for {hidden} axes of shapes {shapes:?}"
        );
        Ok(Self { operands, result: result.with_ellipsis_of(hidden) })
    }
}

/// Axes of one label broadcast between operands, but not within one.
fn check_sizes(operands: &[PerAxis<Label>], shapes: &[&[usize]]) -> Result<()> {
    let mut known: [Option<(usize, &[usize])>; 128] = [None; 128];
    for (labels, &shape) in operands.iter().zip(shapes) {
        for (axis, (&label, &size)) in labels.iter().zip(shape).enumerate() {
            let letter = char::from(label);
            let is_square = (0..axis).all(|earlier| labels[earlier] != label || shape[earlier] == size);
            ensure!(is_square, Shape, "the axes of shape {shape:?} that have the label {letter} differ in size");
            if size == 1 {
                continue;
            }
            let (first, other) = *known[usize::from(label)].get_or_insert((size, shape));
            let name = || if label < ELLIPSIS_END { "an axis of `...`".into() } else { format!("the label {letter}") };
            ensure!(size == first, Shape, "{} has size {first} in shape {other:?}, but {size} in {shape:?}", name());
        }
    }
    Ok(())
}
