//! The cases that take keys of one shape from one filter to another.

use super::moves::Move;
use super::{Style, Trial};
use crate::judge::Play;
use crate::spec::{Key, Op, Verb};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Of(Style),
    Empty,
    /// Integers at the edges of the usual types.
    Edges,
}

impl Shape {
    pub fn all(takes_text: bool) -> Vec<Shape> {
        use Style::*;
        let text =
            [Prefixed, Long, NonAscii, Mixed].map(Shape::Of).into_iter().chain([Shape::Empty]);
        let all = [Shape::Of(Sequential), Shape::Of(Random), Shape::Edges].into_iter();
        all.chain(text.filter(|_| takes_text)).collect()
    }

    pub fn name(self, takes_text: bool) -> &'static str {
        match self {
            Shape::Of(Style::Sequential) => "small integers",
            Shape::Of(Style::Random) if takes_text => "hex strings",
            Shape::Of(Style::Random) => "random integers",
            Shape::Of(Style::Prefixed) => "prefixed strings",
            Shape::Of(Style::Long) => "long strings",
            Shape::Of(Style::NonAscii) => "non-ASCII strings",
            Shape::Of(Style::Mixed) => "strings of every length",
            Shape::Empty => "the empty string",
            Shape::Edges => "integers at the edges of their types",
        }
    }
}

impl Trial<'_, '_> {
    /// Fills the filter with keys of this shape alone.
    pub fn fill_with(&mut self, shape: Shape) -> Play {
        self.held.keep_to_distinct_keys(self.capacity);
        let edges = [0, 7, 8, 15, 16, 31, 32, 53, 63, 64].map(|bits| 1_u128 << bits);
        let mut keys: Vec<_> = match shape {
            Shape::Of(style) => {
                self.keys.style = style;
                self.keys.take(self.rng.usize(self.capacity.div_ceil(2)..=self.capacity))
            }
            Shape::Empty => vec!["".into()],
            Shape::Edges => edges
                .iter()
                .flat_map(|edge| [edge - 1, *edge])
                .flat_map(u64::try_from)
                .map(Key::Item)
                .collect(),
        };
        if shape == Shape::Edges {
            self.rng.shuffle(&mut keys);
        }
        self.add(&keys, 1).map(drop)
    }

    /// The second filter goes on with keys of the same shape.
    pub(super) fn transfer(&mut self, shape: Shape) -> Play {
        self.fill_with(shape)?;
        self.push(Op::new(Verb::Transfer, &[]), 1)?;
        self.sweep()?;
        self.make(Move::Drain)?;
        self.fill_with(shape)
    }
}
