//! Filters of each family, with the optional ops: safe ones that tempt a false alarm, and faulty
//! ones after the faults that people report.
//!
//! Each type's number is the place of its entry, and the first of each is safe.

mod bits;
mod counting;
mod deletable;
mod growing;
mod plain;
mod xor;

use crate::Visitor;

pub(crate) fn catalogue(visitor: &mut impl Visitor) {
    macro_rules! show {
        ($module:ident::$filter:ident: $($place:literal)*) => {
            $(visitor.black_box::<$module::$filter<$place>>($module::ENTRIES[$place]);)*
        };
    }
    show!(plain::Plain: 0 1 2 3 4 5 6 7);
    show!(growing::Growing: 0 1 2);
    show!(xor::Xor: 0 1 2);
    show!(counting::Counting: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18);
    visitor.black_box::<deletable::Deletable>(deletable::ENTRY);
}
