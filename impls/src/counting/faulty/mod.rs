//! Filters with one mistake each: a [`Fault`] that overrides one step of a correct filter.

mod double_counted_positions;
mod filter;
mod hard_to_reach;
mod non_atomic_remove;
mod non_sticky_saturation;
mod on_record;

use crate::Visitor;
use filter::{Fault, Faulty};

pub(super) fn catalogue(visitor: &mut impl Visitor) {
    show::<non_atomic_remove::NonAtomicRemove>(visitor);
    show::<double_counted_positions::DoubleCountedPositions>(visitor);
    show::<non_sticky_saturation::NonStickySaturation>(visitor);

    show::<on_record::WrappingAdd>(visitor);
    show::<on_record::AbortedAdd>(visitor);
    show::<on_record::CarryIntoNeighbour>(visitor);
    show::<on_record::EarlySaturation>(visitor);
    show::<on_record::PanickingAdd>(visitor);
    show::<on_record::SkippedAdd>(visitor);
    show::<on_record::BlindRemove>(visitor);
    show::<on_record::StrayWrite>(visitor);
    show::<on_record::ZeroingRemove>(visitor);
    show::<on_record::RemoveCountsRepeats>(visitor);
    show::<on_record::ZeroStride>(visitor);
    show::<on_record::ShiftedLookup>(visitor);

    show::<hard_to_reach::NarrowIndex>(visitor);
    show::<hard_to_reach::CappedProbes>(visitor);
    show::<hard_to_reach::TruncatedItem>(visitor);
    show::<hard_to_reach::StuckLastCounter>(visitor);
    show::<hard_to_reach::WrappingTally>(visitor);
    show::<hard_to_reach::StaleCache>(visitor);
}

fn show<F: Fault>(visitor: &mut impl Visitor) {
    visitor.counting::<Faulty<F>>(F::ENTRY);
}
