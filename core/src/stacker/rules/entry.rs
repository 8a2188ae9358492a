//! The value of any one rule as a few small numbers, so that files and saves need no list of the rules.

/// The numbers of one rule.
pub type Values = heapless::Vec<u8, 16>;

/// No rule needs more rows than the field has.
const MOST_ROWS: u8 = 40;

/// The values that a [`Rule`](super::Rule) takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Off or on.
    Switch,
    /// One of these names.
    Choice(&'static [&'static str]),
    /// A number from the first of these to the second.
    Number(u8, u8),
    /// Numbers of rows. The last that is given fills the rest of the list.
    List {
        /// The most numbers.
        len: usize,
        /// The greatest number.
        most: u8,
    },
}

impl Form {
    pub(super) const fn within(self, (least, most): (u8, u8)) -> Self {
        Self::Number(least, most)
    }

    pub(super) fn allows(self, values: &[u8]) -> bool {
        let (len, range) = match self {
            Self::Switch => (1, 0..=1),
            Self::Choice(names) => (1, 0..=names.len() as u8 - 1),
            Self::Number(least, most) => (1, least..=most),
            Self::List { len, most } => (len, 0..=most),
        };
        (1..=len).contains(&values.len()) && values.iter().all(|value| range.contains(value))
    }
}

/// The type of a rule.
pub(super) trait Entry: Copy {
    const FORM: Form;

    fn values(self) -> Values;
    /// `values` must be of its form.
    fn of(values: &[u8]) -> Self;
}

impl Entry for u8 {
    const FORM: Form = Form::Number(0, MOST_ROWS);

    fn values(self) -> Values {
        [self].into()
    }

    fn of(values: &[u8]) -> Self {
        values[0]
    }
}

impl Entry for bool {
    const FORM: Form = Form::Switch;

    fn values(self) -> Values {
        u8::from(self).values()
    }

    fn of(values: &[u8]) -> Self {
        values[0] != 0
    }
}

impl<const N: usize> Entry for [u8; N] {
    const FORM: Form = Form::List { len: N, most: MOST_ROWS };

    fn values(self) -> Values {
        self.into()
    }

    fn of(values: &[u8]) -> Self {
        core::array::from_fn(|place| values[place.min(values.len() - 1)])
    }
}

/// Defines enums whose variants have names in a file.
macro_rules! choices {
    ($($(#[$doc:meta])* $type:ident { $($variant:ident $name:literal $about:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub enum $type {
            $(#[doc = $about] $variant,)*
        }

        impl Entry for $type {
            const FORM: Form = Form::Choice(&[$($name),*]);

            fn values(self) -> Values {
                (self as u8).values()
            }

            fn of(values: &[u8]) -> Self {
                [$(Self::$variant),*][usize::from(values[0])]
            }
        }
    )*};
}

pub(super) use choices;
